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
    def of_strip(cls, strip: Strip) -> Self:
        """The text of a :func:`band_strip`, turned or not."""
        edge = _BAND_MARGIN
        grey = to_grey(strip.image, strip.image[edge:-edge, edge // 2 : -edge // 2])
        height, width = np.subtract(grey.shape, 2 * edge).tolist()
        return cls(grey, height, max(0, width - 2 * _END))

    @property
    def aspect(self) -> float:
        return (self.length + 2 * _END) / self.height

    @property
    def bounds(self) -> Points:
        """(2, 2): the top left and bottom right of the line."""
        half = np.array([self.length + 2 * _END, self.height]) / 2
        return np.array(self.grey.shape[::-1]) / 2 + np.array([-half, half])

    def level(self, size: float, stretch: float) -> Level:
        """For capitals whose height is the share ``size`` of the line's."""
        middle = np.array(self.grey.shape[::-1]) / 2
        return Level.of(self.grey, middle, (self.length, 0), size * self.height, stretch)


def band_strip(rgb: Pixels, polygon: Points) -> Strip:
    """The text inside a polygon, straightened, with enough around it to hold its parts."""
    return straighten(rgb, polygon, _BAND_HEIGHT + 2 * _BAND_MARGIN, _BAND_MARGIN / _BAND_HEIGHT)
