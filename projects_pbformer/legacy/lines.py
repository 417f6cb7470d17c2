"""Words into lines, each the right way up.

Shapes: N words, L lines, M and P points along a rail.
"""

from itertools import accumulate, chain, pairwise

import numpy as np

from ..geometry import Band
from ..geometry.rails import half_turned, quarter_turned, to_chains, where
from ..geometry.sides import name_chains
from ..layout import Lines
from ..layout.links import chains
from ..layout.outlines import line_rails
from ..layout.spines import Spines
from .directions import pool_directions
from .ends import run_on
from .gutters import parted_at_gutters
from .words import Words


def lines_of(found: Words, reading: bool = False) -> Lines:
    """By the second look's links and directions, where it has given them, and by geometry.

    Args:
        reading: Whether a line that goes on past its last word is lengthened, to be read whole.
    """
    rails, links, directions = found.rails, found.links, found.directions
    if not len(found):
        return Lines.by_geometry(rails, found.scores)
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
    senses = np.add.reduceat(signs * pooled.senses[order], starts)  # (L,)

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
    order = np.array(list(chain(*members)))
    links = np.where(flipped[:, None], links[:, ::-1], links)
    outer = links[[(line[0], line[-1]) for line in members], (0, 1)]
    rails, sides = rails[order], name_chains(to_chains(rails[order]), 16)[:, 0]
    ways /= ways.sum(axis=1, keepdims=True)
    sides = Band.fit(sides, 2).sample(16)
    outlines = line_rails(rails, counts)
    outlines = run_on(outlines, outer) if reading else outlines
    return Lines(counts, outlines, ways, rails, found.scores[order], sides)
