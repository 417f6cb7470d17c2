"""Eq. 8: one prediction for each true text, at the least total cost."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional as F

_WORST_COST = 1e8


def focal_cost(logits: Tensor, alpha: float, gamma: float) -> Tensor:
    """Eq. 10 without lambda: the focal loss of being a text, less that of being none."""
    scores = logits.sigmoid()
    as_text = -alpha * (1 - scores) ** gamma * F.logsigmoid(logits)
    as_background = -(1 - alpha) * scores**gamma * F.logsigmoid(-logits)
    return as_text - as_background


def hungarian_match(costs: Tensor, counts: list[int]) -> Tensor:
    """Match by (B, Q, T) costs, in which each image has its count of texts and then padding.

    Returns:
        (B, Q): each query's text, or -1.
    """
    # A NaN would stop SciPy with an opaque message. The trainer reports it from the loss instead.
    finite = costs.nan_to_num(_WORST_COST, _WORST_COST, _WORST_COST).cpu().numpy()
    matches = np.full(costs.shape[:2], -1)
    for row, cost, count in zip(matches, finite, counts, strict=True):
        queries, texts = linear_sum_assignment(cost[:, :count])
        row[queries] = texts
    return torch.from_numpy(matches).to(costs.device, non_blocking=True)
