"""A page as a typewriter would set it, so that a table's columns line up.

Shapes: L lines, which here are cells.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..geometry.rails import Floats
from .columns import Boxes
from .order import rows_of
from .spines import Indices

_ALIGNED = 0.5  # heights between the edges of cells that are in one column
_GAP = 2  # characters between two cells, at least; a single space is between words
_MOST_BLANK_ROWS = 2


def typed_rows(cells: Boxes, texts: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    """Each row across the whole page, and blank ones where it has room.

    Args:
        cells: In the order of ``texts``.
        widths: How many columns of a terminal each text takes.
    """
    starts = _starts(cells, np.array(widths))
    rows = list(rows_of(cells[cells.level.argsort(kind="stable")]))
    steps = np.diff([cells.level[row].mean() for row in rows], prepend=np.nan)
    usual = np.quantile(steps[1:], 0.25) if len(rows) > 1 else 1
    for row, step in zip(rows, np.nan_to_num(steps).tolist(), strict=True):
        pitch = max(usual, cells.height[row].min())
        yield from [""] * int(np.clip(round(step / pitch) - 1, 0, _MOST_BLANK_ROWS))
        typed, end = "", -_GAP
        for cell in row:
            start = max(starts[cell], end + _GAP)
            typed += " " * (start - max(end, 0)) + texts[cell]
            end = start + widths[cell]
        yield typed


def _starts(cells: Boxes, widths: Indices) -> Indices:
    """(L,) first columns. A cell starts after all that lie wholly to its left, in any row."""
    pitch = np.median(((cells.right - cells.left) / widths.clip(1)).repeat(widths.clip(1))) + 1e-6
    starts, placed = np.zeros(len(cells), np.intp), np.zeros(len(cells), bool)
    for edge, share, members in sorted(_columns(cells), key=lambda column: column[0]):
        before = placed & (cells.right <= cells.left[members, None])  # (members, L)
        earliest = np.where(before, starts + widths + _GAP, 0).max(axis=1)
        offsets = (share * widths[members]).astype(np.intp)
        column = max(round((edge - cells.left.min()) / pitch), (earliest + offsets).max())
        starts[members], placed[members] = column - offsets, True
    return starts - starts.min()


def _columns(cells: Boxes) -> Iterator[tuple[float, float, Indices]]:
    """Cells that share an edge: its place, how far along the cells it is, and those cells.

    Each cell goes by its left edge, its right or its middle, whichever the most others share.
    """
    shares = np.array([0, 1, 0.5])
    edges = cells.left + shares[:, None] * (cells.right - cells.left)  # (3, L)
    slack = _ALIGNED * float(np.median(cells.height))
    free = np.ones(len(cells), bool)
    while free.any():
        counts, middles = zip(*(_most_crowded(each[free], slack) for each in edges), strict=True)
        best = int(np.argmax(counts))
        members = np.flatnonzero(free & (np.abs(edges[best] - middles[best]) <= slack / 2 + 1e-6))
        free[members] = False
        yield middles[best], shares[best], members


def _most_crowded(places: Floats, width: float) -> tuple[int, float]:
    """How many of them one window can hold, and that window's middle."""
    places = np.sort(places)
    ends = np.searchsorted(places, places + width, side="right")
    first = int((ends - np.arange(len(places))).argmax())
    return int(ends[first]) - first, float(places[first] + places[ends[first] - 1]) / 2


def paragraphs(rows: Sequence[Boxes]) -> list[int]:
    """Of rows in reading order, those that start a block: after a blank row, or atop a column."""
    starts = [0]
    for index, (above, row) in enumerate(pairwise(rows), 1):
        step, height = (
            row.level.mean() - above.level.mean(),
            min(row.height.max(), above.height.max()),
        )
        if not 0 < step < 2 * height:
            starts.append(index)
    return starts
