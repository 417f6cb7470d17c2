"""A model's scores at its own threshold, and its recall by kind of word.

python benchmarks/accuracy.py datasets/total_text/txt_format/Test
"""

import argparse
from collections import Counter

from common import as_labels, photos

from projects_pbformer import TextDetector
from projects_pbformer.scoring import curvature, match, relative_size, score

LARGE, SMALL = 0.4, 0.05  # shares of the photo's long side
CURVED = 20  # degrees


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
            polygon = truths[index].polygon
            size = relative_size(polygon, rgb.shape[1], rgb.shape[0])
            kinds = ["curved" if curvature(polygon) >= CURVED else "straight"]
            kinds += ["large"] * (size > LARGE) + ["small"] * (size < SMALL)
            total.update(kinds)
            found.update(kinds * (index in matching.hits))

    for protocol in ("iou", "tiou", "deteval"):
        print(score(pairs, protocol, detector.threshold))
    for kind, count in sorted(total.items()):
        print(f"recall of {count:,} {kind} words: {found[kind] / count:.3f}")


if __name__ == "__main__":
    main()
