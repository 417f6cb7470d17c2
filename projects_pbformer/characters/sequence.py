"""The best left-to-right sequence among the detections on one line, by dynamic programming."""

from collections.abc import Sequence

import numpy as np

from ..geometry import Points
from .detection import Detection

FLOOR = -0.9
"""A character earns its score above this, times its width in line heights."""
_OUTSIDE = 4.0  # what it pays for each line height that it sticks out past an end of the band
# What neighbours pay for each line height of overlap, of gap and of step up or down, for each
# factor of e between their sizes or stretches, and for a change of kind.
_OVERLAP, _GAP, _STEP, _RESIZE, _RESTRETCH = 4.0, 0.1, 1.0, 0.5, 0.2
_TO_CAPITAL, _TO_SMALL, _TO_DIGIT = 0.8, 0.1, 0.6


def best_sequence(detections: Sequence[Detection], band: Points) -> tuple[float, list[Detection]]:
    """The highest total, and its characters in reading order.

    Args:
        detections: All the same way up.
        band: (2, 2), the top left and bottom right of the text's outline.
    """
    if not detections:
        return 0.0, []
    width, height = band[1] - band[0]
    boxes = np.array([d.box for d in detections]) - band.mean(axis=0)
    boxes *= np.sign(detections[0].step) / height
    order = boxes[..., 0].sum(axis=1).argsort()
    ordered = [detections[index] for index in order]
    left, right = boxes[order, :, 0].T

    totals = (np.array([d.score for d in ordered]) - FLOOR) * (right - left)
    totals -= _OUTSIDE * (np.maximum(-left, right) - width / height / 2).clip(0)
    costs = _pair_costs(ordered, boxes[order])
    previous = np.full(len(ordered), -1)
    for index in range(1, len(ordered)):
        joined = totals[:index] - costs[index, :index]
        if joined[best := joined.argmax()] > 0:
            totals[index] += joined[best]
            previous[index] = best

    chosen = [int(totals.argmax())]
    while previous[chosen[-1]] >= 0:
        chosen.append(previous[chosen[-1]])
    return float(totals.max()), [ordered[index] for index in reversed(chosen)]


def _pair_costs(detections: Sequence[Detection], boxes: np.ndarray) -> np.ndarray:
    """``[i, j]`` is the cost of reading ``i`` right after ``j``."""
    left, right = boxes[..., 0].T
    widths = right - left
    gaps = left[:, None] - right
    costs = np.maximum(-_OVERLAP * gaps, _GAP * gaps.clip(max=2))
    costs[-gaps > 0.6 * np.minimum.outer(widths, widths)] = np.inf

    across, down = np.log(np.abs([d.step for d in detections])).T
    costs += _RESIZE * _apart(down) + _RESTRETCH * _apart(across - down)
    # A descender moves a box's bottom, and an ascender its top, but seldom both.
    costs += _STEP * np.minimum(_apart(boxes[:, 0, 1]), _apart(boxes[:, 1, 1]))

    kinds = np.array([2 * d.label.isdigit() + d.label.islower() for d in detections])
    changes = [[0, _TO_CAPITAL, _TO_DIGIT], [_TO_SMALL, 0, _TO_DIGIT], [_TO_DIGIT, _TO_DIGIT, 0]]
    return costs + np.array(changes)[kinds[:, None], kinds]


def _apart(values: np.ndarray) -> np.ndarray:
    return np.abs(values[:, None] - values)
