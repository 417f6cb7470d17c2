"""The fast recipe's decoder: each query reads a grid laid over its outline, and corrects it.

Queries attend only to their nearest rivals, knowing how they overlap. That lets them learn which
of two duplicates should yield, with no NMS, and alike on a small crop and on a full page.

Shapes, beside the package's:
    G: points in the grid    R: rivals of a query    H: heads
"""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from .dense_proposals import FAINTEST_LOGIT, FEWEST_QUERIES
from .layers import AddNorm, FeedForward, Output, full_precision
from .registries import DECODER_REGISTRY
from .shapes import Shape, patch_matrix
from .structures import Predictions, Pyramid, Queries, take

_WIDTH = 128
_SAMPLED_WIDTH = 40
_PAIR_WIDTH = 32
_PAIR_FEATURES = 8
# In 0..1 of the text. The outer points look past its edges.
_COLUMNS = (-0.15, 0.0, 0.15, 0.38, 0.62, 0.85, 1.0, 1.15)
_ROWS = (-0.25, 0.1, 0.5, 0.9, 1.25)


def find_rivals(
    sides: Tensor, middles: Tensor, logits: Tensor, alive: Tensor
) -> tuple[Tensor, ...]:
    """Each query's nearest others, taking every outline as a Gaussian.

    Returns:
        Their (B, Q, R) indices, whether each is a live query other than itself, and
        (B, Q, R, 8) features of each pair.
    """
    points = sides.flatten(2, 3)
    centred = points - points.mean(dim=2, keepdim=True)
    dx, dy = centred.unbind(-1)
    spread = torch.stack([(dx * dx).mean(2) + 1, (dx * dy).mean(2), (dy * dy).mean(2) + 1], -1)

    # Mahalanobis distances between all pairs, as one product of matrices.
    x, y = middles.unbind(-1)
    xx, xy, yy = (spread / _determinant(spread)[..., None]).unbind(-1)
    own = [
        yy,
        -2 * xy,
        xx,
        2 * (xy * y - yy * x),
        2 * (xy * x - xx * y),
        _distance(middles, spread),
    ]
    other = [x * x, x * y, y * y, x, y, torch.ones_like(x)]
    distances = torch.stack(own, dim=2) @ torch.stack(other, dim=1)
    distances = distances.minimum(distances.transpose(1, 2)) + 1e9 * ~alive[:, None]
    rivals = distances.topk(FEWEST_QUERIES, largest=False).indices
    itself = rivals == torch.arange(rivals.shape[1], device=rivals.device)[:, None]

    mine, theirs = spread[:, :, None], take(spread, rivals)
    apart, both = take(middles, rivals) - middles[:, :, None], (mine + theirs) / 2
    my_size, their_size = _determinant(mine).log(), _determinant(theirs).log()
    likeness = (my_size + their_size) / 4 - _determinant(both).log() / 2
    overlap = (likeness - _distance(apart, both) / 4).exp()
    their_logits = take(logits, rivals)
    stronger = (their_logits > logits[..., None]).float()
    features = [
        overlap,
        overlap * stronger,
        (-_distance(apart, mine) / 2).exp(),
        (-_distance(apart, theirs) / 2).exp(),
        ((their_size - my_size) / 4).tanh(),
        stronger,
        their_logits.sigmoid(),
        (their_logits - logits[..., None]).tanh(),
    ]
    return rivals, take(alive, rivals) & ~itself, torch.stack(features, dim=-1)


def _determinant(spread: Tensor) -> Tensor:
    xx, xy, yy = spread.unbind(-1)
    return (xx * yy - xy * xy).clamp(min=1)


def _distance(offsets: Tensor, spread: Tensor) -> Tensor:
    """The squared Mahalanobis length of ``offsets``. A spread is a covariance's xx, xy and yy."""
    (x, y), (xx, xy, yy) = offsets.unbind(-1), spread.unbind(-1)
    return ((yy * x * x - 2 * xy * x * y + xx * y * y) / _determinant(spread)).clamp(min=0)


class RivalAttention(nn.Module):
    """Self-attention among rivals, biased by each pair's geometry."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.pair = nn.Sequential(nn.Linear(_PAIR_FEATURES, _PAIR_WIDTH), nn.ReLU())
        self.bias = nn.Linear(_PAIR_WIDTH, heads)
        self.output = nn.Linear(width + _PAIR_WIDTH, width)

    def forward(self, content: Tensor, rivals: Tensor, visible: Tensor, features: Tensor) -> Tensor:
        pairs, visible = self.pair(features), visible[..., None]
        queries = self.query(content).unflatten(-1, (1, self.heads, -1))
        keys, values = (
            take(self.key_value(content), rivals).unflatten(-1, (2, self.heads, -1)).unbind(3)
        )
        affinity = (queries * keys).sum(-1) * keys.shape[-1] ** -0.5 + self.bias(pairs)
        affinity = affinity.masked_fill(~visible, -1e4)  # (B, Q, R, H)
        # One more entry of 0 lets a query that has no rival attend to nothing.
        weights = F.pad(affinity, (0, 0, 0, 1)).softmax(dim=2)[:, :, :-1]
        heard = (weights[..., None] * values).sum(dim=2).flatten(2)
        return self.output(torch.cat([heard, (pairs * visible).amax(dim=2)], dim=-1))


class GridLayer(nn.Module):
    grid: Tensor

    def __init__(self, shape: Shape, heads: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("grid", patch_matrix(_COLUMNS, _ROWS, shape.points), persistent=False)
        self.read = nn.Linear(len(self.grid) * _SAMPLED_WIDTH, _WIDTH)
        self.describe = nn.Linear(2 * len(self.grid) + 2, _WIDTH)
        self.add_image = AddNorm(_WIDTH, dropout)
        self.digest = FeedForward(_WIDTH, hidden, dropout)
        self.attention = RivalAttention(_WIDTH, heads)
        self.add_others = AddNorm(_WIDTH, dropout)
        self.feedforward = FeedForward(_WIDTH, hidden, dropout)
        self.score = Output(_WIDTH, 1)
        self.deltas = Output(_WIDTH, shape.size)

    def forward(
        self, content: Tensor, guess: Predictions, alive: Tensor, values: Tensor, canvas: Tensor
    ) -> tuple[Tensor, Predictions]:
        logits, params = guess.logits.detach(), guess.params.detach()
        with full_precision(params):
            sides = self.shape.sample(params)
            grid, middles = self.grid @ sides.flatten(2, 3), self.shape.middle(sides)
            rivals = find_rivals(sides, middles, logits, alive)
            samples = F.grid_sample(values.float(), 2 * grid / canvas - 1, align_corners=False)
        layout = (grid - middles[:, :, None]).flatten(2)
        size = layout.abs().mean(dim=-1, keepdim=True) + 1
        description = torch.cat(
            [layout / size / 2, size.log() - 3, logits[..., None].sigmoid()], -1
        )

        seen = self.read(samples.permute(0, 2, 3, 1).flatten(2)) + self.describe(description)
        content = self.digest(self.add_image(content, seen))
        content = self.feedforward(self.add_others(content, self.attention(content, *rivals)))
        params = self.shape.correct(params, 0.1 * self.deltas(content))
        return content, Predictions(logits + self.score(content)[..., 0], params)


@DECODER_REGISTRY.register()
class GridDecoder(nn.Module):
    """Refines the proposals of :class:`DenseProposals`, reading the finest level."""

    @configurable
    def __init__(self, *, shape: Shape, layers: int, width: int, **layer: Any) -> None:
        super().__init__()
        self.embed = nn.Linear(width, _WIDTH)
        self.value = nn.Conv2d(width, _SAMPLED_WIDTH, 1)
        self.layers = nn.ModuleList(GridLayer(shape, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        head = cfg.MODEL.PB_HEAD
        return {
            "shape": shape,
            "layers": head.DECODER_LAYERS,
            "width": cfg.MODEL.FUSION.WIDTH,
            "heads": head.HEADS,
            "hidden": head.FEEDFORWARD,
            "dropout": head.DROPOUT,
        }

    def forward(self, queries: Queries, pyramid: Pyramid) -> list[Predictions]:
        content, guess = self.embed(queries.content), queries.first_guess
        values, alive = self.value(pyramid.maps[0]), guess.logits > FAINTEST_LOGIT
        outputs = []
        for layer in self.layers:
            content, guess = layer(content, guess, alive, values, pyramid.canvas)
            outputs.append(guess)
        return outputs
