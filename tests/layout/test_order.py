from itertools import pairwise

import numpy as np
import pytest

from projects_pbformer.layout import rows_in_order
from tests.layout.pages import lines_of, prose, rails_of, rows_of
from tests.runtime.shapes import arc, box, rotated


def assert_in_order(polygons, **learned):
    assert [i for row in rows_of(polygons, **learned) for i in row] == list(range(len(polygons)))


def turned(polygons, degrees):
    return [rotated(polygon, degrees) for polygon in polygons]


@pytest.mark.parametrize("degrees", [0, 4, -12, 35, -50, 90])
def test_a_slanted_page_by_geometry_alone(degrees):
    assert_in_order(turned(prose(0, 0, 500, 12), degrees))


@pytest.mark.parametrize("degrees", [0, 7, 90, 180, 270])
def test_columns_are_read_in_turn_between_a_title_and_a_footer(degrees):
    columns = [x for n in range(3) for x in prose(450 * n, 80, 410, 8 - n, seed=n)]
    page = [box(300, 0, 700, 44), *columns, *prose(0, 340, 1300, 2)]
    assert_in_order(turned(page, degrees), degrees=degrees)


def test_columns_start_again_below_a_line_that_spans_them():
    def section(top):
        return [*prose(0, top, 400, 5), *prose(450, top, 400, 5, seed=2)]

    assert_in_order([*section(0), box(100, 160, 650, 20), *section(200)])


@pytest.mark.parametrize("degrees", [0, -3, 90, 180])
def test_a_receipt_keeps_each_price_on_its_items_row(degrees):
    cells = [(0, 130), (138, 110), (500, 60)]
    page = [box(x, 27 * row, width, 20) for row in range(10) for x, width in cells]
    assert rows_of(turned(page, degrees), degrees=degrees) == np.arange(30).reshape(-1, 3).tolist()


def test_a_table_with_two_columns_of_long_text_is_read_by_rows():
    cells = [(0, 40), (100, 300), (460, 300), (820, 60)]
    assert_in_order([box(x, 30 * row, width, 20) for row in range(6) for x, width in cells])


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_table_of_digits_whose_outlines_all_lean_keeps_its_rows(degrees):
    corners = [(100 * column, 30 * row) for row in range(6) for column in range(8)]
    digits = [rotated(box(x, y, 12, 20), 3, (x, y)) for x, y in corners]
    rows = rows_of(turned(digits, degrees), degrees=degrees, sure=0.5)
    assert rows == np.arange(48).reshape(-1, 8).tolist()


def test_vertical_columns_are_read_from_the_right():
    assert_in_order([box(-40 * n, 0, 24, 300 - 20 * n) for n in range(5)], degrees=90)


def test_a_right_to_left_page_starts_with_its_right_column():
    page = [box(x, 27 * row, 400, 20) for x in (450, 0) for row in range(4)]
    assert_in_order(page, right_to_left=True)


def test_a_seal_reads_arch_then_middle_then_smile():
    spans = [(-85, -45), (-40, -20), (-15, 35), (40, 85)]
    arch = [arc((0, 0), 170, 210, *span) for span in spans]
    inner_arch = [arc((0, 0), 120, 150, *span) for span in [(-70, -3), (3, 70)]]
    middle = [box(-80, -95, 70, 30), box(0, -95, 80, 30), box(-90, 0, 180, 50)]
    smile = [arc((0, 0), 170, 210, *span) for span in [(205, 250), (160, 200), (110, 155)]]
    assert_in_order(arch + inner_arch + middle + smile)


def test_a_rising_line_among_level_ones_stays_whole():
    rising = [rotated(box(x, 200, 80, 24), -25, (0, 200)) for x in (0, 95, 190)]
    assert_in_order([box(0, 0, 300, 30), *rising, box(0, 300, 99, 30), box(110, 300, 99, 30)])


def test_thousands_of_words_in_many_sections():
    section = rails_of([box(x, 27 * row, 90, 20) for x in (0, 450) for row in range(4)])
    section = (section[:, None] + np.outer(np.arange(4), (98, 0))[:, None, None]).reshape(
        -1, 2, 12, 2
    )
    section = np.concatenate([section, rails_of([box(0, 120, 800, 20)])])
    rails = np.concatenate([section + np.array([0, 160 * n]) for n in range(100)])
    lines = lines_of(rails)
    order = [i for row in rows_in_order(lines.rails) for line in row for i in lines.words[line]]
    assert order == list(range(len(rails)))


def test_a_gutter_as_narrow_as_a_loose_space_parts_columns_even_beside_a_hanging_indent():
    def column(left, indents):
        rows = (np.linspace(left + indent, left + 408, 6) for indent in indents)
        return [box(a, 24 * n, b - a - 8, 20) for n, xs in enumerate(rows) for a, b in pairwise(xs)]

    assert_in_order(column(0, [0] * 15) + column(416, [0, 30, 30, 30, 30] * 3), degrees=0)


def test_a_long_paragraph_is_a_column_beside_lines_that_stand_between_equations():
    left = [box(0, 27 * row, 400, 20) for row in range(9)]
    right = [box(450 + 150 * (row % 2), 27 * row, 400 - 300 * (row % 2), 20) for row in range(9)]
    assert_in_order(left + right)
