"""A 3 x 3 convolution in a quarter of the products, by Winograd's F(4 x 4, 3 x 3).

See Lavin and Gray (2016), whose names for the three matrices these are. oneDNN has no such kernel
for a CPU's fp32. Maps are (B, H, W, C) here, and T counts the tiles of a whole batch.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F


def _in_two_dimensions(*rows: tuple[float, ...]) -> Tensor:
    matrix = torch.tensor(rows, dtype=torch.float32)
    return torch.kron(matrix, matrix)


_B = _in_two_dimensions(
    (4, 0, -5, 0, 1, 0),
    (0, -4, -4, 1, 1, 0),
    (0, 4, -4, -1, 1, 0),
    (0, -2, -1, 2, 1, 0),
    (0, 2, -1, -2, 1, 0),
    (0, 4, 0, -5, 0, 1),
)
_G = _in_two_dimensions((6, 0, 0), (-4, -4, -4), (-4, 4, -4), (1, 2, 4), (1, -2, 4), (0, 0, 24))
_G /= 24**2
_A = _in_two_dimensions(
    (1, 1, 1, 1, 1, 0), (0, 1, -1, 2, -2, 0), (0, 1, 1, 4, 4, 0), (0, 1, -1, 8, -8, 1)
)


def convolve(level: Tensor, weight: Tensor) -> Tensor:
    """The same as ``F.conv2d(level, weight, padding=1)``."""
    return _Convolution.apply(level.permute(0, 2, 3, 1), weight).permute(0, 3, 1, 2)


class _Convolution(torch.autograd.Function):
    """Autograd's own gradient of overlapping tiles would cost more than the products save."""

    @staticmethod
    def forward(ctx: Any, level: Tensor, weight: Tensor) -> Tensor:
        batch, height, width, _ = level.shape
        tiles = _transformed(_B, _tiles(level, rim=1))  # (36, T, C)
        filters = _transformed(_G, weight.permute(2, 3, 1, 0))  # (36, C, D)
        ctx.save_for_backward(tiles, filters)
        blocks = _transformed(_A, tiles @ filters)  # (16, T, D)
        return _cropped(_laid_out(blocks, batch, height), height, width, rim=0).contiguous()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        tiles, filters = ctx.saved_tensors
        batch, height, width, _ = gradient.shape
        products = _transformed(_A.T, _tiles(gradient, rim=0))  # (36, T, D)
        by_weight = _transformed(_G.T, products.mT @ tiles).unflatten(0, (3, 3))
        by_tile = _laid_out(_transformed(_B.T, products @ filters.mT), batch, height)
        by_level = _cropped(_overlapped(by_tile), height, width, rim=1)
        return by_level.contiguous(), by_weight.permute(2, 3, 0, 1)


def _transformed(matrix: Tensor, tiles: Tensor) -> Tensor:
    """(M, N) times (N, ..., C), whose N may be two axes: (M, the rest, C)."""
    return (matrix @ tiles.reshape(matrix.shape[1], -1)).view(len(matrix), -1, tiles.shape[-1])


def _tiles(level: Tensor, rim: int) -> Tensor:
    """(S, S, B, rows, columns, C): blocks of 4 x 4, each with a rim of its neighbours."""
    _, height, width, _ = level.shape
    padded = F.pad(level, (0, 0, rim, rim + -width % 4, rim, rim + -height % 4))
    side = 4 + 2 * rim
    return padded.unfold(1, side, 4).unfold(2, side, 4).permute(4, 5, 0, 1, 2, 3)


def _laid_out(tiles: Tensor, batch: int, height: int) -> Tensor:
    """From (S * S, T, C) to (B, rows, S, columns, S, C)."""
    side, rows = round(len(tiles) ** 0.5), -(-height // 4)
    return tiles.view(side, side, batch, rows, -1, tiles.shape[-1]).permute(2, 3, 0, 4, 1, 5)


def _overlapped(tiles: Tensor) -> Tensor:
    """Tiles of 6 x 6, added up into blocks of 4 x 4. There is one more row and column of those."""
    batch, rows, _, columns, _, channels = tiles.shape
    blocks = tiles.new_zeros(batch, rows + 1, 4, columns + 1, 4, channels)
    blocks[:, :-1, :, :-1] = tiles[:, :, :4, :, :4]
    blocks[:, 1:, :2, :-1] += tiles[:, :, 4:, :, :4]
    blocks[:, :-1, :, 1:, :2] += tiles[:, :, :4, :, 4:]
    blocks[:, 1:, :2, 1:, :2] += tiles[:, :, 4:, :, 4:]
    return blocks


def _cropped(blocks: Tensor, height: int, width: int, rim: int) -> Tensor:
    return blocks.flatten(3, 4).flatten(1, 2)[:, rim : rim + height, rim : rim + width]
