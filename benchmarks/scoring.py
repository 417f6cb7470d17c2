"""Show that the cost of scoring follows the overlaps: python benchmarks/scoring.py"""

import time

import numpy as np

from projects_pbformer.labels import Label
from projects_pbformer.scoring import PROTOCOLS, Pair, score

CASES = [(500, 10), (5000, 10), (1, 2000), (1, 20000)]  # images, and words on each


def page(words: int, rng: np.random.Generator) -> Pair:
    """Rows of arched words, every tenth ignored, and detections that stray onto neighbours."""
    x = np.linspace(0, 100, 7)
    top = np.stack([x, (x - 50) ** 2 / 200], axis=1)
    arch = np.concatenate([top, top[::-1] + np.array([0, 20])])
    places = np.stack(np.divmod(np.arange(words), int(words**0.5)), axis=1) * [105, 24]
    truths = [Label(arch + place, ignored=n % 10 == 9) for n, place in enumerate(places)]
    shifted = rng.permutation(places) + rng.normal(0, 4, places.shape)
    return truths, [Label(arch + place, score=rng.uniform(0.3, 1)) for place in shifted]


def main() -> None:
    rng = np.random.default_rng(0)
    print("Seconds of CPU time\n\n| Images | Words on each |", " | ".join(PROTOCOLS), "|")
    print("|---:" * (2 + len(PROTOCOLS)) + "|")
    for images, words in CASES:
        pairs = [page(words, rng) for _ in range(images)]
        seconds = []
        for protocol in PROTOCOLS:
            start = time.process_time()
            score(pairs, protocol)
            seconds.append(f"{time.process_time() - start:.2f}")
        print(f"| {images:,} | {words:,} |", " | ".join(seconds), "|")


if __name__ == "__main__":
    main()
