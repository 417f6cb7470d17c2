"""The time of each way in that users call, on a folder of labelled photos.

python benchmarks/interfaces.py datasets/icdar2015/val [--without-torch]

Commands are timed whole, start-up included. Calls in Python are timed on decoded photos.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import photos

from projects_pbformer import TextDetector, model_zoo
from projects_pbformer.images import Pixels


def command(scratch: Path, *arguments: object) -> float:
    """Its seconds. What it prints goes to a file that is named after it."""
    start = time.perf_counter()
    with (scratch / f"{arguments[0]}.jsonl").open("w") as output:
        program = [sys.executable, "-c", "from projects_pbformer.cli import main; main()"]
        program += map(str, arguments)
        subprocess.run(program, stdout=output, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def commands(folder: Path, count: int, scratch: Path) -> Iterator[tuple[str, float]]:
    for option in ("--crops", "--draw", "--labelme"):
        yield f"detect {option}", command(scratch, "detect", folder, option, "--out", scratch / "o")
    yield "detect --characters", command(scratch, "detect", folder, "--characters")
    yield "detect", command(scratch, "detect", folder)
    yield "read", command(scratch, "read", folder)
    yield "score", command(scratch, "score", folder, scratch / "detect.jsonl")
    yield "inspect", command(scratch, "inspect", folder)
    yield "synth", command(scratch, "synth", "--count", count, "--out", scratch / "synth")


def calls(images: list[Pixels], with_torch: bool) -> Iterator[tuple[str, float]]:
    ways: dict[str, Callable[[Pixels], object]] = {"TextDetector": TextDetector(device="cpu")}
    if with_torch:
        from detectron2.engine import DefaultPredictor

        cfg = model_zoo.get_config("mobile")
        cfg.MODEL.DEVICE = "cpu"
        ways["DefaultPredictor"] = DefaultPredictor(cfg)
    for name, detect in ways.items():
        detect(images[0])
        start = time.perf_counter()
        for bgr in images:
            detect(bgr)
        yield name, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without-torch", action="store_true")
    args = parser.parse_args()
    images = [np.ascontiguousarray(rgb[..., ::-1]) for rgb, _ in photos(args.folder)]
    print(f"| Way in | ms an image, of {len(images)} |\n|---|---:|")
    with TemporaryDirectory() as scratch:
        timed = commands(args.folder, len(images), Path(scratch))
        for name, seconds in (*timed, *calls(images, not args.without_torch)):
            print(f"| `{name}` | {1000 * seconds / len(images):,.0f} |")


if __name__ == "__main__":
    main()
