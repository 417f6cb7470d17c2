"""Choosing words together with fonts that can draw them."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from ..errors import UserError
from .chance import pick
from .typeface import Typeface, Word, directions, is_invisible, typeface

Case = Callable[[str], str]

SIGN_CASES: tuple[Case, ...] = (*[str.upper] * 5, *[str.capitalize] * 3, str.lower)
PROSE_CASES: tuple[Case, ...] = (*[str.lower] * 6, str.capitalize)
SIGN_WEIGHTS = (400, 400, 550, 700, 700, 900)
PROSE_WEIGHTS = (400, 400, 400, 700)
_TRIES = 20


class Wording:
    """A word list and fonts.

    Attributes:
        undrawable: Entries that no one font has glyphs for, or with a word that runs both ways.
    """

    def __init__(self, entries: Iterable[str], fonts: Sequence[Path]) -> None:
        if not fonts:
            raise UserError("no fonts were given")
        faces = [typeface(font) for font in fonts]
        # Half of a family's files are italics, which is far more than their share of real text.
        shares = [1 if face.italic else 4 for face in faces]
        self._fonts = [font for font, n in zip(fonts, shares, strict=True) for _ in range(n)]
        self.entries: list[str] = []
        self.undrawable: list[str] = []
        for entry in entries:
            words = unicodedata.normalize("NFC", entry).split()
            words = [word for word in words if not is_invisible(word)]
            if words:
                one_way = all(word.isascii() or len(directions(word)) < 2 for word in words)
                drawable = one_way and any(face.covers("".join(words)) for face in faces)
                (self.entries if drawable else self.undrawable).append(" ".join(words))
        if self.undrawable and not self.entries:
            raise UserError(f"the fonts can draw none of the words, such as {self.undrawable[0]!r}")
        if not self.entries:
            raise UserError("the word list is empty")

    def unused_fonts(self) -> list[Path]:
        """The fonts that can draw no entry."""
        letters = [entry.replace(" ", "") for entry in self.entries]
        fonts = dict.fromkeys(self._fonts)
        return [font for font in fonts if not any(map(typeface(font).covers, letters))]

    def writer(self, rng: Generator, weights: Sequence[int] = SIGN_WEIGHTS) -> "Writer":
        """A random font, among those that cover a random entry."""
        entry = pick(rng, self.entries)
        letters = entry.replace(" ", "")
        fonts = (self._fonts[index] for index in rng.permutation(len(self._fonts)))
        font = next(font for font in fonts if typeface(font).covers(letters))
        face = typeface(font, pick(rng, weights), pick(rng, (100, 100, 75)))
        return Writer(face if face.covers(letters) else typeface(font), self.entries, entry)


@dataclass(frozen=True)
class Writer:
    """One typeface, the word list, and one entry of it that the typeface is sure to cover."""

    face: Typeface
    entries: Sequence[str]
    fallback: str

    def write(self, rng: Generator, case: Case) -> list[Word]:
        """The words of a random entry. One that has capitals already keeps its case."""
        for _ in range(_TRIES):
            entry = pick(rng, self.entries)
            if self.face.covers(entry.replace(" ", "")):
                break
        else:
            entry = self.fallback
        if self.face.capitals_only:
            cased = entry.upper()
        else:
            cased = case(entry) if entry.islower() else entry
        if self.face.covers(cased.replace(" ", "")):
            entry = cased
        return [self.face.shape(word) for word in entry.split()]
