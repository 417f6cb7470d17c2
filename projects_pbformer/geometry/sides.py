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
from .polygons import Points, clockwise, resample, signed_area, valid_outline

_ALONG = np.eye(2)[list(FREE_AXIS)]  # (4, 2) picks each side's variable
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
    return name_chains(find_chains(polygon), points)


def find_chains(polygon: Points) -> Points:
    """A polygon's four sides before they have names, (4, M, 2): clockwise, from corner to corner.

    A chain of fewer than M points repeats its last one.
    """
    ring = _canonical_ring(polygon)
    corners = np.array(_find_corners(ring) if len(ring) > 4 else range(4))
    spans = np.diff(corners, append=corners[0] + len(ring))
    steps = np.minimum(np.arange(spans.max() + 1), spans[:, None])
    return ring[(corners[:, None] + steps) % len(ring)]


def name_chains(chains: Points, points: int = 24) -> Points:
    """:func:`side_namings` of (..., 4, M, 2) chains, all at once: (..., 2, 4, points, 2)."""
    namings = _name_sides(np.stack([chains, np.roll(chains, -1, axis=-3)], axis=-4), points)
    costs = _naming_cost(namings, chain_areas(chains)[..., None])
    best = costs.argmin(axis=-1)
    second = np.where(np.ptp(costs, axis=-1) <= _AS_GOOD, 1 - best, best)
    return np.take_along_axis(namings, np.stack([best, second], -1)[..., None, None, None], -4)


def chain_areas(chains: Points) -> NDArray[np.float64]:
    """The areas within (..., 4, M, 2) chains."""
    x, y = np.moveaxis(chains - chains[..., :1, :1, :], -1, 0)
    return (x[..., :-1] * y[..., 1:] - y[..., :-1] * x[..., 1:]).sum(axis=(-2, -1)) / 2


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


def _name_sides(chains: Points, points: int) -> Points:
    """Sample (..., 4, M, 2) chains, taking the first and the third as functions of x."""
    runs = chains[..., -1, :] - chains[..., 0, :]
    # Clockwise, the top runs rightwards.
    upside_down = runs[..., 0, 0] + runs[..., 1, 1] < runs[..., 2, 0] + runs[..., 3, 1]
    chains = np.where(upside_down[..., None, None, None], np.roll(chains, 2, axis=-3), chains)
    top, right, bottom, left = np.moveaxis(chains, -3, 0)
    sides = np.stack([top, bottom[..., ::-1, :], left[..., ::-1, :], right], axis=-3)
    # Eq. 4: even steps along each side's variable. Where a side doubles back, they count too.
    steps = (np.abs(np.diff(sides, axis=-2)) * (_ALONG[:, None] + 1e-9)).sum(axis=-1)
    return resample(sides, points, steps)


def _naming_cost(sides: Points, areas: NDArray[np.float64]) -> NDArray[np.float64]:
    """How badly a band fits these sides, plus how far they slant from their variables' axes."""
    steps = np.diff(sides, axis=-2)
    errors = (Band.fit(sides).sample(sides.shape[-2]) - sides)[..., 1:, :]
    misfit = np.abs(steps[..., 0] * errors[..., 1] - steps[..., 1] * errors[..., 0])
    travel = np.abs(steps).sum(axis=-2)  # (..., 4, 2)
    slant = 1 - (travel * _ALONG).sum(axis=(-2, -1)) / (travel.sum(axis=(-2, -1)) + 1e-300)
    return misfit.sum(axis=(-2, -1)) / (np.abs(areas) + 1e-300) + _SLANT_COST * slant
