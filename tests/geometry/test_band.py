import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from projects_pbformer.geometry import Band, join_sides, signed_area, valid_outline

BOX = np.array(
    [[0.2, 0.3, 0.8, 0.3], [0.2, 0.6, 0.8, 0.6], [0.2, 0.3, 0.2, 0.6], [0.8, 0.3, 0.8, 0.6]]
)


def bent_box(order, seed):
    rng = np.random.default_rng(seed)
    return Band(np.pad(BOX, ((0, 0), (0, order - 1))) + rng.normal(0, 0.02, (4, order + 3)))


def test_coefficients_are_eq_3():
    curves = np.pad(BOX, ((0, 0), (0, 1)))
    curves[0, 4] = -0.09  # the top is y = (x - 0.5)^2 + 0.21
    expected = [
        [1, -1, 0.46, 0.2, 0.8],
        [0, 0, 0.6, 0.2, 0.8],
        [0, 0, 0.2, 0.3, 0.6],
        [0, 0, 0.8, 0.3, 0.6],
    ]
    np.testing.assert_allclose(Band(curves).coefficients(), np.ravel(expected), atol=1e-12)


@given(st.integers(1, 5), st.integers(0, 1000))
def test_eq_3_converts_both_ways_at_any_order(order, seed):
    band = bent_box(order, seed)
    theta = band.coefficients()
    assert theta.shape == (4 * (order + 3),)
    np.testing.assert_allclose(Band.from_coefficients(theta).curves, band.curves, atol=1e-8)
    for row, points, free in zip(theta.reshape(4, -1), band.sample(), (0, 0, 1, 1), strict=True):
        np.testing.assert_allclose(np.polyval(row[:-2], points[:, free]), points[:, 1 - free])


def test_a_side_that_runs_backwards_is_sorted_and_restored():
    # The ends of a horseshoe: its left and right sides run upwards from the top side.
    curves = [[0.1, 0.7, 0.9, 0.7, -0.6], [0.3, 0.6, 0.7, 0.6, -0.3]]
    band = Band(np.array([*curves, [0.1, 0.7, 0.3, 0.6, 0], [0.9, 0.7, 0.7, 0.6, 0]]))
    rows = band.coefficients().reshape(4, 5)
    assert (rows[:, 3] <= rows[:, 4]).all()
    np.testing.assert_allclose(Band.from_coefficients(rows).curves, band.curves, atol=1e-9)


@pytest.mark.parametrize("height", [0, 1e-12, 1e-6])
@pytest.mark.parametrize("order", [2, 4])
def test_a_vanishing_domain_stays_finite_and_keeps_its_ends(height, order):
    curves = bent_box(order, 0).curves
    curves[2, 3] = curves[2, 1] + height
    restored = Band.from_coefficients(Band(curves).coefficients())
    np.testing.assert_allclose(restored.curves[:, :4], curves[:, :4], atol=1e-6)


@given(st.integers(1, 4), st.integers(0, 1000))
def test_fitting_a_bands_points_gives_it_back(order, seed):
    band = bent_box(order, seed)
    np.testing.assert_allclose(Band.fit(band.sample(), order).curves, band.curves, atol=1e-9)


@given(arrays(float, (4, 5), elements=st.floats(-1, 1, width=16)))
def test_any_numbers_give_a_valid_clockwise_outline_or_none(curves):
    outline = valid_outline(join_sides(Band(curves).sample()))
    assert len(outline) == 0 or (shapely.Polygon(outline).is_valid and signed_area(outline) >= 0)


def test_sides_that_overshoot_their_corners_join_without_a_loop():
    curves = np.pad(BOX, ((0, 0), (0, 1)))
    curves[2:, 1] -= 0.05
    curves[:2, 0] -= 0.05
    assert shapely.Polygon(join_sides(Band(curves).sample())).is_valid
