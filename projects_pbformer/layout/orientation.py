"""Which way up lines are. A short one says little about that, so the whole page has a vote."""

from dataclasses import replace

import numpy as np

from .lines import Lines
from .spines import Spines

TRAINING_TURNS = 0.76, 0.02, 0.2, 0.02
"""The shares of the tracer's training strips that are turned by 0, 1, 2 and 3 quarters."""

_UPRIGHT = 4.0  # the odds, before any evidence, of running rightwards
_DOWNWARDS = 0.2  # the share of those log-odds that running downwards has
_PAGE_WEIGHT = 5.0  # the most log-odds that a page has; one long, clear line outweighs it
_DOUBT = 0.02  # added to each probability, since a network is never as sure as it says


def upright(lines: Lines) -> Lines:
    """The lines, each turned the way that it most likely reads."""
    spines, ways = Spines.of(lines.rails), lines.ways + _DOUBT
    ways[lines.counts > 1, 1::2] = 0
    headings = spines.headings[:, None] * 1j ** np.arange(4)  # (L, 4)
    weights = (spines.lengths / spines.heights / 2).clip(0.5, 2)[:, None]
    # The tracer's bias counts once for the page. Once for each line, it would outvote a table's
    # few digits whose direction is plain.
    bias = TRAINING_TURNS[0] / TRAINING_TURNS[2] if lines.traced else 1
    votes, ways = (ways / (bias, 1, 1, 1)) ** weights, ways**weights
    page = np.log(_UPRIGHT * bias) * (1 + 1j * _DOWNWARDS)
    page += (weights * headings * votes / votes.sum(axis=1, keepdims=True)).sum()
    page *= min(1, _PAGE_WEIGHT / (abs(page) + 1e-9))
    ways *= np.exp((headings.conj() * page).real / 2)
    return replace(lines, ways=ways / ways.sum(axis=1, keepdims=True)).turned(ways.argmax(axis=1))
