import math
from itertools import product

import pytest
import torch

from projects_pbformer.modeling import sampling
from projects_pbformer.modeling.sampling import sample_by_bags, sample_by_grid

SIZES = [(4, 6), (2, 3), (1, 1)]


def reference(values, sizes, locations, weights):
    """One sample and one corner at a time."""
    batch, queries, heads, levels, points = weights.shape
    result = values.new_zeros(batch, queries, heads, values.shape[-1])
    for b, q, h, level, p in product(*map(range, (batch, queries, heads, levels, points))):
        height, width = sizes[level]
        first = sum(rows * columns for rows, columns in sizes[:level])
        x = locations[b, q, h, level, p, 0] * width - 0.5
        y = locations[b, q, h, level, p, 1] * height - 0.5
        for row, column in product(
            *((math.floor(v.item()), math.floor(v.item()) + 1) for v in (y, x))
        ):
            if 0 <= row < height and 0 <= column < width:
                share = (1 - abs(x - column)) * (1 - abs(y - row)) * weights[b, q, h, level, p]
                result[b, q, h] += share * values[b, first + row * width + column, h]
    return result.flatten(2)


@pytest.mark.parametrize("sample", [sample_by_grid, sample_by_bags])
def test_values_and_gradients_equal_a_plain_reference(sample, monkeypatch):
    monkeypatch.setattr(sampling, "_SAMPLES_AT_ONCE", 100)  # three heads, and then the fourth
    torch.manual_seed(0)
    values = torch.randn(2, 31, 2, 3, dtype=torch.float64, requires_grad=True)
    locations = (torch.rand(2, 5, 2, 3, 2, 2, dtype=torch.float64) * 2 - 0.5).requires_grad_()
    weights = torch.rand(2, 5, 2, 3, 2, dtype=torch.float64, requires_grad=True)
    direction = torch.randn(2, 5, 6, dtype=torch.float64)

    def run(function):
        result = function(values, SIZES, locations, weights)
        return result, *torch.autograd.grad(result, (values, locations, weights), direction)

    torch.testing.assert_close(run(sample), run(reference))
