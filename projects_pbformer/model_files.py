"""Finding a model's files, by a shipped name or by a path."""

from os import PathLike
from pathlib import Path

from .errors import UserError

ROOT = Path(__file__).with_name("model_zoo")
EXPORTED = ("model.onnx",)
WEIGHTS = ("model.pth", "model_best.pth", "model_final.pth")
HEAD = "head.onnx"
"""What ``finetune`` learned of reading, if anything."""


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


def head_beside(model: Path) -> Path | None:
    """The head in the folder of a model's file."""
    head = model.with_name(HEAD)
    return head if model.name in EXPORTED + WEIGHTS and head.is_file() else None
