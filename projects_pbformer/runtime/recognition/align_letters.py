"""Giving each word its part of its line's letters."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...geometry.rails import Floats, along, locate, measure, to_chains
from ...geometry.sides import name_chains
from ...layout import Lines
from ..recogniser import Reading
from .letters import SPACE, Letters

_SLACK = 0.8  # heights, by which a space may miss the gap between two outlines
_FAINT_SPACE = 0.1  # where two outlines meet, a space this likely is one
_WORD_GAP = 0.3  # heights between outlines, which part two letters with no sign of a space
_LETTER_PITCH = 1.8  # heights; between letters that are farther apart, something went unread
_ASTRAY, _HALF_LETTER = 0.1, 0.4  # heights: a letter this far outside its word lengthens it
_DECIMALS = re.compile(r"\d[.,]\d")
_NUMBER = re.compile(r"\d[\d.,/:-]|[.,/:-]\d")
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "FULLWIDTH", "THAI", "LAO", "KHMER")


def align_letters(lines: Lines, readings: list[Reading]) -> tuple[Lines, list[list[Letters]]]:
    """Each word's letters. Words are joined or lengthened, so that every letter lies in its own.

    One that holds only a leader loses its score, so that it isn't marked as unread.
    """
    strips = np.array([reading.rails for reading in readings])
    line = np.arange(len(lines)).repeat(lines.counts)
    spans = locate(strips[line], lines.word_rails[:, :, [0, -1]].mean(axis=1))[0]  # (N, 2)
    heights = 1 / np.divide(*measure(strips))
    firsts, needed, letters, are_leaders = [], [], [], []
    for start, count, reading, height in zip(
        lines.starts, lines.counts, readings, heights, strict=True
    ):
        own = spans[start : start + count]
        runs = share(reading.letters, own, height)
        letters.append([part for _, part in runs])
        for run, part in runs:
            low, high = float(own[run].min()), float(own[run].max())
            if part and part.places[0] < low - _ASTRAY * height:
                low = max(part.places[0] - _HALF_LETTER * height, 0)
            if part and part.places[-1] > high + _ASTRAY * height:
                high = min(part.places[-1] + _HALF_LETTER * height, 1)
            are_leaders.append(not part and _is_erased(reading, low, high, height))
            firsts.append(start + run.start)
            needed.append((low, high))

    rails = lines.word_rails[firsts]
    scores = np.where(are_leaders, 0, np.maximum.reduceat(lines.scores, firsts))
    sides = None if lines.sides is None else lines.sides[firsts]
    lows, highs = np.transpose(needed)
    if (changed := (lows != spans[firsts, 0]) | (highs != spans[firsts, 1])).any():
        u = np.linspace(lows[changed], highs[changed], rails.shape[2], axis=1)
        rails[changed] = along(strips[line[firsts][changed]], u)
        if sides is not None:
            sides[changed] = name_chains(to_chains(rails[changed]), sides.shape[2])[:, 0]
    counts = np.array([len(parts) for parts in letters])
    return replace(lines, counts=counts, word_rails=rails, scores=scores, sides=sides), letters


def _is_erased(reading: Reading, low: float, high: float, height: float) -> bool:
    """Whether leaders fill a stretch of the strip, but for half a letter."""
    erased = np.diff(reading.leaders.clip(low, high)).sum()
    return bool(erased > max(high - low - _HALF_LETTER * height, 0))


def share(letters: Letters, spans: Floats, height: float) -> list[tuple[slice, Letters]]:
    """Runs of words, each with its letters. Every word and every letter is in one.

    A run has several words only if their outlines cut an amount, a date or the like in pieces.

    Args:
        spans: (N, 2), where each word starts and ends, in 0..1 of the strip.
        height: The text's, in the same unit.
    """
    places, spaces = letters.places, letters.spaces.copy()
    between = (places[:-1] + places[1:]) / 2  # entry k lies before letter k + 1
    empty, widths = np.diff(np.searchsorted(places, spans))[:, 0] == 0, np.diff(spans)[:, 0]
    touches = np.pad(spans[1:, 0] - spans[:-1, 1] < _ASTRAY * height, 1)  # entry k: before word k
    # An outline with no letter is a space if it just fills the gap between two others. If it is
    # narrower still and touches one, it is part of that one's letter.
    gaps = empty & (widths < height) & touches[:-1] & touches[1:]
    slivers = empty & (widths < _HALF_LETTER * height) & ~gaps
    cuts = [(0, 0)]  # the word and the letter at which each run starts
    for word, (end, start) in enumerate(zip(spans[:-1, 1], spans[1:, 0], strict=True), 1):
        if gaps[word] or (slivers[word - 1 : word + 1].any() and touches[word]):
            continue
        middle, earliest = (end + start) / 2, cuts[-1][1]
        cut = max(int(np.searchsorted(places, middle)), earliest)
        if earliest < cut < len(letters):
            near = np.abs(between - middle) < abs(start - end) / 2 + _SLACK * height
            near &= between < spans[word].mean()
            near[cut - 1], near[:earliest] = True, False
            likeliest = int((near * spaces[1:]).argmax()) + 1
            if spaces[cut] < SPACE and spaces[likeliest] > _FAINT_SPACE and near[likeliest - 1]:
                cut = likeliest
            pair = letters.labels[cut - 1][-1] + letters.labels[cut][0]
            gap, after = (start - end) / height, "".join(letters.labels[cut - 1 : cut + 2])
            if _DECIMALS.match(after) and gap < 2 * _WORD_GAP:  # a monospaced point stands apart
                spaces[cut] = 0
            adjacent = places[cut] - places[cut - 1] < _LETTER_PITCH * height
            if adjacent and _is_one_token(pair, spaces[cut], gap):
                continue
            if not any(map(_is_unspaced, pair)):
                spaces[cut] = 1
        cuts.append((word, cut))
    cuts.append((len(spans), len(letters)))
    letters = replace(letters, spaces=spaces)
    return [(slice(a, b), letters[i:j]) for (a, i), (b, j) in pairwise(cuts)]


def _is_one_token(pair: str, space: float, gap: float) -> bool:
    """Whether the nearest letters of two outlines belong together.

    The recogniser often drops the space between two words of a sign, but seldom one in a number.
    """
    if _NUMBER.match(pair) and gap < _WORD_GAP:
        return space < SPACE
    return space < _FAINT_SPACE and (gap < _WORD_GAP or not pair.isalpha())


def _is_unspaced(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(_UNSPACED)
