"""Columns of prose, which are read one after the other. A table's columns are not among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..geometry.rails import Floats
from .spines import Indices

LONG = 10.0  # heights, or some 20 letters: a column of prose is at least this wide
_FEWEST = 3  # full lines in a paragraph, and rows in a table
_RAGGED = 0.25  # the share by which full lines differ in width
_SLACK = 0.6  # heights, by which an outline may miss its column's edge
_PITCH = 2.5  # heights from one line of a paragraph to the next, at most
_BLANK = 1.6  # times the usual distance between lines: a blank one lies between
_WIDEST_GUTTER = 0.5  # of a column's width
_GUTTERS_TRIED = 12


@dataclass(frozen=True, eq=False)
class Boxes:
    """L lines on a level page, whose text starts at the left. Each attribute is (L,).

    Attributes:
        index: Each one's number among all of the page's lines.
        level: The y of its middle. That of an arch is its top, above what it spans.
        height: Its size down the page, which for a vertical line is its length.
        runs_on: Whether its text could go on from the line above, as far as that is known.
    """

    index: Indices
    left: Floats
    right: Floats
    level: Floats
    height: Floats
    runs_on: NDArray[np.bool_]

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    def __len__(self) -> int:
        return len(self.index)

    @property
    def long(self) -> NDArray[np.bool_]:
        return self.right - self.left > LONG * self.height

    def beside(self, others: Self) -> NDArray[np.bool_]:
        """Whether each is on a level with one of ``others``, which go by level."""
        reach = self.level + np.array([[-0.5], [0.5]]) * self.height
        return np.not_equal(*np.searchsorted(others.level, reach))


def could_run_on(text: str | None) -> bool:
    """A table's cells start with capitals or are full of digits. Most lines of prose aren't so."""
    return not text or not (text[0].isupper() or 2 * sum(map(str.isdigit, text)) > len(text))


def blocks(lines: Boxes) -> Iterator[Boxes]:
    """Parts of the page in reading order, each to be read row by row. ``lines`` go by level."""
    waiting = [lines]
    while waiting:
        part = waiting.pop()
        # A hanging indent can pass for a gutter, but only for a few lines at a time.
        cuts = (_cut(part, x) for x in _gutters(part))
        tallest, pieces = max(cuts, key=lambda cut: cut[0], default=(0, []))
        if tallest:
            waiting += reversed(pieces)
        else:
            yield part


def _gutters(lines: Boxes) -> list[float]:
    """Places where several long lines start, the likeliest first."""
    long = lines.long
    if long.sum() < 2 * _FEWEST:
        return []
    starts, slack = np.sort(lines.left[long]), _SLACK * np.median(lines.height[long])
    aligned = np.searchsorted(starts, starts + slack) - np.arange(len(starts))
    gutters: list[float] = []
    while len(gutters) < _GUTTERS_TRIED and aligned.max() >= _FEWEST:
        gutters.append(starts[aligned.argmax()])
        aligned[np.abs(starts - gutters[-1]) < slack] = 0
    return gutters


def _cut(lines: Boxes, x: float) -> tuple[int, list[Boxes]]:
    """The most lines of prose that a gutter at ``x`` runs between, and the pieces that it makes.

    Lines that cross it, such as a title, divide the page into sections, which are judged apart.
    """
    crossing = np.flatnonzero((lines.left < x - _SLACK * lines.height) & (lines.right > x))
    starts, ends = np.append(0, crossing + 1), np.append(crossing, len(lines))
    pieces, done, tallest = [], 0, 0
    for start, end in np.stack([starts, ends], axis=1)[ends - starts >= 2 * _FEWEST].tolist():
        for first, last in _stretches_of_prose(lines[start:end], x):
            stretch = lines[start + first : start + last]
            left = stretch.right <= x
            pieces += [lines[done : start + first], stretch[left], stretch[~left]]
            done, tallest = start + last, max(tallest, len(stretch))
    return tallest, [*pieces, lines[done:]]


def _stretches_of_prose(section: Boxes, x: float) -> list[list[int]]:
    """The first line and the one after the last, of each stretch that has prose on both sides.

    A stretch goes on over headings, equations and figures, and ends at a table that spans ``x``.
    """
    is_left, widths = section.right <= x, section.right - section.left
    at_gutter = np.abs(np.where(is_left, section.right, section.left) - x) < _WIDEST_GUTTER * widths
    left, right = (_paragraphs(section, side, side & at_gutter) for side in (is_left, ~is_left))
    in_paragraph = np.zeros(len(section), bool)
    for paragraph in left + right:
        in_paragraph[paragraph] = True

    left, right = ([p for p in side if section.runs_on[p[1:]].any()] for side in (left, right))
    spans = [
        [min(a[0], b[0]), max(a[-1], b[-1]) + 1]
        for a in left
        for b in right
        if a[0] < b[-1] and b[0] < a[-1]
    ]
    # Between equations, prose comes a line or two at a time. Beside a long paragraph, that will do.
    for paragraphs, other in ((left, ~is_left), (right, is_left)):
        prose = widths[other & at_gutter & section.runs_on]
        for paragraph in (p for p in paragraphs if len(p) >= 2 * _FEWEST):
            if (np.abs(prose / np.median(widths[paragraph]) - 1) < _RAGGED).sum() >= _FEWEST:
                spans.append([paragraph[0], paragraph[-1] + 1])
    if not spans:
        return []

    loose = ~in_paragraph
    table_rows = loose & is_left & section.beside(section[loose & ~is_left])
    stretches = [[0, 0]]
    for start, end in [*sorted(spans), [len(section)] * 2]:
        if table_rows[stretches[-1][1] : start].sum() >= _FEWEST:
            stretches.append([start, end])
        stretches[-1][1] = max(stretches[-1][1], end)
    return [[start, end] for start, end in stretches if end > start]


def _paragraphs(
    lines: Boxes, side: NDArray[np.bool_], column: NDArray[np.bool_]
) -> list[list[int]]:
    """Runs of long lines in ``column`` that are about as wide as each other, with no cell beside.

    Args:
        side, column: The lines on one side of a gutter, and those of them that are next to it.
    """
    long = side & lines.long
    # A short line that starts where long ones do ends a paragraph, perhaps in another column.
    margins = np.sort(lines.left[long])
    near = lines.left + np.array([[-_SLACK], [_SLACK]]) * lines.height
    cells = side & ~long & np.equal(*np.searchsorted(margins, near))
    full = np.flatnonzero(long & column & ~lines.beside(lines[cells]))
    follows = np.diff((long & column).cumsum()[full]) == 1
    if follows.sum() < _FEWEST - 1:
        return []
    pitches, widths = np.diff(lines.level[full]), (lines.right - lines.left)[full]
    usual = np.median(pitches[follows])
    close = pitches < np.minimum(_PITCH * lines.height[full[1:]], _BLANK * usual)
    alike = np.abs(np.diff(widths)) < _RAGGED * np.maximum(widths[1:], widths[:-1])
    runs = np.split(full, np.flatnonzero(~(follows & close & alike)) + 1)
    return [run.tolist() for run in runs if len(run) >= _FEWEST]
