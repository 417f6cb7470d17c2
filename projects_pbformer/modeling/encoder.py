"""Encoders take a pyramid and return one of the same shapes."""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from .deformable_attention import DeformableAttention
from .layers import AddNorm, FeedForward, sine_encoding
from .registries import ENCODER_REGISTRY
from .structures import Pyramid

LEVELS = 4


def transformer_settings(cfg: CfgNode) -> dict[str, Any]:
    """The arguments that deformable encoder and decoder layers share."""
    head = cfg.MODEL.PB_HEAD
    return {
        "width": cfg.MODEL.FUSION.WIDTH,
        "heads": head.HEADS,
        "points": head.SAMPLING_POINTS,
        "hidden": head.FEEDFORWARD,
        "dropout": head.DROPOUT,
    }


@ENCODER_REGISTRY.register()
class NoEncoder(nn.Identity):
    """Leaves the mixing to the backbone."""


class EncoderLayer(nn.Module):
    def __init__(self, *, width: int, heads: int, points: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.attention = DeformableAttention(width, heads, LEVELS, points)
        self.add = AddNorm(width, dropout)
        self.feedforward = FeedForward(width, hidden, dropout)

    def forward(
        self, tokens: Tensor, position: Tensor, centres: Tensor, pyramid: Pyramid
    ) -> Tensor:
        seen = self.attention(tokens + position, centres, tokens, pyramid)
        return self.feedforward(self.add(tokens, seen))


@ENCODER_REGISTRY.register()
class DeformableEncoder(nn.Module):
    """Every cell of every level attends to its surroundings on all levels."""

    @configurable
    def __init__(self, *, layers: int, width: int, **layer: Any) -> None:
        super().__init__()
        self.level_embedding = nn.Parameter(torch.randn(LEVELS, width))
        self.layers = nn.ModuleList(EncoderLayer(width=width, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {"layers": cfg.MODEL.PB_HEAD.ENCODER_LAYERS, **transformer_settings(cfg)}

    def forward(self, pyramid: Pyramid) -> Pyramid:
        tokens, centres = pyramid.tokens(), pyramid.unit_centres()[None]
        position = sine_encoding(centres, tokens.shape[-1]) + self.level_embedding[pyramid.levels()]
        for layer in self.layers:
            tokens = layer(tokens, position, centres, pyramid)
        levels = tokens.split([old.shape[2] * old.shape[3] for old in pyramid.maps], dim=1)
        maps = [
            new.unflatten(1, old.shape[2:]).permute(0, 3, 1, 2)
            for new, old in zip(levels, pyramid.maps, strict=True)
        ]
        return Pyramid(maps, pyramid.canvas)
