"""The share of matched words that ``detect --read`` gets right, ignoring case and punctuation.

python benchmarks/reading.py datasets/total_text/txt_format/Test
"""

import argparse
import time
from collections.abc import Iterator

from common import as_labels, photos

from projects_pbformer import TextDetector
from projects_pbformer.geometry import Points
from projects_pbformer.images import Pixels
from projects_pbformer.runtime.recogniser import Recogniser
from projects_pbformer.scoring import match


def plain(text: str) -> str:
    return "".join(letter for letter in text.casefold() if letter.isalnum())


def true_words(labels: str) -> Iterator[tuple[Pixels, Points, str]]:
    for rgb, truths in photos(labels):
        yield from ((rgb, truth.polygon, truth.text) for truth in truths if truth.usable)


def matched_words(labels: str, model: str) -> Iterator[tuple[Pixels, Points, str]]:
    detector = TextDetector(model)
    for rgb, truths in photos(labels):
        found = as_labels(detector.detect_rgb(rgb))
        for truth, detection in match(truths, found).hits.items():
            yield rgb, found[detection].polygon, truths[truth].text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", help="ground truth with transcriptions")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--true-outlines", action="store_true", help="instead of detected ones")
    parser.add_argument("--threads", type=int, default=0, help="the recogniser's; 0 is all cores")
    args = parser.parse_args()

    recogniser = Recogniser(args.threads)
    words = (
        true_words(args.labels) if args.true_outlines else matched_words(args.labels, args.model)
    )
    total = right = turned = 0
    seconds = 0.0
    for rgb, polygon, truth in words:
        start = time.perf_counter()
        reading = recogniser(rgb, polygon)
        seconds += time.perf_counter() - start
        total += 1
        right += plain(reading.text) == plain(truth)
        turned += reading.strip.turns != 0
    if not total:
        raise SystemExit("no word was matched")
    print(f"{right:,} of {total:,} words read right: {right / total:.1%}")
    print(f"{turned:,} were turned first; {1000 * seconds / total:.0f} ms a word")


if __name__ == "__main__":
    main()
