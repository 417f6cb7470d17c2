"""The two forms of deformable attention's sampling, forward, in one of the paper's encoder layers.

python benchmarks/deformable_attention.py
"""

import timeit
from functools import partial

import torch

from projects_pbformer.modeling.deformable_attention import sample_by_bags, sample_by_grid
from projects_pbformer.modeling.structures import Pyramid

SIZES = [(side, side) for side in (128, 64, 32, 16)]
HEADS, DEPTH, POINTS = 8, 32, 4


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    maps = [torch.empty(1, 1, *size) for size in SIZES]
    centres = Pyramid(maps, torch.full((2,), 800), 800**2).unit_centres()
    shape = (1, len(centres), HEADS, len(SIZES), POINTS)
    offsets = 3 * torch.randn(*shape, 2) / torch.tensor(SIZES)[:, None]  # a few cells on each level
    values, weights = torch.randn(*shape[:3], DEPTH), torch.rand(shape)
    arguments = values, SIZES, centres[:, None, None, None] + offsets, weights
    torch.testing.assert_close(
        sample_by_bags(*arguments), sample_by_grid(*arguments), atol=1e-3, rtol=0
    )

    grid, bags = (
        min(timeit.repeat(partial(sample, *arguments), number=1, repeat=7))
        for sample in (sample_by_grid, sample_by_bags)
    )
    print(f"{len(centres):,} tokens, {torch.get_num_threads()} threads")
    print(f"grid_sample {grid:.3f} s, embedding_bag {bags:.3f} s: {grid / bags:.1f} times as fast")


if __name__ == "__main__":
    main()
