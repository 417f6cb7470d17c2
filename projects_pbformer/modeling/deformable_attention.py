"""Multi-scale deformable attention (Zhu et al., 2021) in plain PyTorch.

Shapes, beside the package's:
    H: heads    D: channels a head    S: sampling points a level
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .structures import Pyramid

Sizes = list[tuple[int, int]]


def sample_by_grid(values: Tensor, sizes: Sizes, locations: Tensor, weights: Tensor) -> Tensor:
    """A weighted sum of bilinear samples, which are zero outside the maps.

    Args:
        values: (B, N, H, D), the levels' cells row by row.
        sizes: Each level's height and width.
        locations: (B, Q, H, L, S, 2) in 0..1.
        weights: (B, Q, H, L, S).

    Returns:
        (B, Q, H * D).
    """
    batch, _, heads, depth = values.shape
    grids = (2 * locations - 1).transpose(1, 2).flatten(0, 1)  # (B * H, Q, L, S, 2)
    weights = weights.transpose(1, 2).flatten(0, 1)[:, None]  # (B * H, 1, Q, L, S)
    levels = values.permute(0, 2, 3, 1).split([h * w for h, w in sizes], dim=-1)
    total = values.new_zeros(())
    for index, (level, size) in enumerate(zip(levels, sizes, strict=True)):
        level = level.reshape(batch * heads, depth, *size)
        samples = F.grid_sample(level, grids[:, :, index], align_corners=False)
        total = total + (samples * weights[:, :, :, index]).sum(-1)
    return total.reshape(batch, heads * depth, -1).transpose(1, 2)


def sample_by_bags(values: Tensor, sizes: Sizes, locations: Tensor, weights: Tensor) -> Tensor:
    """The same as :func:`sample_by_grid`, and much quicker forward on a CPU.

    A query's answer is one weighted sum of rows of a table: four corners for each sample. So
    ``embedding_bag`` can add them up without storing any. A rim of zeros around each level stands
    in for bounds checks. One head goes at a time, so that its table stays in the cache.
    """
    batch, _, heads, _ = values.shape
    levels = values.transpose(1, 2).split([h * w for h, w in sizes], dim=2)
    rimmed = [
        F.pad(level.unflatten(2, size), (0, 0, 1, 2, 1, 2)).flatten(2, 3)
        for level, size in zip(levels, sizes, strict=True)
    ]
    tables = torch.cat(rimmed, dim=2)  # (B, H, rows, D)

    def per_sample(per_level: list[int]) -> Tensor:
        return locations.new_tensor(per_level).repeat_interleave(locations.shape[4])

    height, width = per_sample([h for h, _ in sizes]), per_sample([w for _, w in sizes])
    pitch = (width + 3).int()
    first_row = per_sample([sum(r.shape[2] for r in rimmed[:i]) for i in range(len(sizes))]).int()
    corner_rows = first_row + torch.stack([0 * pitch, 0 * pitch + 1, pitch, pitch + 1])

    answers = []
    for image in range(batch):
        for head in range(heads):
            x, y = locations[image, :, head].flatten(1, 2).permute(2, 0, 1).contiguous()
            x = (x * width + 0.5).nan_to_num().clamp(min=0).minimum(width + 1)  # (Q, L * S)
            y = (y * height + 0.5).nan_to_num().clamp(min=0).minimum(height + 1)
            rows = (y.int() * pitch + x.int())[:, None] + corner_rows
            weight = weights[image, :, head].flatten(1)
            lower, right = weight * y.frac(), x.frac()
            upper, left = weight - lower, 1 - right
            shares = torch.cat([upper * left, upper * right, lower * left, lower * right], dim=1)
            answers.append(
                F.embedding_bag(
                    rows.flatten(1), tables[image, head], per_sample_weights=shares, mode="sum"
                )
            )
    return torch.stack(answers).unflatten(0, (batch, heads)).transpose(1, 2).flatten(2)


class DeformableAttention(nn.Module):
    """Each query looks at a few points on every level, near its reference point."""

    def __init__(self, width: int, heads: int, levels: int, points: int) -> None:
        super().__init__()
        self.layout = heads, levels, points
        self.offsets = nn.Linear(width, heads * levels * points * 2)
        self.weights = nn.Linear(width, heads * levels * points)
        self.value = nn.Linear(width, width)
        self.output = nn.Linear(width, width)

        # At first each head looks its own way, with its points one cell apart and equal in weight.
        angles = torch.arange(heads) * (2 * math.pi / heads)
        rays = F.normalize(torch.stack([angles.cos(), angles.sin()], -1), p=math.inf, dim=-1)
        start = rays[:, None, None] * torch.arange(1, points + 1)[:, None]
        self.offsets.bias.data = start.expand(heads, levels, points, 2).flatten().clone()
        for zero in (self.offsets.weight, self.weights.weight, self.weights.bias):
            nn.init.zeros_(zero)
        for projection in (self.value, self.output):
            nn.init.xavier_uniform_(projection.weight)
            nn.init.zeros_(projection.bias)

    def forward(
        self, queries: Tensor, references: Tensor, tokens: Tensor, pyramid: Pyramid
    ) -> Tensor:
        """(B, Q, C) queries at (B or 1, Q, 2) references in 0..1 read (B, N, C) tokens."""
        heads, levels, points = self.layout
        sizes = [(level.shape[2], level.shape[3]) for level in pyramid.maps]
        cells = torch.stack([references.new_full((), n) for h, w in sizes for n in (w, h)])
        offsets = self.offsets(queries).unflatten(-1, (heads, levels, points, 2)).float()
        locations = references[:, :, None, None, None] + offsets / cells.view(levels, 1, 2)
        weights = self.weights(queries).unflatten(-1, (heads, -1)).float().softmax(-1)
        values = self.value(tokens).unflatten(-1, (heads, -1)).float()

        # Bags are no quicker backward, and neither export nor compile as well.
        plain = values.is_cpu and not values.requires_grad and not torch.compiler.is_compiling()
        sample = sample_by_bags if plain else sample_by_grid
        return self.output(sample(values, sizes, locations, weights.view(locations.shape[:-1])))
