"""The Korean head spells letter by letter, and not every row of letters is a syllable."""

import re
from dataclasses import replace

import numpy as np

from ..results import UNREAD
from .letters import Letters

# Its first consonant, its vowel and its last consonant. Each may be missing, or read twice.
_ATTEMPT = re.compile("(?=[\u1100-\u11ff])([\u1100-\u1112]*)([\u1161-\u1175]*)([\u11a8-\u11c2]*)")


def whole_syllables(letters: Letters) -> Letters:
    """Of rivals for one place the likeliest stays. What lacks a letter is one unread character."""
    labels, chances = list(letters.labels), letters.probabilities.copy()
    kept = np.ones(len(letters), bool)
    for attempt in _ATTEMPT.finditer("".join(labels)):
        start, end = attempt.span()
        kept[start:end] = False
        if attempt[1] and attempt[2]:
            for first, last in (attempt.span(part) for part in (1, 2, 3) if attempt[part]):
                kept[first + chances[first:last].argmax()] = True
        else:
            kept[start], labels[start], chances[start] = True, UNREAD, 0
    return replace(letters, labels=labels, probabilities=chances).only(kept)
