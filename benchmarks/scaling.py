"""Time and memory on screens full of small words, from one 4K screen to ten times its area.

python benchmarks/scaling.py [--effort normal]
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import megabytes, typeset

from projects_pbformer import TextDetector
from projects_pbformer.synth.text.vocabulary import default_words

SCREEN = 3840, 2160


def measure(across: int, down: int, model: str, effort: str) -> str:
    """One row of the table. This runs in a process of its own."""
    words = [word for word in default_words() if word.isalpha() and word.isascii()]
    screen, labels = typeset(
        np.random.default_rng(0).choice(words, 3000).tolist(), SCREEN, 16, 40, 2.7
    )
    detector, rgb = TextDetector(model, effort=effort), np.tile(screen, (down, across, 1))
    del screen
    start = time.perf_counter()
    found = len(detector.detect_rgb(rgb))
    seconds, count = time.perf_counter() - start, across * down
    extra = megabytes(resource.getrusage(resource.RUSAGE_SELF)) - rgb.nbytes / 1e6
    return (
        f"| {rgb.shape[1]:,} x {rgb.shape[0]:,} | {count * len(labels):,} | {found:,} "
        f"| {seconds:.1f} | {seconds / count:.1f} | {extra:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--effort", default="normal")
    args = parser.parse_args()
    print("| Pixels | Words | Found | Seconds | For each screen | Peak MB, less the image |")
    print("|---|---:|---:|---:|---:|---:|")
    for across, down in ((1, 1), (1, 3), (2, 5)):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(
                process.submit(measure, across, down, args.model, args.effort).result(), flush=True
            )


if __name__ == "__main__":
    main()
