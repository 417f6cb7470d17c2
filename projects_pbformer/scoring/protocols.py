"""The protocols by name, and their counts pooled over a dataset."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import UserError
from ..labels.records import Label
from .deteval import deteval_credit
from .iou import iou_credit, tiou_credit
from .overlaps import Overlaps
from .totals import Credit, Score

Pair = tuple[Sequence[Label], Sequence[Label]]
"""One image's truths and detections, in the same frame."""


@dataclass(frozen=True)
class Protocol:
    """A way to score.

    Attributes:
        credit: What an image earns, given the detections that count.
        thresholds: If there are any, the protocol tries them all and reports the best.
    """

    credit: Callable[[Overlaps, set[int]], Credit]
    thresholds: tuple[float, ...] = ()


PROTOCOLS = {
    "iou": Protocol(iou_credit),
    "tiou": Protocol(tiou_credit),
    "deteval": Protocol(deteval_credit),
    "mmocr": Protocol(iou_credit, thresholds=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
}


def find_protocol(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise UserError(f"no protocol is called {name!r}: choose from {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name]


def score(pairs: Iterable[Pair], protocol: str = "iou", threshold: float | None = None) -> Score:
    """Score a dataset, leaving out the detections whose score is under ``threshold``.

    ``mmocr`` has no use for ``threshold``: it tries its own, and reports the first of the best.
    """
    if thresholds := find_protocol(protocol).thresholds:
        best = max(sweep(pairs, thresholds, protocol), key=lambda result: result.f_measure)
        return replace(best, best_threshold=True)
    return sweep(pairs, [threshold], protocol)[0]


def sweep(
    pairs: Iterable[Pair], thresholds: Iterable[float | None], protocol: str = "iou"
) -> list[Score]:
    """Score a dataset at each threshold, measuring its overlaps only once."""
    credit = find_protocol(protocol).credit
    cuts = [None if threshold is None else float(threshold) for threshold in thresholds]
    totals = np.zeros((len(cuts), 5))
    for truths, detections in pairs:
        overlaps = Overlaps(truths, detections)
        # Thresholds that keep as many of an image's detections keep the same ones.
        by_count: dict[int, Credit] = {}
        for total, cut in zip(totals, cuts, strict=True):
            kept = overlaps.confident(cut) - overlaps.dropped
            if len(kept) not in by_count:
                by_count[len(kept)] = credit(overlaps, kept)
            total += (*by_count[len(kept)], len(overlaps.truths), len(kept))
    return [_pooled(total, protocol, cut) for total, cut in zip(totals, cuts, strict=True)]


def _pooled(total: np.ndarray, protocol: str, threshold: float | None) -> Score:
    found, right, matched, truths, detections = total.tolist()
    precision = right / detections if detections else 0.0
    recall = found / truths if truths else 0.0
    f_measure = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    counts = int(matched), int(truths), int(detections)
    return Score(precision, recall, f_measure, *counts, protocol, threshold)
