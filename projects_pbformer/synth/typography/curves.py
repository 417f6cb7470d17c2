"""The paths that a line of text can follow, in ems and complex numbers.

A curve maps distances from the middle of the line to a point, the direction of the baseline there,
and the direction of a letter's stem, downwards.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .typeface import Complex

Frames = tuple[Complex, Complex, Complex]

# Letters are spaced this far inside an arc, where they come closest to each other.
_INNER_EDGE = 0.3


@dataclass(frozen=True)
class Straight:
    def __call__(self, distance: NDArray[np.float64]) -> Frames:
        along = np.ones(len(distance), complex)
        return distance.astype(complex), along, 1j * along


@dataclass(frozen=True)
class Arc:
    """Around the origin: over the top if ``radius`` is positive, along the bottom if negative."""

    radius: float

    @staticmethod
    def radius_for(length: float, angle: float) -> float:
        """The radius at which a line of this length turns by this many radians."""
        return length / angle + _INNER_EDGE

    def __call__(self, distance: NDArray[np.float64]) -> Frames:
        along = np.exp(1j * distance / (self.radius - np.copysign(_INNER_EDGE, self.radius)))
        return -1j * self.radius * along, along, 1j * along


@dataclass(frozen=True)
class Wave:
    """A sine. Letters lean with it, or stay ``upright`` and are sheared, as on a flag."""

    amplitude: float
    wavelength: float
    phase: float = 0.0
    upright: bool = False

    def __call__(self, distance: NDArray[np.float64]) -> Frames:
        rate = 2 * np.pi / self.wavelength
        angle = rate * distance + self.phase
        point = distance + 1j * self.amplitude * np.sin(angle)
        along = 1 + 1j * self.amplitude * rate * np.cos(angle)
        if self.upright:
            return point, along, np.full(len(distance), 1j)
        along /= abs(along)
        return point, along, 1j * along


Curve = Straight | Arc | Wave
