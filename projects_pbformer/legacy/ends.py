"""Lines that go on past their outlines, because a word or part of one wasn't found.

Shapes: L lines, P points along a rail.
"""

import numpy as np
import shapely

from ..geometry import Points
from ..geometry.rails import Floats, along, measure, to_photo, to_rings
from ..layout.spines import Indices

_OPEN = 0.9  # a link that is this likely at a line's end
_STEPS = np.arange(0.5, 6.1, 0.25)  # heights past an open end, up to which it may be followed


def run_on(rails: Points, links: Floats) -> Points:
    """(L, 2, P, 2) rails, longer where their (L, 2) links are open, but never into another line."""
    for end in (1, 0):  # in turn, so that two lines don't both take the gap between them
        if len(lines := np.flatnonzero(links[:, end] > _OPEN)):
            extra = _room(rails, lines, end)[:, None]
            u = np.linspace(0, 1, rails.shape[2]) * (1 + extra) - extra * (1 - end)
            rails = rails.copy()
            rails[lines] = along(rails[lines], u)
    return rails


def _room(rails: Points, lines: Indices, end: int) -> Floats:
    """How far these lines can go on past their starts (0) or ends (1), over their lengths."""
    lengths, heights = measure(rails[lines])
    past = (heights / lengths)[:, None] * _STEPS
    probes = shapely.points(to_photo(rails[lines], 1 + past if end else -past, np.array(0.5)))
    tree, taken = shapely.STRtree(shapely.polygons(to_rings(rails))), np.zeros(past.shape, bool)
    taken.flat[tree.query(probes.ravel(), "within")[0]] = True
    return ((past - past[:, :1]) * ~np.logical_or.accumulate(taken, axis=1)).max(axis=1)
