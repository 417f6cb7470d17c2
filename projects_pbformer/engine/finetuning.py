"""Adapting a trained model to a user's photos in a set time: a front end to the trainer."""

import shutil
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.engine import HookBase, hooks
from detectron2.utils.events import TensorboardXWriter

from .. import model_files
from ..data import load_dataset, to_labels
from ..data.datasets import Record
from ..data.mapper import whole_photo
from ..errors import UserError
from ..geometry import thickness
from ..modeling import PBFormer
from ..runtime.backends.network import fitting_scale
from ..runtime.drawing import draw_outlines
from ..scoring import Score
from ..synth.typography.fonts import installed_fonts
from .checkpoints import save_weights
from .configs import CONFIGS
from .evaluator import choose_threshold, evaluate
from .export import export_folder
from .heads.own import OwnHead, ReadingVerdict
from .models import load_model, stored_config
from .program import prepare_process
from .trainer import BEST, FINAL, Trainer
from .verdict import Kept, Verdict, chance_margin, judge

_THIN_TEXT = 9  # network pixels; at most a quarter of the texts should be thinner
_LARGEST_ZOOM = 2.0
_ZOOMS_TO_TRY = (1.0, 0.8, 1.25)
_VALIDATIONS = 4
_LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    trained_on: int
    held_out: int
    threshold: float
    long_side: int
    reading: ReadingVerdict | None


def finetune(
    datasets: Sequence[tuple[str, ...]],
    start: str,
    minutes: float,
    out: Path,
    device: str | None = None,
    resume: bool = False,
    on_progress: Callable[[float, str], None] = lambda progress, status: None,
    fonts: Sequence[Path] = (),
) -> Outcome:
    """Train every stage, and write a model's folder in ``out``: never a worse one than ``start``.

    Args:
        datasets: Each ``(labels, images, format)``, where the last two may be empty.
        on_progress: Called after each step with the share that is done and a short status.
        fonts: In which to render text for a head, if not the system's.
    """
    records = [record for dataset in datasets for record in load_dataset(dataset)]
    if sum(any(label.usable for label in to_labels(record)) for record in records) < 2:
        raise UserError(f"{datasets[0][0]}: needs two photos with text at least, one to hold out")
    original = stored_config(start)
    original.MODEL.DEVICE = device or original.MODEL.DEVICE
    cfg = _training_config(original, datasets, records, minutes, out / "run")
    prepare_process(cfg)

    original.TEST.PROTOCOL = "iou"
    first, head = load_model(original), model_files.head_beside(model_files.find(start))
    trainer = Trainer(cfg, resume)
    held_out = trainer.val_records
    before = evaluate(original, first, held_out)
    own = OwnHead(trainer.train_records, held_out, head) if find_spec("rapidocr") else None
    reading = own.verdict if own else None
    share = _share_for_reading(before, reading)
    cfg.merge_from_list(["SOLVER.MAX_MINUTES", minutes * (1 - share)])

    writer = hooks.PeriodicWriter([TensorboardXWriter(cfg.OUTPUT_DIR)], period=10)
    trainer.register_hooks(
        [_Monitor(lambda done, status: on_progress(done * (1 - share), status)), writer]
    )
    trainer.train()
    if own and share:
        trained = trainer.folder / "trained_head.onnx"
        reading = own.train(
            minutes * share,
            fonts or installed_fonts(),
            trained,
            lambda done: on_progress(1 - share * (1 - done), "learning to read"),
        )
        head = trained if reading.gained else head

    on_progress(1.0, "comparing with the starting model, and exporting")
    last = trainer.average.model
    blend = _blend(first, last)
    verdict = judge(
        before,
        evaluate(cfg, last, held_out),
        lambda: evaluate(cfg, blend, held_out),
    )
    model = {Kept.TRAINED: last, Kept.BLEND: blend, Kept.START: first}[verdict.kept]
    if verdict.kept is Kept.TRAINED:
        cfg = _tuned(cfg, last, held_out, verdict.trained)
    elif verdict.kept is Kept.START:
        cfg = original

    # So that the run's folder opens as the same model. Its "best" weights were only the luckiest.
    cfg.MODEL.WEIGHTS = str(trainer.folder / FINAL)
    save_weights(trainer.folder / FINAL, model.state_dict(), cfg)
    (trainer.folder / BEST).unlink(missing_ok=True)
    if head:
        shutil.copyfile(head, trainer.folder / model_files.HEAD)
    export_folder(cfg, out, head)
    settings = cfg.MODEL.PBFORMER.SCORE_THRESHOLD, cfg.INPUT.MAX_SIZE_TEST
    return Outcome(verdict, len(trainer.train_records), len(held_out), *settings, reading)


def _share_for_reading(found: Score, reading: ReadingVerdict | None) -> float:
    """The time goes to finding and to reading as their errors do, and neither gets very little."""
    if not (reading and reading.can_gain):
        return 0.0
    misread, missed = 1 - reading.before, 1 - found.f_measure
    return float(np.clip(misread / (misread + missed), _LEAST_SHARE, 1 - _LEAST_SHARE))


def _training_config(
    original: CfgNode,
    datasets: Sequence[tuple[str, ...]],
    records: list[Record],
    minutes: float,
    run: Path,
) -> CfgNode:
    cfg = original.clone()
    cfg.merge_from_file(str(CONFIGS / "fast" / "finetune.yaml"), allow_unsafe=False)
    cfg.DATASETS.TRAIN = tuple(datasets)
    cfg.SOLVER.MAX_MINUTES = minutes
    cfg.DATALOADER.NUM_WORKERS = 0 if cfg.MODEL.DEVICE == "cpu" else 4
    cfg.OUTPUT_DIR = str(run)
    if cfg.SOLVER.OPTIMIZER != "Muon":  # the file's rate would wreck a model that AdamW trains
        cfg.SOLVER.BASE_LR = original.SOLVER.BASE_LR
    if cfg.MODEL.PBFORMER.ZOOM:
        return cfg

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


def _blend(first: PBFormer, last: PBFormer) -> PBFormer:
    blend, others = deepcopy(last), first.state_dict()
    for key, value in blend.state_dict().items():
        if value.is_floating_point():
            value.lerp_(others[key], 0.5)
    return blend


def _tuned(cfg: CfgNode, model: PBFormer, records: list[Record], untuned: Score) -> CfgNode:
    """The config with the best threshold and size, as far as either gains clearly."""
    best, least = cfg, untuned.f_measure + chance_margin(untuned.truths) / 2
    for zoom in _ZOOMS_TO_TRY:
        tried = _zoomed(cfg, zoom)
        sides = {"short_side": tried.INPUT.MIN_SIZE_TEST, "long_side": tried.INPUT.MAX_SIZE_TEST}
        model.settings = replace(model.settings, **sides)
        result = choose_threshold(tried, model, records)
        if result.f_measure > least:
            tried.MODEL.PBFORMER.SCORE_THRESHOLD = result.threshold
            best, least = tried, result.f_measure + chance_margin(untuned.truths) / 2
    return best


class _Monitor(HookBase):
    """Reports progress, and now and then scores and draws the held-out photos for TensorBoard."""

    trainer: Trainer

    def __init__(self, on_progress: Callable[[float, str], None]) -> None:
        self.on_progress = on_progress
        self.stage = 0
        self.status = "training"

    def after_step(self) -> None:
        trainer, stage = self.trainer, int(self.trainer.progress * _VALIDATIONS)
        if self.stage < stage < _VALIDATIONS:
            # At the starting model's threshold, since that is the figure which the verdict takes.
            result = evaluate(trainer.cfg, trainer.average.model, trainer.val_records)
            trainer.storage.put_scalar("val/iou/f_measure", result.f_measure, smoothing_hint=False)
            self.stage, self.status = stage, f"held-out F {result.f_measure:.3f}"
            self.draw()
        self.on_progress(trainer.progress, self.status)

    def after_train(self) -> None:
        self.draw()

    @torch.no_grad()
    def draw(self) -> None:
        model = self.trainer.average.model
        model.threshold = self.trainer.threshold
        for index, record in enumerate(self.trainer.val_records[:4]):
            image = whole_photo(record)["image"]
            found = model([{"image": image}])[0]["instances"].pred_polygons
            picture = draw_outlines(image.permute(1, 2, 0).numpy(), found)
            self.trainer.storage.put_image(f"held_out/{index}", picture.transpose(2, 0, 1))
