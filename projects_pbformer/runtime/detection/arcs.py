"""An arc: where a line of text passes, as its middle, direction, height and curvature.

It is a frame in which the text is straight: ``s`` runs along it and ``t`` down it, both in heights.
Points are complex numbers, in photo pixels.

Shapes:
    N: arcs    P: points
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...geometry import Points
from ...geometry.polygons import as_complex, as_points
from ...geometry.rails import Floats, measure
from ...layout.spines import Complex, unit
from ...tables import Table

_TIGHTEST_BEND = 0.45  # with more, a strip would overlap itself
_NOISY_BEND = 0.04  # a fitted bend that is well under this is taken for a straight line's noise


@dataclass(frozen=True, eq=False)
class Arcs(Table):
    """Each attribute is (N,).

    Attributes:
        axes: One height along the text, at its centre.
        bends: Radians by which it turns clockwise in each height.
    """

    centres: Complex
    axes: Complex
    bends: Floats

    @classmethod
    def through(cls, points: Complex, heights: Floats) -> Self:
        """Those through (N, 3) points, centred on the second."""
        first, second = np.diff(points).T
        lengths = (np.abs(first) + np.abs(second)) / heights + 1e-9
        bends = 2 * np.angle(second * first.conj()) / lengths
        bends *= bends**2 / (bends**2 + _NOISY_BEND**2) * lengths**2 / (lengths**2 + 2)
        headings = unit(unit(first) + unit(second))
        return cls(points[:, 1], heights * headings, bends.clip(-_TIGHTEST_BEND, _TIGHTEST_BEND))

    @classmethod
    def of_rails(cls, rails: Points) -> Self:
        spines, last = as_complex(rails).mean(axis=1), rails.shape[2] - 1
        middles = (spines[:, last // 2] + spines[:, (last + 1) // 2]) / 2
        return cls.through(np.stack([spines[:, 0], middles, spines[:, -1]], 1), measure(rails)[1])

    @property
    def heights(self) -> Floats:
        return np.abs(self.axes)

    def at(self, s: Floats) -> tuple[Complex, Complex]:
        """The (N, P) middles at (N or 1, P) places, and the vectors of one height down there."""
        half_turns = self.bends[:, None] * s / 2
        turned = self.axes[:, None] * (half := np.exp(1j * half_turns))
        return self.centres[:, None] + turned * s * np.sinc(half_turns / np.pi), 1j * turned * half

    def moved(self, s: Floats) -> Self:
        """The same circles, centred (N,) heights further on."""
        middles, downs = self.at(s[:, None])
        return replace(self, centres=middles[:, 0], axes=-1j * downs[:, 0])

    def locate(self, points: Complex) -> tuple[Floats, Floats]:
        """The s and t of one point for each arc."""
        bends = np.where(np.abs(self.bends) < 1e-6, 1e-6, self.bends)
        spoke = 1 + 1j * bends * (points - self.centres) / self.axes
        return np.angle(spoke) / bends, (1 - np.abs(spoke)) / bends

    def rails(self, s: Floats, reach: float = 0.5) -> Points:
        """(N, 2, P, 2), so many heights above and below the places ``s``."""
        middles, downs = self.at(s)
        return as_points(np.stack([middles - reach * downs, middles + reach * downs], axis=1))
