"""Choosing between look-alike characters by the language of their page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .letters import CLEAR, SPACE, Letters
from .lookalikes import (
    NON_JOINER,
    as_arabic,
    as_persian,
    european_evidence,
    has_chinese,
    persian_evidence,
    with_hex_digits,
    with_one_ra,
    without_hooks,
    without_stray_chinese,
)

_PAGE_LETTERS = 2.5  # a line with more than so many of its own overrules its page's language
_FEWEST_LETTERS = 8  # a picture with fewer may well say only "一"
_RARE = 0.05  # of a page's words


def in_their_languages(lines: list[list[Letters]]) -> list[list[Letters]]:
    """Each line's words."""
    lines = _respelled(lines, with_hex_digits)
    if _page(lines).isascii():
        return lines
    lines = _without_doubtful_chinese(lines)
    page = _page(lines)
    if len(page) >= _FEWEST_LETTERS and not has_chinese(page):
        lines = _respelled(lines, without_stray_chinese)
    if "ৰ" in page:
        lines = _respelled(lines, partial(with_one_ra, page=page))
    by_heads = [" ".join(word.text for word in words if not word.native.all()) for words in lines]
    persian, european = (_lean(by_heads, x) for x in (persian_evidence, european_evidence))
    return [
        [word if word.native.all() else _in_language(word, *leanings) for word in words]
        for words, *leanings in zip(lines, persian, european, strict=True)
    ]


def _page(lines: list[list[Letters]]) -> str:
    return "".join(label for words in lines for word in words for label in word.labels)


def _without_doubtful_chinese(lines: list[list[Letters]]) -> list[list[Letters]]:
    """Chinese that is rare and nowhere clear is unread. Most of it is stars, ticks or icons."""
    chinese = [word for words in lines for word in words if has_chinese(word.seen)]
    is_rare = len(chinese) < _RARE * sum(map(len, lines))
    if not is_rare or any(np.median(word.probabilities) >= CLEAR for word in chinese):
        return lines
    doubtful = {word for word in chinese if not any(map(str.isascii, word.labels))}
    return [[word[:0] if word in doubtful else word for word in words] for words in lines]


def _lean(lines: list[str], weigh: Callable[[str], int]) -> list[bool]:
    """Whether each line is in a language, by what the heads read of it and of its page."""
    evidence = np.array([weigh(line) for line in lines])
    return list(evidence + evidence.sum().clip(-_PAGE_LETTERS, _PAGE_LETTERS) > 0)


def _respelled(lines: list[list[Letters]], spell: Callable[[str], str]) -> list[list[Letters]]:
    return [[word.respelled(spell(word.seen)) for word in words] for words in lines]


def _in_language(word: Letters, is_persian: bool, is_european: bool) -> Letters:
    word = word.respelled(without_hooks(word.seen)) if is_european else word
    return _in_arabic_script(word, is_persian)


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
