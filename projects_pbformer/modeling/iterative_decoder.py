"""The paper's decoder, made quick to train: each layer goes on from the band of the one before.

It keeps the paper's layer of self-attention, deformable attention and a feed-forward network. But
each head has a reference point of its own on the band, its offsets scale with the band, and
self-attention is among rivals.
"""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from .deformable_attention import DeformableAttention
from .encoder import LEVELS, transformer_settings
from .layers import AddNorm, FeedForward, Output, mlp
from .refining import Outlook, RefiningLayer, refine
from .registries import DECODER_REGISTRY
from .rivals import RivalAttention
from .shapes import Shape, axes, patch_matrix
from .structures import Predictions, Pyramid, Queries

# Columns and rows, in 0..1 of the text: along its top and bottom, and along its middle and beyond.
_RIM = (0.0, 0.25, 0.5, 0.75, 1.0), (0.0, 1.0)
_SPINE = (-0.15, 0.0, 0.33, 0.67, 1.0, 1.15), (0.5,)
_STEP = 0.15  # of the text's shorter side: the unit of the sampling offsets


class IterativeLayer(RefiningLayer):
    def __init__(
        self, shape: Shape, *, width: int, heads: int, points: int, hidden: int, dropout: float
    ) -> None:
        grids = [patch_matrix(columns, rows, shape.points) for columns, rows in (_RIM, _SPINE)]
        super().__init__(shape, torch.cat(grids))
        self.describe = nn.Linear(2 * len(self.grid) + 2, width)
        self.self_attention = RivalAttention(width, heads)
        self.add_others = AddNorm(width, dropout)
        self.cross_attention = DeformableAttention(width, len(self.grid), LEVELS, points)
        self.add_image = AddNorm(width, dropout)
        self.feedforward = FeedForward(width, hidden, dropout)
        self.score = Output(width, 1)
        self.deltas = mlp(width, shape.size, layers=3)

    def attend(self, content: Tensor, outlook: Outlook, values: Tensor, pyramid: Pyramid) -> Tensor:
        content = content + self.describe(outlook.description)
        content = self.add_others(content, self.self_attention(content, outlook.rivals))
        steps = _STEP * axes(outlook.sides).norm(dim=-1).amin(-1)[..., None, None, None, None]
        places = outlook.points / pyramid.canvas, steps / pyramid.canvas
        seen = self.cross_attention(content, *places, values, pyramid)
        return self.feedforward(self.add_image(content, seen))


@DECODER_REGISTRY.register()
class IterativeDeformableDecoder(nn.Module):
    """Deformable DETR's iterative refinement, with bands for its boxes."""

    needs_proposals = True

    @configurable
    def __init__(self, *, shape: Shape, layers: int, **layer: Any) -> None:
        super().__init__()
        self.layers = nn.ModuleList(IterativeLayer(shape, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        layers = cfg.MODEL.PB_HEAD.DECODER_LAYERS
        return {"shape": shape, "layers": layers, **transformer_settings(cfg)}

    def forward(self, queries: Queries, pyramid: Pyramid) -> list[Predictions]:
        return refine(self.layers, queries.content, queries.first_guess, pyramid.tokens(), pyramid)
