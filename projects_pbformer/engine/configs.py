"""Reading and writing configs in a way that both versions of Detectron2 accept."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import yaml
from detectron2.config import CfgNode, get_cfg
from detectron2.utils.file_io import PathManager
from fvcore.common.config import CfgNode as FvcoreNode
from iopath.common.file_io import g_pathmgr

from ..config import add_pbformer_config
from ..errors import UserError
from ..modeling.backbone import is_cpa_resnet

_PACKAGE = Path(__file__).parents[1]
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
"""The wheel holds the configs inside the package; a clone holds them beside it."""
_IMPLIED = Path(__file__).with_name("implied.yaml")

for _manager in (PathManager, g_pathmgr):  # iopath's telemetry can print tracebacks
    _manager.set_logging(False)


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def default_config() -> CfgNode:
    cfg = get_cfg()
    add_pbformer_config(cfg)
    cfg.MODEL.DEVICE = best_device()
    return cfg


def load_config(file: Path | str, options: Sequence[Any] = ()) -> CfgNode:
    """Read a file, or a shipped config such as ``fast/mobile.yaml``, then ``KEY VALUE`` pairs."""
    shipped = CONFIGS / str(file).removeprefix("configs/")
    path = shipped if shipped.is_file() and not Path(file).exists() else Path(file)
    return with_options(_merged(default_config(), path, file), options)


def with_options(cfg: CfgNode, options: Sequence[Any]) -> CfgNode:
    try:
        cfg.merge_from_list(list(options))
    except (AssertionError, KeyError, ValueError) as error:
        raise UserError(f"the config's options: {one_line(error)}") from None
    return cfg


def dump_config(cfg: CfgNode) -> str:
    """YAML of all our keys, and of Detectron2's that differ from their defaults.

    Its two versions don't have the same keys. The device is never stored.
    """
    portable, theirs = cfg.clone(), get_cfg()
    portable.defrost()
    portable.MODEL.DEVICE = theirs.MODEL.DEVICE
    changes = _changes(portable, theirs)
    changes["VERSION"] = cfg.VERSION  # Detectron2 warns of a file without one
    return yaml.safe_dump(changes, default_flow_style=None, width=100)


def parse_config(text: str) -> CfgNode:
    """The inverse of :func:`dump_config`, in this release or in an earlier one."""
    cfg = _implied_config()
    cfg.merge_from_other_cfg(CfgNode(yaml.safe_load(text)))
    return _migrated(cfg)


def load_stored_config(file: Path) -> CfgNode:
    """Read a model's ``config.yaml``, which a user may have edited."""
    return _migrated(_merged(_implied_config(), file, file))


def _implied_config() -> CfgNode:
    return _merged(default_config(), _IMPLIED, _IMPLIED)


def _migrated(cfg: CfgNode) -> CfgNode:
    """Up to 0.3, the paper's backbone took any trunk and fusion."""
    model = cfg.MODEL
    if model.BACKBONE.NAME == "build_cpa_resnet_backbone" and not is_cpa_resnet(cfg):
        model.BACKBONE.NAME = "build_fused_backbone"
    return cfg


def _merged(cfg: CfgNode, path: Path, name: Path | str) -> CfgNode:
    try:
        cfg.merge_from_file(str(path), allow_unsafe=False)
    except (OSError, yaml.YAMLError, AssertionError, KeyError, ValueError, AttributeError) as error:
        raise UserError(f"{name}: {one_line(error)}") from None
    return cfg


def check_config(cfg: CfgNode) -> None:
    """Refuse what would otherwise fail late, or give wrong results in silence."""
    device = cfg.MODEL.DEVICE
    if device.split(":")[0] not in ("cpu", "cuda"):
        raise UserError(f"the device is {device!r}, not cpu, cuda or cuda:N")
    if device != "cpu" and not torch.cuda.is_available():
        raise UserError(f"the device is {device!r}, but torch finds no GPU")
    if cfg.MODEL.META_ARCHITECTURE != "PBFormer" or cfg.INPUT.FORMAT != "RGB":
        raise UserError(
            "the config must derive from one in configs/, with INPUT.FORMAT left at RGB"
        )


def one_line(error: BaseException) -> str:
    cause = getattr(error, "strerror", None) or (
        error.args[0] if isinstance(error, KeyError) else error
    )
    return " ".join(str(cause).split())


def _changes(node: FvcoreNode, defaults: FvcoreNode) -> dict[str, Any]:
    return {
        key: _changes(value, defaults.get(key, {})) if isinstance(value, dict) else value
        for key, value in node.items()
        if value != defaults.get(key)
    }
