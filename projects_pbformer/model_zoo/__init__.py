"""The shipped models. Only :func:`get_config` needs torch."""

from os import PathLike
from typing import TYPE_CHECKING

from ..errors import needs_torch
from ..model_files import names

if TYPE_CHECKING:
    from detectron2.config import CfgNode

__all__ = ["get_config", "names"]


def get_config(model: str | PathLike[str] = "mobile") -> "CfgNode":
    """A trained model's config, with its weights set and on the best device present.

    Raises:
        UserError: If the weights are absent or don't fit the config.
    """
    with needs_torch("a Detectron2 config"):
        from ..engine.models import trained_config
    return trained_config(model)
