"""One small reader for each file format. To add one, write a Format and list it here."""

from .base import Format
from .point_lists import DETECTED_POINTS, POINTS, POINTS_YX
from .total_text import TOTAL_TEXT

# A file is of the first format that recognises it.
FORMATS = {each.name: each for each in (TOTAL_TEXT, POINTS, POINTS_YX)}
DETECTION_FORMATS = FORMATS | {POINTS.name: DETECTED_POINTS}

__all__ = ["DETECTION_FORMATS", "FORMATS", "Format"]
