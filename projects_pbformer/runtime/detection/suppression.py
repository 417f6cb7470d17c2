"""Non-maximum suppression: the one step that settles which of several outlines has some letters."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.rails import Floats, locate, measure, to_photo
from ...layout.spines import Indices
from ..chunks import chunks

_MOST_SHARED = 0.45  # of the smaller of two outlines; beyond it they are on the same letters
_U, _V = (x.ravel() for x in np.meshgrid((np.arange(8) + 0.5) / 8, (np.arange(4) + 0.5) / 4))


def suppress_overlaps(rails: Points, scores: Floats) -> NDArray[np.bool_]:
    """(N,): whether each outline stays."""
    pairs, shared, _ = overlaps(rails, rails)
    return survivors(scores, pairs[shared > _MOST_SHARED])


def survivors(scores: Floats, claims: Indices) -> NDArray[np.bool_]:
    """(N,): the best stays, and each other unless a better one that stays claims it.

    Args:
        claims: (P, 2) pairs, of which the first claims the second.
    """
    ranks = np.argsort(np.argsort(-scores, kind="stable"))
    claims = claims[ranks[claims[:, 0]] < ranks[claims[:, 1]]]
    kept = [True] * len(scores)
    for better, worse in claims[ranks[claims[:, 0]].argsort()].tolist():
        kept[worse] &= not kept[better]
    return np.array(kept, bool)


def overlaps(first: Points, second: Points) -> tuple[Indices, Floats, Floats]:
    """The (P, 2) pairs of rails that touch, the share of the smaller that both hold, and the IoU.

    They are estimated from 32 points of the smaller, which is several times as fast as clipping.
    """
    pairs = touching(first, second)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]] if first is second else pairs
    shared, areas = np.empty(len(pairs)), np.empty(pairs.shape)
    for part in chunks(len(pairs)):
        both = np.stack([first[pairs[part, 0]], second[pairs[part, 1]]], axis=1)
        areas[part] = np.multiply(*measure(both))
        small, large = both[np.arange(len(both)), areas[part].argsort(axis=1).T]
        u, v = locate(large, to_photo(small, _U, _V))
        shared[part] = (np.maximum(np.abs(u - 0.5), np.abs(v - 0.5)) < 0.5).mean(axis=1)
    common = shared * areas.min(axis=1)
    return pairs, shared, common / (areas.sum(axis=1) - common)


def touching(first: Points, second: Points) -> Indices:
    """The (P, 2) pairs of (N, ..., 2) and (M, ..., 2) points whose upright boxes touch."""

    def boxes(points: Points) -> np.ndarray:
        axes = tuple(range(1, points.ndim - 1))
        return shapely.box(*points.min(axis=axes).T, *points.max(axis=axes).T)

    return shapely.STRtree(boxes(second)).query(boxes(first)).T
