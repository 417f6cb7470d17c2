"""The second look: follow each line both ways from a seed, strip by strip, until it ends.

Each round looks at the seeds that no stretch covers yet. Where a line leaves a strip, that gives a
new seed, so a line of any length and round any arc is covered by stretches that overlap a little.

Shapes:
    S: strips    C: columns
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...geometry.polygons import as_points
from ...geometry.rails import Floats
from ...images.mipmap import Mipmap
from ...layout.spines import Complex, Indices
from ...tables import Table
from ..backends.network import Network, check_finite
from ..chunks import chunks
from ..effort import Effort
from .arcs import Arcs
from .strips import CENTRES, COLUMNS, LENGTH, PITCH, Column, cut, in_spans
from .suppression import survivors, touching

STEP = 0.4
"""Heights from the open end of a stretch to the seed that goes on from it."""

_TRUSTED = LENGTH / 2 - 1  # a column that is nearer to a strip's end sees too little
_CLAIMED = LENGTH / 2 + 1  # a seed that is this near to a better one waits for the next round
_FAINTEST = 0.25  # the least probability of a line at a seed
_LOOSEST = 0.55  # the least IoU of a line's height with its strip's, up to which it is followed
_FITTED = 7.0  # heights of a line that steer the next strip
_FAINT_GAP, _SIGN = 0.15, 1.7  # a share of a line's probability; heights of a gap and its sign
_MOST_ROUNDS, _TRIES = 50, 2
_BATCH, _PAIRS = 32, 2**14  # that are worked on at once


@dataclass(frozen=True, eq=False)
class Seeds(Table):
    """Places from which a line may be traced.

    Attributes:
        scores: The first stage's, for the seed that the walk began at.
        shifts: How far along its arc each one's strip is centred.
        tries: How often it may yet be framed anew.
    """

    arcs: Arcs
    scores: Floats
    shifts: Floats
    tries: Indices

    @classmethod
    def at(cls, arcs: Arcs, scores: Floats) -> "Seeds":
        return cls(arcs, scores, np.zeros(len(arcs)), np.full(len(arcs), _TRIES))


@dataclass(frozen=True, eq=False)
class Stretches(Table):
    """The part of a line that each strip has settled.

    Attributes:
        arcs: Of the strips.
        columns: (S, C, 14).
        spans: (S, 2), the first and the last column of each.
        is_open: (S, 2) whether the line goes on past each end.
    """

    arcs: Arcs
    scores: Floats
    columns: NDArray[np.float32]
    spans: Indices
    is_open: NDArray[np.bool_]

    def line_at(self, stretch: Indices, s: Floats) -> Arcs:
        """The middle and the height of the line at one place in each of some strips."""
        column = (s / PITCH + COLUMNS / 2).astype(np.intp)
        top, bottom = self.columns[stretch, column, Column.LINE_TOP : Column.IN_WORD].T
        arcs = self.arcs[stretch].moved(s)
        centres = arcs.centres + 0.5j * arcs.axes * (top + bottom)
        return Arcs(centres, arcs.axes * (bottom - top).clip(0.1), arcs.bends)

    def holding(self, points: Complex, axes: Complex) -> tuple[Indices, Indices, Floats]:
        """Each pair of a stretch and a point of like size and slant on it, and that point's s."""
        stretch, point, s, _ = _near(self.arcs, LENGTH / 2, points)
        first, last = CENTRES[self.spans[stretch]].T
        own = self.line_at(stretch, s.clip(first, last))
        held = (np.abs(s - s.clip(first, last)) < STEP - PITCH) & _alike(own.axes, axes[point])
        held &= np.abs(own.locate(points[point])[1]) < 0.5
        return stretch[held], point[held], s[held]


def trace(network: Network, photo: Mipmap, waves: list[Seeds], effort: Effort) -> Stretches:
    """Each of ``waves`` joins one round later than the one before."""
    waiting, *later = waves
    done: list[Stretches] = []
    for _ in range(_MOST_ROUNDS):
        chosen = _unclaimed(waiting)
        seeds = waiting[chosen]
        looks = (_look(network, photo, seeds[part], effort) for part in chunks(len(seeds) or 1))
        found, onward = zip(*looks, strict=True)
        done = [Stretches.join([*done, *found])]
        waiting, later = Seeds.join([*onward, waiting[~chosen], *later[:1]]), later[1:]
        if len(waiting):
            covered = done[0].holding(waiting.arcs.centres, waiting.arcs.axes)[1]
            waiting = waiting[np.bincount(covered, minlength=len(waiting)) == 0]
        if not (len(waiting) or later):
            break
    return done[0]


def _unclaimed(seeds: Seeds) -> NDArray[np.bool_]:
    """The seeds that no better one's strip is likely to show. A walk goes on before one starts."""
    strips = seeds.arcs.moved(seeds.shifts)
    strip, seed, s, t = _near(strips, _CLAIMED, seeds.arcs.centres)
    beside = np.abs(t) < 0.5
    strip, seed, s = strip[beside], seed[beside], s[beside]
    claims = _alike(strips[strip].moved(s).axes, seeds.arcs.axes[seed])
    return survivors(seeds.scores + (seeds.shifts != 0), np.stack([strip, seed], axis=1)[claims])


def _near(arcs: Arcs, reach: float, points: Complex) -> tuple[Indices, Indices, Floats, Floats]:
    """Pairs of an arc and a point beside it, within so many heights, with that point's s and t."""
    corridors = arcs.rails(np.linspace(-reach, reach, 9), reach=1)
    arc, point = touching(corridors, as_points(points)[:, None]).T
    s, t = np.empty((2, len(arc)))
    for part in chunks(len(arc), _PAIRS):
        s[part], t[part] = arcs[arc[part]].locate(points[point[part]])
    near = np.abs(s) < reach
    return arc[near], point[near], s[near], t[near]


def _alike(axes: Complex, others: Complex) -> NDArray[np.bool_]:
    """Whether they are within an octave in size, and nearer to parallel than to square."""
    ratios = (axes / others) ** 2
    return (ratios.real > 0) & (np.abs(np.log2(np.abs(ratios))) < 2)


def _look(network: Network, photo: Mipmap, seeds: Seeds, effort: Effort) -> tuple[Stretches, Seeds]:
    """What the strips of these seeds settle, and the seeds that they give."""
    arcs = seeds.arcs.moved(seeds.shifts)
    batches = [network.trace(cut(photo, arcs[part])) for part in chunks(len(arcs), _BATCH)]
    columns = np.concatenate(batches or [np.empty((0, COLUMNS, Column.DIRECTION + 4), np.float32)])
    check_finite(columns)
    in_line, top, bottom = columns[..., : Column.IN_WORD].transpose(2, 0, 1)
    rows, distances = np.arange(len(arcs)), np.abs(CENTRES + seeds.shifts[:, None])
    at_seed = distances < STEP + PITCH
    origins = np.where(at_seed, in_line - 0.1 * distances, -1).argmax(axis=1)
    found = in_line[rows, origins] > _FAINTEST
    shares = in_line / in_line[rows, origins, None].clip(_FAINTEST)
    line = _run_through(shares > 0.5, origins)

    shared = np.minimum(bottom, 0.5) - np.maximum(top, -0.5)
    framing = shared / (np.maximum(bottom, 0.5) - np.minimum(top, -0.5))
    near = in_spans(line) & (distances < _FITTED / 2)
    framed = np.average(framing, axis=1, weights=near) > effort.framing
    settled = found & (framed | (seeds.tries == 0))
    followed = (np.abs(CENTRES) < _TRUSTED) & ((framing > _LOOSEST) | at_seed)
    spans = _run_through(followed, origins).clip(line[:, :1], line[:, 1:])
    is_open = settled[:, None] & (np.abs(line - spans) * PITCH > STEP)
    spans = np.where(is_open, spans, _with_signs(spans, shares * followed, origins))

    # New seeds: where a line goes on, where it was framed badly, and where it may cross the strip.
    strip, end = np.nonzero(is_open)
    ways, again = 2 * end - 1, np.flatnonzero(found & ~settled)
    places = np.append(CENTRES[spans[strip, end]] + STEP * ways, CENTRES[origins[again]])
    strip, ways = np.append(strip, again), np.append(ways, 0 * again)
    fitted = _fit(arcs[strip], columns[strip], line[strip], places, ways)
    shifts = np.where(ways, ways * (_TRUSTED - STEP), seeds.shifts[strip])
    tries = np.where(ways, 1, seeds.tries[strip] - 1)
    doubted = in_line[rows, origins] < 1 - _FAINTEST  # as a lone digit is, if it lies on its side
    across = seeds[doubted & (seeds.tries == _TRIES) & (seeds.scores > 0.5)]
    turned = Arcs(across.arcs.centres, 1j * across.arcs.axes, 0 * across.arcs.bends)

    new = Seeds(fitted, seeds.scores[strip], shifts, tries)
    return (
        Stretches(arcs, seeds.scores, columns, spans, is_open)[settled],
        Seeds.join([new, replace(across, arcs=turned, tries=across.tries - 1)]),
    )


def _with_signs(spans: Indices, shares: Floats, origins: Indices) -> Indices:
    """The same, lengthened over a gap that the tracer doubts to a mark that it doesn't: "- 6".

    Args:
        shares: (S, C) probabilities of a line, as shares of those at the origins.
    """
    marks = in_spans(spans) | (shares > 0.5) & in_spans(_run_through(shares > _FAINT_GAP, origins))
    ends = np.stack([marks.argmax(axis=1), COLUMNS - 1 - marks[:, ::-1].argmax(axis=1)], axis=1)
    return np.where(np.abs(ends - spans) * PITCH < _SIGN, ends, spans)


def _run_through(inside: NDArray[np.bool_], origins: Indices) -> Indices:
    """(S, 2): the first and the last column of the run that holds each strip's origin."""
    index, origins = np.arange(COLUMNS), origins[:, None]
    first = np.where(~inside & (index < origins), index, -1).max(axis=1) + 1
    last = np.where(~inside & (index > origins), index, COLUMNS).min(axis=1) - 1
    return np.stack([first, last], axis=1)


def _fit(arcs: Arcs, columns: np.ndarray, lines: Indices, places: Floats, ways: Indices) -> Arcs:
    """The arcs of the lines at these places, from what lies around them, or behind a walk."""
    first, last = CENTRES[lines].T
    middles = places - ways * (_FITTED / 2 - 1)
    starts, ends = (middles - _FITTED / 2).clip(first), (middles + _FITTED / 2).clip(max=last)
    s = np.column_stack([np.linspace(starts, ends, 12, axis=1), places])  # (S, 13)
    points, shares = _line_at(arcs, columns, s)
    samples, here = points[:, :-1], points[:, -1]

    nearest = np.abs(s - places[:, None]).argsort(axis=1)[:, :4]
    heights = arcs.heights * np.take_along_axis(shares, nearest, axis=1).mean(axis=1)
    fitted = Arcs.through(samples.reshape(-1, 3, 4).mean(axis=2), heights)
    # A letter or two say little of the direction, so they keep the strip's.
    is_long = np.abs(samples[:, -1] - samples[:, 0]) > heights
    own = fitted.moved(fitted.locate(here)[0]).axes
    axes = np.where(is_long, own, arcs.moved(places).axes * heights / arcs.heights)
    return Arcs(here, axes, fitted.bends)


def _line_at(arcs: Arcs, columns: np.ndarray, s: Floats) -> tuple[Complex, Floats]:
    """The line's middles at (S, P) places, and its heights there as shares of its strip's."""
    column = (s / PITCH + COLUMNS / 2).astype(np.intp).clip(0, COLUMNS - 1)
    numbers = np.take_along_axis(columns, column[..., None], axis=1)
    top, bottom = numbers[..., Column.LINE_TOP], numbers[..., Column.LINE_BOTTOM]
    centres, downs = arcs.at(s)
    return centres + downs * (top + bottom) / 2, (bottom - top).clip(0.2)
