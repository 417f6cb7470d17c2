"""Putting together a straight text that was found in overlapping pieces."""

from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray

from ..geometry import Points, four_sides, resample
from ..geometry.rails import half_turned, long_sides, measure, to_rings
from .words import RAIL_POINTS, Overlaps, Words

Indices = NDArray[np.intp]

_SHARED = 0.7  # heights: two pieces of one text share a letter, and two words don't
_OCTAVE = 0.7  # by which the pieces' heights may differ
_STRAIGHT = 1.35  # the whole may be this many times as tall as its tallest piece


def joined(
    words: Words,
    pieces: NDArray[np.bool_],
    belong: Callable[[Indices, Indices, Overlaps], NDArray[np.bool_]],
) -> Words:
    """One word in place of each group of pieces, with the numbers of the best of them.

    Args:
        pieces: (N,), which words may be pieces.
        belong: Given the smaller and the larger of each pair that touch, whether they may join.
    """
    indices = np.flatnonzero(pieces)
    if len(indices) < 2:
        return words
    overlaps, (lengths, heights) = Overlaps.of(words.rails[indices]), measure(words.rails)
    small, large = indices[overlaps.pairs.T]
    one_text = (
        belong(small, large, overlaps)
        & (overlaps.covered * lengths[small] > _SHARED * heights[small])
        & (np.abs(np.log2(heights[small] / heights[large])) < _OCTAVE)
    )
    groups: dict[int, frozenset[int]] = {}
    for pair in zip(small[one_text].tolist(), large[one_text].tolist(), strict=True):
        together = frozenset().union(*(groups.get(index, {index}) for index in pair))
        groups.update(dict.fromkeys(together, together))

    words, kept = words[np.arange(len(words))], np.ones(len(words), bool)  # a copy
    for group in map(sorted, set(groups.values())):
        best = group[words.scores[group].argmax()]
        whole = _box_around(words.rails[group], words.rails[best])
        if measure(whole)[1] < _STRAIGHT * heights[group].max():
            words.rails[best], words.links[best] = whole, np.nan
            kept[group] = np.equal(group, best)
    return words[kept]


def _box_around(rails: Points, like: Points) -> Points:
    """The rails of the least box around pieces. They run the way that ``like`` does."""
    box = shapely.oriented_envelope(shapely.multipoints(to_rings(rails).reshape(-1, 2)))
    whole = resample(long_sides(four_sides(shapely.get_coordinates(box), 2)), RAIL_POINTS)
    agree = (whole[0, -1] - whole[0, 0]) @ (like[0, -1] - like[0, 0]) >= 0
    return whole if agree else half_turned(whole)
