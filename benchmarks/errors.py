"""A model's misses and false alarms, sorted by cause and by kind of word.

python benchmarks/errors.py datasets/total_text/txt_format/Val
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator

from common import as_labels, kinds, photos

from projects_pbformer import TextDetector
from projects_pbformer.labels import Label
from projects_pbformer.scoring import match
from projects_pbformer.scoring.iou import MIN_IOU
from projects_pbformer.scoring.overlaps import Overlaps

FAINTEST = 0.1  # the least score at which a word counts as seen
TOUCHING = 0.1  # IoU
MOSTLY = 0.6  # the share of one outline that lies in another
COLUMNS = ("all", "small", "large", "curved", "vertical")


def errors(
    truths: list[Label], detections: list[Label], threshold: float
) -> Iterator[tuple[str, Label]]:
    """Each error of one photo, with the first cause that fits it."""
    matching, overlaps = match(truths, detections, threshold), Overlaps(truths, detections)
    every = overlaps.among(overlaps.confident(None))
    kept = overlaps.among(overlaps.confident(threshold))
    held = Counter(pair.detection for pair in kept if pair.of_truth > MOSTLY)

    for index in matching.misses:
        pairs = [pair for pair in kept if pair.truth == index]
        causes = {
            "merged with a neighbour": any(
                p.of_truth > MOSTLY and held[p.detection] > 1 for p in pairs
            ),
            "split, or found in part": any(p.of_detection > MOSTLY for p in pairs),
            "outlined well, scored too low": any(
                p.truth == index and p.iou > MIN_IOU for p in every
            ),
            "loose outline": any(p.truth == index and p.iou > TOUCHING for p in every),
            "not seen": True,
        }
        yield f"Miss: {first(causes)}", truths[index]

    for index in matching.false_alarms:
        pairs = [pair for pair in kept if pair.detection == index]
        causes = {
            "merged words": held[index] > 1,
            "duplicate": any(p.truth in matching.hits and p.iou > TOUCHING for p in pairs),
            "part of a word": any(p.of_detection > MOSTLY for p in pairs),
            "loose outline": any(p.iou > TOUCHING for p in pairs),
            "not labelled as text": True,
        }
        yield f"False alarm: {first(causes)}", detections[index]


def first(causes: dict[str, bool]) -> str:
    return next(cause for cause, fits in causes.items() if fits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("--model", default="mobile")
    args = parser.parse_args()

    threshold, detector = TextDetector(args.model).threshold, TextDetector(args.model, FAINTEST)
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for rgb, truths in photos(args.labels):
        words = [("True words", truth) for truth in truths if truth.usable]
        for row, label in [*words, *errors(truths, as_labels(detector.detect_rgb(rgb)), threshold)]:
            rows[row].update(["all", *kinds(label.polygon, rgb)])

    print(f"| | {' | '.join(COLUMNS).title()} |\n|---{'|---:' * len(COLUMNS)}|")
    for row in sorted(rows, key=lambda row: (row.split()[0], rows[row]["all"]), reverse=True):
        print(f"| {row} | {' | '.join(str(rows[row][column]) for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
