"""Reading order: level the page, take its columns in turn, and read each row by row.

Columns of Chinese or Japanese need no case of their own. Levelled, the rightmost is the top row.

Shapes: L lines, P points along a rail.
"""

import cmath
from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry import Points
from .columns import Boxes, blocks, could_run_on
from .spines import Complex, Spines, unit

_SAME_SLANT = np.cos(np.radians(15))
_MAJORITY = 0.6  # of all the lines' length; without one, a page is taken as upright
_FEWEST_TO_ALIGN = 12  # lines, whose places then tell the page's slant better than their outlines
_SLANT_ERROR, _MOST_SLANT_ERROR = 0.25, np.radians(4)  # heights over a line's length, and a limit
_TRIALS = np.array(sorted(np.linspace(-1, 1, 21), key=abs))


def rows_in_order(
    rails: Points, right_to_left: bool = False, texts: Sequence[str | None] = ()
) -> list[list[int]]:
    """The indices of L >= 1 lines, row by row.

    Args:
        rails: (L, 2, P, 2), from left to right as the text is seen upright, or down a column.
        right_to_left: Whether rows and columns start at the right.
        texts: What the lines say, if they have been read. It helps to tell a table from prose.
    """
    if len(rails) == 1:
        return [[0]]
    boxes = level_boxes(rails, right_to_left, texts)
    by_level = boxes[boxes.level.argsort(kind="stable")]
    return [row for block in blocks(by_level) for row in rows_of(block)]


def level_boxes(
    rails: Points, right_to_left: bool = False, texts: Sequence[str | None] = ()
) -> Boxes:
    """The lines' places once their page is level, and mirrored if it runs leftwards."""
    lines = Spines.of(rails)
    points = lines.points / page_heading(lines)  # (L, P)
    x = -points.real if right_to_left else points.real
    left, right = x.min(axis=1), x.max(axis=1)
    heights = lines.lengths * lines.heights / np.maximum(right - left, lines.heights)
    heights = np.maximum(heights, lines.heights)
    runs_on = np.array([could_run_on(text) for text in texts or [None] * len(x)])
    levels = points[:, x.shape[1] // 2].imag
    return Boxes(np.arange(len(x)), left, right, levels, heights, runs_on)


def page_heading(lines: Spines) -> Complex:
    """The direction that most of the text shares."""
    aspects = lines.lengths / lines.heights
    agreeing = (lines.headings / unit(aspects @ lines.headings)).real > _SAME_SLANT
    if aspects @ agreeing < _MAJORITY * aspects.sum():
        # Signs and seals have no common slant, but may still be on their side or upside down.
        mean = aspects @ lines.headings / aspects.sum()
        return np.array(1j ** round(cmath.phase(mean) / (np.pi / 2)) if abs(mean) > 0.5 else 1 + 0j)
    heading = unit((agreeing * aspects**2) @ lines.headings)
    if agreeing.sum() < _FEWEST_TO_ALIGN:
        return heading
    error = min(_SLANT_ERROR * aspects.sum() / (aspects @ aspects), _MOST_SLANT_ERROR)
    tips, height = lines.points[agreeing][:, [0, -1]].ravel(), np.median(lines.heights)
    trials = heading * np.exp(1j * error * _TRIALS)
    return trials[np.argmax([_alignment((tips / trial).imag / height) for trial in trials])]


def _alignment(levels: np.ndarray) -> int:
    """How many pairs of levels, in heights, are nearly the same. Nearer ones count for more."""
    levels = np.sort(levels)
    return int(np.searchsorted(levels, levels + np.array([[0.1], [0.2], [0.3]])).sum())


def rows_of(lines: Boxes) -> Iterator[list[int]]:
    """Lines that stand side by side, from lines that go by level."""
    row: list[tuple[float, int]] = []
    row_level = row_height = 0.0
    columns = lines.index, (lines.left + lines.right) / 2, lines.level, lines.height
    for index, middle, level, height in zip(*(x.tolist() for x in columns), strict=True):
        if row and level - row_level > 0.6 * min(height, row_height):
            yield [member for _, member in sorted(row)]
            row = []
        row.append((middle, index))
        row_level += (level - row_level) / len(row)
        row_height += (height - row_height) / len(row)
    if row:
        yield [member for _, member in sorted(row)]
