"""Encoders take a pyramid and return one of the same shapes."""

from dataclasses import replace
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
        steps = pyramid.unit_cells()[:, None]
        seen = self.attention(tokens + position, centres[:, :, None], steps, tokens, pyramid)
        return self.feedforward(self.add(tokens, seen))


@ENCODER_REGISTRY.register()
class DeformableEncoder(nn.Module):
    """Every cell of every level attends to its surroundings on all levels.

    Args:
        span: ``MODEL.PB_HEAD.CANVAS``, or None to leave out the cells' positions.
    """

    @configurable
    def __init__(self, *, layers: int, span: int | None, width: int, **layer: Any) -> None:
        super().__init__()
        self.span = span
        self.level_embedding = nn.Parameter(torch.randn(LEVELS, width))
        self.layers = nn.ModuleList(EncoderLayer(width=width, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        head = cfg.MODEL.PB_HEAD
        span = head.CANVAS if head.ENCODE_POSITIONS else None
        own = {
            "heads": head.ENCODER_HEADS or head.HEADS,
            "points": head.ENCODER_POINTS or head.SAMPLING_POINTS,
            "hidden": head.ENCODER_FEEDFORWARD or head.FEEDFORWARD,
        }
        return transformer_settings(cfg) | own | {"layers": head.ENCODER_LAYERS, "span": span}

    def forward(self, pyramid: Pyramid) -> Pyramid:
        tokens, centres = pyramid.tokens(), pyramid.unit_centres()[None]
        counts = [height * width for height, width in pyramid.sizes()]
        embeddings = zip(self.level_embedding, counts, strict=True)
        position = torch.cat([level.expand(count, -1) for level, count in embeddings])  # (N, C)
        if self.span is not None:
            places = centres * pyramid.canvas / pyramid.span(self.span)
            position = position + sine_encoding(places, tokens.shape[-1])
        for layer in self.layers:
            tokens = layer(tokens, position, centres, pyramid)
        levels = tokens.split(counts, dim=1)
        maps = [
            level.unflatten(1, size).permute(0, 3, 1, 2)
            for level, size in zip(levels, pyramid.sizes(), strict=True)
        ]
        return replace(pyramid, maps=maps)
