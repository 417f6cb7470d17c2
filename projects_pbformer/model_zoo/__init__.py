"""The shipped models, and finding any model's files. Only :func:`get_config` needs torch."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UserError, needs_torch

if TYPE_CHECKING:
    from detectron2.config import CfgNode

ROOT = Path(__file__).parent
EXPORTED = ("model.onnx",)
WEIGHTS = ("model.pth", "model_best.pth", "model_final.pth")


def names() -> list[str]:
    return sorted(path.parent.name for path in ROOT.glob("*/model.pth"))


def find(model: str | PathLike[str], files: tuple[str, ...] = EXPORTED + WEIGHTS) -> Path:
    """The file of a shipped model's name, of a model's folder, or of a training run's folder.

    A shipped name wins over a folder of that name, which ``./mobile`` still reaches.
    """
    path = ROOT / model if model in names() else Path(model)
    if path.is_file():
        return path
    if not path.is_dir():
        raise UserError(f"{model}: no such file or folder, nor one of {', '.join(names())}")
    for name in files:
        if (path / name).is_file():
            return path / name
    raise UserError(f"{path}: holds none of {', '.join(files)}")


def get_config(model: str | PathLike[str] = "mobile") -> "CfgNode":
    """A trained model's config, with its weights set and on the best device present.

    Raises:
        UserError: If the weights are absent or don't fit the config.
    """
    with needs_torch("a Detectron2 config"):
        from ..engine.models import trained_config
    return trained_config(model)
