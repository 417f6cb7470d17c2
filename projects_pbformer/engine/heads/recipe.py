"""How the shipped heads and their router are trained.

    python -m projects_pbformer.engine.heads.recipe datasets/scripts output/scripts [NAME...]

Each takes one core, and has its own seed. Those that the folder already has are skipped.
"""

import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from ...data import load_dataset
from ...runtime.recognition.heads import ROUTER
from .files import save_head
from .network import ColumnClassifier
from .rendered import RenderedLines, head_examples, shipped_alphabet
from .router import CLASSES, router_examples
from .training import column_loss, ctc_loss, train
from .trunk import Trunk


@dataclass(frozen=True)
class Plan:
    width: int
    steps: int
    dilations: tuple[int, ...] = (1, 2, 4, 8)


PLANS = {
    ROUTER: Plan(112, 7_000, (1, 3, 9, 27)),
    "korean": Plan(208, 7_000),
    "cyrillic": Plan(144, 3_000),
    "latin": Plan(144, 3_500),
    "greek": Plan(128, 2_500),
    "arabic": Plan(160, 4_500),
    "hebrew": Plan(112, 2_500),
    "devanagari": Plan(160, 3_000),
    "bengali": Plan(160, 3_500),
    "thai": Plan(144, 3_000),
}
REAL_PHOTOS = (
    "total_text_train",
    "total_text_train",
    "icdar2015_train",
    "sroie_train",
    "docbank_train",
)
_RATE, _REUSE, _REPORT_EVERY = 4e-3, 4, 500


def train_shipped(name: str, lines: RenderedLines, out: Path) -> None:
    plan, seed = PLANS[name], zlib.crc32(name.encode())
    rng, trunk = np.random.default_rng(seed), Trunk()
    torch.manual_seed(seed)
    labels: Sequence[str]
    if name == ROUTER:
        photos = [load_dataset(dataset) for dataset in REAL_PHOTOS]
        labels, loss, examples = CLASSES, column_loss, router_examples(lines, trunk, photos, rng)
    else:
        labels, loss = shipped_alphabet(name), ctc_loss
        examples = head_examples(lines, trunk, name, rng)
    network = ColumnClassifier(len(labels), plan.width, plan.dilations)
    losses = train(network, examples, loss, lambda step: step / plan.steps, _RATE, _REUSE, rng)
    for step in range(0, plan.steps, _REPORT_EVERY):
        recent = list(islice(losses, _REPORT_EVERY))
        print(f"{name}: step {step + len(recent):,}, loss {np.mean(recent):.4f}", flush=True)
    save_head(network, labels, out / f"{name}.onnx")


def main(data: Path, out: Path, names: Sequence[str]) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    lines = RenderedLines(data)
    for name in names or PLANS:
        if not (out / f"{name}.onnx").exists():
            train_shipped(name, lines, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
