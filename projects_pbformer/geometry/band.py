"""The polynomial band of Section 3.2: four curves, for the top, bottom, left and right sides.

Eq. 3 writes a curve as raw coefficients and a domain. Those grow with the inverse square of a
word's width, so we keep the same polynomial as its two end points plus its *bulges*: how far it
leaves the straight line between them. :meth:`Band.coefficients` converts exactly.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .polygons import Points

FREE_AXIS = (0, 0, 1, 1)
"""Each side's variable: top and bottom are y = f(x), Eq. 1; left and right are x = f(y), Eq. 2."""

# A domain narrower than this, in 0..1, would give coefficients that cancel to noise.
_NARROWEST_CURVE = 1e-4
_NARROWEST_LINE = 1e-8


@cache
def sampling_matrix(order: int, points: int) -> NDArray[np.float64]:
    """Eq. 6 as a linear map, (4, points, 2, order + 3), from each side's numbers to its points."""
    t = np.linspace(0, 1, points)
    matrix = np.zeros((4, points, 2, order + 3))
    for axis in (0, 1):
        matrix[:, :, axis, axis] = 1 - t
        matrix[:, :, axis, 2 + axis] = t
    for side, free in enumerate(FREE_AXIS):
        for power in range(order - 1):
            matrix[side, :, 1 - free, 4 + power] = 4 * t * (1 - t) * (2 * t - 1) ** power
    return matrix


@cache
def _fitting_matrix(order: int, points: int) -> NDArray[np.float64]:
    return np.asarray(np.linalg.pinv(sampling_matrix(order, points).reshape(4, 2 * points, -1)))


@dataclass(frozen=True, eq=False)
class Band:
    """Four polynomials of one order. With leading axes, many bands at once.

    Attributes:
        curves: (4, order + 3). A row is ``x0, y0, x1, y1`` and ``order - 1`` bulges. The first
            bulge is the curve's offset at its middle. Top and bottom run from the left side to
            the right; left and right run from the top side to the bottom.
    """

    curves: NDArray[np.float64]

    @property
    def order(self) -> int:
        return self.curves.shape[-1] - 3

    @classmethod
    def fit(cls, sides: Points, order: int = 2) -> Self:
        """The band whose sampled points are nearest to (4, K, 2) ``sides``, by least squares."""
        matrix = _fitting_matrix(order, sides.shape[-2])
        return cls((matrix @ sides.reshape(*sides.shape[:-2], matrix.shape[-1], 1))[..., 0])

    def sample(self, points: int = 24) -> Points:
        """Eq. 6: (4, points, 2), evenly spaced over each curve's domain."""
        matrix = sampling_matrix(self.order, points).reshape(4, 2 * points, -1)
        return (matrix @ self.curves[..., None]).reshape(*self.curves.shape[:-1], points, 2)

    def coefficients(self) -> NDArray[np.float64]:
        """Eq. 3's tuple: for each side, coefficients from the highest power down, then e0 <= e1.

        A side that is parallel to its value's axis is no function. It becomes a very steep line.
        """
        points = self.sample(self.order + 1)
        points[..., 2:, :, :] = points[..., 2:, :, ::-1]  # now every side is y = f(x)
        e0, e1, y = points[..., :1, 0], points[..., -1:, 0], points[..., 1]
        e1 = np.where(
            abs(e1 - e0) < _NARROWEST_LINE, e0 + np.copysign(_NARROWEST_LINE, 0.5 - e0), e1
        )

        # Solve for t in 0..1, where it is well conditioned.
        in_t = y @ np.linalg.inv(np.vander(np.linspace(0, 1, self.order + 1))).T
        line = np.zeros_like(in_t)
        line[..., -2], line[..., -1] = y[..., -1] - y[..., 0], y[..., 0]
        in_t = np.where(abs(e1 - e0) < _NARROWEST_CURVE, line, in_t)
        # Substitute t = (x - e0) / (e1 - e0) by Horner's rule. Rolling multiplies by x.
        in_x = np.zeros_like(in_t)
        for power in range(self.order + 1):
            in_x = (np.roll(in_x, -1, axis=-1) - e0 * in_x) / (e1 - e0)
            in_x[..., -1] += in_t[..., power]
        rows = np.concatenate([in_x, np.minimum(e0, e1), np.maximum(e0, e1)], axis=-1)
        return rows.reshape(*rows.shape[:-2], 4 * rows.shape[-1])

    @classmethod
    def from_coefficients(cls, theta: ArrayLike) -> Self:
        """The band of Eq. 3's tuple, of any order."""
        rows = np.asarray(theta, dtype=np.float64).reshape(4, -1)
        order = rows.shape[1] - 3
        sides = np.empty((4, order + 1, 2))
        for side, row, free in zip(sides, rows, FREE_AXIS, strict=True):
            side[:, free] = np.linspace(row[-2], row[-1], order + 1)
            side[:, 1 - free] = np.polyval(row[:-2], side[:, free])
        # Sorting the domains lost each side's direction: take those with which the corners meet.
        candidates = [
            np.stack([side[::step] for side, step in zip(sides, steps, strict=True)])
            for steps in product((1, -1), repeat=4)
        ]
        return cls.fit(min(candidates, key=_corner_gap), order)


def _corner_gap(sides: Points) -> float:
    ends = sides[:, [0, -1]]
    return float(np.abs(ends[:2] - ends[2:].swapaxes(0, 1)).sum())
