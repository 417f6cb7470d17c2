"""From a polygon to four sides, to a polynomial band, and back to an outline.

Points are ``(x, y)`` with y pointing down, and pixel ``(0, 0)`` covers the square from 0 to 1.
Nothing here depends on the unit, so a result is in the frame of its input.
"""

from .band import Band
from .polygons import (
    Points,
    clockwise,
    iou,
    region,
    resample,
    signed_area,
    thickness,
    valid_outline,
)
from .sides import four_sides, join_sides, side_namings

__all__ = [
    "Band",
    "Points",
    "clockwise",
    "four_sides",
    "iou",
    "join_sides",
    "region",
    "resample",
    "side_namings",
    "signed_area",
    "thickness",
    "valid_outline",
]
