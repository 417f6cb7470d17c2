"""Start-up and memory of ``pbformer detect``, after ``pip install .`` in an empty environment.

python benchmarks/startup.py
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import megabytes
from PIL import Image

from projects_pbformer import TextDetector, model_files

ROOT = Path(__file__).parents[1]
PHOTO = ROOT / "docs" / "images" / "sample.jpg"
RUNS = 15

BARE = """
import sys, cv2, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
session.run(None, {"image": numpy.zeros((int(sys.argv[2]), int(sys.argv[3]), 3), numpy.uint8)})
"""


def run(*command: object) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, megabytes(usage)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        programs = Path(scratch, "venv", "bin")
        run(sys.executable, "-m", "venv", programs.parent)
        run(programs / "pip", "install", "--quiet", ROOT)

        width = TextDetector().network.settings.long_side
        height = 32 * -(-width * Image.open(PHOTO).height // Image.open(PHOTO).width // 32)
        commands = {
            "a bare script": (
                programs / "python",
                "-c",
                BARE,
                model_files.find("mobile"),
                height,
                width,
            ),
            "pbformer detect": (programs / "pbformer", "detect", PHOTO),
        }
        rounds = [[run(*command) for command in commands.values()] for _ in range(RUNS)]
        medians = [statistics.median(r[i][0] for r in rounds) for i in range(2)]
        for name, median, (_, peak) in zip(commands, medians, rounds[-1], strict=True):
            print(f"{name}: {median:.3f} s, {median / medians[0]:.2f} times, {peak:.0f} MB")

        folder = Path(scratch, "photos")
        folder.mkdir()
        for index in range(3000):  # thirty shapes, since the runtime could keep a plan for each
            if index < 30:
                Image.open(PHOTO).resize((500 + 25 * index, 1000 - 20 * index)).save(
                    folder / f"{index}.jpg"
                )
            else:
                shutil.copy(folder / f"{index % 30}.jpg", folder / f"{index}.jpg")
            if index + 1 in (300, 3000):
                seconds, peak = run(programs / "pbformer", "detect", folder)
                print(f"{index + 1:,} photos: {seconds:.1f} s, {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
