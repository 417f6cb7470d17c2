"""The operator under deformable attention, twice: plainly, and quickly for a CPU.

Shapes, beside the package's:
    H: heads    D: channels a head    S: sampling points a level
"""

from typing import Any

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional as F

Sizes = list[tuple[int, int]]

_SAMPLES_AT_ONCE = 2**16  # so that their table and their indices stay in the cache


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
    # Queries go last, so that a GPU's neighbouring threads read and write neighbouring cells.
    grids = (2 * locations - 1).permute(3, 0, 2, 4, 1, 5).flatten(1, 2)  # (L, B * H, S, Q, 2)
    weights = weights.permute(3, 0, 2, 4, 1).flatten(1, 2)  # (L, B * H, S, Q)
    levels = values.permute(0, 2, 3, 1).split([h * w for h, w in sizes], dim=-1)
    total = values.new_zeros(())
    for level, size, grid, weight in zip(levels, sizes, grids, weights, strict=True):
        level = level.reshape(batch * heads, depth, *size)
        total = total + (F.grid_sample(level, grid, align_corners=False) * weight[:, None]).sum(2)
    return total.reshape(batch, heads * depth, -1).transpose(1, 2)


def sample_by_bags(values: Tensor, sizes: Sizes, locations: Tensor, weights: Tensor) -> Tensor:
    """The same as :func:`sample_by_grid`, and much quicker on a CPU.

    A query's answer is one weighted sum of rows of a table: four corners for each sample. So
    ``embedding_bag`` can add them up without storing any. A rim of zeros around each level stands
    in for bounds checks.
    """
    batch, queries, heads, _, points = weights.shape
    levels = values.transpose(1, 2).split([h * w for h, w in sizes], dim=2)
    rimmed = [
        F.pad(level.unflatten(2, size), (0, 0, 1, 2, 1, 2)).flatten(2, 3)
        for level, size in zip(levels, sizes, strict=True)
    ]
    tables = torch.cat(rimmed, dim=2).flatten(0, 1)  # (B * H, rows, D)

    def per_sample(per_level: list[int]) -> Tensor:
        return locations.new_tensor(per_level).repeat_interleave(points)[:, None]  # (L * S, 1)

    height, width = per_sample([h for h, _ in sizes]), per_sample([w for _, w in sizes])
    pitch = (width + 3).int()
    first_row = per_sample([sum(r.shape[2] for r in rimmed[:i]) for i in range(len(sizes))]).int()
    corner_rows = first_row + torch.stack([0 * pitch, 0 * pitch + 1, pitch, pitch + 1])

    def sample(table: Tensor, x: Tensor, y: Tensor, weight: Tensor) -> Tensor:
        x = (x * width + 0.5).nan_to_num().clamp(0 * width, width + 1)  # (heads, L * S, Q)
        y = (y * height + 0.5).nan_to_num().clamp(0 * height, height + 1)
        starts = table.shape[1] * torch.arange(len(table), dtype=torch.int32)[:, None, None]
        rows = (y.int() * pitch + x.int() + starts)[:, None] + corner_rows  # (heads, 4, L * S, Q)
        lower, right = weight * y.frac(), x.frac()
        upper, left = weight - lower, 1 - right
        shares = torch.cat([upper * left, upper * right, lower * left, lower * right], dim=1)
        bags = (v.flatten(1, -2).transpose(1, 2).flatten(0, 1).contiguous() for v in (rows, shares))
        return _WeightedRows.apply(table.flatten(0, 1), *bags)

    # Queries go last, because arithmetic on a short last axis isn't vectorised.
    columns = (
        numbers.flatten(3).permute(0, 2, 3, 1).contiguous().flatten(0, 1)
        for numbers in (*locations.unbind(-1), weights)
    )
    step = max(1, _SAMPLES_AT_ONCE // (queries * len(width)))
    answers = torch.cat([*map(sample, tables.split(step), *(c.split(step) for c in columns))])
    return answers.view(batch, heads, queries, -1).transpose(1, 2).flatten(2)


class _WeightedRows(torch.autograd.Function):
    """``embedding_bag``, with a gradient that doesn't first sort all of its indices."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, rows: Tensor, shares: Tensor) -> Tensor:
        ctx.save_for_backward(table, rows, shares)
        return F.embedding_bag(rows, table.detach(), per_sample_weights=shares.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, Tensor]:
        table, rows, shares = (tensor.detach() for tensor in ctx.saved_tensors)
        gradient, (bags, size) = gradient.contiguous(), rows.shape
        starts = torch.arange(bags + 1, dtype=torch.int32) * size
        matrix = csr_array((shares.ravel(), rows.ravel(), starts), (bags, len(table)))
        bag_of_each = torch.arange(bags, dtype=torch.int32).repeat_interleave(size)
        by_share = torch.ops.aten._embedding_bag_per_sample_weights_backward(
            gradient, table, rows.ravel(), starts[:-1], bag_of_each, mode=0
        )
        return torch.from_numpy(matrix.T @ gradient.numpy()), None, by_share.view(bags, size)
