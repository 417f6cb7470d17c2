"""A text as the curve along its middle, and its height."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..geometry import Points
from ..geometry.polygons import as_complex
from ..geometry.rails import Floats

Complex = NDArray[np.complex128]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Spines:
    """N texts.

    Attributes:
        points: (N, M), from each text's start to its end.
        headings: (N,) unit steps from the start towards the end.
        lengths, heights: (N,), never zero.
    """

    points: Complex
    headings: Complex
    lengths: Floats
    heights: Floats

    @classmethod
    def of(cls, rails: Points) -> Self:
        sides = as_complex(rails)
        upper, lower = sides[:, 0], sides[:, 1]
        points = (upper + lower) / 2
        lengths = np.abs(points[:, 1:] - points[:, :-1]).sum(axis=1)
        heights = np.abs(lower - upper).sum(axis=1) / points.shape[1]
        return cls(points, unit(points[:, -1] - points[:, 0]), lengths + 1e-6, heights + 1e-6)


def unit(steps: Complex) -> Complex:
    """Of length 1. No step at all counts as one to the right."""
    steps = steps + 1e-12
    return steps / np.abs(steps)
