"""Labelled images, read from any of the field's file formats."""

from .formats import FORMATS
from .lines import as_lines, join_groups
from .pairing import Pairing, pair_by_name
from .reading import read_detections, read_labels
from .records import Defect, DefectKind, Frame, Label, LabelledImage, LabelSet

__all__ = [
    "FORMATS",
    "Defect",
    "DefectKind",
    "Frame",
    "Label",
    "LabelSet",
    "LabelledImage",
    "Pairing",
    "as_lines",
    "join_groups",
    "pair_by_name",
    "read_detections",
    "read_labels",
]
