"""Joining stretches end to end, into one row of columns for each line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.rails import Floats
from ...layout.spines import Complex, Indices
from ...tables import Table
from ..chunks import chunks
from .strips import CENTRES, COLUMNS, PITCH, Column, in_spans
from .tracing import STEP, Stretches

_PADDING = 3  # columns past a line's ends, where a word's outline may yet end
_AT_ONCE = 2**14  # columns


class _Part(NamedTuple):
    """The columns of one stretch that a line takes. ``step`` is 1, or -1 to take them backwards."""

    stretch: int
    start: int
    stop: int
    step: int

    def reversed(self) -> "_Part":
        return _Part(self.stretch, self.stop, self.start, -self.step)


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
    in_word: NDArray[np.float32]
    score: NDArray[np.float32]
    sides: Floats
    reach: Floats
    shear: NDArray[np.float32]
    ways: NDArray[np.float32]


def stitch(stretches: Stretches) -> Traces:
    line, stretch, column, backwards = _columns(list(_lines(stretches)))
    numbers = stretches.columns[stretch, column]
    line_top = numbers[:, [Column.LINE_TOP]]
    heights = (numbers[:, [Column.LINE_BOTTOM]] - line_top).clip(0.1)
    edges = np.empty((len(line), 2), complex)
    for part in chunks(len(line), _AT_ONCE):
        middles, downs = stretches.arcs[stretch[part]].at(CENTRES[column[part], None])
        edges[part] = middles + downs * (line_top[part] + heights[part] * (0, 1))
    sides = (numbers[:, [Column.TOP, Column.BOTTOM]] - line_top) / heights
    reach = numbers[:, [Column.BEFORE, Column.AFTER]] * stretches.arcs.heights[stretch, None]
    ways = numbers[:, Column.DIRECTION :]

    # A strip that runs against its line saw it upside down.
    edges[backwards], reach[backwards] = edges[backwards, ::-1], reach[backwards, ::-1]
    sides[backwards] = 1 - sides[backwards, ::-1]
    ways[backwards] = np.roll(ways[backwards], 2, axis=1)

    inside = (np.roll(line, _PADDING) == line) & (np.roll(line, -_PADDING) == line)
    inside[:_PADDING] = inside[-_PADDING:] = False
    return Traces(
        line=line,
        seed_score=stretches.scores[stretch],
        top=edges[:, 0],
        bottom=edges[:, 1],
        inside=inside,
        in_word=numbers[:, Column.IN_WORD],
        score=numbers[:, Column.SCORE],
        sides=sides,
        reach=reach,
        shear=numbers[:, Column.SHEAR],
        ways=ways,
    )


def _columns(lines: list[list[_Part]]) -> tuple[Indices, Indices, Indices, NDArray[np.bool_]]:
    """For each column of each padded line: its line, its stretch, its place and its sense."""
    stretch, start, stop, step = np.array(list(chain(*lines)), np.intp).reshape(-1, 4).T
    ends = np.cumsum([0, *map(len, lines)])
    firsts, lasts = ends[:-1], ends[1:] - 1
    start[firsts] -= _PADDING * step[firsts]
    stop[lasts] += _PADDING * step[lasts]
    counts = (stop - start) * step + 1
    part = np.arange(len(counts)).repeat(counts)
    in_part = np.arange(len(part)) - (counts.cumsum() - counts)[part]
    line = np.arange(len(lines)).repeat(np.diff(ends))[part]
    return line, stretch[part], start[part] + step[part] * in_part, step[part] < 0


def _lines(stretches: Stretches) -> Iterator[list[_Part]]:
    """The best stretch that is left, grown at each end by the one that goes the farthest.

    A stretch that ends on such a line both ways only shows it again, and starts none of its own.
    """
    continuations, line_of = _continuations(stretches), dict[int, int]()

    def walk(index: int, step: int) -> Iterator[_Part]:
        line = line_of[index]
        while part := next(filter(goes_on, continuations[index, step]), None):
            index, step = part.stretch, part.step
            line_of[index] = line
            yield part

    def goes_on(part: _Part) -> bool:
        return part.stretch not in line_of and (part.stop - part.start) * part.step > 0

    def lines_at(index: int, step: int) -> set[int]:
        return {line_of[p.stretch] for p in continuations[index, step] if p.stretch in line_of}

    merits = (stretches.columns[..., Column.SCORE] * in_spans(stretches.spans)).sum(axis=1)
    for index in np.argsort(-merits, kind="stable").tolist():
        if index not in line_of and not lines_at(index, -1) & lines_at(index, 1):
            line_of[index] = index
            behind = [part.reversed() for part in walk(index, -1)]
            first, last = stretches.spans[index].tolist()
            yield [*behind[::-1], _Part(index, first, last, 1), *walk(index, 1)]


def _continuations(stretches: Stretches) -> dict[tuple[int, int], list[_Part]]:
    """For each stretch and each way out of it, the rest of each stretch there, longest first.

    Where two strips disagree on whether a line ends, it goes on.
    """
    source, way = np.arange(len(stretches)).repeat(2), np.tile((-1, 1), len(stretches))
    past = np.where(stretches.is_open.ravel(), STEP, -STEP)  # at a closed end, they must overlap
    probes = stretches.line_at(source, CENTRES[stretches.spans.ravel()] + past * way)
    outwards = probes.axes * way
    other, probe, s = stretches.holding(probes.centres, outwards)

    steps = np.where((stretches.arcs[other].moved(s).axes / outwards[probe]).real > 0, 1, -1)
    starts = np.floor((s - steps * (past[probe] - PITCH)) / PITCH + COLUMNS / 2).astype(np.intp)
    stops = stretches.spans[other, (steps + 1) // 2]
    lengths = (stops - starts) * steps
    rows = np.stack(
        [source[probe], way[probe], other, starts.clip(0, COLUMNS - 1), stops, steps], 1
    )
    found = defaultdict(list)
    for index, step, *part in rows[np.argsort(-lengths)].tolist():
        found[index, step].append(_Part(*part))
    return found
