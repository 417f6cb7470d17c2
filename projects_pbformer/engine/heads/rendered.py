"""The rendered lines that the shipped heads and their router learn from."""

# ruff: noqa: RUF001

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from numpy.random import Generator

from ...errors import UserError
from ...images.mipmap import Mipmap
from ...runtime.recognition.alphabets import COMMON, LETTERS, NATIVE, UNKNOWN
from ...synth import find_fonts
from ...synth.chance import chance, log_uniform, pick
from ...synth.lone_lines import LineRenderer, LoneLine, blank_line
from ...synth.text.languages import LANGUAGES, WITHOUT_TEXT
from ...synth.text.phrases import Phrases, row_of_figures
from .examples import alphabet_of, labels_of, loosened, spelled
from .training import Example
from .trunk import Trunk

_SIGNS = {"korean": 0.65}  # the share of lines that are on signs, where it isn't the usual
_USUAL_SIGNS, _FIGURES = 0.25, 0.25
_SYMBOLS = "★☆♥♪✓✔●■□▲▶◆○☎†‡¶∞√∑∫≈≠↑↓⇒①②¼¾¿¡¢µ中大人日山本"  # no head spells these
_PLAIN = str.maketrans({"…": "...", "‐": "-", "‑": "-", "−": "-", "׳": "'", "״": '"'})


class RenderedLines:
    """
    Args:
        folder: Holds ``fonts`` and ``text``, as the tools that collect them leave it.
    """

    def __init__(self, folder: Path) -> None:
        if not (folder / "text").is_dir():
            raise UserError(f"{folder}: has no text/ in it; see tools/collect_script_text.py")
        self._folder = folder
        self.render = LineRenderer(find_fonts([folder / "fonts"]))
        self.phrases = cache(self._phrases)

    def words(self, rng: Generator, script: str, printed: bool) -> list[str]:
        length = int(log_uniform(rng, 3, 45) if printed else log_uniform(rng, 1, 14))
        length = length // 2 + 1 if script == "korean" else length
        if script == UNKNOWN and chance(rng, 0.4):
            return _made_up(pick(rng, WITHOUT_TEXT))(rng, length, printed)
        if script == NATIVE and chance(rng, _FIGURES):
            return row_of_figures(rng, length)
        return self.phrases(script, pick(rng, LANGUAGES[script]))(rng, length, printed)

    def line(self, rng: Generator, script: str) -> LoneLine:
        while True:
            printed = not chance(rng, _SIGNS.get(script, _USUAL_SIGNS))
            words = self.words(rng, script, printed)
            if chance(rng, 0.03):
                words.insert(rng.integers(len(words) + 1), pick(rng, _SYMBOLS))
            if line := self.render(rng, words, printed):
                return line if chance(rng, 0.985) else blank_line(rng)

    def _phrases(self, script: str, language: str) -> Phrases:
        text = (self._folder / f"text/{language}.txt").read_text("utf-8").translate(_PLAIN)
        phrases = unicodedata.normalize("NFC", text).split("\n")
        if script == NATIVE:
            return Phrases(phrases, string.ascii_lowercase)
        if script == UNKNOWN:
            return Phrases([x for x in phrases if not re.search("[a-z]", x)], string.digits)
        return Phrases([x for x in phrases if not x.isascii()], _letters_to_make_up(script))


@cache
def _made_up(script: str) -> Phrases:
    letters = (chr(code) for code in range(0x500, 0x1F000))
    named = (c for c in letters if unicodedata.name(c, "").startswith(f"{script} "))
    return Phrases([], "".join(c for c in named if unicodedata.category(c)[0] in "LM"))


def _letters_to_make_up(script: str) -> str:
    """Of the Korean syllables, only the 2,350 of the national standard are in use."""
    if script == "korean":
        return "".join(c for c in LETTERS[script] if len(c.encode("euc_kr")) == 2)
    return LETTERS[script].replace("\N{ZERO WIDTH NON-JOINER}", "")


def shipped_alphabet(script: str) -> list[str]:
    return alphabet_of(COMMON + LETTERS[script], script)


def head_examples(
    lines: RenderedLines, trunk: Trunk, script: str, rng: Generator
) -> Iterator[Example]:
    alphabet = shipped_alphabet(script)
    while True:
        yield example_of(lines.line(rng, script), trunk, script, alphabet, rng)


def example_of(
    line: LoneLine, trunk: Trunk, script: str, alphabet: Sequence[str], rng: Generator
) -> Example:
    text = spelled(" ".join(line.words), script, line.right_to_left)
    return Example(trunk(Mipmap(line.rgb), loosened(line.rails, rng)), labels_of(text, alphabet))
