"""The share of the words that `read` gives which pdftotext finds at their places, after OCRmyPDF.

Each picture becomes a scan of three pages: upright, sideways and tilted.

    apt-get install poppler-utils
    python benchmarks/searchable.py datasets/funsd/val/*.png

A word is a run without spaces. It is found if pdftotext gives it unbroken, in a box that the
word's middle line passes through. pdftotext lists Arabic and Hebrew from the left.
"""

import argparse
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from projects_pbformer import TextDetector
from projects_pbformer.geometry import Points
from projects_pbformer.layout.bidi import has_leftward, is_right_to_left, logical_text
from projects_pbformer.runtime.results import Page

TURNS = {"Upright": 0, "Sideways": 90, "Tilted": 6}  # degrees
DOTS_PER_INCH = 200
WORD = re.compile(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<')


def extracted(pdf: Path, number: int) -> Iterator[tuple[str, Points]]:
    """Each run of a page, with its box in pixels."""
    command = ["pdftotext", "-bbox", "-f", str(number), "-l", str(number), str(pdf), "-"]
    for *box, run in WORD.findall(subprocess.check_output(command).decode()):
        yield unescape(run), np.array(box, float).reshape(2, 2) * DOTS_PER_INCH / 72


def found(page: Page, runs: list[tuple[str, Points]]) -> Iterator[bool]:
    typed = [
        f"{run[::-1]} {logical_text(run, is_right_to_left(run))}" if has_leftward(run) else run
        for run, _ in runs
    ]
    texts = np.array([unicodedata.normalize("NFC", text) for text in typed])
    low, high = np.array([box for _, box in runs]).swapaxes(0, 1)
    for word in page:
        spine = word.rails.mean(axis=0)[1:-1, None]
        there = " ".join(texts[((low < spine) & (spine < high)).all(axis=2).any(axis=0)])
        yield from (part in there for part in (word.text or "").split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="+", type=Path)
    parser.add_argument("--model", default="mobile")
    args = parser.parse_args()

    detector = TextDetector(args.model, read=True)
    ocrmypdf = [sys.executable, "-m", "ocrmypdf", "-q", "--plugin", "projects_pbformer.ocrmypdf"]
    print("| Words found |", " | ".join(TURNS), "|\n|---|---:|---:|---:|")
    for picture in args.pictures:
        upright, smooth = Image.open(picture).convert("RGB"), Image.Resampling.BICUBIC
        first, *rest = (upright.rotate(x, smooth, True, fillcolor="white") for x in TURNS.values())
        with TemporaryDirectory() as scratch:
            scan, result = Path(scratch, "scan.pdf"), Path(scratch, "searchable.pdf")
            first.save(scan, save_all=True, append_images=rest, resolution=DOTS_PER_INCH)
            subprocess.run([*ocrmypdf, "--pbformer-model", args.model, scan, result], check=True)
            pages = enumerate(detector.pages(scan), 1)
            each = [list(found(page, list(extracted(result, n)))) for n, page in pages]
        cells = (f"{np.mean(words):.3f} of {len(words)}" for words in each)
        print(f"| {picture.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
