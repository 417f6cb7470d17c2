"""Small building blocks."""

import math

import torch
from torch import Tensor, nn

PRIOR_LOGIT = math.log(0.01 / 0.99)
"""Where scores start, so that the many negatives don't swamp the first steps."""


class Output(nn.Linear):
    """A last layer, which starts at a constant and computes in fp32 under autocast too."""

    def __init__(self, width: int, outputs: int, start: float = 0.0) -> None:
        super().__init__(width, outputs)
        nn.init.zeros_(self.weight)
        nn.init.constant_(self.bias, start)

    def forward(self, features: Tensor) -> Tensor:
        with full_precision(features):
            return super().forward(features.float())


def full_precision(tensor: Tensor) -> torch.autocast:
    """Leave autocast on this tensor's device: bf16 can't tell pixel 800 from pixel 802."""
    return torch.autocast(tensor.device.type, enabled=False)


def mlp(width: int, outputs: int, layers: int) -> nn.Sequential:
    hidden = [module for _ in range(layers - 1) for module in (nn.Linear(width, width), nn.ReLU())]
    return nn.Sequential(*hidden, Output(width, outputs))


class AddNorm(nn.LayerNorm):
    """A transformer's residual connection."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, tokens: Tensor, update: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(tokens + self.dropout(update))


class FeedForward(nn.Module):
    """A transformer's two-layer network, with its residual connection."""

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(width, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, width)
        )
        self.add = AddNorm(width, dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.add(tokens, self.layers(tokens))


def sine_encoding(points: Tensor, width: int) -> Tensor:
    """DETR's positional encoding, (..., width), of (..., 2) points in about 0..1."""
    bands = width // 4
    frequencies = 2 * math.pi * 10000 ** -(torch.arange(bands, device=points.device) / bands)
    angles = (points[..., None] * frequencies).flatten(-2)
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


def interval_iou(first: Tensor, second: Tensor) -> Tensor:
    """The IoU of (..., 2) intervals."""
    (a, b), (c, d) = first.unbind(-1), second.unbind(-1)
    return (b.minimum(d) - a.maximum(c)).relu() / (b.maximum(d) - a.minimum(c)).clamp(min=1e-3)
