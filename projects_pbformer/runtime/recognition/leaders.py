"""Leaders and rules, which a line's outline covers and a recogniser can't read."""

import unicodedata
from dataclasses import replace

import numpy as np

from ...geometry import Points
from ...geometry.rails import measure
from ...images.mipmap import Mipmap
from ...layout import Lines
from .letters import Letters
from .ppocr import cut_strip

_LENGTH = 3.0  # heights, at least for each letter that was read in one
_THICKNESS = 0.3  # of its height, at most; small letters take over 0.4


def without_leaders(
    photo: Mipmap, lines: Lines, letters: list[list[Letters]]
) -> tuple[Lines, list[list[Letters]]]:
    """They lose their letters and their scores, so that they aren't marked as unread words."""
    words = [part for parts in letters for part in parts]
    counts = np.array([max(len(word), 1) for word in words])
    leaders = np.divide(*measure(lines.word_rails)) > _LENGTH * counts
    leaders &= [not _is_dash(word) for word in words]
    leaders[leaders] = [_is_thin(photo, rails) for rails in lines.word_rails[leaders]]
    flags = iter(leaders.tolist())
    letters = [[part[:0] if next(flags) else part for part in parts] for parts in letters]
    return replace(lines, scores=lines.scores * ~leaders), letters


def _is_dash(word: Letters) -> bool:
    """In a table, one that was read stands for an empty cell, however long it is."""
    return len(word) == 1 and unicodedata.category(word.labels[0][0]) == "Pd"


def _is_thin(photo: Mipmap, rails: Points) -> bool:
    grey = cut_strip(photo, rails).mean(axis=2)
    ink = np.quantile(np.abs(grey - np.median(grey)), 0.95, axis=1)  # so that a short word shows
    return bool((ink > ink.max() / 2).mean() < _THICKNESS)
