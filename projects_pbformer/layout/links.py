"""Which words go on into which, by the second look's links and by geometry.

An end is numbered ``2 * word`` for a word's start and ``2 * word + 1`` for its end. Ends join
whichever way their words read, which is settled for the whole line afterwards.

Shapes: N words, P pairs of ends.
"""

import numpy as np
import shapely

from ..geometry import Points
from ..geometry.polygons import as_points
from ..geometry.rails import Floats
from .spines import Indices, Spines, unit

_REACH = 3.0  # heights: no wider gap is within a line, whatever its links say
_USUAL_GAP = 1.0  # heights: by geometry alone, a wider gap ends a line
_GAP_SAY = 4.0  # log-odds for each height of gap
_LINK_DOUBTS = 0.02, 0.001  # a sure link bridges a missed word, but no link parts close words
# Each of these costs one unit of log-odds, and twice as much costs four.
_STEP, _SIZE_RATIO, _BEND = 0.25, 1.7, np.radians(35)


def link_words(rails: Points) -> list[list[int]]:
    """Each line, as the ends at which it enters its words, by geometry alone."""
    lines = chains(Spines.of(rails), np.full((len(rails), 2), np.nan), np.zeros(len(rails)))
    return [
        [end ^ 1 for end in x[::-1]] if 2 * sum(e % 2 for e in x) > len(x) else x for x in lines
    ]


def chains(words: Spines, links: Floats, senses: Floats) -> list[list[int]]:
    """Each line, as the ends at which it enters its words.

    Args:
        links: (N, 2) probabilities that the line goes on past each end, or NaN.
        senses: (N,) log-odds that each word reads forwards.
    """
    partners: dict[int, int] = {}
    far_end = [end ^ 1 for end in range(2 * len(links))]  # of the chain that an end is an end of
    for first, second in _joints(words, links, senses).tolist():
        if first not in partners and second not in partners and far_end[first] != second:
            partners[first], partners[second] = second, first
            start, end = far_end[first], far_end[second]
            far_end[start], far_end[end] = end, start
    lines = [[end] for end, far in enumerate(far_end) if end < far and end not in partners]
    for line in lines:
        while line[-1] ^ 1 in partners:
            line.append(partners[line[-1] ^ 1])
    return lines


def _joints(words: Spines, links: Floats, senses: Floats) -> Indices:
    """The (P, 2) pairs of ends that are likelier joined than not, the closest fit first."""
    third = words.points.shape[1] // 3
    tips = words.points[:, [0, -1]].ravel()
    outwards = unit(tips - words.points[:, [third, -1 - third]].ravel())
    heights, lengths = words.heights.repeat(2), words.lengths.repeat(2)

    places = shapely.points(as_points(tips))
    a, b = shapely.STRtree(places).query(places, "dwithin", _REACH * heights)
    taller = (heights[a] > heights[b]) | ((heights[a] == heights[b]) & (a < b))
    facing = taller & (a // 2 != b // 2) & ((outwards[a] * outwards[b].conj()).real < 0)
    a, b = a[facing], b[facing]

    # A longer word knows its heading better, up to where it may have bent.
    pulls = outwards * np.minimum(lengths / heights, 3)
    offsets = (tips[b] - tips[a]) / (unit(pulls[a] - pulls[b]) * heights[a])
    gaps = offsets.real
    misfits = (
        (offsets.imag / _STEP) ** 2
        + (np.log(heights[a] / heights[b]) / np.log(_SIZE_RATIO)) ** 2
        + (np.angle(-outwards[a] / outwards[b]) / _BEND) ** 2
    )
    learned = np.log((links + _LINK_DOUBTS[0]) / (1 - links + _LINK_DOUBTS[1])).ravel()
    learned[np.isnan(learned)] = 0
    # Two words that read towards each other, as a seal's arch and smile do, are two lines.
    leaving = (senses[:, None] * (-1, 1)).ravel()
    clashes = np.minimum(np.abs(leaving[a]), np.abs(leaving[b])) * (leaving[a] * leaving[b] > 0)
    odds = (
        _GAP_SAY * (_USUAL_GAP - gaps.clip(0))
        + (learned[a] + learned[b]) / 2
        - misfits
        - clashes / 4
    )
    passes = -gaps * heights[a] < np.minimum(lengths[a], lengths[b])  # or one lies in the other
    likely = np.flatnonzero((odds > 0) & passes)
    likely = likely[(_GAP_SAY * np.abs(gaps) + misfits)[likely].argsort(kind="stable")]
    return np.stack([a[likely], b[likely]], axis=1)
