"""What int8 convolutions in the first stage would gain: calibrated on one set, scored on another.

python benchmarks/int8.py datasets/total_text/txt_format/{Train,Val}
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import onnx
from common import as_labels, photos
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions, quantization

from projects_pbformer import TextDetector, model_files
from projects_pbformer.images import Pixels
from projects_pbformer.runtime.backends.network import resize
from projects_pbformer.scoring import score


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, labels: str) -> None:
        resized = (resize(rgb, 512, 512) for rgb, _ in islice(photos(labels), 24))
        self.images = (rgb[: len(rgb) // 32 * 32, : rgb.shape[1] // 32 * 32] for rgb in resized)

    def get_next(self) -> dict[str, Pixels] | None:
        return next(({"image": image.copy()} for image in self.images), None)


def quantise(source: Path, target: Path, calibration: str) -> None:
    options = SessionOptions()  # the quantiser needs the weights widened from fp16 first
    options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target.with_name("plain.onnx"))
    InferenceSession(source, options)
    quantization.quantize_static(
        options.optimized_model_filepath,
        target,
        Calibration(calibration),
        op_types_to_quantize=["Conv"],
        per_channel=True,
        reduce_range=True,  # without VNNI, full-range products overflow
        activation_type=quantization.QuantType.QUInt8,
    )
    onnx.checker.check_model(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calibration")
    parser.add_argument("labels")
    args = parser.parse_args()
    samples = list(photos(args.labels))
    with tempfile.TemporaryDirectory() as scratch:
        files = {"fp32": model_files.find("mobile"), "int8": Path(scratch, "int8.onnx")}
        quantise(files["fp32"], files["int8"], args.calibration)
        for name, file in files.items():
            detector, start = TextDetector(file), time.perf_counter()
            pairs = [(truths, as_labels(detector.detect_rgb(rgb))) for rgb, truths in samples]
            milliseconds = 1000 * (time.perf_counter() - start) / len(samples)
            print(
                f"{name}: {milliseconds:.0f} ms a photo, {score(pairs, 'iou', detector.threshold)}"
            )


if __name__ == "__main__":
    main()
