"""How many pictures `pbformer synth` renders in a second, on one core.

python benchmarks/synth.py [--count N] [--size N] [--max-words N] [--fonts PATH...]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from projects_pbformer.synth import Synthesizer, find_fonts
from projects_pbformer.synth.saving import save_sample

TARGET = 20


def measure(name: str, work: Callable[[int], object], count: int) -> float:
    wall, cpu = time.perf_counter(), time.process_time()
    for index in range(count):
        work(index)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:<32}{count / wall:6.0f} a second{count / cpu:6.0f} a CPU second")
    return count / wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--size", type=int, default=640)
    parser.add_argument("--max-words", type=int, default=150)
    parser.add_argument("--fonts", type=Path, nargs="+")
    args = parser.parse_args()
    count, fonts = args.count, find_fonts(args.fonts) if args.fonts else None
    cv2.setNumThreads(1)

    def synthesizer(seed: int) -> Synthesizer:
        return Synthesizer(fonts, size=(args.size, args.size), seed=seed, max_words=args.max_words)

    start = time.process_time()
    first = synthesizer(0)
    print(f"{'construct':<32}{time.process_time() - start:6.2f} CPU seconds")
    rate = measure("render, from a cold start", first.render, count)
    others = synthesizer(1)
    with tempfile.TemporaryDirectory() as folder:
        measure(
            "render and save", lambda i: save_sample(others.render(i), Path(folder), str(i)), count
        )
    picture = others.render(0).rgb
    measure("add signs to a given picture", lambda i: others.render(i, picture), count)
    if rate < TARGET:
        raise SystemExit(f"rendering is below the target of {TARGET} a second")


if __name__ == "__main__":
    main()
