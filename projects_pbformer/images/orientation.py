"""Mapping pixels and points across an EXIF orientation.

The *stored* frame is the pixels as the file holds them. The *viewed* frame is those pixels turned
or mirrored as the file's orientation asks.
"""

import struct
from os import SEEK_CUR
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from .photo import Pixels

_ORIENTATION = 274  # the EXIF tag
_EXIF_AS_TEXT = b"Raw profile type exif"  # how ImageMagick stores it in a PNG
# From stored to viewed: swap the axes if the orientation is over 4, then mirror these of (x, y).
_MIRRORED = [(False, False), (True, False), (True, True), (False, True)]


def orientation_of(image: Image.Image) -> int:
    """From 1 to 8. It decodes the image only if that is a PNG whose EXIF follows its pixels."""
    if image.format == "PNG" and _has_late_exif(image):
        image.load()
    if "xmp" in image.info and "exif" not in image.info and image.format != "TIFF":
        return 1  # Pillow would take XMP's copy of the value, which viewers ignore
    try:
        value = Image.Image.getexif(image).get(_ORIENTATION)  # PNG's own method decodes the image
    except (SyntaxError, ValueError, struct.error):  # a viewer shows a photo whose EXIF is damaged
        return 1
    return int(value) if value is not None and value in range(1, 9) else 1


def _has_late_exif(png: Any) -> bool:
    """Step from one chunk to the next, starting at the first of the pixels."""
    if not png.tile or "exif" in png.info:
        return False
    png.fp.seek(png.tile[0].offset - 8)
    while len(head := png.fp.read(8 + len(_EXIF_AS_TEXT))) >= 8:
        if head[4:8] == b"eXIf" or head[8:] == _EXIF_AS_TEXT:
            return True
        png.fp.seek(int.from_bytes(head[:4]) + 12 - len(head), SEEK_CUR)
    return False


def viewed_pixels(stored: Pixels, orientation: int) -> Pixels:
    """Contiguous pixels in the viewed frame: the same ones if they are upright, or else a copy."""
    pixels = stored.view("V3")[..., 0]  # (H, W): NumPy moves whole pixels faster than their bytes
    pixels = pixels.T if orientation > 4 else pixels
    x_step, y_step = (-1 if mirrored else 1 for mirrored in _MIRRORED[(orientation - 1) % 4])
    return np.ascontiguousarray(pixels[::y_step, ::x_step])[..., None].view(np.uint8)


def to_viewed(
    points: ArrayLike, orientation: int, viewed_width: float, viewed_height: float
) -> NDArray[np.float64]:
    """Map (..., 2) stored points to viewed ones. A mirroring reverses a polygon's direction."""
    points = np.asarray(points, dtype=np.float64)
    points = points[..., ::-1] if orientation > 4 else points
    return _mirror(points, orientation, viewed_width, viewed_height)


def to_stored(
    points: ArrayLike, orientation: int, viewed_width: float, viewed_height: float
) -> NDArray[np.float64]:
    """The inverse of :func:`to_viewed`, with the same arguments."""
    points = _mirror(np.asarray(points, dtype=np.float64), orientation, viewed_width, viewed_height)
    return points[..., ::-1].copy() if orientation > 4 else points


def _mirror(
    points: NDArray[np.float64], orientation: int, width: float, height: float
) -> NDArray[np.float64]:
    return np.where(_MIRRORED[(orientation - 1) % 4], np.array([width, height]) - points, points)
