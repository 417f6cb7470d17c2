"""Opening trained models, and writing a model's folder."""

from os import PathLike
from pathlib import Path

from detectron2.config import CfgNode
from detectron2.modeling import build_model

from .. import model_files
from ..errors import UserError
from ..files import replacing
from ..modeling import PBFormer
from .checkpoints import load_weights, read_weights, save_weights
from .configs import check_config, default_config, dump_config, load_stored_config, parse_config


def stored_config(model: str | PathLike[str]) -> CfgNode:
    """The config that goes with a model's name, folder or file of weights."""
    path = model_files.find(model, model_files.WEIGHTS)
    if path.name == "model.pth" and path.with_name("config.yaml").is_file():
        cfg = load_stored_config(path.with_name("config.yaml"))
    elif text := read_weights(path).get("config"):
        cfg = parse_config(text)
    else:
        raise UserError(f"{path}: holds no config; give one to `pbformer export --config-file`")
    cfg.MODEL.WEIGHTS = str(path.resolve())
    if cfg.INPUT.PAGE_SIZE_TEST and cfg.INPUT.MIN_SIZE_TEST >= cfg.INPUT.MAX_SIZE_TEST:
        cfg.INPUT.MIN_SIZE_TEST = 0  # the same size, but a page reaches the model whole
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
    path = model_files.find(cfg.MODEL.WEIGHTS, model_files.WEIGHTS)
    model = build_model(cfg)
    load_weights(model, read_weights(path)["model"], path)
    return model.eval()


def save_model(folder: Path, model: PBFormer, cfg: CfgNode) -> None:
    """Write ``model.pth`` in fp16, and a ``config.yaml`` without the paths of its training run."""
    cfg, defaults = cfg.clone(), default_config()
    cfg.defrost()
    cfg.MODEL.WEIGHTS, cfg.OUTPUT_DIR, cfg.DATASETS = "", defaults.OUTPUT_DIR, defaults.DATASETS
    cfg.MODEL.SECOND_LOOK.WEIGHTS = ""
    weights = {  # a variance can be too small or too large for fp16
        key: value.half() if value.is_floating_point() and "running_" not in key else value
        for key, value in model.state_dict().items()
    }
    save_weights(folder / "model.pth", {k: v.cpu().contiguous() for k, v in weights.items()}, cfg)
    with replacing(folder / "config.yaml") as file:
        file.write(dump_config(cfg).encode())
