"""DetEval as Total-Text's official script has it: splits and merges earn part of the credit."""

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
        if len(group) == 1 and not _fits(group[0]):
            return
        for overlap in group:
            credit = 1.0 if len(group) == 1 else PART_CREDIT
            truth_credit[overlap.truth] = detection_credit[overlap.detection] = credit

    for row in by_truth.values():
        rivals = [overlap for overlap in row if _contends(overlap)]
        if len(rivals) == 1 and sum(map(_contends, by_detection[rivals[0].detection])) == 1:
            accept(rivals)
    for row in by_truth.values():
        parts = [o for o in row if free(o) and o.of_detection >= MIN_OF_DETECTION]
        if round(sum(part.of_truth for part in parts), 2) >= MIN_OF_TRUTH:
            accept(parts)
    for _, column in sorted(by_detection.items()):
        # The official script holds a merged truth to the lower of the two thresholds.
        parts = [o for o in column if free(o) and o.of_truth >= MIN_OF_DETECTION]
        if round(sum(part.of_detection for part in parts), 2) >= MIN_OF_DETECTION:
            accept(parts)

    return Credit(sum(truth_credit.values()), sum(detection_credit.values()), len(truth_credit))


def _rounded(overlap: Overlap) -> Overlap:
    return replace(
        overlap, of_truth=round(overlap.of_truth, 2), of_detection=round(overlap.of_detection, 2)
    )


def _fits(overlap: Overlap) -> bool:
    return overlap.of_truth >= MIN_OF_TRUTH and overlap.of_detection >= MIN_OF_DETECTION


def _contends(overlap: Overlap) -> bool:
    return overlap.of_truth > MIN_OF_TRUTH or overlap.of_detection > MIN_OF_DETECTION
