"""The one trainer, behind ``train_net.py``, ``pbformer train`` and ``pbformer finetune``."""

import logging
import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode
from detectron2.engine import TrainerBase
from detectron2.modeling import build_model
from detectron2.utils import comm
from detectron2.utils.events import EventStorage

from .. import model_files
from ..data import build_train_loader, training_splits
from ..data.datasets import Record
from ..errors import Interrupted, UserError
from ..modeling import PBFormer
from ..scoring import Score
from .checkpoints import fitted_to, load_weights, part_of, read_weights, save_weights
from .configs import check_config, one_line
from .distributed import parallel, synchronise_statistics
from .evaluator import check_protocol, choose_threshold
from .proposing import Proposals, find_proposals, with_proposals
from .solver import AveragedWeights, build_optimizer, set_rates

CHECKPOINT, BEST, FINAL = "checkpoint.pth", "model_best.pth", "model_final.pth"

_PROPOSING_SHARE = 0.05  # of a time budget, at most, for each round of proposals

logger = logging.getLogger(__name__)


@dataclass
class _Report:
    """What each process tells the others after a backward pass, so that all act alike."""

    losses: dict[str, float]
    photos: list[str]
    seconds: float
    signal_number: int


def _freeze_idle_stages(cfg: CfgNode, model: PBFormer) -> None:
    for name, part in model.named_children():
        if not cfg.SOLVER["STRIPS_PER_BATCH" if name == "second_look" else "IMS_PER_BATCH"]:
            part.requires_grad_(False)


def _named_weights(name: str) -> tuple[dict[str, torch.Tensor], Path]:
    path = model_files.find(name, model_files.WEIGHTS)
    return read_weights(path)["model"], path


class Trainer(TrainerBase):
    """Trains a config's model in ``OUTPUT_DIR``. It takes Detectron2's hooks.

    Everything that can be wrong with the config or the datasets fails here, before the first step.
    ``iter`` counts the steps that are done, and ``seconds`` the time that they took.
    """

    def __init__(self, cfg: CfgNode, resume: bool = False) -> None:
        super().__init__()
        check_config(cfg)
        check_protocol(cfg.TEST.PROTOCOL)
        self.cfg = cfg
        self.folder = Path(cfg.OUTPUT_DIR)
        resuming = self._check_folder(resume)
        self.train_records, self.val_records = training_splits(cfg)

        self.model: PBFormer = build_model(cfg) if resuming else self._starting_model()
        self.model.check_trainable()
        _freeze_idle_stages(cfg, self.model)
        self.optimizer = build_optimizer(cfg, self.model)
        self._parallel = parallel(self.model.train())
        self.average = AveragedWeights(self.model, cfg.SOLVER.AVERAGE_DECAY)
        self.max_iter = cfg.SOLVER.MAX_ITER
        self.seconds = 0.0
        # The best file keeps its own score, so it is safe even if it is newer than the checkpoint.
        best = self.folder / BEST
        stored_f = read_weights(best).get("f_measure", -1.0) if best.exists() else -1.0
        self.best_f: float = max(comm.all_gather(stored_f))
        self.threshold = cfg.MODEL.PBFORMER.SCORE_THRESHOLD
        self._signal_number = 0
        self._proposals: Proposals = {}
        if resuming:
            self._restore(self.folder / CHECKPOINT)
        self.start_iter = self.iter
        set_rates(self.optimizer, cfg, self.iter, self.progress)
        self._seed = cfg.SEED if cfg.SEED >= 0 else int(comm.shared_random_seed())
        self._start_loader()
        self.folder.mkdir(parents=True, exist_ok=True)
        if resuming and comm.is_main_process():  # any other could delete what this one is writing
            for partial in self.folder.glob(".*.partial"):  # left by a kill
                partial.unlink()

    @property
    def progress(self) -> float:
        """How much of the run is done, from 0 to 1: by steps, or by the clock if that is more."""
        budget = 60 * self.cfg.SOLVER.MAX_MINUTES or math.inf
        return min(1.0, max(self.iter / max(self.max_iter, 1), self.seconds / budget))

    def train(self) -> None:
        """Run to the end, and leave the last and the best weights in the folder."""
        self._started = time.monotonic() - self.seconds
        with EventStorage(self.iter) as self.storage, self._catching_signals():
            self.before_train()
            try:
                while self.progress < 1:
                    self.before_step()
                    signal_number = self.run_step()
                    self.after_step()
                    self.iter += 1
                    self._between_steps(signal_number)
                self.save_checkpoint()
                self.validate()
                self._save(FINAL)
            finally:
                self._batches.close()
                self.after_train()

    def run_step(self) -> int:
        """Take one step. Returns the signal that any process has caught, or 0."""
        rate = set_rates(self.optimizer, self.cfg, self.iter, self.progress)
        started = time.monotonic()
        self.batch: list[Record] = next(self._batches)
        data_time = time.monotonic() - started

        losses = self._parallel(self.batch)
        self.optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        norm = torch.nn.utils.clip_grad_norm_(
            self.model.parameters(), self.cfg.SOLVER.MAX_GRADIENT_NORM
        )
        *values, norm_value = torch.stack([*losses.values(), norm]).tolist()
        photos, seconds = [x["file_name"] for x in self.batch], time.monotonic() - self._started
        own = _Report(dict(zip(losses, values, strict=True)), photos, seconds, self._signal_number)
        reports: list[_Report] = comm.all_gather(own)
        self._check_finite(reports, norm_value)

        self.optimizer.step()
        self.average.update(self.iter)
        self.seconds = max(report.seconds for report in reports)
        means = {name: sum(r.losses[name] for r in reports) / len(reports) for name in losses}
        self.storage.put_scalars(total_loss=sum(means.values()), **means)
        self.storage.put_scalars(data_time=data_time, time=time.monotonic() - started)
        self.storage.put_scalars(lr=rate, gradient_norm=norm_value, smoothing_hint=False)
        return max(report.signal_number for report in reports)

    def validate(self) -> Score | None:
        """Choose a threshold on the held-out photos, and keep the weights if they are the best."""
        if not self.val_records:
            return None
        synchronise_statistics(self.average.model)
        result = choose_threshold(self.cfg, self.average.model, self.val_records)
        logger.info(
            "Held-out photos after %d steps, at their best threshold: %s", self.iter, result
        )
        self.storage.put_scalar("val/iou/f_measure", result.f_measure, smoothing_hint=False)
        self.threshold = result.threshold
        if result.f_measure > self.best_f:
            self.best_f = result.f_measure
            self._save(BEST, f_measure=self.best_f)
        return result

    def save_checkpoint(self) -> None:
        synchronise_statistics(self.model)
        state = {
            "iteration": self.iter,
            "seconds": self.seconds,
            "weights": self.model.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "proposals": self._proposals,
        }
        self._save(CHECKPOINT, trainer=state)

    def _between_steps(self, signal_number: int) -> None:
        """Save, stop, validate or find proposals anew, as is due."""

        def due(period: int) -> bool:
            return period > 0 and self.iter % period == 0 and self.progress < 1

        if signal_number or due(self.cfg.SOLVER.CHECKPOINT_PERIOD):
            self.save_checkpoint()
        if signal_number:
            message = f"Stopped after {self.iter} steps and saved {self.folder / CHECKPOINT}."
            raise Interrupted(signal_number, f"{message} Go on with --resume.")
        if due(self.cfg.TEST.EVAL_PERIOD):
            self.validate()
        both = self._trains_second_look and self.cfg.SOLVER.IMS_PER_BATCH
        if both and self._round < self._round_due < self.cfg.SOLVER.PROPOSAL_ROUNDS:
            self._batches.close()
            self._proposals = {}
            self._start_loader()

    @property
    def _trains_second_look(self) -> bool:
        return bool(self.model.second_look and self.cfg.SOLVER.STRIPS_PER_BATCH)

    @property
    def _round_due(self) -> int:
        return int(self.progress * self.cfg.SOLVER.PROPOSAL_ROUNDS)

    def _start_loader(self) -> None:
        """The second look learns on the first stage's candidates, once that has learned a thing."""
        self._round, records = self._round_due, self.train_records
        has_learned = self.cfg.MODEL.WEIGHTS or self._round
        if self._trains_second_look and has_learned and not self._proposals:
            seconds = _PROPOSING_SHARE * 60 * self.cfg.SOLVER.MAX_MINUTES or math.inf
            self._proposals = find_proposals(self.average.model.for_pipeline(), records, seconds)
        records = with_proposals(records, self._proposals)
        self._batches = build_train_loader(self.cfg, records, [self._seed, self.iter])

    def _save(self, name: str, **extras: Any) -> None:
        synchronise_statistics(self.average.model)
        if comm.is_main_process():
            cfg = self.cfg.clone()
            cfg.merge_from_list(["MODEL.PBFORMER.SCORE_THRESHOLD", self.threshold])
            save_weights(self.folder / name, self.average.model.state_dict(), cfg, **extras)
        comm.synchronize()

    def _restore(self, path: Path) -> None:
        contents = read_weights(path)
        state = contents["trainer"]
        load_weights(self.model, state["weights"], path)
        load_weights(self.average.model, contents["model"], path)
        try:
            self.optimizer.load_state_dict(state["optimizer"])
        except ValueError:
            raise UserError(
                f"{path}: the config now has another optimiser or frozen part"
            ) from None
        self.iter, self.seconds = state["iteration"], state["seconds"]
        self._proposals = state.get("proposals", {})

    def _check_folder(self, resume: bool) -> bool:
        """Whether there is a checkpoint to go on from. Another run's weights are never lost."""
        found = sorted(path.name for path in self.folder.glob("*.pth"))
        if found and not resume:
            raise UserError(f"{self.folder}: holds another run; add --resume or change OUTPUT_DIR")
        if set(found) - {BEST} and CHECKPOINT not in found:
            raise UserError(f"{self.folder}: holds weights, but no {CHECKPOINT} to resume from")
        if len(set(comm.all_gather(CHECKPOINT in found))) > 1:
            raise UserError(f"{self.folder}: only some of the machines have its {CHECKPOINT}")
        return CHECKPOINT in found

    def _starting_model(self) -> PBFormer:
        model = build_model(self.cfg)
        if model.second_look and self.cfg.MODEL.SECOND_LOOK.WEIGHTS:
            weights, path = _named_weights(self.cfg.MODEL.SECOND_LOOK.WEIGHTS)
            load_weights(model.second_look, part_of(weights, "second_look"), path)
        if self.cfg.MODEL.WEIGHTS:
            weights, path = _named_weights(self.cfg.MODEL.WEIGHTS)
            load_weights(model, fitted_to(model, weights), path)
        elif self.cfg.MODEL.TRUNK.PRETRAINED:
            try:
                model.backbone.trunk.load_imagenet_weights()
            except (OSError, RuntimeError) as error:
                name = self.cfg.MODEL.TRUNK.NAME
                raise UserError(
                    f"{name}: no ImageNet weights to be had: {one_line(error)}"
                ) from None
        return model

    def _check_finite(self, reports: list[_Report], gradient_norm: float) -> None:
        broken = [r for r in reports if not math.isfinite(sum(r.losses.values()))]
        if broken or not math.isfinite(gradient_norm):
            photos = ", ".join(photo for report in broken or reports for photo in report.photos)
            raise UserError(
                f"step {self.iter + 1} gave a loss or gradient that isn't finite, on {photos}; "
                "the last checkpoint stands"
            )

    @contextmanager
    def _catching_signals(self) -> Iterator[None]:
        """Let Ctrl-C and SIGTERM wait for the end of the step."""

        def catch(number: int, _: object) -> None:
            self._signal_number = number

        before = {n: signal.signal(n, catch) for n in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
