"""The paper's decoder (Section 3.1). A decoder returns each layer's predictions, the best last."""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from .deformable_attention import DeformableAttention
from .encoder import LEVELS, transformer_settings
from .layers import PRIOR_LOGIT, AddNorm, FeedForward, Output, mlp
from .queries import FIRST_SIZE
from .registries import DECODER_REGISTRY
from .shapes import Shape
from .structures import Predictions, Pyramid, Queries


class DecoderLayer(nn.Module):
    def __init__(self, *, width: int, heads: int, points: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.self_attention = nn.MultiheadAttention(width, heads, dropout, batch_first=True)
        self.add_others = AddNorm(width, dropout)
        self.cross_attention = DeformableAttention(width, heads, LEVELS, points)
        self.add_image = AddNorm(width, dropout)
        self.feedforward = FeedForward(width, hidden, dropout)

    def forward(
        self,
        content: Tensor,
        position: Tensor,
        references: Tensor,
        tokens: Tensor,
        pyramid: Pyramid,
    ) -> Tensor:
        keys = content + position
        others, _ = self.self_attention(keys, keys, content, need_weights=False)
        content = self.add_others(content, others)
        places = references[:, :, None], pyramid.unit_cells()[:, None]
        seen = self.cross_attention(content + position, *places, tokens, pyramid)
        return self.feedforward(self.add_image(content, seen))


@DECODER_REGISTRY.register()
class DeformableDecoder(nn.Module):
    """Deformable DETR's decoder, with a 3-layer MLP that gives the shape.

    Args:
        refine: Whether each later layer's reference points are the first's plus a predicted offset.
        span: ``MODEL.PB_HEAD.CANVAS``.
    """

    @configurable
    def __init__(
        self, *, shape: Shape, layers: int, refine: bool, span: int, width: int, **layer: Any
    ) -> None:
        super().__init__()
        self.shape = shape
        self.span = span
        self.layers = nn.ModuleList(DecoderLayer(width=width, **layer) for _ in range(layers))
        self.offsets = nn.ModuleList(mlp(width, 2, layers=2) for _ in range((layers - 1) * refine))
        self.score = Output(width, 1, PRIOR_LOGIT)
        self.deltas = mlp(width, shape.size, layers=3)

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        head = cfg.MODEL.PB_HEAD
        own = {"shape": shape, "layers": head.DECODER_LAYERS, "refine": head.REFINE_REFERENCES}
        return own | {"span": head.CANVAS} | transformer_settings(cfg)

    def forward(self, queries: Queries, pyramid: Pyramid) -> list[Predictions]:
        tokens, content, guess = pyramid.tokens(), queries.content, queries.first_guess.params
        position = torch.zeros_like(content) if queries.position is None else queries.position
        first_references = self.shape.middle(self.shape.sample(guess))  # (B, Q, 2)
        unit = FIRST_SIZE * pyramid.span(self.span)
        offset = torch.zeros_like(first_references)

        outputs = []
        for index, layer in enumerate(self.layers):
            references = (first_references + offset) / pyramid.canvas
            content = layer(content, position, references, tokens, pyramid)
            params = guess + self.shape.move(offset, unit, self.deltas(content))
            outputs.append(Predictions(self.score(content)[..., 0], params))
            if index < len(self.offsets):
                offset = unit * self.offsets[index](content)
        return outputs
