"""Flat pictures: pages, tables, forms, receipts, screens and displays."""
