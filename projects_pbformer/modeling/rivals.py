"""Self-attention among a query's nearest rivals, knowing how they overlap.

That lets queries learn which of two duplicates should yield, with no NMS, and alike on a small crop
and on a full page.

Shapes, beside the package's:
    R: rivals of a query    H: heads
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .dense_proposals import FEWEST_QUERIES
from .structures import take

_PAIR_WIDTH = 32
_PAIR_FEATURES = 8


class Rivals(NamedTuple):
    indices: Tensor  # (B, Q, R)
    visible: Tensor  # (B, Q, R): whether each is a live query other than the one itself
    features: Tensor  # (B, Q, R, 8) of each pair


def find_rivals(sides: Tensor, middles: Tensor, logits: Tensor, alive: Tensor) -> Rivals:
    """Each query's nearest others, taking every outline as a Gaussian."""
    points = sides.flatten(2, 3)  # (B, Q, 4K, 2)
    centred = points - points.mean(dim=2, keepdim=True)
    dx, dy = centred.unbind(-1)
    # (B, Q, 3). One more square pixel keeps a flat outline's covariance invertible.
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
    distances = torch.stack(own, dim=2) @ torch.stack(other, dim=1)  # (B, Q, Q)
    distances = distances.minimum(distances.transpose(1, 2)) + 1e9 * ~alive[:, None]
    rivals = distances.topk(FEWEST_QUERIES, largest=False).indices
    itself = rivals == torch.arange(rivals.shape[1], device=rivals.device)[:, None]

    mine, theirs = spread[:, :, None], take(spread, rivals)
    apart, both = take(middles, rivals) - middles[:, :, None], (mine + theirs) / 2
    my_size, their_size = _determinant(mine).log(), _determinant(theirs).log()
    # Bhattacharyya's coefficient, with a faster fall by distance, stands in for the IoU.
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
    return Rivals(rivals, take(alive, rivals) & ~itself, torch.stack(features, dim=-1))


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

    def forward(self, content: Tensor, rivals: Rivals) -> Tensor:
        pairs, visible = self.pair(rivals.features), rivals.visible[..., None]
        queries = self.query(content).unflatten(-1, (1, self.heads, -1))  # (B, Q, 1, H, C / H)
        theirs = take(self.key_value(content), rivals.indices)  # (B, Q, R, 2C)
        keys, values = theirs.unflatten(-1, (2, self.heads, -1)).unbind(3)
        affinity = (queries * keys).sum(-1) * keys.shape[-1] ** -0.5 + self.bias(pairs)
        affinity = affinity.masked_fill(~visible, -1e4)  # (B, Q, R, H)
        # One more entry of 0 lets a query that has no rival attend to nothing.
        weights = F.pad(affinity, (0, 0, 0, 1)).softmax(dim=2)[:, :, :-1]
        heard = (weights[..., None] * values).sum(dim=2).flatten(2)
        return self.output(torch.cat([heard, (pairs * visible).amax(dim=2)], dim=-1))
