"""The paper's equations, against values worked out by hand."""

import math

import numpy as np
import pytest
import torch

from projects_pbformer.geometry import four_sides, iou, join_sides
from projects_pbformer.modeling.fusions import CPA
from projects_pbformer.modeling.losses import SetCriterion, estimate_iou, focal_loss
from projects_pbformer.modeling.matcher import focal_cost, hungarian_match
from projects_pbformer.modeling.shapes import PolynomialBand, UnconstrainedBand
from projects_pbformer.modeling.structures import Predictions, Targets
from tests.models import arches, tiny_config

CANVAS = torch.tensor([200.0, 100.0])


def box_sides(x0, y0, x1, y1, points=3):
    corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], dtype=float)
    return torch.tensor(four_sides(corners, points), dtype=torch.float32)


def papers_criterion(**changes):
    shape = PolynomialBand(points=3, order=2)
    return SetCriterion(tiny_config("paper/total_text.yaml", **changes), shape)


def targets_of(*boxes, ignored=None):
    sides = [box_sides(*box).expand(2, -1, -1, -1) for box in boxes]
    sides = torch.stack(sides) if boxes else torch.zeros(0, 2, 4, 3, 2)
    ignored = torch.zeros(1, 100, 200, dtype=torch.bool) if ignored is None else ignored
    return Targets.pad([sides], ignored, box_sides(0, 0, 1, 1))


def predictions_of(criterion, scores, *boxes):
    params = criterion.shape.fit(torch.stack([box_sides(*box) for box in boxes]))
    return Predictions(torch.tensor([scores]).logit(), params[None])


def test_cpa_weights_each_level_by_a_softmax_over_scales():
    # exp() of these is 1, 2, 3 and 4, so the weights are tenths. The second channel is level.
    values = [math.log(n) for n in (1, 2, 3, 4)]
    levels = [
        torch.tensor([value, 8.0]).view(1, 2, 1, 1).expand(1, 2, size, size)
        for value, size in zip(values, (16, 8, 4, 2), strict=True)
    ]
    fused = CPA(channels=[1, 1, 1], width=2, norm="BN", enlarge=128).fuse(levels)
    for level, old, expected in zip(fused, levels, (0, 0.138629, 0.329584, 0.554518), strict=True):
        assert level.shape == old.shape
        np.testing.assert_allclose(level[0, 0], expected, atol=1e-6)
        np.testing.assert_allclose(level[0, 1], 2.0, atol=1e-6)


def test_cpa_attends_at_each_pixel_on_the_second_levels_grid():
    levels = [torch.zeros(1, 1, size, size) for size in (8, 4, 2, 1)]
    levels[1][0, 0, 1, 2] = math.log(5)
    _, attention = CPA.attend(levels)
    assert attention.shape == (4, 1, 1, 4, 4)
    np.testing.assert_allclose(attention[:, 0, 0, 1, 2], [1 / 8, 5 / 8, 1 / 8, 1 / 8], rtol=1e-6)
    np.testing.assert_allclose(attention[:, 0, 0, 1, 1], 1 / 4)


def test_eq_7_sums_over_the_sampled_points_in_image_units():
    criterion, true = papers_criterion(), box_sides(20, 20, 120, 60)
    params = criterion.shape.fit(true).view(4, 5).clone()
    params[0, 2] += 20  # the top ends 20 too far right: its points are off by 0, 10 and 20
    params[1, 4] += 5  # the bottom's middle sags by 5
    loss = criterion.fit_losses(params.flatten(), true[None], CANVAS)
    assert loss.item() == pytest.approx(30 / 200 + 5 / 100, abs=1e-5)


def test_eq_5_pays_for_a_wrong_length_only_at_its_end():
    shape, true = UnconstrainedBand(points=3, order=2), box_sides(20, 20, 120, 60)
    params = shape.fit(true).view(4, 5).clone()
    params[0, 2] += 20
    params[1, 4] += 5
    params[3, [0, 2]] += 1  # the right side is 1 off at its three points
    np.testing.assert_allclose(shape.errors(params.flatten(), true), [20 + 3, 5], atol=1e-3)


def test_eq_10():
    # c = 0.8: -0.25 * 0.2^2 * ln 0.8 + 0.75 * 0.8^2 * ln 0.2
    cost = focal_cost(torch.tensor(0.8).logit(), alpha=0.25, gamma=2)
    assert cost.item() == pytest.approx(0.00223144 - 0.77253020, abs=1e-6)


def test_eq_12():
    losses = focal_loss(torch.tensor([0.8, 0.8]).logit(), torch.tensor([1.0, 0.0]), 0.25, 2)
    np.testing.assert_allclose(losses, [0.00223144, 0.77253020], atol=1e-6)


def test_eq_11_adds_the_matched_fit_to_twice_the_focal_loss():
    criterion = papers_criterion()
    predictions = predictions_of(criterion, [0.8, 0.8], (150, 70, 190, 90), (22, 20, 122, 60))
    losses = criterion(predictions, targets_of((20, 20, 120, 60)), CANVAS)
    assert losses["shape"].item() == pytest.approx(12 * 2 / 200, abs=1e-5)
    assert losses["score"].item() == pytest.approx(2 * (0.00223144 + 0.77253020), abs=1e-5)


def test_of_two_equal_outlines_the_more_confident_is_matched():
    criterion, box = papers_criterion(), (20, 20, 120, 60)
    predictions = predictions_of(criterion, [0.3, 0.6], box, box)
    assert criterion.match(predictions, targets_of(box), CANVAS)[0].tolist() == [[False, True]]


def test_matching_is_optimal_and_not_greedy():
    costs = torch.tensor([[1.0, 2.0], [2.0, 10.0]]).expand(2, -1, -1)
    assert hungarian_match(costs, [2, 0]).tolist() == [[1, 0], [-1, -1]]


def test_reported_one_nan_in_the_outputs_doesnt_stop_the_matcher():
    assert hungarian_match(torch.tensor([[[math.nan], [3.0]]]), [1]).tolist() == [[-1, 0]]


def test_an_ignored_region_is_neither_text_nor_background():
    criterion, ignored = papers_criterion(), torch.zeros(1, 100, 200, dtype=torch.bool)
    predictions = predictions_of(criterion, [0.8], (20, 20, 120, 60))
    assert criterion(predictions, targets_of(), CANVAS)["score"] > 1
    ignored[0, 20:60, 20:120] = True
    assert criterion(predictions, targets_of(ignored=ignored), CANVAS) == {"score": 0, "shape": 0}


def test_in_units_of_the_text_a_miss_costs_the_same_at_any_size():
    criterion = papers_criterion(MODEL__PB_LOSS__FIT_UNIT="text")
    small, large = (
        criterion.fit_losses(
            criterion.shape.fit(box_sides(k, 0, 9 * k, 2 * k)),
            box_sides(0, 0, 8 * k, 2 * k)[None],
            CANVAS,
        )
        for k in (1, 10)
    )
    assert small.item() == pytest.approx(12 / 4, rel=1e-4) == large.item()


def test_the_iou_estimate_follows_the_true_iou():
    inner, outer = box_sides(10, 10, 60, 30), box_sides(0, 0, 100, 40)
    assert estimate_iou(inner, outer).item() == pytest.approx(0.25)
    assert estimate_iou(outer, inner).item() == pytest.approx(0.25)
    for seed in range(10):
        true = four_sides(arches(seed)[1][0])
        moved = true + np.random.default_rng(seed).normal(0, 3, 2)
        estimate = estimate_iou(torch.tensor(moved), torch.tensor(true)).item()
        assert estimate == pytest.approx(iou(join_sides(moved), join_sides(true)), abs=0.07)
