"""PBFormer outlines text of any shape in photos with four polynomial curves.

Each public name loads on first use, so that only ``add_pbformer_config`` brings in torch.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .config import add_pbformer_config
    from .detector import TextDetector
    from .errors import UserError
    from .runtime.formats import document
    from .runtime.results import Line, Page, Text

# ONNX Runtime reads this as it loads. Without it, it stores a device id and sends events home.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Line", "Page", "Text", "TextDetector", "UserError", "add_pbformer_config", "document"]

_HOMES = {
    "Line": ".runtime.results",
    "Page": ".runtime.results",
    "Text": ".runtime.results",
    "TextDetector": ".detector",
    "UserError": ".errors",
    "add_pbformer_config": ".config",
    "document": ".runtime.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
