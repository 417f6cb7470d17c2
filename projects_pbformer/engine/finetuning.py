"""Adapting a trained model to a user's photos in a set time: a front end to the trainer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.engine import HookBase, hooks
from detectron2.utils.events import TensorboardXWriter

from ..data import load_dataset, to_labels
from ..data.datasets import Record
from ..data.mapper import EvaluationMapper
from ..errors import UserError
from ..geometry import thickness
from ..modeling import PBFormer
from ..runtime.drawing import draw_outlines
from ..runtime.network_io import fitting_scale
from ..scoring import Score
from .checkpoints import save_weights
from .configs import CONFIGS
from .evaluator import choose_threshold, evaluate
from .export import export_folder
from .models import load_model, stored_config
from .program import prepare_process
from .trainer import Trainer

ENOUGH_TEXTS = 100
"""With fewer held-out texts, chance alone moves F by about 0.05 or more."""

_THIN_TEXT = 9  # network pixels; at most a quarter of the texts should be thinner
_LARGEST_ZOOM = 2.0
_ZOOMS_TO_TRY = (0.8, 1.25)
_CLEAR_GAIN = 0.02  # in F, for which the input size departs from the one that was trained
_VALIDATIONS = 5


@dataclass(frozen=True)
class Outcome:
    before: Score
    after: Score
    trained_on: int
    held_out: int
    long_side: int


def finetune(
    dataset: tuple[str, ...],
    start: str,
    minutes: float,
    out: Path,
    device: str | None = None,
    resume: bool = False,
    on_progress: Callable[[float, str], None] = lambda progress, status: None,
) -> Outcome:
    """Train, choose the threshold and the input size, and write a model's folder in ``out``.

    Args:
        dataset: ``(labels, images, format)``, where the last two may be empty.
        on_progress: Called after each step with the share that is done and a short status.
    """
    records = load_dataset(dataset)
    if sum(any(label.usable for label in to_labels(record)) for record in records) < 2:
        raise UserError(f"{dataset[0]}: needs two photos with text at least, one to hold out")
    original = stored_config(start)
    original.MODEL.DEVICE = device or original.MODEL.DEVICE
    cfg = _training_config(original, dataset, records, minutes, out / "run")
    prepare_process(cfg)

    trainer = Trainer(cfg, resume)
    held_out = trainer.val_records
    before = evaluate(original, load_model(original), held_out)
    writer = hooks.PeriodicWriter([TensorboardXWriter(cfg.OUTPUT_DIR)], period=10)
    trainer.register_hooks([_Monitor(on_progress), writer])
    trainer.train()

    # The last weights are kept: on so few photos, the "best" are mostly the luckiest.
    on_progress(1.0, "choosing the size and exporting")
    cfg, after = _choose_size(cfg, trainer.average.model, held_out)
    cfg.MODEL.PBFORMER.SCORE_THRESHOLD = after.threshold
    cfg.MODEL.WEIGHTS = str(trainer.folder / "model_final.pth")
    save_weights(Path(cfg.MODEL.WEIGHTS), trainer.average.model.state_dict(), cfg)
    export_folder(cfg, out)
    return Outcome(
        before, after, len(trainer.train_records), len(held_out), cfg.INPUT.MAX_SIZE_TEST
    )


def _training_config(
    original: CfgNode, dataset: tuple[str, ...], records: list[Record], minutes: float, run: Path
) -> CfgNode:
    cfg = original.clone()
    cfg.merge_from_file(str(CONFIGS / "fast" / "finetune.yaml"), allow_unsafe=False)
    cfg.DATASETS.TRAIN = (dataset,)
    cfg.SOLVER.MAX_MINUTES = minutes
    cfg.DATALOADER.NUM_WORKERS = 0 if cfg.MODEL.DEVICE == "cpu" else 4
    cfg.OUTPUT_DIR = str(run)

    limits, thicknesses = (cfg.INPUT.MIN_SIZE_TEST, cfg.INPUT.MAX_SIZE_TEST), []
    for record in records:
        scale = fitting_scale(record["height"], record["width"], *limits)
        thicknesses += [scale * thickness(x.polygon) for x in to_labels(record) if x.usable]
    return _zoomed(cfg, np.clip(_THIN_TEXT / np.quantile(thicknesses, 0.25), 1, _LARGEST_ZOOM))


def _zoomed(cfg: CfgNode, zoom: float) -> CfgNode:
    cfg = cfg.clone()
    for key in ("MIN_SIZE_TEST", "MAX_SIZE_TEST"):
        cfg.INPUT[key] = 32 * round(zoom * cfg.INPUT[key] / 32)
    return cfg


def _choose_size(cfg: CfgNode, model: PBFormer, records: list[Record]) -> tuple[CfgNode, Score]:
    configs = [cfg, *(_zoomed(cfg, zoom) for zoom in _ZOOMS_TO_TRY)]
    tried = [(each, choose_threshold(each, model, records)) for each in configs]
    return max(tried, key=lambda pair: pair[1].f_measure + _CLEAR_GAIN * (pair[0] is cfg))


class _Monitor(HookBase):
    """Reports progress, and now and then scores and draws the held-out photos for TensorBoard."""

    trainer: Trainer

    def __init__(self, on_progress: Callable[[float, str], None]) -> None:
        self.on_progress = on_progress
        self.stage = 0
        self.status = "training"

    def after_step(self) -> None:
        stage = int(self.trainer.progress * _VALIDATIONS)
        if self.stage < stage < _VALIDATIONS and (result := self.trainer.validate()):
            self.stage, self.status = stage, f"held-out F {result.f_measure:.3f}"
            self.draw()
        self.on_progress(self.trainer.progress, self.status)

    def after_train(self) -> None:
        self.draw()

    @torch.no_grad()
    def draw(self) -> None:
        model, mapper = self.trainer.average.model, EvaluationMapper(self.trainer.cfg)
        model.threshold = self.trainer.threshold
        for index, record in enumerate(self.trainer.val_records[:4]):
            image = mapper(record)["image"]
            found = model([{"image": image}])[0]["instances"].pred_polygons
            picture = draw_outlines(image.permute(1, 2, 0).numpy(), found)
            self.trainer.storage.put_image(f"held_out/{index}", picture.transpose(2, 0, 1))
