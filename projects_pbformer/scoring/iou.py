"""ICDAR 2015's one-to-one matching, and TIoU's weighting of its matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..labels.records import Label
from .overlaps import Overlap, Overlaps
from .totals import Credit

MIN_IOU = 0.5
TIOU_TOLERANCE = 0.01


@dataclass(frozen=True)
class Matching:
    """What became of one image's truths and detections, by their places in its lists.

    Ignored truths, and detections under the threshold, appear nowhere.

    Attributes:
        hits: The detection that each found truth took.
        dropped: Detections that count neither way, as they lie mostly in an ignored region.
        misread: The detection that lay on each truth, and had another text. These are neither
            misses nor false alarms here, and count as both in a score.
    """

    hits: dict[int, int]
    misses: list[int]
    false_alarms: list[int]
    dropped: list[int]
    misread: dict[int, int] = field(default_factory=dict)


def match(
    truths: Sequence[Label],
    detections: Sequence[Label],
    threshold: float | None = None,
    read: bool = False,
) -> Matching:
    """Match one image's detections to its truths by the IoU protocol."""
    overlaps = Overlaps(truths, detections, read)
    confident = overlaps.confident(threshold)
    kept = confident - overlaps.dropped
    pairs = _first_come(overlaps.among(kept))
    found = {pair.truth: pair.detection for pair in pairs}
    misread = {pair.truth: pair.detection for pair in pairs if overlaps.is_misread(pair)}
    return Matching(
        hits={truth: detection for truth, detection in found.items() if truth not in misread},
        misses=[truth for truth in overlaps.truths if truth not in found],
        false_alarms=sorted(kept - set(found.values())),
        dropped=sorted(confident & overlaps.dropped),
        misread=misread,
    )


def iou_credit(overlaps: Overlaps, kept: set[int]) -> Credit:
    """Each match earns 1."""
    matched = len(_matches(overlaps, kept))
    return Credit(recall=matched, precision=matched, matched=matched)


def tiou_credit(overlaps: Overlaps, kept: set[int]) -> Credit:
    """Each match earns its IoU, less for cutting its truth or for straying onto others."""
    pairs = _matches(overlaps, kept)
    return Credit(
        recall=sum(pair.iou * _tightness(1 - pair.of_truth) for pair in pairs),
        precision=sum(pair.iou * _tightness(overlaps.stray_share(pair)) for pair in pairs),
        matched=len(pairs),
    )


def _matches(overlaps: Overlaps, kept: set[int]) -> list[Overlap]:
    return [pair for pair in _first_come(overlaps.among(kept)) if not overlaps.is_misread(pair)]


def _first_come(overlaps: list[Overlap]) -> list[Overlap]:
    """Each truth in turn takes the first free detection that overlaps it enough."""
    pairs: dict[int, Overlap] = {}
    taken: set[int] = set()
    for overlap in overlaps:
        if overlap.iou > MIN_IOU and overlap.truth not in pairs and overlap.detection not in taken:
            pairs[overlap.truth] = overlap
            taken.add(overlap.detection)
    return list(pairs.values())


def _tightness(fault: float) -> float:
    return 1.0 if fault <= TIOU_TOLERANCE else 1 - fault
