"""Words on their way through the pipeline, as arrays in photo pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from ..geometry import Points
from ..geometry.rails import RAIL_POINTS, Floats, measure, to_photo, to_rings
from ..runtime.chunks import chunks

_SAME = 0.7  # the IoU from which two words are twins
_U, _V = (x.ravel() for x in np.meshgrid((np.arange(10) + 0.5) / 10, (np.arange(4) + 0.5) / 4))


@dataclass(frozen=True, eq=False)
class Words:
    """N words, or candidates for them.

    Attributes:
        rails: (N, 2, RAIL_POINTS, 2), as in :mod:`projects_pbformer.geometry.rails`.
        scores: (N,) from 0 to 1.
        first_scores: (N,), those of the first stage's candidates that they came from.
        links: (N, 2) probabilities that a word's line goes on before its rails start, and after
            they end. NaN until the second look has seen it.
        directions: (N, 4) probabilities that it reads along its rails, or a quarter, a half or
            three quarters of a turn clockwise from them. NaN likewise.
    """

    rails: Points
    scores: Floats
    first_scores: Floats
    links: Floats
    directions: Floats

    @classmethod
    def proposed(cls, rails: Points, scores: Floats) -> Self:
        return cls(rails, scores, scores, *(np.full((len(rails), n), np.nan) for n in (2, 4)))

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        parts = [cls.proposed(np.empty((0, 2, RAIL_POINTS, 2)), np.empty(0)), *parts]
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.rails)

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[kept] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Overlaps:
    """The P pairs of outlines that touch.

    Attributes:
        pairs: (P, 2) indices, the smaller outline first.
        covered: (P,) the share of the smaller that lies in the larger.
        ious: (P,).
    """

    pairs: NDArray[np.intp]
    covered: Floats
    ious: Floats

    @classmethod
    def of(cls, rails: Points) -> Self:
        """Estimated from 40 points in each outline, which is several times as fast as clipping."""
        areas = np.multiply(*measure(rails))
        small, large = _touching_boxes(rails)
        ordered = (areas[small] < areas[large]) | ((areas[small] == areas[large]) & (small < large))
        small, large = small[ordered], large[ordered]
        covered = np.empty(len(small))
        for part in chunks(len(small)):
            x, y = np.moveaxis(to_photo(rails[small[part]], _U, _V), -1, 0)
            around = shapely.polygons(to_rings(rails[large[part]]))[:, None]
            shapely.prepare(around)
            covered[part] = shapely.contains_xy(around, x, y).mean(axis=1)
        shared = covered * areas[small]
        ious = shared / (areas[small] + areas[large] - shared)
        return cls(np.stack([small, large], axis=1), covered, ious)


def _touching_boxes(rails: Points) -> NDArray[np.intp]:
    """(2, P) indices. A large page's outlines, all as polygons, would take much memory."""
    boxes = shapely.box(*rails.min(axis=(1, 2)).T, *rails.max(axis=(1, 2)).T)
    return shapely.STRtree(boxes).query(boxes)


def without_twins(words: Words) -> Words:
    """Of the words that would make the same strip, only the best."""
    overlaps = Overlaps.of(words.rails)
    return without_rivals(words, overlaps.pairs[overlaps.ious > _SAME])


def without_rivals(words: Words, rivals: NDArray[np.intp]) -> Words:
    return words[winners(words, rivals)]


def winners(words: Words, rivals: NDArray[np.intp]) -> NDArray[np.intp]:
    """Best first, leaving out each word whose rival, among (P, 2) pairs, is better and stays."""
    order = np.argsort(-words.scores, kind="stable")
    ranks = np.sort(np.argsort(order)[rivals], axis=1)
    kept = [True] * len(words)
    for better, worse in ranks[ranks[:, 0].argsort()].tolist():
        kept[worse] &= not kept[better]
    return order[np.array(kept, bool)]
