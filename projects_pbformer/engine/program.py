"""The program behind ``train_net.py`` and ``pbformer train``, with Detectron2's usual flags."""

import ctypes
import logging
import platform
import re
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import product
from pathlib import Path

import torch
from detectron2.config import CfgNode
from detectron2.engine import default_argument_parser, hooks, launch
from detectron2.utils import comm
from detectron2.utils.env import seed_all_rng
from detectron2.utils.events import CommonMetricPrinter, JSONWriter, TensorboardXWriter

from .. import model_files
from ..data import load_dataset
from ..errors import UserError
from ..files import replacing
from .checkpoints import optional_parts, read_weights
from .configs import dump_config, load_config, with_options
from .distributed import errors_of_children, torchrun_group, under_torchrun
from .evaluator import evaluate
from .models import load_model, stored_config
from .trainer import Trainer

_EXAMPLES = """
Train on one machine, go on after a stop, and score the shipped weights:
    %(prog)s --config-file configs/fast/mobile.yaml OUTPUT_DIR output/mine
    %(prog)s --config-file configs/fast/mobile.yaml --resume OUTPUT_DIR output/mine
    %(prog)s --config-file configs/fast/mobile.yaml --eval-only MODEL.WEIGHTS mobile
"""

logger = logging.getLogger(__name__)


def main(arguments: list[str]) -> None:
    parser = default_argument_parser(epilog=_EXAMPLES)
    args = parser.parse_args(arguments)
    if not args.config_file:
        parser.error("--config-file is required")
    cfg = load_config(args.config_file, args.opts or ())
    cfg.freeze()
    if under_torchrun():
        with torchrun_group(on_gpus=cfg.MODEL.DEVICE != "cpu"):
            run(cfg, args)
    elif args.num_gpus * args.num_machines > 1 and args.num_gpus > torch.cuda.device_count():
        found = torch.cuda.device_count()
        raise UserError(f"--num-gpus {args.num_gpus}: torch finds {found}; on CPUs, use torchrun")
    else:
        where = args.num_machines, args.machine_rank, args.dist_url
        with errors_of_children():
            launch(run, args.num_gpus, *where, args=(cfg, args))


def run(cfg: CfgNode, args: Namespace) -> None:
    """One process's part."""
    prepare_process(cfg)
    if args.eval_only:
        if not cfg.DATASETS.TEST:
            raise UserError(f"{args.config_file}: DATASETS.TEST is empty")
        if args.resume:
            cfg = _with_trained_weights(cfg)
        test(_with_every_part(cfg, args.opts or ()))
        return

    trainer = Trainer(cfg, args.resume)
    with _reporting(trainer) if comm.is_main_process() else nullcontext():
        trainer.train()
    if cfg.DATASETS.TEST:
        test(_with_trained_weights(cfg))


@contextmanager
def _reporting(trainer: Trainer) -> Iterator[None]:
    """Write the config, the metrics and the log. Standard output is kept for results."""
    cfg, folder = trainer.cfg, trainer.folder
    with replacing(folder / "config.yaml") as file:
        file.write(dump_config(cfg).encode())
    writers = [
        CommonMetricPrinter(None if cfg.SOLVER.MAX_MINUTES else cfg.SOLVER.MAX_ITER),
        JSONWriter(str(folder / "metrics.json")),
        TensorboardXWriter(str(folder)),
    ]
    trainer.register_hooks([hooks.PeriodicWriter(writers)])

    log_file = logging.FileHandler(folder / "log.txt", encoding="utf-8")
    handlers: list[logging.Handler] = [logging.StreamHandler(), log_file]
    routes = list(product(map(logging.getLogger, ("detectron2", "projects_pbformer")), handlers))
    for source, handler in routes:
        handler.setFormatter(logging.Formatter("[%(asctime)s] %(message)s", "%m/%d %H:%M:%S"))
        source.addHandler(handler)
        source.setLevel(logging.INFO)
    counts = len(trainer.train_records), len(trainer.val_records), trainer.iter
    logger.info("%d photos to train on and %d held out; %d steps are done", *counts)
    try:
        yield
    finally:
        for source, handler in routes:
            source.removeHandler(handler)
            handler.close()


def test(cfg: CfgNode) -> None:
    """Score ``MODEL.WEIGHTS`` on each of ``DATASETS.TEST``, and save the detections."""
    model = load_model(cfg)
    for name, records in [(name, load_dataset(name)) for name in cfg.DATASETS.TEST]:
        label = name if isinstance(name, str) else name[0]
        file = Path(cfg.OUTPUT_DIR, "inference", re.sub(r"\W+", "_", label).strip("_") + ".jsonl")
        result = evaluate(cfg, model, records, file)
        if comm.is_main_process():
            print(f"{label}: {result}")


def prepare_process(cfg: CfgNode) -> None:
    seed_all_rng(None if cfg.SEED < 0 else cfg.SEED + comm.get_rank())
    torch.backends.cudnn.benchmark = cfg.CUDNN_BENCHMARK
    torch.set_flush_denormal(True)
    logging.getLogger("detectron2.evaluation").setLevel(logging.WARNING)
    logging.getLogger("timm").setLevel(logging.ERROR)  # it warns of the classifier that we drop
    warnings.filterwarnings("ignore", "TypedStorage is deprecated")  # inside Detectron2's gather
    if platform.libc_ver()[0] == "glibc":
        # glibc returns each large tensor to the kernel, and pays for its pages again next step.
        trim_threshold, most_mappings = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mappings, 0)


def _with_every_part(cfg: CfgNode, options: Sequence[str]) -> CfgNode:
    """Weights that zoom or look again, unlike the config's model, bring their own settings."""
    if not cfg.MODEL.WEIGHTS or cfg.MODEL.PBFORMER.ZOOM or cfg.MODEL.SECOND_LOOK.NAME:
        return cfg
    path = model_files.find(cfg.MODEL.WEIGHTS, model_files.WEIGHTS)
    if not optional_parts(read_weights(path)["model"]):
        return cfg
    own = stored_config(path)
    own.DATASETS, own.TEST, own.OUTPUT_DIR = cfg.DATASETS.clone(), cfg.TEST.clone(), cfg.OUTPUT_DIR
    own.defrost()
    own.MODEL.DEVICE = cfg.MODEL.DEVICE
    return with_options(own, options)


def _with_trained_weights(cfg: CfgNode) -> CfgNode:
    """The config, with the best weights in ``OUTPUT_DIR`` and the threshold chosen for them."""
    best, cfg = stored_config(cfg.OUTPUT_DIR).MODEL, cfg.clone()
    cfg.defrost()
    cfg.MODEL.WEIGHTS = best.WEIGHTS
    cfg.MODEL.PBFORMER.SCORE_THRESHOLD = best.PBFORMER.SCORE_THRESHOLD
    return cfg
