"""Between a polygon and the points of its top, bottom, left and right sides (Section 6.4).

The paper assumes an even number of points that start at a corner. Real labels don't oblige, so the
corners are found from the shape, and the sides are named by which axis fits them better.

Sides are an array (4, K, 2), in the order of Eq. 3. Top and bottom run from the left side to the
right; left and right run from the top side to the bottom.
"""

import numpy as np
import shapely
from numpy.typing import NDArray

from .band import FREE_AXIS, Band
from .polygons import Points, clockwise, signed_area, valid_outline

_MOST_CORNER_CANDIDATES = 32
# Costs are shares of the polygon's area that a band would get wrong. These are in the same unit.
_CORNER_REWARD = 0.12  # for each radian that the outline turns at a corner
_SLANT_COST = 0.25  # for sides that run wholly across their variable's axis
_AS_GOOD = 0.06  # a second naming that costs at most this much more is also right


def four_sides(polygon: Points, points: int = 24) -> Points:
    """Eq. 4's ground-truth points, (4, points, 2), for any polygon that has an area.

    The result doesn't depend on the polygon's first point or on its direction.
    """
    return side_namings(polygon, points)[0]


def side_namings(polygon: Points, points: int = 24) -> Points:
    """The best naming of a polygon's sides, and the other one if it is as good: (2, 4, points, 2).

    Near 45 degrees "top" and "left" are equally true of a side. Elsewhere both entries are equal.
    """
    ring = _canonical_ring(polygon)
    corners = _find_corners(ring)
    twice = np.concatenate([ring, ring])
    stops = [*corners[1:], corners[0] + len(ring)]
    chains = [twice[start : stop + 1] for start, stop in zip(corners, stops, strict=True)]

    namings = [_name_sides(chains[first:] + chains[:first], points) for first in (0, 1)]
    area = signed_area(ring)
    costs = [_naming_cost(sides, area) for sides in namings]
    best = int(costs[1] < costs[0])
    second = 1 - best if abs(costs[1] - costs[0]) <= _AS_GOOD else best
    return np.stack([namings[best], namings[second]])


def join_sides(sides: Points) -> Points:
    """Close (..., 4, K, 2) sides into rings of 4K - 4 points, from the top left corner.

    A band's sides needn't meet, so each is shifted until it does. The longer side moves less.
    A ring may still cross itself: see :func:`valid_outline`.
    """
    ends = sides[..., [0, -1], :]  # (..., side, end, xy)
    lengths = np.linalg.norm(ends[..., 1, :] - ends[..., 0, :], axis=-1)[..., None, None] + 1e-12
    across, down = ends[..., :2, :, :], ends[..., 2:, :, :].swapaxes(-2, -3)
    across_weight, down_weight = lengths[..., :2, :, :], lengths[..., 2:, :, :].swapaxes(-2, -3)
    corners = (across * across_weight + down * down_weight) / (across_weight + down_weight)
    shifts = np.concatenate([corners, corners.swapaxes(-2, -3)], axis=-3) - ends
    t = np.linspace(0, 1, sides.shape[-2])
    top, bottom, left, right = np.moveaxis(sides + np.stack([1 - t, t], 1) @ shifts, -3, 0)
    return np.concatenate(
        [top[..., :-1, :], right[..., :-1, :], bottom[..., :0:-1, :], left[..., :0:-1, :]], axis=-2
    )


def _canonical_ring(polygon: Points) -> Points:
    """A simple clockwise ring of four points or more, that starts at its least point."""
    ring = np.asarray(polygon, dtype=np.float64)
    ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
    if len(ring) >= 3 and not shapely.Polygon(ring).is_valid:
        # A slip of the pen leaves a small loop. A bow tie is a box with two corners swapped.
        hull = shapely.get_coordinates(shapely.MultiPoint(ring).convex_hull)
        ring = valid_outline(hull if len(ring) == 4 else ring)
    if len(ring) < 3:
        raise ValueError("a polygon without area has no sides")
    ring = clockwise(ring)
    ring = np.roll(ring, -np.lexsort(ring.T)[0], axis=0)
    if len(ring) == 3:
        longest = np.linalg.norm(np.roll(ring, -1, axis=0) - ring, axis=1).argmax()
        ring = np.insert(ring, longest + 1, (ring[longest] + ring[(longest + 1) % 3]) / 2, axis=0)
    return ring


def _salient_vertices(ring: Points) -> NDArray[np.intp]:
    """The indices that are left after dropping the flattest vertices (Visvalingam's rule)."""
    kept = np.arange(len(ring))
    while len(kept) > _MOST_CORNER_CANDIDATES:
        vertices = ring[kept] @ [1, 1j]
        before, after = np.roll(vertices, 1) - vertices, np.roll(vertices, -1) - vertices
        kept = np.delete(kept, np.abs((before.conj() * after).imag).argmin())
    return kept


def _find_corners(ring: Points) -> list[int]:
    """The four vertices, in order, that turn most sharply and leave the smoothest sides."""
    salient = _salient_vertices(ring)
    vertices = ring[salient] @ [1, 1j]  # complex, so that a rotation is a product
    count = len(vertices)
    edges = np.roll(vertices, -1) - vertices
    turns = np.angle(edges / np.roll(edges, 1))

    # cost[i, j] is for a side from vertex i to vertex j: its area off the nearest circular arc.
    twice = np.concatenate([vertices, vertices])
    walked = np.concatenate([[0], np.abs(np.diff(twice)).cumsum()])
    start, span = np.arange(count)[:, None], np.arange(1, count)
    lengths = walked[start + span] - walked[start]
    stations = walked[start, None] + lengths[..., None] * np.linspace(0, 1, 12)[1:-1]
    chords = (twice[start + span] - twice[start])[..., None]
    local = (np.interp(stations, walked, twice) - twice[start, None]) / chords
    angles = (1 - local) * local.conj()  # from every point of an arc, its chord spans one angle
    unturn = np.exp(-1j * np.angle(angles.sum(-1, keepdims=True)))
    stray = np.abs((angles * unturn).imag).mean(-1) * np.abs(chords[..., 0])
    cost = np.full((count, count), np.inf)
    cost[start, (start + span) % count] = (
        stray * lengths / signed_area(ring) - _CORNER_REWARD * turns[start]
    )

    # The cheapest a < b < c < d: two sides from a to c, and two that go on round to a.
    forward = np.where(start < start.T, cost, np.inf)
    out = forward[:, :, None] + forward[None]  # (a, b, c)
    back = forward[None] + cost.T[:, None]  # (a, c, d)
    a, c = np.unravel_index((out.min(1) + back.min(2)).argmin(), cost.shape)
    return salient[[a, out[a, :, c].argmin(), c, back[a, c].argmin()]].tolist()


def _name_sides(chains: list[Points], points: int) -> Points:
    """Sample four clockwise chains, taking the first and the third as functions of x."""
    runs = [chain[-1] - chain[0] for chain in chains]
    if runs[0][0] + runs[1][1] < runs[2][0] + runs[3][1]:  # clockwise, the top runs rightwards
        chains = chains[2:] + chains[:2]
    top, right, bottom, left = chains
    sides = (top, bottom[::-1], left[::-1], right)
    return np.stack([_resample(s, free, points) for s, free in zip(sides, FREE_AXIS, strict=True)])


def _resample(chain: Points, axis: int, points: int) -> Points:
    """Eq. 4: even steps along ``axis``. Where a side doubles back, steps count in both senses."""
    steps = np.abs(np.diff(chain, axis=0))
    walked = np.concatenate([[0], (steps[:, axis] + 1e-9 * steps[:, 1 - axis]).cumsum()])
    stations = np.linspace(0, walked[-1], points)
    return np.stack([np.interp(stations, walked, values) for values in chain.T], axis=1)


def _naming_cost(sides: Points, area: float) -> float:
    """How badly a band fits these sides, plus how far they slant from their variables' axes."""
    steps = np.diff(sides, axis=1)
    errors = (Band.fit(sides).sample(sides.shape[1]) - sides)[:, 1:]
    misfit = np.abs(steps[..., 0] * errors[..., 1] - steps[..., 1] * errors[..., 0]).sum() / area
    travel = np.abs(steps).sum(axis=1)
    slant = 1 - travel[range(4), FREE_AXIS].sum() / travel.sum()
    return float(misfit + _SLANT_COST * slant)
