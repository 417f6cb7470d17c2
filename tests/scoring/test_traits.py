import pytest
from pytest import approx

from projects_pbformer.scoring import curvature, relative_size
from tests.scoring.shapes import arc, box, polygon


def test_size_is_the_long_side_of_the_box_over_the_long_side_of_the_photo():
    assert relative_size(box(10, 90).polygon, 100, 200) == 0.4
    assert relative_size(box(0, 10, top=0, bottom=50).polygon, 200, 100) == 0.25


@pytest.mark.parametrize("turn", [0, 45, 90, 200])
@pytest.mark.parametrize("degrees", [30, 90, 180])
def test_curvature_is_the_angle_of_an_arc_however_it_lies(degrees, turn):
    points = arc(degrees, turn=turn).polygon
    assert curvature(points) == approx(degrees, abs=2)
    assert curvature(points[::-1]) == approx(degrees, abs=2)


@pytest.mark.parametrize(
    "label",
    [
        box(0, 100),
        polygon(0, 0, 30, 30, 90, 90, 80, 100, 50, 70, -10, 10),
        polygon(0, 0, 1, 1, 2, 2, 3, 3, 4, 4),
    ],
)
def test_straight_text_has_no_curvature(label):
    assert curvature(label.polygon) == approx(0, abs=0.1)
