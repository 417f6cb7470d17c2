"""Choosing between look-alike characters by the language of their page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .letters import SPACE, Letters
from .lookalikes import (
    NON_JOINER,
    as_arabic,
    as_persian,
    has_chinese,
    persian_evidence,
    with_one_ra,
    without_stray_chinese,
)

_PAGE_LETTERS = 2.5  # a line with more than so many of its own overrules its page's language
_FEWEST_LETTERS = 8  # a picture with fewer may well say only "一"


def in_their_languages(lines: list[list[Letters]]) -> list[list[Letters]]:
    """Each line's words."""
    page = "".join(label for words in lines for word in words for label in word.labels)
    if page.isascii():
        return lines
    if len(page) >= _FEWEST_LETTERS and not has_chinese(page):
        lines = _respelled(lines, without_stray_chinese)
    if "ৰ" in page:
        lines = _respelled(lines, partial(with_one_ra, page=page))
    by_heads = ([word.text for word in words if not word.native.all()] for words in lines)
    evidence = np.array([persian_evidence(" ".join(texts)) for texts in by_heads])
    persian = evidence + evidence.sum().clip(-_PAGE_LETTERS, _PAGE_LETTERS) > 0
    return [
        [word if word.native.all() else _in_arabic_script(word, is_persian) for word in words]
        for words, is_persian in zip(lines, persian, strict=True)
    ]


def _respelled(lines: list[list[Letters]], spell: Callable[[str], str]) -> list[list[Letters]]:
    return [[word.respelled(spell(word.seen)) for word in words] for words in lines]


def _in_arabic_script(word: Letters, is_persian: bool) -> Letters:
    """Persian and Urdu part a word with a non-joiner. Anywhere else, that is a narrow space."""
    word = word.respelled((as_persian if is_persian else as_arabic)(word.seen))
    if NON_JOINER not in word.labels:
        return word
    stray = np.array([label == NON_JOINER for label in word.labels])
    if is_persian:  # it follows its letter, which joins to the one on its left
        stray &= np.append([True, True], word.spaces[1:-1] >= SPACE)[: len(word)]
    spaces = np.maximum(word.spaces, np.append(stray[1:], False) * (np.arange(len(word)) > 0))
    return replace(word, spaces=spaces).only(~stray)
