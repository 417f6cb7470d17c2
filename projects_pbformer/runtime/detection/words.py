"""Cutting traced lines into words, scoring those, and leaving each letter to one line.

Shapes:
    N: words    L: lines
"""

import numpy as np

from ...geometry import Points
from ...geometry.polygons import as_points
from ...geometry.rails import RAIL_POINTS, Floats
from ...layout import LINE_POINTS, Lines
from ...layout.spines import Indices
from .proposals import Candidates
from .stitching import Traces
from .suppression import overlaps, suppress_overlaps

FIRST_STAGE_WEIGHT = 0.4
"""Its share in the geometric mean of the two stages' scores."""

_SEED_SUPPORT = 0.6  # of its seed's score, for a word of which the first stage has no candidate
_SAME_WORD = 0.3, 0.6  # IoUs with a candidate, between which its score comes to count


def find_words(traces: Traces, candidates: Candidates) -> Lines:
    line_starts = np.flatnonzero(np.diff(traces.line, prepend=-1))
    # Distance along the lines, laid end to end and apart, so that one interpolation serves all.
    middles = (traces.top + traces.bottom) / 2
    x = np.cumsum(np.abs(np.diff(middles, prepend=0)) + 1e-3)
    limits = x[np.stack([line_starts, np.append(line_starts[1:], len(x)) - 1], axis=1)]

    first, last = _runs(traces, line_starts)
    line, totals = traces.line[first], np.cumsum(np.append(0, traces.score))
    ends = np.stack([x[first] - traces.reach[first, 0], x[last] + traces.reach[last, 1]], axis=1)
    ends[:, 1] = np.maximum(ends[:, 1], ends[:, 0] + 1)
    along = np.linspace(ends[:, 0], ends[:, 1], RAIL_POINTS, axis=1)
    cores = along.clip(x[first, None], x[last, None])
    sides = np.stack([np.interp(cores, x, side) for side in traces.sides.T], axis=1)  # (N, 2, M)
    sides[:, 1] = np.maximum(sides[:, 1], sides[:, 0] + 0.1)
    leans = np.interp(cores, x, traces.shear * np.abs(traces.bottom - traces.top))
    along = along[:, None] + leans[:, None] * (sides - sides.mean(axis=1, keepdims=True))
    rails = _rails(traces, x, along.clip(*limits[line].T[..., None, None]), sides)

    scores = (totals[last + 1] - totals[first]) / (last + 1 - first)
    support = _support(rails, candidates, _SEED_SUPPORT * traces.seed_score[first])
    scores = scores ** (1 - FIRST_STAGE_WEIGHT) * support**FIRST_STAGE_WEIGHT
    # A word wins with its line, or two traces of one line would each keep some of its words.
    merits = np.bincount(line, scores**4 * (last + 1 - first)) ** 0.03
    best = np.maximum.reduceat(scores, np.flatnonzero(np.diff(line, prepend=-1)))
    kept = np.flatnonzero(suppress_overlaps(rails, (best * merits)[line]))

    # A line that has lost words is cut there. Otherwise it reaches as far as it was traced.
    whole = np.stack([np.diff(line, prepend=-1), np.diff(line, append=len(limits))], axis=1) > 0
    traced = np.stack(
        [f.reduceat(np.where(traces.inside, x, np.nan), line_starts) for f in (np.fmin, np.fmax)], 1
    )
    ends = np.where(
        whole,
        np.stack([f(ends, traced[line])[:, i] for i, f in enumerate((np.fmin, np.fmax))], 1),
        ends,
    )
    ends = ends.clip(*limits[line].T[..., None])
    starts = np.flatnonzero((np.diff(kept, prepend=-2) > 1) | whole[kept, 0])
    counts = np.diff(starts, append=len(kept))
    along = np.linspace(
        ends[kept[starts], 0], ends[kept[starts + counts - 1], 1], LINE_POINTS, axis=1
    )
    tops = np.minimum.reduceat(sides[kept, 0].mean(axis=1), starts).clip(max=0)
    bottoms = np.maximum.reduceat(sides[kept, 1].mean(axis=1), starts).clip(1)
    outlines = _rails(traces, x, along[:, None], np.stack([tops, bottoms], axis=1)[..., None])
    ways = np.add.reduceat(traces.ways * traces.inside[:, None], line_starts)[line[kept[starts]]]
    return Lines(
        counts, outlines, ways / ways.sum(axis=1, keepdims=True), rails[kept], scores[kept]
    )


def _runs(traces: Traces, line_starts: Indices) -> tuple[Indices, Indices]:
    """The first and the last column of each word. A line has one at least."""
    in_word = traces.in_word * traces.inside
    least = np.minimum(0.5, 0.9 * np.maximum.reduceat(in_word, line_starts))[traces.line]
    changes = np.flatnonzero(np.diff((in_word >= least) & traces.inside, prepend=False))
    return changes[::2], changes[1::2] - 1


def _rails(traces: Traces, x: Floats, along: Floats, down: Floats) -> Points:
    top, bottom = np.interp(along, x, traces.top), np.interp(along, x, traces.bottom)
    return as_points(top + (bottom - top) * down)


def _support(rails: Points, candidates: Candidates, least: Floats) -> Floats:
    """(N,): the first stage's score for each word."""
    pairs, _, ious = overlaps(rails, candidates.rails)
    support = least.copy()
    np.maximum.at(
        support, pairs[:, 0], candidates.scores[pairs[:, 1]] * np.interp(ious, _SAME_WORD, (0, 1))
    )
    return support
