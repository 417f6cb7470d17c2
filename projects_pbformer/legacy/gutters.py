"""Parting lines that were joined across a gutter, which may be no wider than a loose space.

Only the lines above and below can tell the two apart.

Shapes: N words, J joints.
"""

from itertools import chain, pairwise

import numpy as np
import shapely

from ..geometry import Points
from ..geometry.polygons import as_points
from ..geometry.rails import to_rings
from ..layout.columns import LONG
from ..layout.spines import Spines, unit

_NARROWEST = 0.6  # heights
_DEPTH = 5.0  # heights, or about three lines, for which a gutter goes on up or down
_INDENT = 2.5  # heights into each column, at which its other lines are looked for
_FLANKING = 3  # words on each side of that stretch, the joint's own included


def parted_at_gutters(lines: list[list[int]], words: Spines, rails: Points) -> list[list[int]]:
    """``lines`` are as :func:`projects_pbformer.layout.links.chains` gives them."""
    if (words.lengths / words.heights).sum() < 2 * _FLANKING * LONG:
        return lines
    entries, counts = np.array(list(chain(*lines))), np.array([len(line) for line in lines])
    tips, heights = words.points[:, [0, -1]].ravel(), words.heights[entries // 2]
    starts, ends = tips[entries], tips[entries ^ 1]  # (N,), line after line
    bounds = np.append(0, counts.cumsum())
    first, last = starts[bounds[:-1]].repeat(counts), ends[bounds[1:] - 1].repeat(counts)
    heights = np.maximum.reduceat(heights, bounds[:-1]).repeat(counts)
    before = np.roll(ends, 1)
    wide = np.abs(starts - before) > _NARROWEST * heights
    long = np.minimum(np.abs(starts - first), np.abs(last - starts)) > LONG * heights
    if not len(joints := np.flatnonzero(wide & long)):
        return lines

    steps = (unit(last - first) * heights)[joints]
    before, after = before[joints], starts[joints]
    feet = np.stack([before - _INDENT * steps, (before + after) / 2, after + _INDENT * steps])
    heads = feet + np.array([1j, -1j])[:, None, None] * _DEPTH * steps  # (2, 3, J)
    probes = shapely.linestrings(as_points(np.stack(np.broadcast_arrays(feet, heads), axis=-1)))
    hits = shapely.STRtree(shapely.polygons(to_rings(rails))).query(probes.ravel(), "intersects")
    met = np.bincount(hits[0], minlength=probes.size).reshape(probes.shape)
    gutters = ((met[:, 1] == 0) & (met[:, ::2].min(axis=1) >= _FLANKING)).any(axis=0)
    cuts = np.union1d(bounds, joints[gutters]).tolist()
    return [entries[start:end].tolist() for start, end in pairwise(cuts)]
