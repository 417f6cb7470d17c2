"""Opening trained models, and writing a model's folder."""

from os import PathLike
from pathlib import Path

import torch
from detectron2.config import CfgNode
from detectron2.modeling import build_model

from .. import model_zoo
from ..errors import UserError
from ..images import Pixels
from ..modeling import PBFormer
from ..runtime.network_io import Answers, Settings
from .checkpoints import load_weights, read_weights, save_weights
from .configs import check_config, default_config, dump_changes, load_config, parse_changes


def stored_config(model: str | PathLike[str]) -> CfgNode:
    """The config that goes with a model's name, folder or file of weights."""
    path = model_zoo.find(model, model_zoo.WEIGHTS)
    if path.name == "model.pth" and path.with_name("config.yaml").is_file():
        cfg = load_config(path.with_name("config.yaml"))
    elif text := read_weights(path).get("config"):
        cfg = parse_changes(text)
    else:
        raise UserError(f"{path}: holds no config; give one to `pbformer export --config-file`")
    cfg.MODEL.WEIGHTS = str(path.resolve())
    return cfg


def trained_config(model: str | PathLike[str]) -> CfgNode:
    """:func:`stored_config`, once the weights are known to fit it."""
    cfg = stored_config(model)
    load_model(cfg)
    return cfg


def load_model(cfg: CfgNode) -> PBFormer:
    """Build a config's model with ``MODEL.WEIGHTS``, ready to predict."""
    check_config(cfg)
    if not cfg.MODEL.WEIGHTS:
        raise UserError("MODEL.WEIGHTS is empty: name a shipped model, a folder or a .pth file")
    path = model_zoo.find(cfg.MODEL.WEIGHTS, model_zoo.WEIGHTS)
    model = build_model(cfg)
    load_weights(model, read_weights(path)["model"], path)
    return model.eval()


def save_model(folder: Path, model: PBFormer, cfg: CfgNode) -> None:
    """Write ``model.pth`` in fp16, and a ``config.yaml`` without the paths of its training run."""
    cfg, defaults = cfg.clone(), default_config()
    cfg.defrost()
    cfg.MODEL.WEIGHTS, cfg.OUTPUT_DIR, cfg.DATASETS = "", defaults.OUTPUT_DIR, defaults.DATASETS
    weights = {  # a variance can be too small or too large for fp16
        key: value.half() if value.is_floating_point() and "running_" not in key else value
        for key, value in model.state_dict().items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    save_weights(folder / "model.pth", {k: v.cpu().contiguous() for k, v in weights.items()}, cfg)
    (folder / "config.yaml").write_text(dump_changes(cfg), encoding="utf-8")


def settings_of(cfg: CfgNode, model: PBFormer) -> Settings:
    return Settings(
        threshold=cfg.MODEL.PBFORMER.SCORE_THRESHOLD,
        short_side=cfg.INPUT.MIN_SIZE_TEST,
        long_side=cfg.INPUT.MAX_SIZE_TEST,
        square=model.square,
        band_order=model.head.shape.band_order,
        page_side=cfg.INPUT.PAGE_SIZE_TEST,
    )


class TorchNetwork:
    """A config's model as a :class:`~projects_pbformer.runtime.network_io.Network`."""

    def __init__(self, cfg: CfgNode) -> None:
        self.model = load_model(cfg)
        self.settings = settings_of(cfg, self.model)

    @torch.no_grad()
    def __call__(self, rgb: Pixels) -> Answers:
        images = self.model.preprocess([{"image": torch.tensor(rgb).permute(2, 0, 1)}])
        scores, sides = self.model.answers(self.model.run_network(images))
        return scores[0].cpu().numpy(), sides[0].cpu().numpy()
