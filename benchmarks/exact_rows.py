"""F on whole rows, for each kind of page that `drawn_pages.py` draws, beside RapidOCR.

python benchmarks/exact_rows.py output/drawn [--turn 90] [--errors]

Rows are compared without their spaces and their leading dots, and with dashes of one kind.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import character_f
from PIL import Image
from reading import Result, ours, theirs


def rows_of(text: str) -> list[str]:
    rows = (re.sub(r"\.{3,}", "", "".join(row.split())) for row in text.splitlines())
    return [row for row in rows if row]


def texts(folder: Path, read: Callable[[Path], Result], turn: int) -> Iterator[tuple[str, str]]:
    """Each page's true text, and what is read."""
    with TemporaryDirectory() as scratch:
        for file in sorted(folder.glob("*.png")):
            Image.open(file).rotate(turn, expand=True).save(turned := Path(scratch, file.name))
            yield file.with_suffix(".text").read_text("utf-8"), read(turned).text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--turn", type=int, default=0, help="degrees")
    parser.add_argument("--errors", action="store_true", help="list ours, and skip RapidOCR")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--effort", default="normal")
    parser.set_defaults(threshold=None, threads=1)
    args = parser.parse_args()

    readers = [ours(args)] if args.errors else [ours(args), theirs(args)]
    print("| Exact rows | PBFormer | RapidOCR |\n|---|---:|---:|")
    for folder in sorted(args.pages.iterdir()):
        each = [list(texts(folder, read, args.turn)) for read in readers]
        cells = [f"{character_f(pairs, rows_of):.2f}" for pairs in each]
        if args.errors:
            true, found = (Counter(rows_of("\n".join(x))) for x in zip(*each[0], strict=True))
            cells.append(f"lost {list(true - found)}, gained {list(found - true)}")
        print(f"| {folder.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
