import numpy as np
import pytest

from projects_pbformer.geometry import signed_area
from projects_pbformer.geometry.strip import straighten
from tests.runtime.shapes import arc, box, rotated

NOISE = np.random.default_rng(0).integers(0, 256, (120, 160, 3), dtype=np.uint8)
# Each pixel's colour is its position, so a strip shows where it was sampled.
RAMP = np.dstack([*np.mgrid[:256, :256][::-1], np.zeros((256, 256))]).astype(np.uint8)
ARCH = arc((128, 150), 70, 100, -80, 80, points=40)


def test_a_level_box_is_copied_pixel_for_pixel():
    assert (straighten(NOISE, box(10, 20, 90, 30)).image == NOISE[20:50, 10:100]).all()


def test_the_margin_is_a_share_of_the_height_on_every_side():
    assert (straighten(NOISE, box(10, 20, 90, 30), margin=0.1).image == NOISE[17:53, 7:103]).all()


def test_a_vertical_word_runs_downwards_but_a_letter_stays_upright():
    assert (straighten(NOISE, box(10, 20, 20, 80)).image == np.rot90(NOISE[20:100, 10:30])).all()
    assert (straighten(NOISE, box(10, 20, 20, 28)).image == NOISE[20:48, 10:30]).all()


@pytest.mark.parametrize("degrees", [-70, -45, 0, 45, 70])
def test_a_slanted_word_runs_rightwards_and_is_not_mirrored(degrees):
    polygon = rotated(box(68, 113, 120, 30), degrees, (128, 128))
    strip = straighten(RAMP, polygon[::-1])
    assert strip.image.shape == (30, 120, 3)
    assert strip.to_photo(box(0, 0, 120, 30)) == pytest.approx(polygon, abs=1e-3)


def test_an_arch_is_unrolled_in_even_steps():
    strip = straighten(RAMP, ARCH)
    height, width = strip.image.shape[:2]
    assert (height, width) == (30, round(85 * np.radians(160)))
    x, y = (strip.to_photo(np.linspace([0, 15], [width, 15], 9)) - (128, 150)).T
    assert np.degrees(np.arctan2(x, -y)) == pytest.approx(np.linspace(-80, 80, 9), abs=0.2)


@pytest.mark.parametrize("quarters", [0, 1, 2, 3, -1])
@pytest.mark.parametrize("height", [None, 12, 64])
def test_pixels_map_back_to_where_they_came_from(quarters, height):
    strip = straighten(RAMP, ARCH, height, margin=0.1)
    assert strip.image.shape[0] == (height or 36)
    strip = strip.turned(quarters + 1).turned(-1)
    rows, columns = strip.image.shape[:2]
    centres = np.dstack(np.mgrid[:rows, :columns][::-1]) + 0.5
    assert np.abs(strip.to_photo(centres) - 0.5 - strip.image[..., :2]).max() < 1.3
    assert signed_area(strip.to_photo(box(1, 1, 4, 4))) > 0


def test_shrinking_averages_fine_stripes_to_grey():
    stripes = np.tile(np.uint8([0, 255]), (400, 400))
    assert np.abs(straighten(stripes, box(20, 20, 700, 310), 32).image - 127.5).max() < 16


@pytest.mark.parametrize(
    "polygon",
    [box(-50, -9, 99, 20), box(500, 500, 40, 9), box(5, 5, 0.4, 0.2), box(0, 0, 9, 9)[:3]],
)
def test_odd_outlines_give_an_image(polygon):
    assert straighten(NOISE, polygon).image.size >= 3


def test_a_line_longer_than_opencv_can_index():
    assert straighten(np.zeros((9, 40_000), np.uint8), box(0, 0, 40_000, 9)).image.shape[1] > 30_000
