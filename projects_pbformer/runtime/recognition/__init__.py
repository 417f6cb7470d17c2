"""From lines to their text."""
