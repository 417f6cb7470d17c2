"""Finding a size, a viewpoint and a free spot for each sign."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.random import Generator

from ...geometry import Points, region
from ..chance import chance, log_uniform, pick
from ..typography.lettering import Matrix, move, similarity
from .signs import Sign

SMALLEST_EM = 10.0
"""Pixels. Capitals are then about 7 pixels high."""

_CLEARANCE = 3.0  # pixels around whatever is there already
_SIZES, _SPOTS = 4, 10  # how many of each to try


class Room:
    """What is still free of a picture."""

    def __init__(self, width: int, height: int, taken: Sequence[Points] = ()) -> None:
        self._size = np.array([width, height])
        self._taken: list[shapely.Geometry] = []
        for polygon in taken:
            self._take(np.asarray(polygon, float).reshape(-1, 2))

    def place(self, rng: Generator, sign: Sign, view: Matrix, large: bool = False) -> Sign | None:
        """The sign in pixels, wholly inside the picture and clear of the rest; None if it can't be.

        A ``large`` sign takes a good part of the frame. Any other has a font size of its own.
        """
        panel = move(sign.panel, view)
        corner, extent = panel.min(0), np.ptp(panel, axis=0)
        most = float((self._size / extent).min())
        least = SMALLEST_EM / min(line.em_after(view) for line in sign.lines)
        if most < least:
            return None
        scale = most * rng.uniform(0.6, 1) if large else least * log_uniform(rng, 1, 6)
        for _ in range(_SIZES):
            scale = min(max(scale, least), most)
            spots = rng.random((_SPOTS, 2)) * (self._size - scale * extent) - scale * corner
            footprints = shapely.polygons(scale * panel + spots[:, None])
            blocked = shapely.intersects(np.array(self._taken, object)[:, None], footprints).any(0)
            if not blocked.all():
                spot = complex(*spots[blocked.argmin()])
                placed = sign.moved(similarity(scale, to=spot) @ view)
                self._take(placed.panel)
                return placed
            scale *= 0.65
        return None

    def _take(self, polygon: Points) -> None:
        shape = region(polygon)
        if shape.is_empty:
            shape = shapely.MultiPoint(polygon).convex_hull
        self._taken.append(shape.buffer(_CLEARANCE, quad_segs=2))
        shapely.prepare(self._taken[-1])


def random_view(rng: Generator, sign: Sign, head_on: bool = False) -> Matrix:
    """A stretch, a perspective and a turn. Most signs stay near upright; any angle can occur."""
    low, high = sign.panel.min(0), sign.panel.max(0)
    view = similarity(to=-complex(*(low + high) / 2))
    if head_on:
        return view
    if chance(rng, 0.4):
        view = np.diag([log_uniform(rng, 0.7, 1.4), 1, 1]) @ view
    if chance(rng, 0.4):
        tilt = np.eye(3)
        tilt[0, 1], tilt[1, 0] = rng.normal(0, 0.12, 2).clip(-0.3, 0.3)
        tilt[2, :2] = rng.uniform(-1, 1, 2) * (0.3, 0.15) / np.abs(move(sign.panel, view)).max()
        view = tilt @ view
    turns = (
        *[rng.normal(0, 0.04)] * 12,
        *[rng.normal(0, 0.3)] * 5,
        *[rng.uniform(-np.pi, np.pi)] * 2,
        rng.normal(pick(rng, (-np.pi / 2, np.pi / 2)), 0.05),
    )
    return similarity(turn=pick(rng, turns)) @ view
