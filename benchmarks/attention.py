"""Whether CPA sends small and large text to different levels: its mean attention inside words.

python benchmarks/attention.py datasets/total_text/txt_format/Val [--model resnet50]
"""

import argparse
from bisect import bisect
from collections import defaultdict

import cv2
import numpy as np
from common import photos

from projects_pbformer.engine.attention import attention_maps
from projects_pbformer.engine.models import load_model, stored_config
from projects_pbformer.geometry import thickness
from projects_pbformer.runtime.backends.network import resize

BOUNDS = 12, 24, 48  # of a word's thickness, in network pixels
KINDS = "Under 12 pixels thick", "12 to 24", "24 to 48", "Over 48"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("--model", default="resnet50")
    args = parser.parse_args()
    model, means = load_model(stored_config(args.model)), defaultdict(list)
    for rgb, truths in photos(args.labels):
        resized = resize(rgb, model.settings.short_side, model.settings.long_side)
        maps = attention_maps(model, resized)
        for polygon in (
            truth.polygon * len(resized) / len(rgb) for truth in truths if truth.usable
        ):
            inside = np.zeros(maps.shape[1:], np.uint8)
            cv2.fillPoly(inside, [polygon.round().astype(np.int32)], 1)
            means[bisect(BOUNDS, thickness(polygon))].append(maps[:, inside > 0].mean(axis=1))

    print("| Words | Count | A1 | A2 | A3 | A4 |\n|---|---:|---:|---:|---:|---:|")
    for kind, rows in sorted(means.items()):
        shares = " | ".join(f"{share:.3f}" for share in np.mean(rows, axis=0))
        print(f"| {KINDS[kind]} | {len(rows)} | {shares} |")


if __name__ == "__main__":
    main()
