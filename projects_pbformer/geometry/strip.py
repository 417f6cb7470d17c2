"""Straightening the text inside an outline into a rectangular image."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .polygons import Points
from .rails import along, long_sides, measure, widened
from .sides import four_sides

_STATIONS = 128  # points along each long side
_LONGEST_SIDE = 32_000  # cv2.remap indexes with 16 bits


@dataclass(frozen=True, eq=False)
class Strip:
    """A straightened text, and the way back to its photo.

    Attributes:
        image: (H, W, 3), or (H, W) if the photo was.
        rails: (2, M, 2) photo points at even steps along the strip's top and bottom edges, as
            they were before any turn.
        turns: Quarter turns anticlockwise since it was straightened.
    """

    image: NDArray[np.uint8]
    rails: Points
    turns: int = 0

    def to_photo(self, points: ArrayLike) -> Points:
        """Map (..., 2) pixels of :attr:`image` to the photo. They may lie outside the strip."""
        x, y = np.moveaxis(np.asarray(points, dtype=np.float64) / self.image.shape[1::-1], -1, 0)
        for _ in range(self.turns):
            x, y = 1 - y, x
        top, bottom = along(self.rails, x.ravel()).reshape(2, *x.shape, 2)
        return top + (bottom - top) * y[..., None]

    def turned(self, quarters: int) -> Self:
        """The strip after this many quarter turns anticlockwise, with its mapping kept."""
        image = np.ascontiguousarray(np.rot90(self.image, quarters))
        return replace(self, image=image, turns=(self.turns + quarters) % 4)


def straighten(
    rgb: NDArray[np.uint8], polygon: ArrayLike, height: int | None = None, margin: float = 0.0
) -> Strip:
    """Unroll a polygon of any shape so that its long axis is horizontal. It is never mirrored.

    An outline doesn't tell which way its text reads. The strip runs rightwards in the photo, or
    downwards if it is vertical: see :meth:`Strip.turned`.

    Args:
        rgb: The photo. Its edge is repeated where the strip leaves it.
        polygon: (N, 2) pixels, with an area.
        height: Of the strip, margins included. By default it keeps the photo's resolution.
        margin: What to add on each of the four sides, as a share of the text's height.
    """
    rails = long_sides(four_sides(np.asarray(polygon, dtype=np.float64), _STATIONS))
    rails = widened(rails, margin * measure(rails)[1], margin)
    length, thickness = map(float, measure(rails))
    scale = min(height / thickness if height else 1, _LONGEST_SIDE / max(length, thickness))
    width, height = max(1, round(length * scale)), height or max(1, round(thickness * scale))

    source, origin, zoom = _source(rgb, rails, scale)
    columns = along(rails, (np.arange(width) + 0.5) / width)
    top, bottom = ((columns - origin) * zoom - 0.5).astype(np.float32)  # OpenCV's pixel centres
    rows = (np.arange(height, dtype=np.float32)[:, None, None] + 0.5) / height
    grid = top + (bottom - top) * rows
    image = cv2.remap(source, grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Strip(np.asarray(image, dtype=np.uint8), rails)


def _source(
    rgb: NDArray[np.uint8], rails: Points, scale: float
) -> tuple[np.ndarray, Points, Points]:
    """The photo around the rails, averaged down so that sampling it at ``scale`` doesn't alias.

    Returns that image, its origin in the photo, and its pixels for each of the photo's.
    """
    limit, reach = np.array(rgb.shape[1::-1]), 2 / min(scale, 1)
    start = np.clip(np.floor(rails.min(axis=(0, 1)) - reach), 0, limit - 1).astype(int)
    stop = np.clip(np.ceil(rails.max(axis=(0, 1)) + reach), start + 1, limit).astype(int)
    source = rgb[start[1] : stop[1], start[0] : stop[0]]
    size = np.clip(np.round((stop - start) * min(scale, 1)), 1, _LONGEST_SIDE).astype(int)
    shrunk = cv2.resize(source, size.tolist(), interpolation=cv2.INTER_AREA)
    return shrunk, start.astype(np.float64), size / (stop - start)
