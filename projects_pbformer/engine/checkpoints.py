"""Files of weights: written atomically, holding only tensors and plain values, checked on loading.

A file is Detectron2's ``{"model": state_dict}``, with a ``"format"`` version and the ``"config"``
that builds the model. A checkpoint also has the ``"trainer"``'s state. In format 1, the config
holds only the keys that differ from the defaults.
"""

import io
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode
from torch import Tensor, nn

from ..errors import UserError
from ..files import replacing
from .configs import dump_config

FORMAT = 2
_OPTIONAL_PARTS = {"fine_text", "line_map", "second_look"}


def save_weights(path: Path, weights: dict[str, Tensor], cfg: CfgNode, **extras: Any) -> None:
    """Whenever the process dies, ``path`` is either the old file or the whole new one."""
    contents = {"format": FORMAT, "config": dump_config(cfg), "model": weights, **extras}
    whole = io.BytesIO()  # torch would report a full disk as a fault of its archive
    torch.save(contents, whole)
    with replacing(path) as file:
        file.write(whole.getbuffer())


def read_weights(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            contents = torch.load(file, map_location="cpu", weights_only=True)
        except Exception:  # a damaged archive or pickle can raise almost anything
            raise UserError(f"{path}: not a file of weights, or a damaged one") from None
    if not isinstance(contents, dict) or not isinstance(contents.get("model"), dict):
        raise UserError(f"{path}: holds no Detectron2 model")
    if contents.get("format", FORMAT) > FORMAT:
        raise UserError(f"{path}: was written by a newer PBFormer")
    return contents


def optional_parts(weights: dict[str, Tensor]) -> set[str]:
    return {_part(key) for key in weights} & _OPTIONAL_PARTS


def fitted_to(model: nn.Module, weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Weights to start from: none for a part that the model lacks or has another kind of.

    For that, and for a part that they lack, they get the model's own.
    """
    own = model.state_dict()
    differing = {part for part in _OPTIONAL_PARTS if _members(own, part) != _members(weights, part)}
    kept = {key: value for key, value in weights.items() if _part(key) not in differing}
    return kept | {key: value for key, value in own.items() if _part(key) in differing}


def part_of(weights: dict[str, Tensor], part: str) -> dict[str, Tensor]:
    """Those of one child of the model, under that child's own keys."""
    return {key.partition(".")[2]: value for key, value in weights.items() if _part(key) == part}


def _members(weights: dict[str, Tensor], part: str) -> set[str]:
    return set(map(_part, part_of(weights, part)))


def _part(key: str) -> str:
    return key.partition(".")[0]


def load_weights(model: nn.Module, weights: dict[str, Tensor], path: Path) -> None:
    """Detectron2's checkpointer only logs a misfit, and then predicts from random weights."""
    expected = model.state_dict()
    faults = [f"{key} is missing" for key in expected if key not in weights]
    for key, value in weights.items():
        if key not in expected:
            faults.append(f"the model has no {key}")
        elif value.shape != expected[key].shape:
            faults.append(f"{key} is {list(value.shape)}, not {list(expected[key].shape)}")
    if faults:
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        raise UserError(f"{path}: these weights don't fit the config: {faults[0]}{more}")
    model.load_state_dict(weights)
