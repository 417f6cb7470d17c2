"""How many 640 x 640 pictures `pbformer synth` renders in a second, on one core.

python benchmarks/synth.py [--count N]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from projects_pbformer.synth import Synthesizer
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
    count = parser.parse_args().count
    cv2.setNumThreads(1)

    rate = measure("render, from a cold start", Synthesizer(seed=0).render, count)
    others = Synthesizer(seed=1)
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
