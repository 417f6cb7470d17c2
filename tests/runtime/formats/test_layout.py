import pytest

from projects_pbformer import Page
from tests.runtime.pages import page_of, turn

TABLE = [
    *((100, 200, "Item"), (450, 200, "Debit"), (640, 200, "Credit")),
    *((100, 230, "Rent for the whole year"), (420, 230, "1,200.00")),
    *((100, 260, "Wages"), (650, 260, "87.50")),
    *((100, 290, "Tea"), (460, 290, "3.10"), (660, 290, "0.40")),
    (100, 350, "Carried forward"),
]


def end_of(text, rows):
    (row,) = (row for row in rows if text in row)
    return row.index(text) + len(text)


@pytest.mark.parametrize("degrees", [0, 3, 90, 180])
def test_columns_line_up_and_an_empty_cell_shows(degrees):
    rows = page_of(*TABLE, move=turn(degrees)).to_layout().split("\n")
    assert [row[:3] for row in rows] == ["Ite", "Ren", "Wag", "Tea", "", "Car"]
    assert end_of("Debit", rows) == end_of("1,200.00", rows) == end_of("3.10", rows)
    assert end_of("Credit", rows) == end_of("87.50", rows) == end_of("0.40", rows)


def test_a_cell_that_takes_more_room_typed_moves_all_the_columns_after_it():
    narrow = page_of((100, 200, "i" * 70), pitch=3).lines
    others = page_of((100, 230, "Tea"), (330, 230, "12"), (500, 260, "34"), (100, 290, "M" * 75))
    rows = Page([narrow, *others.rows]).to_layout().split("\n")
    assert 70 < end_of("12", rows) < end_of("34", rows) - 2


def test_a_wide_character_takes_two_columns():
    cells = (100, 200, "合计"), (300, 200, "12"), (100, 230, "Sum"), (300, 230, "34")
    rows = page_of(*cells).to_layout().split("\n")
    assert end_of("12", rows) + 2 == end_of("34", rows)


def test_a_blank_page_is_empty():
    assert Page().to_layout() == ""
