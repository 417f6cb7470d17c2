"""The paper's decoder for queries that come from proposals, as in its Table 5.

The layers are those of Section 3.1. As in two-stage Deformable DETR, a query's positional embedding
comes from its proposal, and it samples and corrects in units of its own size.
"""

import math
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from .deformable_attention import DeformableAttention
from .dense_proposals import FAINTEST_LOGIT
from .encoder import LEVELS, transformer_settings
from .layers import AddNorm, FeedForward, Output, full_precision, mlp
from .refining import correct, describe
from .registries import DECODER_REGISTRY
from .shapes import Shape, axes, patch_matrix
from .structures import Predictions, Pyramid, Queries

_REACH = 0.66  # in widths and heights of the text: where a head's farthest point starts
_WAVELENGTHS = 16, 512  # pixels: the range of the positional embedding's sines


class TextAxesAttention(DeformableAttention):
    """Its offsets run along each text's own axes, so they mean the same at any slant."""

    def scale(self, offsets: Tensor, steps: Tensor) -> Tensor:
        """``steps`` is (B, Q, 2, 2): one step across the text and one down it, in 0..1."""
        with full_precision(offsets):
            return (offsets.flatten(2, 4) @ steps).view(offsets.shape)


class SelfAttention(nn.Module):
    """Plain attention among all queries. Unlike torch's own, it has matrices that Muon trains."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        # With keys equal to queries, a query starts by attending to its duplicates.
        nn.init.normal_(self.query.weight, std=1.4 / math.sqrt(width))
        self.key.load_state_dict(self.query.state_dict())

    def forward(self, content: Tensor, position: Tensor, visible: Tensor) -> Tensor:
        """``visible`` is (B, Q) bool: the queries that are attended to."""
        keys = content + position
        inputs = self.query(keys), self.key(keys), self.value(content)
        queries, keys, values = (x.unflatten(-1, (self.heads, -1)).transpose(1, 2) for x in inputs)
        heard = F.scaled_dot_product_attention(queries, keys, values, visible[:, None, None])
        return self.output(heard.transpose(1, 2).flatten(2))


class TwoStageLayer(nn.Module):
    """Self-attention, deformable attention and a feed-forward network, from a band to a better."""

    outline: Tensor  # (G, 4K): a few points of a band, as weights on the points of its sides
    frequencies: Tensor

    def __init__(
        self, shape: Shape, *, width: int, heads: int, points: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.shape = shape
        self.step = _REACH / points
        outline = patch_matrix((0.0, 0.25, 0.5, 0.75, 1.0), (0.0, 0.5, 1.0), shape.points)
        shortest, longest = map(math.log2, _WAVELENGTHS)
        wavelengths = torch.logspace(shortest, longest, width // 4, base=2)
        self.register_buffer("outline", outline, persistent=False)
        self.register_buffer("frequencies", 2 * math.pi / wavelengths, persistent=False)

        self.embed_band = nn.Linear(2 * len(outline) + 2, width)
        nn.init.normal_(self.embed_band.weight[:, -1])  # duplicates are told apart by their scores
        self.add_band = AddNorm(width, dropout)
        self.self_attention = SelfAttention(width, heads)
        self.add_others = AddNorm(width, dropout)
        self.cross_attention = TextAxesAttention(width, heads, LEVELS, points)
        self.add_image = AddNorm(width, dropout)
        self.feedforward = FeedForward(width, hidden, dropout)
        self.score = Output(width, 1)
        self.deltas = mlp(width, shape.size, layers=3)

    def forward(
        self, content: Tensor, guess: Predictions, visible: Tensor, tokens: Tensor, pyramid: Pyramid
    ) -> tuple[Tensor, Predictions]:
        with full_precision(guess.params):
            sides = self.shape.sample(guess.params)
            points, references = self.outline @ sides.flatten(2, 3), self.shape.middle(sides)
        band = self.embed_band(describe(points, references, guess.logits))
        content = self.add_band(content, band)
        others = self.self_attention(content, self._embed(references), visible)
        content = self.add_others(content, others)
        places = references[:, :, None] / pyramid.canvas, self.step * axes(sides) / pyramid.canvas
        seen = self.cross_attention(content, *places, tokens, pyramid)
        content = self.feedforward(self.add_image(content, seen))
        return content, correct(self.shape, guess, self.score(content), self.deltas(content))

    def _embed(self, references: Tensor) -> Tensor:
        """(B, Q, C). A training crop is put at a random place, so that every place is learned."""
        if self.training:
            references = references + 8 * _WAVELENGTHS[1] * torch.rand_like(references[:, :1])
        angles = (references[..., None] * self.frequencies).flatten(-2)
        return math.sqrt(2) * torch.cat([angles.sin(), angles.cos()], dim=-1)


@DECODER_REGISTRY.register()
class TwoStageDecoder(nn.Module):
    """Each query has one reference point: the middle of its band, which each layer moves."""

    needs_proposals = True

    @configurable
    def __init__(self, *, shape: Shape, layers: int, **layer: Any) -> None:
        super().__init__()
        self.layers = nn.ModuleList(TwoStageLayer(shape, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        layers = cfg.MODEL.PB_HEAD.DECODER_LAYERS
        return {"shape": shape, "layers": layers, **transformer_settings(cfg)}

    def forward(self, queries: Queries, pyramid: Pyramid) -> list[Predictions]:
        tokens, content, guess = pyramid.tokens(), queries.content, queries.first_guess
        # Faint proposals only fill up a batch, so no query attends to them. The best always shows.
        visible = (guess.logits > FAINTEST_LOGIT) | (guess.logits >= guess.logits[:, :1])
        outputs = []
        for layer in self.layers:
            content, guess = layer(content, guess.detach(), visible, tokens, pyramid)
            outputs.append(guess)
        return outputs
