"""DetEval as Total-Text's official script has it: splits and merges earn part of the credit.

The script's oddities are kept, since they move F by up to 0.01: shares are rounded to two
decimals, only the first pass compares strictly, and a merged truth has the lower threshold.
"""

from collections import defaultdict
from dataclasses import replace

from .overlaps import Overlap, Overlaps
from .totals import Credit

MIN_OF_TRUTH = 0.7
MIN_OF_DETECTION = 0.6
PART_CREDIT = 0.8


def deteval_credit(overlaps: Overlaps, kept: set[int]) -> Credit:
    """Match one to one, then truths that were split, then detections that merge truths."""
    by_truth: dict[int, list[Overlap]] = defaultdict(list)
    by_detection: dict[int, list[Overlap]] = defaultdict(list)
    for overlap in map(_rounded, overlaps.among(kept)):
        by_truth[overlap.truth].append(overlap)
        by_detection[overlap.detection].append(overlap)

    truth_credit: dict[int, float] = {}
    detection_credit: dict[int, float] = {}

    def free(overlap: Overlap) -> bool:
        return overlap.truth not in truth_credit and overlap.detection not in detection_credit

    def accept(group: list[Overlap]) -> None:
        for overlap in group:
            credit = 1.0 if len(group) == 1 else PART_CREDIT
            truth_credit[overlap.truth] = detection_credit[overlap.detection] = credit

    for row in by_truth.values():
        covering, within = _covering(row), _within(row)
        if len(covering) == len(within) == 1:
            covered = _covering(by_detection[covering[0].detection])
            under = _within(by_detection[within[0].detection])
            if len(covered) == len(under) == 1:
                accept(covering)

    for row in by_truth.values():
        parts = [o for o in row if free(o) and o.of_detection >= MIN_OF_DETECTION]
        touched = sum(o.of_truth > 0 for o in row)
        if touched > 1 and round(sum(o.of_truth for o in parts), 2) >= MIN_OF_TRUTH:
            accept(parts)

    for _, column in sorted(by_detection.items()):
        parts = [o for o in column if free(o) and o.of_truth >= MIN_OF_DETECTION]
        if len(parts) == 1 and parts[0].of_truth < MIN_OF_TRUTH:
            continue
        touched = sum(o.of_detection > 0 for o in column)
        if touched > 1 and round(sum(o.of_detection for o in parts), 2) >= MIN_OF_DETECTION:
            accept(parts)

    return Credit(sum(truth_credit.values()), sum(detection_credit.values()), len(truth_credit))


def _rounded(overlap: Overlap) -> Overlap:
    return replace(
        overlap, of_truth=round(overlap.of_truth, 2), of_detection=round(overlap.of_detection, 2)
    )


def _covering(overlaps: list[Overlap]) -> list[Overlap]:
    return [overlap for overlap in overlaps if overlap.of_truth > MIN_OF_TRUTH]


def _within(overlaps: list[Overlap]) -> list[Overlap]:
    return [overlap for overlap in overlaps if overlap.of_detection > MIN_OF_DETECTION]
