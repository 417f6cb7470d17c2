"""Multi-scale deformable attention (Zhu et al., 2021) in plain PyTorch."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import UserError
from .layers import full_precision
from .sampling import sample_by_bags, sample_by_grid
from .structures import Pyramid


class DeformableAttention(nn.Module):
    """Each of a query's H heads looks at S points on every level, near its reference point."""

    def __init__(self, width: int, heads: int, levels: int, points: int) -> None:
        super().__init__()
        if width % heads:
            raise UserError(f"MODEL.FUSION.WIDTH is {width}, which {heads} heads can't share")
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
        self, queries: Tensor, references: Tensor, steps: Tensor, tokens: Tensor, pyramid: Pyramid
    ) -> Tensor:
        """(B, Q, C) queries read (B, N, C) tokens.

        Args:
            references: (B or 1, Q, H or 1, 2) in 0..1.
            steps: The unit of the offsets, in 0..1. It broadcasts to (B, Q, H, L, S, 2).
        """
        heads, levels, points = self.layout
        offsets = self.offsets(queries).unflatten(-1, (heads, levels, points, 2)).float()
        # Broadcasting over a short last axis isn't vectorised, so the small operands are filled.
        references = references.repeat(1, 1, 1, levels * points).unflatten(-1, (levels, points, 2))
        locations = references + self.scale(offsets, steps)  # (B, Q, H, L, S, 2)
        weights = self.weights(queries).unflatten(-1, (heads, -1)).float().softmax(-1)
        values = self.value(tokens).unflatten(-1, (heads, -1)).float()  # (B, N, H, C / H)

        # Bags neither export nor compile.
        plain = values.is_cpu and not torch.compiler.is_compiling()
        sample = sample_by_bags if plain else sample_by_grid
        with full_precision(values):
            seen = sample(values, pyramid.sizes(), locations, weights.view(locations.shape[:-1]))
        return self.output(seen)

    def scale(self, offsets: Tensor, steps: Tensor) -> Tensor:
        """(B, Q, H, L, S, 2) offsets, from units of ``steps`` to 0..1."""
        return offsets * steps.expand(*steps.shape[:-3], *offsets.shape[-3:]).contiguous()
