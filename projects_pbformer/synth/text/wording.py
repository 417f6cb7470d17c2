"""Choosing words together with fonts that can draw them."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from ...errors import UserError
from ..chance import chance, pick
from ..typography.typeface import Typeface, Word, directions, is_invisible, typeface
from .casting import cast, weighted
from .figures import Figure
from .scripts import LATIN, SCRIPTS, Script

Case = Callable[[str], str]

SIGN_CASES: tuple[Case, ...] = (*[str.upper] * 5, *[str.capitalize] * 3, str.lower)
PROSE_CASES: tuple[Case, ...] = (*[str.lower] * 6, str.capitalize)
SIGN_WEIGHTS = (400, 400, 550, 700, 700, 900)
PROSE_WEIGHTS = (400, 400, 400, 700)
_TRIES = 20


class Wording:
    """Fonts, and a word list. Without a list, words are made up in each script that has a font.

    Attributes:
        undrawable: Entries that no one font has glyphs for, or with a word that runs both ways.
    """

    def __init__(self, entries: Iterable[str] | None, fonts: Sequence[Path]) -> None:
        if not fonts:
            raise UserError("no fonts were given")
        self._fonts = weighted(fonts)
        self.entries: list[str] = []
        self.undrawable: list[str] = []
        self._cast = cast(fonts) if entries is None else {}
        if entries is not None:
            self._sort(entries, [typeface(font) for font in fonts])
        elif not self._cast:
            raise UserError(f"{fonts[0]}: has none of the default scripts; give words of your own")
        self._scripts = [s for s in SCRIPTS if s.name in self._cast for _ in range(_tickets(s))]
        self._monospaced = [f for f in self._cast.get(LATIN.name, ()) if typeface(f).monospaced]

    def unused_fonts(self) -> list[Path]:
        """The fonts that can draw no entry, or none of the default scripts."""
        letters = [entry.replace(" ", "") for entry in self.entries]
        used = {font for fonts in self._cast.values() for font in fonts}
        others = (font for font in dict.fromkeys(self._fonts) if font not in used)
        return [font for font in others if not any(map(typeface(font).covers, letters))]

    def writer(
        self,
        rng: Generator,
        weights: Sequence[int] = SIGN_WEIGHTS,
        script: Script | None = None,
        monospaced: bool = False,
    ) -> "Writer":
        """A random script and font. ``script`` and ``monospaced`` are met where they can be."""
        if self.entries:
            script, sure = Script("listed", 1, "", self._entry), pick(rng, self.entries)
            letters = sure.replace(" ", "")
            fonts = (self._fonts[index] for index in rng.permutation(len(self._fonts)))
            font = next(font for font in fonts if typeface(font).covers(letters))
        else:
            if script is None or script.name not in self._cast:
                script = pick(rng, self._scripts)
            letters, sure = script.probe, script.probe[:3]
            fixed = self._monospaced if monospaced and script is LATIN else []
            font = pick(rng, fixed or self._cast[script.name])
        face = typeface(font, pick(rng, weights), pick(rng, (100, 100, 75)))
        return Writer(face if face.covers(letters) else typeface(font), script, sure, self)

    def _entry(self, rng: Generator, running: bool) -> str:
        return pick(rng, self.entries)

    def _sort(self, entries: Iterable[str], faces: Sequence[Typeface]) -> None:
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


def _tickets(script: Script) -> int:
    return round(script.share * 1000)


@dataclass(frozen=True)
class Writer:
    """One typeface, a source of words, and one entry that the typeface is sure to cover."""

    face: Typeface
    script: Script
    fallback: str
    wording: Wording

    def another(self, rng: Generator, weights: Sequence[int] = SIGN_WEIGHTS) -> "Writer":
        """Another font: for the same script, or now and then for Latin beside it."""
        return self.wording.writer(rng, weights, LATIN if chance(rng, 0.15) else self.script)

    def word_gap(self, rng: Generator) -> float:
        """Ems between the ink of two words."""
        if not self.script.spaced:
            return rng.uniform(0.7, 1.0)
        if self.face.monospaced:
            return rng.uniform(0.6, 0.78)
        # A plain space is about 0.35: its own 0.25, and the bearings of the letters beside it.
        return rng.uniform(*pick(rng, ((0.22, 0.3), *[(0.28, 0.44)] * 5, *[(0.4, 0.65)] * 2)))

    def write(self, rng: Generator, case: Case, running: bool = False) -> list[Word]:
        """The words of a random entry. One that has capitals already keeps its case."""
        entry = self._entry(rng, running)
        return self._shape(case(entry) if entry.islower() else entry, entry)

    def figure(self, rng: Generator, figure: Figure) -> list[Word]:
        """An amount, a date or the like. A user's word list has the only say, if there is one."""
        text = figure(rng)
        if self.wording.entries or not self.face.covers(text.replace(" ", "")):
            return self.write(rng, str.capitalize)
        return self._shape(text, text)

    def fit(
        self,
        rng: Generator,
        measure: float,
        gap: float,
        cases: Sequence[Case] = PROSE_CASES,
        most: int | None = None,
    ) -> list[Word]:
        """Running text that fits into so many ems, or a label of ``most`` entries."""
        if not self.script.spaced:
            run = self._entry(rng, most is None or most > 3)[: max(int(measure), 0)]
            return self._shape(run, run)
        words: list[Word] = []
        misses = 0
        while misses < (1 if words else 3) and (most is None or len(words) < most):
            more = self.write(rng, pick(rng, cases), running=most is None or most > 3)
            needed = sum(word.width + gap for word in more)
            if needed - gap > measure:
                misses += 1
            else:
                words += more
                measure -= needed
        return words

    def _entry(self, rng: Generator, running: bool) -> str:
        for _ in range(_TRIES):
            entry = self.script.word(rng, running)
            if self.face.covers(entry.replace(" ", "")):
                return entry
        return self.fallback

    def _shape(self, wanted: str, covered: str) -> list[Word]:
        if self.face.capitals_only:
            wanted = covered.upper()
        text = wanted if self.face.covers(wanted.replace(" ", "")) else covered
        return [self.face.shape(word) for word in text.split()]
