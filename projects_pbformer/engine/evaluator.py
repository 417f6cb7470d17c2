"""Scoring a model on a dataset, with the same code as ``pbformer score``."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from detectron2.config import CfgNode
from detectron2.evaluation import DatasetEvaluator, inference_on_dataset
from detectron2.utils import comm

from ..data import build_test_loader, to_labels
from ..data.datasets import Record
from ..errors import UserError
from ..files import replacing
from ..labels import Label
from ..modeling import PBFormer
from ..modeling.instances import from_instances
from ..runtime.results import json_line
from ..scoring import PROTOCOLS, Pair, Score, score, sweep

THRESHOLDS = [round(0.1 + 0.025 * step, 3) for step in range(33)]


@dataclass
class _Scored:
    file_name: str
    pair: Pair
    line: str
    source: int


class TextEvaluator(DatasetEvaluator):
    """Precision, recall and F over all processes, under keys that name the protocol.

    Its inputs must keep their ``annotations``, as those of ``build_test_loader`` do.

    Args:
        threshold: Detections that score less are left out.
        detections_file: Where to save the detections, as ``pbformer detect`` prints them.
    """

    def __init__(
        self,
        protocol: str = "iou",
        threshold: float | None = None,
        detections_file: Path | None = None,
    ) -> None:
        check_protocol(protocol)
        self.protocol = protocol
        self.threshold = threshold
        self.detections_file = detections_file
        self.reset()

    def reset(self) -> None:
        self._images: list[_Scored] = []
        self.pairs: list[Pair] = []

    def process(self, inputs: list[Record], outputs: list[Record]) -> None:
        for photo, output in zip(inputs, outputs, strict=True):
            texts = from_instances(output["instances"])
            detections = [Label(text.polygon, score=text.score) for text in texts]
            kept = [text for text in texts if text.score >= (self.threshold or 0)]
            name, size = photo["file_name"], (photo["width"], photo["height"])
            line = json_line(name, *size, photo["orientation"], kept, photo.get("page"))
            self._images.append(
                _Scored(name, (to_labels(photo), detections), line, photo.get("source", 0))
            )

    def evaluate(self) -> dict[str, dict[str, float]]:
        images = sorted(chain(*comm.all_gather(self._images)), key=lambda image: image.file_name)
        self.pairs = [image.pair for image in images]
        self.sources = [image.source for image in images]
        self.score = score(self.pairs, self.protocol, self.threshold)
        if self.detections_file and comm.is_main_process():
            with replacing(self.detections_file) as file:
                file.writelines(f"{image.line}\n".encode() for image in images)
        return {self.protocol: figures(self.score)}


def check_protocol(protocol: str) -> None:
    if protocol not in PROTOCOLS:
        raise UserError(f"TEST.PROTOCOL is {protocol!r}, not one of {', '.join(PROTOCOLS)}")


def figures(result: Score) -> dict[str, float]:
    names = ("precision", "recall", "f_measure", "matched", "truths", "detections")
    return {name: getattr(result, name) for name in names}


def evaluate(
    cfg: CfgNode, model: PBFormer, records: list[Record], detections_file: Path | None = None
) -> Score:
    """Score by ``TEST.PROTOCOL``, at the config's threshold unless the protocol picks its own."""
    protocol = cfg.TEST.PROTOCOL
    threshold = None if protocol == "mmocr" else cfg.MODEL.PBFORMER.SCORE_THRESHOLD
    evaluator = TextEvaluator(protocol, threshold, detections_file)
    _run(model, records, evaluator)
    return evaluator.score


def choose_threshold(cfg: CfgNode, model: PBFormer, records: list[Record]) -> Score:
    """The IoU score at the best threshold. F is smoothed first: a small set's is ragged.

    Of several sources, the figures are the means, or the one with the most words would decide.
    Photos without text favour no threshold, and leave the config's.
    """
    evaluator = TextEvaluator()
    _run(model, records, evaluator)
    sources = defaultdict(list)
    for source, pair in zip(evaluator.sources, evaluator.pairs, strict=True):
        sources[source].append(pair)
    sweeps = [each for pairs in sources.values() if (each := sweep(pairs, THRESHOLDS))[0].truths]
    if not sweeps:
        return score(evaluator.pairs, threshold=cfg.MODEL.PBFORMER.SCORE_THRESHOLD)
    scores = [_mean(results) for results in zip(*sweeps, strict=True)]
    padded = [0.0] * 2 + [result.f_measure for result in scores] + [0.0] * 2
    return scores[max(range(len(scores)), key=lambda i: sum(padded[i : i + 5]) + padded[i + 2])]


def _mean(results: Sequence[Score]) -> Score:
    totals: dict[str, Any] = {
        name: sum(figures(r)[name] for r in results) for name in figures(results[0])
    }
    shares = {name: totals[name] / len(results) for name in ("precision", "recall", "f_measure")}
    return replace(results[0], **totals | shares)


def _run(model: PBFormer, records: list[Record], evaluator: TextEvaluator) -> None:
    usual, model.threshold = model.threshold, evaluator.threshold or THRESHOLDS[0]
    loader = build_test_loader(records)
    try:
        if len(loader):
            inference_on_dataset(model, loader, evaluator)
        else:  # more processes than photos: Detectron2's loop can't be empty
            evaluator.evaluate()
    finally:
        model.threshold = usual
