"""What a line of text says, for learning to read it: real words, among figures and signs."""

# ruff: noqa: RUF001

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from numpy.random import Generator

from ...layout.bidi import clusters
from ..chance import chance, pick
from .figures import SIGNS, any_figure, dash, digit, integer, signed
from .vocabulary import latin_word

_PUNCTUATED = """{}, {}, {}, {}, {}. {}. {}. {}: {}: {}; {}? {}! ({}) ({}) ({}), ({} {}) [{}] "{}"
«{}» «{}» “{}” „{}“ ‘{}’ '{}' {}... {}- {}/ •{} {}) <{}> {}* {}_ {}™ {}® {}² {}·"""
_LONE_SIGNS = (*SIGNS.split(), *"–—•©×→←≤≥№½\\^`&")
_CURRENCIES = "₽₩₪₹฿₫₴"
_ZEROS = "٠۰०০๐"


def _upper(word: str) -> str:
    """Greek capitals drop their accents."""
    return word.upper().translate(str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ"))


def row_of_figures(rng: Generator, length: int) -> list[str]:
    """Words of about so many characters in all. Runs of zeros or dots can look like any script."""

    def run(rng: Generator) -> str:
        return pick(rng, "000001188...-_=x*") * int(rng.integers(2, 14))

    def thousands(rng: Generator) -> str:
        return integer(rng) + pick(rng, (",000", ".000", "000")) * int(rng.integers(1, 4))

    words: list[str] = []
    kinds = [pick(rng, (any_figure, signed, dash, digit, run, thousands)) for _ in range(2)]
    while sum(map(len, words)) + len(words) < length:
        words += pick(rng, kinds)(rng).split()
    return words


@dataclass(frozen=True)
class Phrases:
    """Lines in one language.

    Attributes:
        text: Its phrases. With none, all words are made up.
        letters: Those that words are made up of, so that rare ones are seen too.
    """

    text: Sequence[str]
    letters: str

    def __call__(self, rng: Generator, length: int, running: bool) -> list[str]:
        """Words of about so many characters in all, for ``running`` text or for a sign."""
        case: Callable[[str], str] = _upper if chance(rng, 0.07 if running else 0.45) else str
        case = str.title if chance(rng, 0.05 if running else 0.15) else case
        foreign = pick(rng, (0.02, 0.02, 0.1, 0.4))
        vowelled = chance(rng, 0.08)
        words: list[str] = []
        for word in self._real(rng, length):
            if chance(rng, 0.06):
                word = self._made_up(rng)
            if chance(rng, foreign):
                other = self._figure(rng) if chance(rng, 0.5) else latin_word(rng, running)
                joined = pick(rng, (other + word[:2], f"{other}-{word}", f"{word}({other})"))
                word = joined if chance(rng, 0.2) else other
            word = case(word) if chance(rng, 0.92) else word.title()
            word = self._with_vowel_marks(rng, word) if vowelled else word
            words += self._punctuated(rng, word, 0.2 if running else 0.05)
            if sum(map(len, words)) + len(words) > length:
                break
        return words

    def _real(self, rng: Generator, length: int) -> list[str]:
        if not self.text:
            return [self._made_up(rng) for _ in range(length // 3 + 1)]
        words = pick(rng, self.text).split()
        words = words[rng.integers(len(words)) :] + pick(rng, self.text).split()
        letters = clusters(words[0])  # in a script without spaces, it may be a whole sentence
        if len(letters) > max(length, 12):
            start = rng.integers(len(letters) - length)
            words[0] = "".join(letters[start : start + length])
        return ["".join(clusters(word)[:32]) for word in words]

    def _made_up(self, rng: Generator) -> str:
        bases, marks = self._bases_and_marks
        letters = [pick(rng, bases) for _ in range(pick(rng, (1, 2, 3, 4, 5)))]
        word = "".join(
            c + (pick(rng, marks) if marks and chance(rng, 0.3) else "") for c in letters
        )
        return word.lower()

    def _figure(self, rng: Generator) -> str:
        figure = any_figure(rng) + (pick(rng, _CURRENCIES) if chance(rng, 0.06) else "")
        if (zeros := [c for c in _ZEROS if c in self.letters]) and chance(rng, 0.45):
            zero = ord(pick(rng, zeros))
            return re.sub("[0-9]", lambda digit: chr(zero + int(digit[0])), figure)
        return figure

    def _with_vowel_marks(self, rng: Generator, word: str) -> str:
        """Arabic and Hebrew mostly go without them, and so do the phrases."""
        marks = [mark for mark in self._bases_and_marks[1] if "\u0590" < mark < "\u0653"]
        return "".join(
            c + pick(rng, marks) if marks and c in self.letters and chance(rng, 0.5) else c
            for c in word
        )

    def _punctuated(self, rng: Generator, word: str, share: float) -> list[str]:
        if not chance(rng, share):
            return [word]
        if chance(rng, 0.2):
            return [pick(rng, _LONE_SIGNS), word]
        own = [c for c in self.letters[-99:] if unicodedata.category(c)[0] in "PS"]
        if own and chance(rng, 0.35):
            return [word + pick(rng, own)]
        return [pick(rng, _PUNCTUATED.split()).format(word)]

    @cached_property
    def _bases_and_marks(self) -> tuple[list[str], list[str]]:
        marks = [c for c in self.letters if unicodedata.category(c)[0] == "M"]
        return [c for c in self.letters if c.isalpha()] or list(self.letters), marks
