"""A picture that holds one line of text, and the ways in which its ink might lie."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..geometry import Points
from ..geometry.strip import Strip, straighten
from ..images import Pixels
from .hog import Floats, to_grey
from .pyramid import Level

_BAND_HEIGHT, _BAND_MARGIN = 48, 20  # pixels of a straightened band
_END = 6  # pixels at each end of it, where no character's middle can be


class View(NamedTuple):
    """Whether the ink is lighter than its ground, and whether the text is upside down."""

    light: bool
    turned: bool

    def of(self, level: Level) -> Level:
        level = level.inverted() if self.light else level
        return level.turned() if self.turned else level


VIEWS = (View(False, False), View(True, False), View(False, True), View(True, True))
UPRIGHT = VIEWS[:2]


@dataclass(frozen=True, eq=False)
class Region:
    """A line ``height`` pixels tall across the middle of a grey picture.

    The middles of its characters lie within ``length`` pixels.
    """

    grey: Floats
    height: float
    length: float

    @classmethod
    def of_crop(cls, rgb: Pixels) -> Self:
        """A picture that one character nearly fills."""
        return cls(to_grey(rgb), len(rgb), 0)

    @classmethod
    def of_band(cls, rgb: Pixels, polygon: Points) -> tuple[Self, Strip]:
        """The text inside a polygon, and the strip that maps its pixels back to the photo."""
        margin = _BAND_MARGIN
        strip = straighten(rgb, polygon, _BAND_HEIGHT + 2 * margin, margin / _BAND_HEIGHT)
        grey = to_grey(strip.image, strip.image[margin:-margin, margin // 2 : -margin // 2])
        return cls(grey, _BAND_HEIGHT, max(0, grey.shape[1] - 2 * (margin + _END))), strip

    @property
    def bounds(self) -> Points:
        """(2, 2): the top left and bottom right of the line."""
        half = np.array([self.length + 2 * _END, self.height]) / 2
        return np.array(self.grey.shape[::-1]) / 2 + np.array([-half, half])

    def level(self, size: float, stretch: float) -> Level:
        """For capitals whose height is the share ``size`` of the line's."""
        middle = np.array(self.grey.shape[::-1]) / 2
        return Level.of(self.grey, middle, (self.length, 0), size * self.height, stretch)
