"""Views as the network's inputs: a large one is cut into tiles, and small ones share a canvas.

So time grows with the area that is seen, and memory doesn't.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..backends.network import FINE_TEXT_STRIDE, SIZE_DIVISIBILITY
from .views import View

LARGEST = 768
OVERLAP = 128
"""Pixels that neighbouring tiles share. A word up to this long is whole in one of them."""

_GAP = FINE_TEXT_STRIDE  # between tiles on a canvas

Pair = NDArray[np.int_]


@dataclass(frozen=True, eq=False)
class Tile:
    """Part of a view, in its pixels.

    Attributes:
        box: (2, 2) corners.
        core: (2, 2) corners of the part that this tile answers for. Cores don't overlap.
    """

    view: View
    box: Pair
    core: Pair

    @property
    def size(self) -> Pair:
        return self.box[1] - self.box[0]


@dataclass(frozen=True, eq=False)
class Canvas:
    """One input of the network: its width and height, and tiles with their top left corners."""

    size: tuple[int, int]
    tiles: list[tuple[Tile, Pair]]


def tiles_of(view: View) -> list[Tile]:
    spans = product(*(_spans(side) for side in view.size))
    return [Tile(view, *np.transpose([across, down]).reshape(2, 2, 2)) for across, down in spans]


def _spans(side: int) -> Iterator[tuple[int, int, int, int]]:
    """The start and the end of each tile along one axis, and those of its core."""
    count = max(math.ceil((side - OVERLAP) / (LARGEST - OVERLAP)), 1)
    step = _round_up((side - OVERLAP) / count, SIZE_DIVISIBILITY)
    for index in range(count):
        start, last = index * step, index == count - 1
        end = side if last else start + step + OVERLAP
        yield start, end, start + OVERLAP // 2 * (index > 0), end - OVERLAP // 2 * (not last)


def pack(tiles: list[Tile]) -> Iterator[Canvas]:
    """Put tiles on shelves, the tallest first: a run of the network has a cost of its own."""
    waiting = sorted(tiles, key=lambda tile: -tile.size[1])
    while waiting:
        area = sum(int(np.prod(tile.size + _GAP)) for tile in waiting[:64])
        room = min(max(math.isqrt(area), *(tile.size[0] for tile in waiting[:64])), LARGEST)
        placed, x, y, bottom = [], 0, 0, 0
        for tile in waiting:
            width, height = tile.size
            if x and x + width > room:
                x, y = 0, bottom + _GAP
            if y + height > LARGEST:
                break
            placed.append((tile, np.array([x, y])))
            x, bottom = x + width + _GAP, max(bottom, y + height)
        right = max(corner[0] + tile.size[0] for tile, corner in placed)
        width, height = (_round_up(side, SIZE_DIVISIBILITY) for side in (right, bottom))
        yield Canvas((width, height), placed)
        del waiting[: len(placed)]


def _round_up(value: float, step: int) -> int:
    return step * math.ceil(value / step)
