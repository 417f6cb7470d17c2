"""Straightening the text inside an outline into a rectangular image."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..images.mipmap import Mipmap
from .polygons import Points
from .rails import along, long_sides, measure, widened
from .sides import four_sides

_STATIONS = 128  # points along each long side
_WIDEST_PIECE = 2400  # of a strip; OpenCV indexes with 16 bits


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
        rgb: The photo. Where the strip leaves it, it has the usual colour of its edges.
        polygon: (N, 2) pixels, with an area.
        height: Of the strip, margins included. By default it keeps the photo's resolution.
        margin: What to add on each of the four sides, as a share of the text's height.
    """
    rails = long_sides(four_sides(np.asarray(polygon, dtype=np.float64), _STATIONS))
    rails = widened(rails, margin * measure(rails)[1], margin)
    length, thickness = map(float, measure(rails))
    scale = height / thickness if height else 1
    size = max(1, round(length * scale)), height or max(1, round(thickness * scale))
    return Strip(unrolled(Mipmap(rgb), rails, *size, cv2.INTER_CUBIC), rails)


def unrolled(
    photo: Mipmap, rails: Points, width: int, height: int, interpolation: int = cv2.INTER_LINEAR
) -> NDArray[np.uint8]:
    """The picture between (2, M, 2) rails, at this size."""
    columns = along(rails, (np.arange(width) + 0.5) / width)[None]  # (1, 2, width, 2)
    pieces = np.array_split(columns, width // _WIDEST_PIECE + 1, axis=2)
    return np.hstack([photo.unroll(piece, height, interpolation)[0] for piece in pieces])
