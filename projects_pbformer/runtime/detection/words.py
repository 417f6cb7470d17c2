"""Cutting traced lines into words, scoring those, and leaving each letter to one line.

Shapes:
    N: words    L: lines    M: points along a rail
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...geometry import Points
from ...geometry.polygons import as_points
from ...geometry.rails import RAIL_POINTS, Floats
from ...layout import LINE_POINTS, Lines
from ...layout.spines import Indices
from ...tables import Table
from ..chunks import runs
from .proposals import Candidates
from .stitching import Traces
from .suppression import overlaps, suppress_overlaps

FIRST_STAGE_WEIGHT = 0.4
"""Its share in the geometric mean of the two stages' scores."""

_SEED_SUPPORT = 0.6  # of its line's best seed's score, for a word that has no candidate
_LENGTH_WEIGHT = 0.15  # enough for a line to win over a likelier trace of one of its letters
_SAME_WORD = 0.3, 0.6  # IoUs with a candidate, between which its score comes to count


@dataclass(frozen=True, eq=False)
class _Ruler:
    """The lines laid end to end and apart, so that one interpolation serves them all.

    Attributes:
        x: For each column, its distance from the very first, in pixels.
        starts: (L,): each line's first column.
    """

    traces: Traces
    x: Floats
    starts: Indices

    @classmethod
    def of(cls, traces: Traces) -> Self:
        steps = np.abs(np.diff((traces.top + traces.bottom) / 2, prepend=0))
        return cls(traces, np.cumsum(steps + 1e-3), _firsts(traces.line))

    def within(self, x: Floats, line: Indices) -> Floats:
        """(N, ...) places, each kept from straying into another line than its own."""
        lasts = np.append(self.starts[1:], len(self.x)) - 1
        shape = (-1,) + (1,) * (x.ndim - 1)
        return x.clip(self.x[self.starts[line]].reshape(shape), self.x[lasts[line]].reshape(shape))

    def traced(self) -> Floats:
        """(L, 2): where each line starts and ends, without its padding."""
        x = np.where(self.traces.inside, self.x, np.nan)
        return np.stack([np.fmin.reduceat(x, self.starts), np.fmax.reduceat(x, self.starts)], 1)

    def points(self, x: Floats, down: Floats) -> Points:
        """``down`` runs from 0 at a line's top to 1 at its bottom."""
        top, bottom = (np.interp(x, self.x, side) for side in (self.traces.top, self.traces.bottom))
        return as_points(top + (bottom - top) * down)


@dataclass(frozen=True, eq=False)
class _Words(Table):
    """
    Attributes:
        line: Which each is in.
        ends: (N, 2) along the ruler.
        claims: The same, but as far as it meets its neighbours.
        sides: (N, 2): its mean top and bottom, as shares of its line's height.
        columns: How many it has.
    """

    line: Indices
    ends: Floats
    claims: Floats
    sides: Floats
    rails: Points
    scores: Floats
    columns: Indices


def find_words(traces: Traces, passes: Sequence[Candidates]) -> Lines:
    """``passes`` are the first stage's words, from each time that it searched the photo."""
    ruler = _Ruler.of(traces)
    words = _cut(ruler, passes)
    # A word wins with its line, or two traces of one line would each keep some of its words.
    lengths = np.bincount(words.line, words.scores * words.columns) ** _LENGTH_WEIGHT
    merits = np.maximum.reduceat(words.scores, _firsts(words.line)) * lengths
    # It claims its gaps too, so that no other trace's word stays between two of a line's.
    starts, ends = words.claims.T
    along = ruler.within(np.linspace(starts, ends, RAIL_POINTS, axis=1), words.line)
    claimed = ruler.points(along[:, None], np.array([[0], [1]]))
    kept = suppress_overlaps(claimed, merits[words.line])
    return _lines(ruler, words, np.flatnonzero(kept))


def _cut(ruler: _Ruler, passes: Sequence[Candidates]) -> _Words:
    traces, x = ruler.traces, ruler.x
    first, last = _word_columns(traces, ruler.starts)
    line, columns = traces.line[first], last + 1 - first
    starts = x[first] - traces.reach[first, 0]
    ends = x[last] + traces.reach[last, 1]
    # Neighbours that reach over each other meet halfway, within the gap between their columns.
    meetings = ((ends[:-1] + starts[1:]) / 2).clip(x[last[:-1]], x[first[1:]])
    starts[1:], ends[:-1] = np.maximum(starts[1:], meetings), np.minimum(ends[:-1], meetings)
    ends = np.maximum(ends, starts + 1)

    along = np.linspace(starts, ends, RAIL_POINTS, axis=1)  # (N, M)
    core = along.clip(x[first, None], x[last, None])  # where the columns speak of this word
    top, bottom = (np.interp(core, x, side) for side in traces.sides.T)
    sides = np.stack([top, np.maximum(bottom, top + 0.1)], axis=1)  # (N, 2, M)
    shear = np.interp(core, x, traces.shear * np.abs(traces.bottom - traces.top))
    sheared = along[:, None] + shear[:, None] * (sides - sides.mean(axis=1, keepdims=True))
    rails = ruler.points(ruler.within(sheared, line), sides)

    totals = np.cumulative_sum(traces.score, dtype=np.float64, include_initial=True)
    own = (totals[last + 1] - totals[first]) / columns
    seeds = np.maximum.reduceat(traces.seed_score, ruler.starts)[line]
    support = np.mean([_support(rails, each) for each in passes], axis=0)
    support = np.maximum(support, _SEED_SUPPORT * seeds)
    scores = own ** (1 - FIRST_STAGE_WEIGHT) * support**FIRST_STAGE_WEIGHT
    spans, inner = np.stack([starts, ends], axis=1), np.flatnonzero(np.diff(line) == 0)
    claims = spans.copy()
    claims[inner, 1] = claims[inner + 1, 0] = meetings[inner]
    return _Words(line, spans, claims, sides.mean(axis=2), rails, scores, columns)


def _lines(ruler: _Ruler, words: _Words, kept: Indices) -> Lines:
    """A line that has lost words is cut there. Otherwise it reaches as far as it was traced."""
    is_first, is_last = np.diff(words.line, prepend=-1) > 0, np.diff(words.line, append=-1) != 0
    traced = ruler.traced()[words.line]
    starts = np.where(is_first, np.fmin(words.ends[:, 0], traced[:, 0]), words.ends[:, 0])
    ends = np.where(is_last, np.fmax(words.ends[:, 1], traced[:, 1]), words.ends[:, 1])

    firsts = np.flatnonzero((np.diff(kept, prepend=-2) > 1) | is_first[kept])  # among those kept
    counts, line = np.diff(firsts, append=len(kept)), words.line[kept[firsts]]
    limits = np.stack([starts[kept[firsts]], ends[kept[firsts + counts - 1]]], axis=1)
    low, high = ruler.within(limits, line).T
    along = np.linspace(low, high, LINE_POINTS, axis=1)
    tops = np.minimum.reduceat(words.sides[kept, 0], firsts).clip(max=0)
    bottoms = np.maximum.reduceat(words.sides[kept, 1], firsts).clip(1)
    rails = ruler.points(along[:, None], np.stack([tops, bottoms], axis=1)[..., None])

    ways = np.add.reduceat(ruler.traces.ways * ruler.traces.inside[:, None], ruler.starts)[line]
    ways /= ways.sum(axis=1, keepdims=True)
    return Lines(counts, rails, ways, words.rails[kept], words.scores[kept], traced=True)


def _firsts(line: Indices) -> Indices:
    return np.flatnonzero(np.diff(line, prepend=-1))


def _word_columns(traces: Traces, line_starts: Indices) -> tuple[Indices, Indices]:
    """The first and the last column of each word. A line has one at least."""
    in_word = traces.in_word * traces.inside
    least = np.minimum(0.5, 0.9 * np.maximum.reduceat(in_word, line_starts))[traces.line]
    starts, ends = runs((in_word >= least) & traces.inside).T
    return starts, ends - 1


def _support(rails: Points, candidates: Candidates) -> Floats:
    """(N,): the first stage's score for each word."""
    pairs, _, ious = overlaps(rails, candidates.rails)
    support = np.zeros(len(rails))
    np.maximum.at(
        support, pairs[:, 0], candidates.scores[pairs[:, 1]] * np.interp(ious, _SAME_WORD, (0, 1))
    )
    return support
