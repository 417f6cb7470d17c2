"""A model's scores at its own threshold, and its recall by kind of word.

python benchmarks/accuracy.py datasets/total_text/txt_format/Test
"""

import argparse
from collections import Counter

from common import as_labels, kinds, photos

from projects_pbformer import TextDetector
from projects_pbformer.scoring import match, score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--size", type=int)
    args = parser.parse_args()

    detector = TextDetector(args.model, size=args.size)
    pairs = []
    total: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for rgb, truths in photos(args.labels):
        detections = as_labels(detector.detect_rgb(rgb))
        pairs.append((truths, detections))
        matching = match(truths, detections)
        for index in [*matching.hits, *matching.misses]:
            its_kinds = kinds(truths[index].polygon, rgb)
            total.update(its_kinds)
            found.update(its_kinds * (index in matching.hits))

    for protocol in ("iou", "tiou", "deteval"):
        print(score(pairs, protocol, detector.threshold))
    for kind, count in sorted(total.items()):
        print(f"recall of {count:,} {kind} words: {found[kind] / count:.3f}")


if __name__ == "__main__":
    main()
