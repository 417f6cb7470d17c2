"""The figures behind a report's charts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...geometry import Points
from ...labels import LabelledImage
from ..iou import Matching
from ..protocols import Pair, sweep
from ..totals import Score
from ..traits import curvature, relative_size

_CURVE_POINTS = 100
_MOST_MISREADINGS = 500


@dataclass
class Bar:
    """The truths of one kind, and how many of them were found."""

    name: str
    found: int = 0
    truths: int = 0


@dataclass(frozen=True)
class Breakdown:
    """Recall by one measure of a text."""

    measure: str
    bars: list[Bar]


def curve(pairs: Sequence[Pair], result: Score) -> list[Score]:
    """Scores at rising thresholds, by the result's protocol. Empty if nothing has a score."""
    scores = [label.score for _, found in pairs for label in found if label.score is not None]
    if not scores:
        return []
    thresholds = set(np.quantile(scores, np.linspace(0, 1, _CURVE_POINTS), method="lower").tolist())
    if result.threshold is not None:
        thresholds.add(result.threshold)
    return [
        p for p in sweep(pairs, sorted(thresholds), result.protocol, result.read) if p.detections
    ]


def commonest_misreadings(
    pairs: Sequence[Pair], matchings: list[Matching]
) -> list[tuple[tuple[str, str], int]]:
    """Each true text with what was read in its place, and how often."""
    counts = Counter(
        (truths[truth].text, detections[detection].text)
        for (truths, detections), matching in zip(pairs, matchings, strict=True)
        for truth, detection in matching.misread.items()
    )
    return counts.most_common(_MOST_MISREADINGS)


def recall_by_size(images: list[LabelledImage], matchings: list[Matching]) -> Breakdown:
    """By a share of the photo if every photo's size is known, and otherwise in pixels."""
    relative = all(image.size for image in images)

    def size(polygon: Points, image: LabelledImage) -> float:
        if relative and image.size:
            return 100 * relative_size(polygon, *image.size)
        return relative_size(polygon, 1, 1)

    measure = "The long side of a text's bounding box"
    if relative:
        bars = _bars(images, matchings, size, (5, 10, 20, 40), "%")
        return Breakdown(f"{measure}, as a share of its photo's long side.", bars)
    return Breakdown(f"{measure}.", _bars(images, matchings, size, (32, 64, 128, 256), " px"))


def recall_by_curvature(images: list[LabelledImage], matchings: list[Matching]) -> Breakdown:
    bars = _bars(images, matchings, lambda polygon, _: curvature(polygon), (15, 45, 75, 105), "°")
    return Breakdown("How far a text's centre line bends. A half circle is 180°.", bars)


def _bars(
    images: list[LabelledImage],
    matchings: list[Matching],
    measure: Callable[[Points, LabelledImage], float],
    edges: tuple[int, ...],
    unit: str,
) -> list[Bar]:
    between = (f"{low} to {high}" for low, high in pairwise(edges))
    bars = [Bar(name + unit) for name in (f"up to {edges[0]}", *between, f"over {edges[-1]}")]
    for image, matching in zip(images, matchings, strict=True):
        for truth in (*matching.hits, *matching.misread, *matching.misses):
            bar = bars[bisect_left(edges, measure(image.labels[truth].polygon, image))]
            bar.truths += 1
            bar.found += truth in matching.hits
    return bars
