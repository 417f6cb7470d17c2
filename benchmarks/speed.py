"""Us and RapidOCR's default detector in turn, from decoded photo to polygons. Needs the read extra.

python benchmarks/speed.py datasets/total_text/txt_format/Test [--threads 2] [--device cuda]
python benchmarks/speed.py --paper [--device cuda]
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
from common import as_labels, megabytes, photos

from projects_pbformer import TextDetector
from projects_pbformer.images import Pixels
from projects_pbformer.labels import Label
from projects_pbformer.runtime.effort import EFFORTS
from projects_pbformer.scoring import score

Detect = Callable[[Pixels], list[Label]]

THEIRS = "PP-OCRv6 small"


def ours(args: argparse.Namespace, effort: str) -> Detect:
    detector = TextDetector(args.model, device=args.device, effort=effort)
    return lambda rgb: as_labels(detector.detect_rgb(rgb))


def theirs(args: argparse.Namespace) -> Detect:
    """Only RapidOCR's detector, without the cropping that its pipeline goes on to."""
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": args.threads,
        "EngineConfig.onnxruntime.use_cuda": args.device != "cpu",
    }
    ocr = RapidOCR(params=settings)
    ocr(np.zeros((64, 64, 3), np.uint8), use_cls=False, use_rec=False)  # loads the detector
    detector: Any = ocr.text_det

    def detect(bgr: Pixels) -> list[Label]:
        boxes = detector(bgr).boxes
        return [] if boxes is None else [Label(box.astype(float)) for box in boxes]

    return detect


def measure(name: str, args: argparse.Namespace) -> tuple[float, float, str]:
    """Milliseconds a photo, peak megabytes and scores. This runs in a process of its own."""
    detect, pairs, seconds = theirs(args) if name == THEIRS else ours(args, name), [], 0.0
    detect(np.zeros((480, 640, 3), np.uint8))
    for rgb, truths in photos(args.labels):
        image = np.ascontiguousarray(rgb[..., ::-1]) if name == THEIRS else rgb
        start = time.perf_counter()
        pairs.append((truths, detect(image)))
        seconds += time.perf_counter() - start
    peak = megabytes(resource.getrusage(resource.RUSAGE_SELF))
    scores = (f"{score(pairs, protocol).f_measure:.3f}" for protocol in ("iou", "deteval"))
    return 1000 * seconds / len(pairs), peak, " | ".join(scores)


def compare(args: argparse.Namespace) -> None:
    print("| Detector | ms a photo | Times as fast | Peak MB | F, IoU | F, DetEval |")
    print("|---|---:|---:|---:|---:|---:|")
    times = {}
    for name in (THEIRS, *EFFORTS):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            times[name], peak, scores = process.submit(measure, name, args).result()
        ratio = times[THEIRS] / times[name]
        print(f"| {name} | {times[name]:.1f} | {ratio:.1f} | {peak:.0f} | {scores} |", flush=True)
    print("PP-OCRv6 finds lines, so its F on labels of words says little. DetEval forgives more.")


def papers_model(args: argparse.Namespace) -> None:
    """Images a second at 800 x 800, batch 1. The weights are random, which costs the same."""
    import torch
    from detectron2.modeling import build_model

    from projects_pbformer.engine.configs import load_config

    gpu = args.device != "cpu"
    options = ["MODEL.DEVICE", args.device, "MODEL.PBFORMER.COMPILE", gpu]
    model = build_model(load_config("paper/total_text.yaml", options)).eval()
    inputs, runs = (
        [{"image": torch.randint(256, (3, 800, 800), dtype=torch.uint8)}],
        300 if gpu else 5,
    )
    with torch.no_grad():
        for _ in range(5 if gpu else 1):
            model(inputs)
        start = time.perf_counter()
        for _ in range(runs):
            model(inputs)  # copying the results to the host waits for the device
    print(
        f"The paper's model on {args.device}: {runs / (time.perf_counter() - start):.2f} images/s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("labels", nargs="?")
    what.add_argument("--paper", action="store_true", help="time the paper's model")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(args.threads)
    (papers_model if args.paper else compare)(args)


if __name__ == "__main__":
    main()
