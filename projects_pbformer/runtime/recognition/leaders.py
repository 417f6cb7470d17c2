"""Leaders and rules, which a line's outline covers and a recogniser can't read."""

import unicodedata
from dataclasses import replace
from itertools import islice

import numpy as np

from ...geometry import Points
from ...geometry.rails import Floats, measure, widened
from ...images.mipmap import Mipmap
from ...layout import Lines
from .ink import LEADER_LENGTH, THICKNESS, ink_extents
from .letters import Letters
from .ppocr import cut_strip

_SHRUNKEN = 0.75  # of the height of a line's tallest word


def without_leaders(
    photo: Mipmap, lines: Lines, letters: list[list[Letters]]
) -> tuple[Lines, list[list[Letters]]]:
    """They lose their letters and their scores, so that they aren't marked as unread words."""
    words = [part for parts in letters for part in parts]
    lengths, heights = measure(lines.word_rails)
    tallest = np.maximum.reduceat(heights, lines.starts).repeat(lines.counts)
    long = lengths / heights > LEADER_LENGTH * np.array([max(len(word), 1) for word in words])
    long &= [not _is_dash(word) for word in words]
    # A trace that has seen only dots for a while shrinks to them, and takes three for an "m".
    pieces = (heights < _SHRUNKEN * tallest) & [all(map(str.isalpha, x.labels)) for x in words]
    pieces &= _per_line(lengths * (long | pieces), lines) > LEADER_LENGTH * tallest

    leaders = np.zeros(len(words), bool)
    for index in np.flatnonzero(long | pieces):
        rails, growth = lines.word_rails[index], (tallest[index] / heights[index] - 1) / 2
        leaders[index] = (long[index] and _is_thin(photo, rails)) or (
            pieces[index] and _is_thin(photo, widened(rails, 0, growth))
        )
    leaders &= long | (_per_line(lengths * leaders, lines) > LEADER_LENGTH * tallest)
    kept = (word[:0] if leader else word for word, leader in zip(words, leaders, strict=True))
    letters = [list(islice(kept, len(parts))) for parts in letters]
    return replace(lines, scores=lines.scores * ~leaders), letters


def _per_line(values: Floats, lines: Lines) -> Floats:
    """For each word, the sum over its line."""
    return np.add.reduceat(values, lines.starts).repeat(lines.counts)


def _is_dash(word: Letters) -> bool:
    """In a table, one that was read stands for an empty cell, however long it is."""
    return len(word) == 1 and unicodedata.category(word.labels[0][0]) == "Pd"


def _is_thin(photo: Mipmap, rails: Points) -> bool:
    """Whether even its tallest mark is, so that one digit at a leader's end keeps it."""
    _, top, bottom = ink_extents(cut_strip(photo, rails))
    return bool((bottom - top < THICKNESS).all())
