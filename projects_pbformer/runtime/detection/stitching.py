"""Joining stretches end to end, into one row of columns for each line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...geometry.rails import Floats
from ...layout.spines import Complex, Indices
from ...tables import Table
from .strips import CENTRES, COLUMNS, PITCH, Column
from .tracing import STEP, Stretches

_PADDING = 3  # columns past a line's ends, where a word's outline may yet end

_Part = tuple[
    int, int, int, int
]  # a stretch, the column to start at, the one to stop at, and 1 or -1


@dataclass(frozen=True, eq=False)
class Traces(Table):
    """The columns of all lines, line after line and each from its start, in photo pixels.

    Attributes:
        line: Which line each is in.
        seed_score: The first stage's score where that line's walk began.
        top, bottom: The line's sides.
        inside: False in the padding at a line's ends.
        sides: (..., 2), the word's top and bottom, from 0 at the line's top to 1 at its bottom.
        reach: (..., 2), how far the word goes on backwards and forwards.
        ways: (..., 4), as :attr:`projects_pbformer.layout.Lines.ways`.
    """

    line: Indices
    seed_score: Floats
    top: Complex
    bottom: Complex
    inside: NDArray[np.bool_]
    in_word: Floats
    score: Floats
    sides: Floats
    reach: Floats
    shear: Floats
    ways: Floats


def stitch(stretches: Stretches) -> Traces:
    lines = list(_lines(stretches))
    stretch, start, stop, step = (
        np.array([part for line in lines for part in line], np.intp).reshape(-1, 4).T
    )
    ends = np.cumsum([0, *map(len, lines)])
    start[ends[:-1]] -= _PADDING * step[ends[:-1]]
    stop[ends[1:] - 1] += _PADDING * step[ends[1:] - 1]
    counts = (stop - start) * step + 1
    line = np.arange(len(lines)).repeat(np.diff(ends)).repeat(counts)
    stretch, start, step = (x.repeat(counts) for x in (stretch, start, step))
    column = start + step * (np.arange(len(line)) - (counts.cumsum() - counts).repeat(counts))

    numbers, arcs = stretches.columns[stretch, column].astype(np.float64), stretches.arcs[stretch]
    middles, downs = arcs.at(CENTRES[column, None])
    line_sides = numbers[:, Column.LINE_TOP : Column.IN_WORD]
    heights = np.diff(line_sides).clip(0.1)
    sides = (numbers[:, Column.TOP : Column.BEFORE] - line_sides[:, :1]) / heights
    reach = numbers[:, Column.BEFORE : Column.SHEAR] * arcs.heights[:, None]
    edges, ways = (
        middles + downs * (line_sides[:, :1] + heights * (0, 1)),
        numbers[:, Column.DIRECTION :],
    )
    back = step < 0  # these strips saw the line upside down
    edges[back], reach[back], sides[back] = (
        edges[back, ::-1],
        reach[back, ::-1],
        1 - sides[back, ::-1],
    )
    ways[back] = np.roll(ways[back], 2, axis=1)
    inside = (np.roll(line, _PADDING) == line) & (np.roll(line, -_PADDING) == line)
    inside[:_PADDING] = inside[-_PADDING:] = False
    in_word, score, shear = numbers[:, [Column.IN_WORD, Column.SCORE, Column.SHEAR]].T
    seeds = stretches.scores[stretch]
    return Traces(
        line, seeds, edges[:, 0], edges[:, 1], inside, in_word, score, sides, reach, shear, ways
    )


def _lines(stretches: Stretches) -> Iterator[list[_Part]]:
    """The best stretch that is left, grown at each end by the one that goes the farthest.

    Where two strips disagree on whether a line ends, it goes on.
    """
    source, end = np.divmod(np.arange(2 * len(stretches)), 2)
    past = np.where(stretches.is_open.ravel(), STEP, -STEP)  # at a closed end, they must overlap
    probes = stretches.line_at(source, CENTRES[stretches.spans.ravel()] + past * (2 * end - 1))
    axes = probes.axes * (2 * end - 1)
    other, point, s = stretches.holding(probes.centres, axes)
    steps = np.where((stretches.arcs[other].moved(s).axes / axes[point]).real > 0, 1, -1)
    starts = np.floor((s - steps * (past[point] - PITCH)) / PITCH + COLUMNS / 2).astype(np.intp)
    stops = stretches.spans[other, (steps + 1) // 2]
    starts, lengths = starts.clip(0, COLUMNS - 1), (stops - starts) * steps
    following: dict[tuple[int, int], list[_Part]] = defaultdict(list)
    rows = np.stack([source[point], 2 * end[point] - 1, other, starts, stops, steps], axis=1)
    for index, way, *part in rows[np.argsort(-lengths)[: (lengths > 0).sum()]].tolist():
        following[index, way].append(tuple(part))

    used: set[int] = set()

    def walk(index: int, way: int) -> Iterator[_Part]:
        while part := next((p for p in following[index, way] if p[0] not in used), None):
            index, way = part[0], part[3]
            used.add(index)
            yield part

    for index in np.argsort(-stretches.scores, kind="stable").tolist():
        if index not in used:
            used.add(index)
            behind = [(other, stop, start, -step) for other, start, stop, step in walk(index, -1)]
            first, last = stretches.spans[index].tolist()
            yield [*behind[::-1], (index, first, last, 1), *walk(index, 1)]
