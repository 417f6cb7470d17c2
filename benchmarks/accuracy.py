"""A model's scores at its own threshold, on each of some label sets.

python benchmarks/accuracy.py datasets/total_text/txt_format/Test --kinds [--effort best]
python benchmarks/accuracy.py datasets/*/val
"""

import argparse
from collections import Counter

from common import as_labels, kinds, photos

from projects_pbformer import TextDetector
from projects_pbformer.scoring import match, score


def report(detector: TextDetector, labels: str, by_kind: bool) -> None:
    pairs = []
    total: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for rgb, truths in photos(labels):
        detections = as_labels(detector.detect_rgb(rgb))
        pairs.append((truths, detections))
        if by_kind:
            matching = match(truths, detections)
            for index in [*matching.hits, *matching.misses]:
                its_kinds = kinds(truths[index].polygon, rgb)
                total.update(its_kinds)
                found.update(its_kinds * (index in matching.hits))

    for protocol in ("iou", "tiou", "deteval") if by_kind else ("iou",):
        print(f"{labels}: {score(pairs, protocol, detector.threshold)}", flush=True)
    for kind, count in sorted(total.items()):
        print(f"recall of {count:,} {kind} words: {found[kind] / count:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="+")
    parser.add_argument("--kinds", action="store_true", help="add protocols, and kinds of word")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--size", type=int)
    args = parser.parse_args()
    detector = TextDetector(args.model, size=args.size, effort=args.effort)
    for labels in args.labels:
        report(detector, labels, args.kinds)


if __name__ == "__main__":
    main()
