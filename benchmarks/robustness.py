"""How a model holds up outside the benchmark: turned photos, no text, one huge word, a full page.

python benchmarks/robustness.py datasets/total_text/txt_format/Val
"""

import argparse
from dataclasses import replace

import cv2
import numpy as np
from common import Sample, as_labels, photos, typeset

from projects_pbformer import TextDetector
from projects_pbformer.images import Pixels
from projects_pbformer.labels import Label
from projects_pbformer.scoring import score
from projects_pbformer.synth.text.vocabulary import default_words


def turned(rgb: Pixels, labels: list[Label], degrees: float) -> Sample:
    """The whole photo, turned on a grey canvas that is just large enough."""
    size = np.array(rgb.shape[1::-1])
    matrix = np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, 1), dtype=float)
    canvas = (np.abs(matrix[:, :2]) @ size).round().astype(int)
    matrix[:, 2] = canvas / 2 - matrix[:, :2] @ (size / 2)
    moved = [replace(x, polygon=x.polygon @ matrix[:, :2].T + matrix[:, 2]) for x in labels]
    matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts pixels' centres
    return np.asarray(cv2.warpAffine(rgb, matrix, tuple(canvas), borderValue=(128,) * 3)), moved


def without_text(rng: np.random.Generator) -> list[Pixels]:
    shape, ramp = (600, 800, 3), np.linspace(0, 255, 800)[:, None]
    flat = [np.full(shape, value) for value in (0, 128, 255)]
    noise = [rng.uniform(0, 255, shape), rng.normal(128, 20, shape).clip(0, 255)]
    ramps = [np.broadcast_to(ramp * [1, 0.6, 0.2], shape), np.broadcast_to(ramp[:600, None], shape)]
    images = [image.astype(np.uint8) for image in flat + noise + ramps]
    blotches = rng.integers(0, 256, (150, 200, 3), np.uint8)
    return images + [np.asarray(cv2.resize(image, (4000, 3000))) for image in (*images, blotches)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("--model", default="mobile")
    args = parser.parse_args()
    detector, rng = TextDetector(args.model), np.random.default_rng(0)

    def report(name: str, samples: list[Sample]) -> None:
        pairs = [(truths, as_labels(detector.detect_rgb(rgb))) for rgb, truths in samples]
        print(f"{name}: {score(pairs, threshold=detector.threshold)}")

    upright = list(photos(args.labels))
    for degrees in (0, 45, 90, 180):
        report(f"turned by {degrees}", [turned(*sample, degrees) for sample in upright])
    empty = without_text(rng)
    count = sum(len(detector.detect_rgb(rgb)) for rgb in empty)
    print(f"{count} detections on {len(empty)} blank, noise and gradient images, small and large")
    filling = [typeset([word], (800, 400), 250, 30) for word in ("OPEN", "Hotel", "SALE", "EXIT")]
    report("one word that fills the frame", filling)
    words = [word for word in default_words() if word.isalpha() and word.isascii()]
    page = typeset(rng.choice(words, 500).tolist(), (1240, 1754), 24, 80)
    report("a page of 500 words", [page])
    screen = typeset(rng.choice(words, 500).tolist(), (1920, 1080), 16, 80)
    report("a screenshot of 500 words", [screen])


if __name__ == "__main__":
    main()
