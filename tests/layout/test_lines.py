from itertools import pairwise

import numpy as np
import pytest

from projects_pbformer.geometry import iou
from projects_pbformer.geometry.rails import to_rings
from projects_pbformer.layout import rows_in_order
from projects_pbformer.legacy.ends import run_on
from tests.layout.pages import lines_of, rails_of
from tests.runtime.shapes import arc, box, rotated


def pair(gap):
    return rails_of([box(0, 0, 80, 20), box(80 + gap, 0, 80, 20)])


@pytest.mark.parametrize(
    ("gap", "link", "lines"),
    [(8, np.nan, 1), (40, np.nan, 2), (30, 0.98, 1), (16, 0.02, 2), (3, 0.2, 1), (90, 1.0, 2)],
)
def test_links_and_the_gap_both_have_a_say(gap, link, lines):
    assert len(lines_of(pair(gap), links=link).words) == lines


@pytest.mark.parametrize("other", [box(88, 22, 80, 20), box(88, -30, 300, 80), box(88, 0, 20, 150)])
def test_a_word_that_is_lower_much_larger_or_vertical_is_another_line(other):
    assert len(lines_of(rails_of([box(0, 0, 80, 20), other])).words) == 2


def test_a_band_keeps_one_height_over_short_and_tall_words():
    words = [box(0, 0, 80, 24), box(88, 6, 30, 12), box(126, 0, 8, 18), box(142, 6, 70, 18)]
    lines = lines_of(rails_of(words))
    assert lines.words == [[0, 1, 2, 3]]
    assert iou(to_rings(lines.rails[0]), box(0, 0, 212, 24)) > 0.9


@pytest.mark.parametrize("half", [20, 130])
def test_a_line_follows_an_arch(half):
    edges = np.linspace(-half, half, 7)
    words = [arc((0, 0), 270, 300, start + 1, end - 1) for start, end in pairwise(edges)]
    lines = lines_of(rails_of(words))
    assert lines.words == [list(range(6))]
    assert iou(to_rings(lines.rails[0]), arc((0, 0), 270, 300, 1 - half, half - 1, 60)) > 0.9


def test_a_full_circle_is_one_line_with_two_ends():
    lines = lines_of(rails_of([arc((0, 0), 270, 300, a, a + 42) for a in range(0, 360, 45)]))
    assert [sorted(line) for line in lines.words] == [list(range(8))]


def test_a_line_outvotes_one_of_its_words_and_a_page_a_lone_six():
    words = [box(90 * n, 40 * row, 80, 20) for row in range(2) for n in range(3)]
    lines = lines_of(
        rails_of([*words, box(0, 90, 14, 20)]), degrees=np.array([180, 0, 180, 180, 180, 180, 0])
    )
    assert sorted(lines.words) == [[2, 1, 0], [5, 4, 3], [6]]
    assert (lines.word_rails[:, 0, 0] > lines.word_rails[:, 1, -1]).all()


def test_a_long_line_may_be_upside_down_on_an_upright_page():
    words = [box(0, 40 * row, 200, 20) for row in range(5)]
    lines = lines_of(rails_of(words), degrees=np.array([0, 0, 180, 0, 0]), sure=0.97)
    assert (lines.rails[:, 0, 0, 0] > 100).tolist() == [False, False, True, False, False]


def test_stacked_words_make_a_vertical_line():
    words = [rotated(box(x, 0, 70, 24), 90) for x in (0, 78, 156)]
    assert lines_of(rails_of(words), degrees=90).words == [[0, 1, 2]]


@pytest.mark.filterwarnings("error")
def test_nothing_is_lost_from_odd_input():
    rails = np.concatenate([pair(8), pair(8), np.zeros((2, 2, 12, 2)), pair(8) * (1, 0)])
    lines = lines_of(rails)
    order = [i for row in rows_in_order(lines.rails) for line in row for i in lines.words[line]]
    assert sorted(order) == list(range(8))
    assert np.isfinite(lines.rails).all()


def test_an_open_end_runs_on_but_two_lines_never_share_a_gap():
    rails = rails_of([box(0, 0, 80, 20), box(170, 0, 80, 20), box(0, 40, 80, 20)])
    left, right, other = run_on(rails, np.array([[0, 1], [1, 1], [np.nan, 0.5]]))[..., 0]
    assert (left.min(), other.min(), other.max()) == (0, 0, 80)
    assert 140 < left.max() < right.min() <= 170 < 300 < right.max()
