"""Asking the recogniser which way up a page is, where the detector doesn't know."""

from dataclasses import replace

import numpy as np

from ...geometry.rails import measure
from ...images.mipmap import Mipmap
from ...layout import Lines
from ..recogniser import Recogniser, merit

_SURE = 0.9  # a line's probability of reading one way
_ASKED = 3  # lines


def with_read_ways(recogniser: Recogniser, photo: Mipmap, lines: Lines) -> Lines:
    """If even the longest lines are all in doubt, they are read both ways, and vote by that."""
    ways, aspects = lines.ways.copy(), np.divide(*measure(lines.rails))
    longest = np.argsort(-aspects, kind="stable")[:_ASKED]
    if len(lines) == 1 or ways[longest].max() > _SURE:
        return lines
    for index in longest[aspects[longest] > 2]:
        both = (recogniser.read_one_way(photo, lines.rails[[index]], turns) for turns in (0, 2))
        ways[index, ::2] *= list(map(merit, both))
        ways[index] /= ways[index].sum()
    return replace(lines, ways=ways)
