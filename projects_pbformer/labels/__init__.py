"""Labelled images, read from any of the field's file formats."""

from .records import Defect, Frame, Label, LabelledImage, LabelSet

__all__ = ["Defect", "Frame", "Label", "LabelSet", "LabelledImage"]
