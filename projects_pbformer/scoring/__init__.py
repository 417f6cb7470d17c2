"""The matching protocols that papers report, as pure functions of labels and detections."""

from .comparison import Comparison, compare
from .iou import Matching, match
from .protocols import PROTOCOLS, Pair, score, sweep
from .totals import Score
from .traits import curvature, relative_size

__all__ = [
    "PROTOCOLS",
    "Comparison",
    "Matching",
    "Pair",
    "Score",
    "compare",
    "curvature",
    "match",
    "relative_size",
    "score",
    "sweep",
]
