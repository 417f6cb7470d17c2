import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.geometry import four_sides, iou, resample, side_namings, signed_area
from projects_pbformer.geometry.rails import (
    half_turned,
    locate,
    long_sides,
    measure,
    quarter_turned,
    to_chains,
    to_photo,
    to_rings,
)
from projects_pbformer.geometry.sides import name_chains


def arch(turn=0.0, bend=1.5, points=33):
    angles = turn + np.linspace(-bend / 2, bend / 2, points)
    along = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    return np.stack([110 * along, 90 * along])


@given(st.floats(-3, 3), st.floats(0.3, 3))
def test_locating_undoes_the_mapping_to_the_photo(turn, bend):
    rails = arch(turn, bend)[None]
    u, v = np.random.default_rng(0).uniform(0, 1, (2, 1, 50))
    np.testing.assert_allclose(locate(rails, to_photo(rails, u, v)), (u, v), atol=0.015)


@given(st.floats(-3, 3))
def test_long_sides_follow_the_text_and_never_mirror_it(turn):
    ring = to_rings(arch(turn))
    rails = long_sides(four_sides(ring))
    np.testing.assert_allclose(measure(rails), (150, 20), rtol=0.05)
    assert signed_area(to_rings(rails)) > 0


def test_turned_rails_keep_their_outline():
    rails = arch(bend=0.3)
    for turned in (half_turned(rails), quarter_turned(rails)):
        assert signed_area(to_rings(turned)) > 0
        assert iou(to_rings(turned), to_rings(rails)) > 0.9
    np.testing.assert_allclose(measure(quarter_turned(rails)), measure(rails)[::-1], rtol=0.02)


def test_naming_many_at_once_is_naming_each():
    many = np.stack([arch(turn, points=7) for turn in np.linspace(-3, 3, 11)])
    alone = [side_namings(to_rings(rails)) for rails in many]
    np.testing.assert_allclose(name_chains(to_chains(many)), alone, atol=1e-6)


def test_resampling_keeps_lines_apart_and_survives_one_of_no_length():
    lines = np.array([[[0, 0], [1, 0], [4, 0]], [[7, 7]] * 3, [[0, 9], [0, 5], [0, 1]]], float)
    expected = [[[0, 0], [2, 0], [4, 0]], [[7, 7]] * 3, [[0, 9], [0, 5], [0, 1]]]
    np.testing.assert_allclose(resample(lines, 3), expected)
