import numpy as np

from projects_pbformer.runtime.drawing import BLUE, GREEN, RED, YELLOW, draw_outlines, draw_texts
from projects_pbformer.runtime.results import Character, Line, Page, Text
from tests.runtime.shapes import box


def black(side):
    return np.zeros((side, side, 3), np.uint8)


def line_width(side, polygon):
    column = draw_outlines(black(side), [polygon], fill=0)[:, int(polygon[:, 0].mean()), 1]
    return (column > 128).sum() / 2


def test_the_fill_is_light_and_the_rest_of_the_photo_is_kept():
    photo = black(200) + 7
    picture = draw_outlines(photo, [box(20, 20, 100, 60), box(60, 40, 100, 60)])
    assert (photo == 7).all()
    assert (picture[120:] == 7).all()
    assert 20 < picture[30, 40, 1] == picture[60, 90, 1] < 60


def test_lines_grow_with_the_photo_but_spare_small_text():
    assert line_width(400, box(50, 50, 300, 100)) <= 2
    assert line_width(2400, box(300, 300, 1800, 600)) >= 6
    assert line_width(2400, box(300, 300, 60, 14)) <= 2


def test_root_parts_are_red_and_the_others_blue():
    parts = [box(200, 200, 200, 200), box(500, 200, 200, 200)]
    text = Text(1.0, box(100, 100, 700, 400), characters=[Character("A", 1.0, parts[0], parts)])
    picture = draw_texts(black(1200), [text])
    assert [tuple(picture[300, x]) for x in (100, 200, 500)] == [GREEN, RED, BLUE]


def test_a_line_shows_in_the_gap_between_its_words():
    words = [Text(1.0, box(x, 100, 300, 200)) for x in (100, 500)]
    page = Page([[Line(box(100, 100, 700, 200), words, words[0].rails)]])
    picture = draw_texts(black(1200), page)
    assert [tuple(picture[100, x]) for x in (200, 450)] == [GREEN, YELLOW]
