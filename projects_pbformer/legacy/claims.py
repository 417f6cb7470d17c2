"""Settling which of several outlines has the letters that they all claim."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..geometry.rails import along, locate, measure, to_rings
from .words import RAIL_POINTS, Overlaps, Words, winners, without_rivals

_MOST_SHARED = 0.45  # of the smaller of two outlines; beyond it they claim the same letters
_LONG, _LIKELY = 9.0, 0.5  # the least length in heights, and score, of a loser that keeps a part
_SHORTEST, _GAP = 2.5, 0.15  # heights: such a part, and what lies between it and a winner


def settled(words: Words) -> Words:
    """Best first, and no two on the same letters.

    A long number often runs into the word beside it, and scores less. It then keeps the rest.
    """
    rivals = _rivals(words)
    kept = winners(words, rivals)
    lost = (np.divide(*measure(words.rails)) > _LONG) & (words.scores > _LIKELY)
    lost[kept] = False
    parts: list[Words] = []
    for index in np.flatnonzero(lost):
        others = np.intersect1d(rivals[(rivals == index).any(axis=1)], kept)
        better = others[words.scores[others] >= words.scores[index]]
        parts += _unclaimed(words[[index]], words[better])
    if not parts:
        return words[kept]
    words = Words.join([words[kept], *parts])
    return without_rivals(words, _rivals(words))


def _rivals(words: Words) -> np.ndarray:
    overlaps = Overlaps.of(words.rails)
    return overlaps.pairs[overlaps.covered > _MOST_SHARED]


def _unclaimed(word: Words, others: Words) -> Iterator[Words]:
    """The long stretches of one word that lie between others."""
    length, height = measure(word.rails[0])
    rings = to_rings(others.rails)
    u = locate(word.rails, rings.reshape(1, -1, 2))[0].reshape(len(rings), -1)
    u = u[u.min(axis=1).argsort()]
    starts = np.append(0, np.maximum.accumulate(u.max(axis=1)) + _GAP * height / length).clip(0)
    ends = np.append(u.min(axis=1) - _GAP * height / length, 1).clip(max=1)
    for start, end in zip(starts, ends, strict=True):
        if (end - start) * length > _SHORTEST * height:
            rails = along(word.rails, np.linspace(start, end, RAIL_POINTS)[None])
            yield replace(word, rails=rails, links=np.full((1, 2), np.nan))
