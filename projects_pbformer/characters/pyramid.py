"""An image's features at several scales, on grids of the places where a character might be.

Every level is scaled so that a capital is ``BODY`` cells tall. A grid point is the middle of such
a capital. The features run ``MARGIN`` cells past the grid on each side, to hold its parts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..geometry import Points
from .hog import CELL, Floats, hog, inverted, turned
from .inference import Indices

BODY = 7
PART = 4
"""A part's side, in cells."""
SPREAD = 4
"""How many cells a part at rest may be from the middle of its character."""
MARGIN = SPREAD + PART // 2
PADDING = 2 * MARGIN - 1
"""How many more cells than grid points there are along each axis."""
LINE_ROWS = 5
"""The grid's rows where the line of text is known."""


@dataclass(frozen=True, eq=False)
class Level:
    """One scale. Grid point ``(x, y)`` is at ``origin + step * (x, y)`` in the image's pixels."""

    features: Floats
    origin: Points
    step: Points

    @classmethod
    def of(
        cls, grey: Floats, middle: ArrayLike, extent: ArrayLike, size: float, stretch: float = 1.0
    ) -> Self:
        """The level for capitals ``size`` pixels tall that look normal once widened by ``stretch``.

        Its grid covers an ``extent``, (width, height), around ``middle``, and at least a line.
        """
        step = size / BODY * np.array([1 / stretch, 1])
        shape = np.maximum(np.round(extent / step).astype(int) + 1, (3, LINE_ROWS))
        origin = middle - step * (shape - 1) / 2
        pixels = _resample(grey, origin - MARGIN * step, step / CELL, (shape + PADDING) * CELL)
        return cls(hog(pixels), origin, step)

    @property
    def columns(self) -> int:
        return self.features.shape[1] - PADDING

    def inverted(self) -> "Level":
        """The same level for ink of the other polarity."""
        return Level(inverted(self.features), self.origin, self.step)

    def turned(self) -> "Level":
        """The same level for text that is upside down."""
        last = np.array(self.features.shape[1::-1]) - PADDING - 1
        return Level(turned(self.features), self.origin + self.step * last, -self.step)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Features of one height side by side, so that one pass of inference serves them all.

    Attributes:
        starts: The grid column at which each piece starts.
        pieces: Each grid column's piece, or -1 in the padding between two.
    """

    features: Floats
    starts: Indices
    pieces: Indices

    @classmethod
    def of(cls, pieces: Sequence[Floats]) -> Self:
        widths = np.array([piece.shape[1] for piece in pieces])
        starts = widths.cumsum() - widths
        owners = np.full(widths.sum() - PADDING, -1)
        for index, (start, width) in enumerate(zip(starts, widths, strict=True)):
            owners[start : start + width - PADDING] = index
        return cls(np.concatenate(pieces, axis=1, dtype=np.float32), starts, owners)


def _resample(grey: Floats, corner: Points, pitch: Points, shape: Indices) -> Floats:
    """``shape`` (width, height) pixels, each ``pitch`` of the image's, from its ``corner``."""
    if pitch.max() > 1.5:  # interpolation alone would skip pixels
        size = np.array(grey.shape[::-1])
        shrunk = np.ceil(size / np.maximum(pitch, 1)).astype(int)
        grey = np.asarray(cv2.resize(grey, shrunk.tolist(), interpolation=cv2.INTER_AREA))
        corner, pitch = corner * shrunk / size, pitch * shrunk / size
    matrix = np.c_[np.diag(pitch), corner + pitch / 2 - 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(grey, matrix, shape.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )
