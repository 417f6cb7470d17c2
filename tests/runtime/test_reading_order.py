import numpy as np
import pytest

from projects_pbformer.runtime.reading_order import in_reading_order
from projects_pbformer.runtime.results import Text
from tests.runtime.shapes import arc, box, rotated


def assert_order_is_found(polygons):
    texts = [Text(1.0, polygon, text=str(index)) for index, polygon in enumerate(polygons)]
    shuffled = [texts[index] for index in np.random.default_rng(0).permutation(len(texts))]
    assert [int(text.text) for text in in_reading_order(shuffled)] == list(range(len(texts)))


def page(lines, words):
    """Close-set lines, with words from a lone "I" to ten letters, each a little off its line."""
    random = np.random.default_rng(1)
    for line in range(lines):
        x = 0
        for width in random.choice([7, 14, 22, 40, 70, 110], words):
            yield box(x, 27 * line + random.uniform(-2, 2), width, random.uniform(18, 22))
            x += width + random.uniform(4, 12)


@pytest.mark.parametrize("degrees", [0, 4, -12, 35, -50, 90])
def test_a_slanted_page(degrees):
    assert_order_is_found([rotated(word, degrees) for word in page(12, 9)])


def test_thousands_of_words():
    assert_order_is_found(list(page(100, 30)))


def test_a_seal_reads_arch_then_middle_then_smile():
    spans = [(-95, -45), (-38, -20), (-13, 35), (42, 95)]
    arch = [arc((0, 0), 170, 210, *span) for span in spans]
    inner_arch = [arc((0, 0), 120, 150, *span) for span in [(-70, -5), (5, 70)]]
    middle = [box(-80, -95, 70, 30), box(0, -95, 80, 30), box(-90, 0, 180, 50)]
    smile = [arc((0, 0), 170, 210, *span) for span in [(205, 250), (160, 198), (110, 153)]]
    assert_order_is_found(arch + inner_arch + middle + smile)


def test_a_rising_line_among_level_ones_stays_whole():
    rising = [rotated(box(x, 200, 80, 24), -25, (0, 200)) for x in (0, 95, 190)]
    assert_order_is_found([box(0, 0, 300, 30), *rising, box(0, 300, 99, 30), box(110, 300, 99, 30)])


def test_far_apart_words_at_one_height_make_a_row():
    assert_order_is_found([box(0, 4, 80, 20), box(900, 0, 80, 20), box(0, 40, 80, 20)])


def test_nothing_is_lost_from_odd_input():
    assert in_reading_order([]) == []
    texts = [Text(1.0, box(0, 0, *size)) for size in [(9, 9), (9, 9), (0, 0), (9, 0)]]
    assert set(in_reading_order(texts)) == set(texts)
