"""What int8 gains and costs: the shipped ONNX file beside an export of its weights in fp32.

python benchmarks/int8.py datasets/total_text/txt_format/Val datasets/funsd/val
"""

import argparse
import tempfile
import time
from pathlib import Path

from common import as_labels, photos

from projects_pbformer import TextDetector, model_zoo
from projects_pbformer.engine.export import export_onnx
from projects_pbformer.scoring import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="+")
    args = parser.parse_args()

    cfg = model_zoo.get_config("mobile")
    cfg.merge_from_list(["MODEL.PBFORMER.INT8", False])
    with tempfile.TemporaryDirectory() as scratch:
        export_onnx(cfg, file := Path(scratch, "fp32.onnx"))
        detectors = TextDetector(file), TextDetector()
    print("| | F in fp32 | ms | F in int8 | ms |\n|---|---:|---:|---:|---:|")
    for labels in args.labels:
        samples, cells = list(photos(labels)), []
        for detector in detectors:
            start = time.perf_counter()
            pairs = [(truths, as_labels(detector.detect_rgb(rgb))) for rgb, truths in samples]
            milliseconds = 1000 * (time.perf_counter() - start) / len(samples)
            cells.append(f"{score(pairs).f_measure:.3f} | {milliseconds:.0f}")
        print(f"| {labels} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
