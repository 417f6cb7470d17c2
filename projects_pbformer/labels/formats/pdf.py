"""A born-digital PDF: its own text is the labels of its pages, with their words and lines.

Lengths are in ems. Each word is measured in the frame of its baseline, as complex numbers.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from ...geometry import Points
from ...geometry.polygons import as_points
from ...images.photo import Unreadable
from ..files import BadRecord, LabelFile
from ..records import Frame, Label, LabelledImage
from .base import DONT_CARE, Format, each_file, image_in, page_name

if TYPE_CHECKING:
    from ...images.pdf_text import Complex, PageText

_MARGIN = 0.09  # between a word's ink and its outline
_TOP, _BOTTOM = -0.62, 0.06  # from the baseline: a word is at least this tall, even a lone "-"
_RAISED = 0.55  # how far a superscript or a subscript may be from its line's baseline
_TOUCHING = 0.12  # words with a narrower gap are one
_SPACE, _WIDEST_SPACE = 0.9, 1.5  # gaps in a line: between any two words, and two written in turn


@dataclass
class _Run:
    """A word or a line. ``order`` is its words' places in the page's contents."""

    text: str
    heading: complex
    em: float
    baseline: float
    low: complex  # the corners of its ink
    high: complex
    order: list[int] = field(default_factory=list)

    def gap_to(self, other: "_Run") -> float:
        """Infinite unless they share a baseline."""
        em = max(self.em, other.em)
        if self.heading != other.heading or abs(self.baseline - other.baseline) > _RAISED * em:
            return float("inf")
        return max(other.low.real - self.high.real, self.low.real - other.high.real) / em

    def extend(self, other: "_Run", space: str = "") -> None:
        later = other.order >= self.order
        self.text = space.join([self.text, other.text][:: 1 if later else -1])
        self.low = complex(min(self.low.real, other.low.real), min(self.low.imag, other.low.imag))
        self.high = complex(
            max(self.high.real, other.high.real), max(self.high.imag, other.high.imag)
        )
        if other.em > self.em:
            self.em, self.baseline = other.em, other.baseline
        self.order = self.order + other.order

    def outline(self) -> Points:
        left, right = self.low.real - _MARGIN * self.em, self.high.real + _MARGIN * self.em
        top = min(self.low.imag, self.baseline + _TOP * self.em) - _MARGIN * self.em
        bottom = max(self.high.imag, self.baseline + _BOTTOM * self.em) + _MARGIN * self.em
        corners = np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
        return as_points(corners * self.heading)


def _letters(page: "PageText") -> Iterator[tuple[_Run, bool]]:
    """Each letter that is on the page, and whether a space comes before it."""
    ems, centres = np.abs(page.ems), page.corners.mean(axis=1)
    stacked = _stacked(page)
    headings = np.exp(1j * np.angle(page.ems * np.where(stacked, 1j, 1)).round(2))
    headings = headings.round(2) / np.abs(headings.round(2))
    corners = page.corners / headings[:, None]
    baselines = np.where(stacked, corners.imag.mean(1) + ems / 3, (page.origins / headings).imag)
    lows, highs = (f(corners.real, axis=1) + 1j * f(corners.imag, axis=1) for f in (np.min, np.max))
    shown = np.logical_and(*((as_points(centres) > 0) & (as_points(centres) < page.size)).T)
    spaced = page.spaced & ~(stacked & np.roll(stacked, 1))
    rows = zip(*(x.tolist() for x in (headings, ems, baselines, lows, highs)), strict=True)
    for index, row in enumerate(rows):
        if shown[index]:
            yield _Run(page.letters[index], *row), bool(spaced[index])


def _stacked(page: "PageText") -> np.ndarray:
    """Which letters stand one below the other, as in a column of Japanese."""
    square = np.array([unicodedata.east_asian_width(x) in "WF" for x in page.letters], bool)
    steps: Complex = np.diff(page.origins) / page.ems[1:]
    below = square[1:] & square[:-1] & (np.abs(steps - 1j) < 0.3)
    return (np.append(below, False) | np.append(False, below))[: len(square)]


def _words(page: "PageText") -> list[_Run]:
    words: list[_Run] = []
    for letter, spaced in _letters(page):
        # The dots that lead to a page's number are one word, however they are spaced.
        leads = bool(words) and letter.text in ".·…" and not words[-1].text.strip(letter.text)
        if words and (leads or not spaced) and words[-1].gap_to(letter) < _SPACE:
            letter.order = words[-1].order[:1]
            words[-1].extend(letter)
            del words[-1].order[1:]
        else:
            letter.order = [len(words)]
            words.append(letter)
    return words


def _lines(words: list[_Run]) -> list[list[_Run]]:
    """By their places, since a PDF may draw a line's words in any order."""
    lines: list[list[_Run]] = []
    open_lines: list[list[_Run]] = []
    for word in sorted(words, key=lambda w: (w.heading.real, w.heading.imag, w.low.real)):
        reach = word.low.real - 4 * _WIDEST_SPACE * word.em
        open_lines = [line for line in open_lines if line[-1].high.real > reach]
        line = min(open_lines, key=lambda line: line[-1].gap_to(word), default=[])
        gap = line[-1].gap_to(word) if line else float("inf")
        in_turn = bool(line) and any(abs(word.order[0] - n) == 1 for n in line[-1].order)
        if gap < _TOUCHING:
            line[-1].extend(word)
        elif gap < (_WIDEST_SPACE if in_turn else _SPACE):
            line.append(word)
        else:
            lines.append([word])
            open_lines.append(lines[-1])
    return sorted(lines, key=lambda line: min(word.order[0] for word in line))


def _labels(page: "PageText") -> tuple[list[Label], list[Label]]:
    """The words, with a don't-care region for each picture, and the lines."""
    words, lines = [], []
    for group, line in enumerate(_lines(_words(page))):
        line.sort(key=lambda word: word.order[0])
        words += [Label(word.outline(), word.text, group=group) for word in line]
        for word in line[1:]:
            line[0].extend(word, " ")
        lines.append(Label(line[0].outline(), line[0].text))
    boxes = as_points(page.pictures).clip(0, page.size)
    pictures = [Label(box, DONT_CARE, ignored=True) for box in boxes if np.ptp(box, axis=0).all()]
    return words + pictures, lines + pictures


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    from ...images.pdf_file import PdfFile  # PDFium and pypdf are slow to import

    try:
        document = PdfFile(BytesIO(file.load()))
        for index in range(document.page_count):
            page = document.text(index)
            words, lines = _labels(page)
            number = index + 1 if document.page_count > 1 else None
            path = file.location if file.location.is_file() else None  # not in an archive
            known = {"path": path, "page": index + 1, "size": page.size, "orientation": 1}
            yield image_in(file, page_name(str(file.name), number), words, lines=lines, **known)
    except Unreadable as error:
        raise BadRecord(str(error)) from None


def _recognises(file: LabelFile) -> bool:
    return file.suffix == ".pdf"


PDF = Format("pdf", (".pdf",), _recognises, each_file(_read), Frame.VIEWED)
