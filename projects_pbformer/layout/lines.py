"""Words into lines, each the right way up.

Shapes: N words, L lines, M and P points along a rail.
"""

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from ..geometry import Points
from ..geometry.rails import Floats, half_turned, quarter_turned, where
from .directions import pool_directions
from .gutters import parted_at_gutters
from .links import chains
from .outlines import line_rails
from .spines import Spines


@dataclass(frozen=True, eq=False)
class Lines:
    """All rails here run the way that their text reads, with its top along the upper one.

    Attributes:
        words: Each line's words, as indices, from its start to its end.
        rails: (L, 2, P, 2).
        word_rails: (N, 2, M, 2).
        ways: (L, 4) probabilities that a line does read along its rails, or a quarter, a half or
            three quarters of a turn clockwise from them. The first is the greatest.
        links: (L, 2), those of each line's first and last ends. A high one tells of a missed word.
    """

    words: list[list[int]]
    rails: Points
    word_rails: Points
    ways: Floats
    links: Floats

    def only(self, kept: list[int]) -> "Lines":
        words = [self.words[index] for index in kept]
        return Lines(words, self.rails[kept], self.word_rails, self.ways[kept], self.links[kept])


def find_lines(rails: Points, links: Floats, directions: Floats) -> Lines:
    """Put each of N >= 1 words in one line. Where an input is NaN, geometry decides alone.

    Args:
        rails: (N, 2, M, 2).
        links: (N, 2) probabilities that a word's line goes on before its start and after its end.
        directions: (N, 4) probabilities that it reads along its rails, or so many quarter turns
            clockwise from them.
    """
    words = Spines.of(rails)
    pooled = pool_directions(words, directions)
    if (turned := pooled.across > 0).any():
        rails = where(turned, quarter_turned(rails), rails)
        links = np.where(turned[:, None], np.nan, links)  # they were about its other two sides
        words = Spines.of(rails)

    entries = parted_at_gutters(chains(words, links, pooled.senses), words, rails)
    counts = np.array([len(line) for line in entries])
    bounds = [0, *accumulate(map(len, entries))]
    starts = bounds[:-1]
    order, backwards = np.divmod(list(chain(*entries)), 2)  # (N,) each, line after line
    signs = 1 - 2 * backwards
    runs = np.add.reduceat(signs * (words.headings * words.lengths)[order], starts)
    page_says = (runs.conj() * pooled.page).real / np.add.reduceat(words.lengths[order], starts)
    senses = np.add.reduceat(signs * pooled.senses[order], starts) + page_says  # (L,)

    flipped = np.empty(len(rails), bool)
    flipped[order] = backwards != (senses < 0).repeat(counts)
    rails = where(flipped, half_turned(rails), rails)
    listed = order.tolist()
    members = [
        listed[start:end][:: -1 if sense < 0 else 1]
        for (start, end), sense in zip(pairwise(bounds), senses.tolist(), strict=True)
    ]
    # Only a lone word may yet turn out to read across its rails.
    sideways = np.where(counts == 1, np.exp(-np.abs(pooled.across[order[starts]])), 0) / 2
    ways = np.stack([np.ones(len(counts)), sideways, np.exp(-np.abs(senses)), sideways], axis=1)
    outlines = line_rails(rails[list(chain(*members))], counts)
    links = np.where(flipped[:, None], links[:, ::-1], links)
    outer = links[[(line[0], line[-1]) for line in members], (0, 1)]
    return Lines(members, outlines, rails, ways / ways.sum(axis=1, keepdims=True), outer)
