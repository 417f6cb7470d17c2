"""Columns of prose, which are read one after the other. A table's columns are not among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..geometry.rails import Floats
from .spines import Indices

LONG = 10.0  # heights, or some 20 letters: a column of prose is at least this wide
_FEWEST = 3  # full lines in a column
_RAGGED = 0.25  # the share by which full lines differ from their column's width
_SLACK = 0.6  # heights, by which an outline may miss its column's edge
_GUTTERS_TRIED = 12


@dataclass(frozen=True, eq=False)
class Boxes:
    """L lines on a level page, whose text starts at the left. Each attribute is (L,).

    Attributes:
        index: Each one's number among all of the page's lines.
        level: The y of its middle. That of an arch is its top, above what it spans.
        height: Its size down the page, which for a vertical line is its length.
    """

    index: Indices
    left: Floats
    right: Floats
    level: Floats
    height: Floats

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    @property
    def long(self) -> np.ndarray:
        return self.right - self.left > LONG * self.height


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
    starts, ends = np.append(0, crossing + 1), np.append(crossing, len(lines.index))
    pieces, done, tallest = [], 0, 0
    for start, end in np.stack([starts, ends], axis=1)[ends - starts >= 2 * _FEWEST].tolist():
        section = lines[start:end]
        left, right = section[section.right <= x], section[section.right > x]
        if _is_prose(left) and _is_prose(right):
            pieces += [lines[done:start], left, right]
            done, tallest = end, max(tallest, end - start)
    return tallest, [*pieces, lines[done:]]


def _is_prose(lines: Boxes) -> bool:
    """Whether most long lines are about as long as each other, and have no cell beside them."""
    long, cells = lines[lines.long], lines.level[~lines.long]
    if len(long.index) < _FEWEST:
        return False
    widths = long.right - long.left
    alike = np.abs(widths / np.quantile(widths, 0.6, method="higher") - 1) < _RAGGED
    above, below = np.searchsorted(cells, long.level + np.array([[-0.5], [0.5]]) * long.height)
    return int((alike & (above == below)).sum()) >= max(_FEWEST, len(widths) / 3)
