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


def hungarian_match(costs: list[Tensor]) -> Tensor:
    """Match by each image's (Q, texts) costs. This is the loss's one visit to the host.

    Returns:
        (B, Q): each query's text, or -1.
    """
    # A NaN would stop SciPy with an opaque message. The trainer reports it from the loss instead.
    together = torch.cat(costs, dim=1).nan_to_num(_WORST_COST, _WORST_COST, _WORST_COST).cpu()
    matches = np.full((len(costs), len(together)), -1)
    for row, cost in zip(matches, together.split([c.shape[1] for c in costs], dim=1), strict=True):
        queries, texts = linear_sum_assignment(cost.numpy())
        row[queries] = texts
    return torch.from_numpy(matches).to(costs[0].device, non_blocking=True)
