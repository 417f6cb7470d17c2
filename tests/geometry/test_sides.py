import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.geometry import (
    Band,
    four_sides,
    iou,
    join_sides,
    side_namings,
    valid_outline,
)
from projects_pbformer.labels import read_labels

BOX = np.array([[10.0, 20], [110, 20], [110, 50], [10, 50]])


def turned(polygon, degrees):
    return (polygon @ [1, 1j] * np.exp(1j * np.radians(degrees))).view(float).reshape(-1, 2)


def arch(degrees, outer=7, inner=7):
    def curve(radius, count):
        angles = np.radians(np.linspace(-degrees / 2, degrees / 2, count))
        return radius * np.stack([np.sin(angles), -np.cos(angles)], axis=1)

    return np.concatenate([curve(110, outer), curve(90, inner)[::-1]])


def band_iou(polygon):
    return iou(polygon, valid_outline(join_sides(Band.fit(four_sides(polygon)).sample())))


def test_a_box_gives_its_edges_in_the_order_of_eq_3():
    top, bottom, left, right = four_sides(BOX, points=3)
    np.testing.assert_allclose(top, [[10, 20], [60, 20], [110, 20]])
    np.testing.assert_allclose(bottom, [[10, 50], [60, 50], [110, 50]])
    np.testing.assert_allclose(left, [[10, 20], [10, 35], [10, 50]])
    np.testing.assert_allclose(right, [[110, 20], [110, 35], [110, 50]])


def test_points_are_evenly_spaced_along_the_variable_as_in_eq_4():
    np.testing.assert_allclose(np.diff(four_sides(arch(120))[0, :, 0], 2), 0, atol=1e-5)
    np.testing.assert_allclose(np.diff(four_sides(turned(arch(120), 90))[2, :, 1], 2), 0, atol=1e-5)


@pytest.mark.parametrize("degrees", [40, 120, 180, 270])
@pytest.mark.parametrize("counts", [(7, 7), (6, 5), (60, 45)])
def test_the_corners_of_an_arch_are_its_ends(degrees, counts):
    polygon = arch(degrees, *counts)
    corners = four_sides(polygon)[:2, [0, -1]].reshape(4, 2)
    ends = polygon[[0, counts[0] - 1, counts[0], -1]]
    assert sorted(corners.round(6).tolist()) == sorted(ends.round(6).tolist())


@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=3, max_size=12),
    st.integers(0, 11),
    st.booleans(),
)
def test_the_first_point_and_the_direction_change_nothing(points, start, reverse):
    polygon = np.array(points, dtype=float)
    if not len(valid_outline(polygon)):
        return
    other = np.roll(polygon, start, axis=0)[:: -1 if reverse else 1]
    assert np.isfinite(side_namings(polygon)).all()
    np.testing.assert_allclose(side_namings(other), side_namings(polygon), atol=1e-6)


@pytest.mark.parametrize("degrees, ambiguous", [(0, False), (20, False), (44, True), (90, False)])
def test_both_namings_are_right_only_near_45_degrees(degrees, ambiguous):
    best, second = side_namings(turned(BOX, degrees))
    assert (best != second).any() == ambiguous


@given(st.floats(0, 360), st.floats(5, 80))
def test_a_band_fits_a_gentle_arch_at_any_angle(angle, degrees):
    assert band_iou(turned(arch(degrees), angle)) > 0.75


def test_a_bow_tie_is_a_box_with_two_corners_swapped():
    np.testing.assert_allclose(four_sides(BOX[[0, 2, 1, 3]]), four_sides(BOX))


def test_a_line_has_no_sides():
    with pytest.raises(ValueError, match="without area"):
        four_sides(np.array([[0.0, 0], [5, 5], [10, 10]]))


@pytest.mark.parametrize("name", ["total-text-gt.zip", "ctw1500-gt.zip"])
def test_bands_fit_real_labels(real_data, name):
    images = read_labels(real_data / "scoring" / name).images
    polygons = [label.polygon for image in images for label in image.labels if label.usable]
    ious = np.array([band_iou(polygon) for polygon in polygons])
    assert len(ious) > 2000
    assert ious.mean() >= 0.96
    assert (ious <= 0.5).mean() <= 0.001
    for polygon in polygons[::5]:
        other = np.roll(polygon[::-1], 3, axis=0)
        np.testing.assert_allclose(four_sides(other), four_sides(polygon), atol=1e-6)
