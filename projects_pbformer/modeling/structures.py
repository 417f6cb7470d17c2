"""What the parts of the model hand to each other."""

import math
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor


@dataclass
class Pyramid:
    """Feature maps, finest first, each (B, C, h, w) and each covering the whole canvas."""

    maps: list[Tensor]
    canvas: Tensor  # (2,) width and height of the padded image
    pixels: int  # their product, for what must be known without reading a tensor

    def span(self, pixels: int) -> Tensor:
        """(2,): what the paper's shares are shares of, given ``MODEL.PB_HEAD.CANVAS``."""
        return self.canvas.new_full((2,), pixels) if pixels else self.canvas

    def sizes(self) -> list[tuple[int, int]]:
        """Each level's height and width."""
        return [(level.shape[2], level.shape[3]) for level in self.maps]

    def unit_cells(self) -> Tensor:
        """(L, 2): the width and height of each level's cells, in 0..1."""
        counts = [self.canvas.new_full((), n) for h, w in self.sizes() for n in (w, h)]
        return 1 / torch.stack(counts).view(-1, 2)

    def tokens(self) -> Tensor:
        """(B, N, C): every level's cells, row by row."""
        return flatten(self.maps)

    def unit_centres(self) -> Tensor:
        """(N, 2): the centre of each token's cell, in 0..1."""
        centres = []
        for level in self.maps:
            ys, xs = ((torch.arange(n, device=level.device) + 0.5) / n for n in level.shape[2:])
            centres.append(torch.stack(torch.meshgrid(xs, ys, indexing="xy"), -1).flatten(0, 1))
        return torch.cat(centres)

    def levels(self) -> Tensor:
        """(N,): the index of each token's level."""
        return torch.cat(
            [
                torch.full((level.shape[2] * level.shape[3],), index, device=level.device)
                for index, level in enumerate(self.maps)
            ]
        )


def flatten(maps: list[Tensor]) -> Tensor:
    """From (B, C, h, w) maps to (B, N, C) tokens."""
    return torch.cat([level.permute(0, 2, 3, 1).flatten(1, 2) for level in maps], dim=1)


def take(values: Tensor, indices: Tensor) -> Tensor:
    """``values[b, indices[b]]`` for each image: (B, N, ...) and (B, M...) give (B, M..., ...)."""
    starts = torch.arange(values.shape[0], device=values.device) * values.shape[1]
    return values.flatten(0, 1)[indices + starts.view(-1, *[1] * (indices.dim() - 1))]


@dataclass
class Predictions:
    """The paper's set H: a score and a shape for each query."""

    logits: Tensor  # (B, Q)
    params: Tensor  # (B, Q, P)

    def take(self, indices: Tensor) -> "Predictions":
        return Predictions(take(self.logits, indices), take(self.params, indices))

    def detach(self) -> "Predictions":
        return Predictions(self.logits.detach(), self.params.detach())


@dataclass
class Queries:
    """Where a decoder starts from."""

    content: Tensor  # (B, Q, C)
    first_guess: Predictions
    position: Tensor | None = None  # (B, Q, C), if the source has positional embeddings
    proposals: Predictions | None = None  # (B, N), if the queries were chosen among all cells


@dataclass
class Targets:
    """A batch's true texts, padded to one count."""

    sides: Tensor  # (B, T, 2, 4, K, 2): two namings of four sides. Padding is a unit square.
    counts: list[int]
    real: Tensor  # (B, T) bool: false for padding
    ignored: Tensor  # (B, H, W) bool, the don't-care regions
    weights: Tensor  # (B, 1), what each image's losses count for

    @classmethod
    def pad(cls, sides: list[Tensor], ignored: Tensor, filler: Tensor, crowd: int = 0) -> Self:
        """An image with more texts than ``crowd``, if that is set, counts as one with so many."""
        counts = [len(s) for s in sides]
        totals = torch.tensor(counts).to(filler.device, non_blocking=True)[:, None]
        real = torch.arange(max(1, *counts), device=filler.device) < totals
        padded = filler.expand(*real.shape, 2, -1, -1, -1)
        padded = padded.masked_scatter(real[..., None, None, None, None], torch.cat(sides))
        weights = ((crowd or math.inf) / totals).clamp(max=1)
        return cls(padded, counts, real, ignored, weights)

    @property
    def slots(self) -> int:
        return self.sides.shape[1]

    def is_ignored(self, points: Tensor) -> Tensor:
        """(B, M) bool: whether each of (B, M, 2) points lies in a don't-care region."""
        _, height, width = self.ignored.shape
        x, y = points.long().unbind(-1)
        return take(self.ignored.flatten(1), y.clamp(0, height - 1) * width + x.clamp(0, width - 1))
