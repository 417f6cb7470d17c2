"""The matching protocols that papers report, as pure functions of labels and detections."""

from .iou import Matching, match
from .protocols import PROTOCOLS, Pair, score, sweep
from .totals import Score
from .traits import curvature, relative_size

__all__ = [
    "PROTOCOLS",
    "Matching",
    "Pair",
    "Score",
    "curvature",
    "match",
    "relative_size",
    "score",
    "sweep",
]
