"""The paper's sources of queries: learned ones, and the two-stage model's of Table 5."""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from .layers import PRIOR_LOGIT, Output, full_precision, mlp, sine_encoding
from .losses import SetCriterion
from .registries import QUERIES_REGISTRY
from .shapes import Shape
from .structures import Predictions, Pyramid, Queries, Targets

FIRST_SIZE = 0.1
"""A shape starts as a box of this share of the canvas, and is predicted in units of that box."""


class QuerySource(nn.Module):
    """Turns a pyramid into :class:`Queries`, and says how its own proposals are trained."""

    proposes = True  # whether its first guesses come from the image

    @configurable
    def __init__(self, *, shape: Shape, width: int, count: int, span: int) -> None:
        super().__init__()
        self.shape = shape
        self.count = count
        self.span = span
        self.build(width)

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        head, width = cfg.MODEL.PB_HEAD, cfg.MODEL.FUSION.WIDTH
        return {"shape": shape, "width": width, "count": head.NUM_QUERIES, "span": head.CANVAS}

    def build(self, width: int) -> None:
        """Create the layers."""
        raise NotImplementedError

    def losses(
        self, proposals: Predictions, pyramid: Pyramid, targets: Targets, criterion: SetCriterion
    ) -> dict[str, Tensor]:
        return criterion(proposals, targets, pyramid.canvas)


@QUERIES_REGISTRY.register()
class LearnedQueries(QuerySource):
    """Learned queries, with reference points projected from their positional embeddings."""

    proposes = False

    def build(self, width: int) -> None:
        self.content = nn.Embedding(self.count, width)
        self.position = nn.Embedding(self.count, width)
        self.reference = nn.Linear(width, 2)
        nn.init.xavier_uniform_(self.reference.weight)
        nn.init.zeros_(self.reference.bias)

    def forward(self, pyramid: Pyramid) -> Queries:
        batch = pyramid.maps[0].shape[0]
        content, position = (e.weight.expand(batch, -1, -1) for e in (self.content, self.position))
        with full_precision(position):
            references = self.reference(position).sigmoid()
        size = FIRST_SIZE * pyramid.span(self.span)
        params = self.shape.place(references * pyramid.canvas, size)
        logits = params.new_full(params.shape[:2], PRIOR_LOGIT)
        return Queries(content, Predictions(logits, params), position)


@QUERIES_REGISTRY.register()
class TwoStageQueries(QuerySource):
    """Two-stage Deformable DETR: every token proposes a text, and the best become the queries."""

    def build(self, width: int) -> None:
        self.project = nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width))
        self.score = Output(width, 1, PRIOR_LOGIT)
        self.deltas = mlp(width, self.shape.size, layers=3)
        self.embed = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.LayerNorm(2 * width))

    def forward(self, pyramid: Pyramid) -> Queries:
        tokens = self.project(pyramid.tokens())
        span = pyramid.span(self.span)
        sizes = FIRST_SIZE / 2 * 2.0 ** pyramid.levels()[:, None] * span  # (N, 2)
        params = self.shape.place(
            pyramid.unit_centres() * pyramid.canvas, sizes, self.deltas(tokens)
        )
        proposals = Predictions(self.score(tokens)[..., 0], params)

        best = proposals.logits.topk(torch.sym_min(self.count, tokens.shape[1])).indices
        guess = proposals.take(best).detach()
        points = self.shape.sample(guess.params).flatten(2, 3) / span
        box = torch.stack([points.amin(2), points.amax(2)], dim=2)  # (B, Q, 2, 2)
        position, content = self.embed(sine_encoding(box, tokens.shape[-1]).flatten(2)).chunk(2, -1)
        return Queries(content, guess, position, proposals)
