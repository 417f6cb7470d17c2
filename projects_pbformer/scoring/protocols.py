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
        one_to_one: Whether each match has one truth and one detection, whose texts can be compared.
    """

    credit: Callable[[Overlaps, set[int]], Credit]
    thresholds: tuple[float, ...] = ()
    one_to_one: bool = True


PROTOCOLS = {
    "iou": Protocol(iou_credit),
    "tiou": Protocol(tiou_credit),
    "deteval": Protocol(deteval_credit, one_to_one=False),
    "mmocr": Protocol(iou_credit, thresholds=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
}


def find_protocol(name: str, read: bool = False) -> Protocol:
    if name not in PROTOCOLS:
        raise UserError(f"no protocol is called {name!r}: choose from {', '.join(PROTOCOLS)}")
    if read and not PROTOCOLS[name].one_to_one:
        raise UserError(f"the {name} protocol splits and merges texts, so it can't score reading")
    return PROTOCOLS[name]


def score(
    pairs: Iterable[Pair], protocol: str = "iou", threshold: float | None = None, read: bool = False
) -> Score:
    """Score a dataset, leaving out the detections whose score is under ``threshold``.

    ``mmocr`` has no use for ``threshold``: it tries its own, and reports the first of the best.
    With ``read``, a match counts only if its text is right too.
    """
    if thresholds := find_protocol(protocol).thresholds:
        best = max(sweep(pairs, thresholds, protocol, read), key=lambda result: result.f_measure)
        return replace(best, best_threshold=True)
    return sweep(pairs, [threshold], protocol, read)[0]


def sweep(
    pairs: Iterable[Pair],
    thresholds: Iterable[float | None],
    protocol: str = "iou",
    read: bool = False,
) -> list[Score]:
    """Score a dataset at each threshold, measuring its overlaps only once."""
    credit = find_protocol(protocol, read).credit
    cuts = [None if threshold is None else float(threshold) for threshold in thresholds]
    totals = np.zeros((len(cuts), 5))
    for truths, detections in pairs:
        overlaps = Overlaps(truths, detections, read)
        # Thresholds that keep as many of an image's detections keep the same ones.
        by_count: dict[int, Credit] = {}
        for total, cut in zip(totals, cuts, strict=True):
            kept = overlaps.confident(cut) - overlaps.dropped
            if len(kept) not in by_count:
                by_count[len(kept)] = credit(overlaps, kept)
            total += (*by_count[len(kept)], len(overlaps.truths), len(kept))
    return [_pooled(total, protocol, cut, read) for total, cut in zip(totals, cuts, strict=True)]


def _pooled(total: np.ndarray, protocol: str, threshold: float | None, read: bool) -> Score:
    found, right, matched, truths, detections = total.tolist()
    precision = right / detections if detections else 0.0
    recall = found / truths if truths else 0.0
    f_measure = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    counts = int(matched), int(truths), int(detections)
    return Score(precision, recall, f_measure, *counts, protocol, threshold, read=read)
