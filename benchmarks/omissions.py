"""What is left out: coverage, and F on characters, signs and numbers, beside RapidOCR.

apt-get install maint-guide{,-de,-ja,-zh-cn}
python benchmarks/omissions.py datasets --manuals /usr/share/doc/maint-guide*/*.pdf
"""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely
from common import character_f, spread_pages
from PIL import Image
from reading import Result, ours, theirs

from projects_pbformer.geometry import four_sides, region
from projects_pbformer.geometry.rails import long_sides
from projects_pbformer.images import read_photo
from projects_pbformer.labels import Frame, Label, LabelledImage

COVERED_SETS = ("korean_streets", "au_mstr", "born_digital", "funsd", "xfund_zh")
READ_SETS = ("funsd", "xfund_zh")
UNITS: dict[str, Callable[[str], Iterable[str]]] = {
    "characters": lambda text: "".join(text.split()),
    "signs": re.compile(r"[-+=<>*/\\|&%$#@{}\[\]()_~^!?]").findall,
    "numbers": re.compile(r"\d+(?:[.,]\d+)*").findall,
}

Pairs = Sequence[tuple[list[Label], Result]]


def coverage(pairs: Pairs) -> float:
    """The share of the labels that have 70% of their midline under some line's outline."""
    covered = []
    for truths, result in pairs:
        lines = shapely.union_all([region(line.polygon) for line in result.lines])
        shapely.prepare(lines)
        midlines = (long_sides(four_sides(x.polygon, 20)).mean(axis=0) for x in truths if x.usable)
        covered += [shapely.contains_xy(lines, *points.T).mean() >= 0.7 for points in midlines]
    return float(np.mean(covered))


def read_f(pairs: Pairs, units: Callable[[str], Iterable[str]]) -> float:
    texts = (
        (" ".join(x.text for x in truths if not x.ignored), " ".join(x.text for x in result.lines))
        for truths, result in pairs
    )
    return character_f(texts, units)


def run(
    images: list[LabelledImage], readers: Sequence[Callable[[Path], Result]]
) -> Iterator[Pairs]:
    """Both are given the same picture of a PDF's page."""
    with TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{index}.png") for index in range(len(images))]
        for image, file in zip(images, files, strict=True):
            assert image.path
            Image.fromarray(read_photo(image.path, image.page).rgb).save(file, compress_level=1)
        for read in readers:
            yield [(x.labels_in(Frame.VIEWED), read(f)) for x, f in zip(images, files, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the datasets")
    parser.add_argument("--sets", nargs="*", default=COVERED_SETS)
    parser.add_argument("--manuals", nargs="*", type=Path, default=[])
    parser.add_argument("--pages", type=int, default=6, help="of each manual")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()

    # RapidOCR drops the boxes that it can't read, so its coverage is its detector's alone.
    readers = ours(args), theirs(args, reads=False), theirs(args)
    sets = {name: args.data / name / "val" for name in args.sets}
    print("| PBFormer / RapidOCR | Coverage |", " | ".join(f"F on {x}" for x in UNITS), "|")
    print("|---" + "|---:" * (1 + len(UNITS)) + "|")
    for name, labels in (sets | {file.name: file for file in args.manuals}).items():
        is_read = name in READ_SETS or name not in sets
        own, found, *read = run(spread_pages(labels, args.pages), readers[: 2 + is_read])
        figures = [[coverage(own), coverage(found)]]
        figures += [[read_f(own, x), read_f(pairs, x)] for pairs in read for x in UNITS.values()]
        cells = (" / ".join(f"{value:.3f}" for value in pair) for pair in figures)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
