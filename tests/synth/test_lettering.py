"""Labels are checked against rasterised ink, and the rasteriser against FreeType."""

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.geometry import signed_area
from projects_pbformer.geometry.polygons import as_points
from projects_pbformer.synth import bundled_fonts
from projects_pbformer.synth.street.placing import Room, random_view
from projects_pbformer.synth.street.signs import random_sign
from projects_pbformer.synth.text.vocabulary import default_words
from projects_pbformer.synth.text.wording import Wording
from projects_pbformer.synth.typography.curves import Arc, Straight, Wave
from projects_pbformer.synth.typography.lettering import Row, similarity
from projects_pbformer.synth.typography.raster import fill, fill_polygon
from projects_pbformer.synth.typography.typeface import typeface

FONTS = {font.name: font for font in bundled_fonts() + bundled_fonts(held_out=True)}
ARIMO = FONTS["Arimo[wght].ttf"]


def ink_pixels(line, shape):
    mask = fill(line.edges, shape)
    y, x = np.nonzero(mask.alpha > 0.5)
    return x + mask.window[1].start + 0.5, y + mask.window[0].start + 0.5


def placed_signs(count):
    wording = Wording(default_words(), list(FONTS.values()))
    for seed in range(count):
        rng = np.random.default_rng(seed)
        sign = random_sign(rng, wording)
        yield Room(640, 640).place(rng, sign, random_view(rng, sign), large=True)


def test_outlines_hold_their_glyphs_and_hug_them():
    lines = [line for sign in placed_signs(150) if sign for line in sign.lines]
    assert len(lines) > 200
    for line in lines:
        x, y = ink_pixels(line, (640, 640))
        boxes = shapely.union_all(shapely.polygons(line.line.boxes))
        words = shapely.union_all([shapely.Polygon(word.polygon) for word in line.words])
        slack = 0.02 * line.em if len(line.line.polygon) > 4 else 0  # a wide letter on a tight arc
        outlines = shapely.buffer([words, shapely.Polygon(line.line.polygon)], slack)
        for region in (*outlines, boxes.buffer(0.5)):
            assert shapely.contains_xy(region, x, y).all(), line.line.text
        ink = shapely.multipoints(line.edges[:, 0])
        assert shapely.distance(shapely.points(line.line.boxes.mean(1)), ink).max() < line.em
        for word in line.words:
            assert shapely.Polygon(word.polygon).is_valid and signed_area(word.polygon) > 0


def test_words_of_a_sign_hardly_overlap():
    for sign in filter(None, placed_signs(150)):
        words = [shapely.Polygon(word.polygon) for line in sign.lines for word in line.words]
        assert shapely.union_all(words).area > 0.97 * sum(word.area for word in words)


@pytest.mark.parametrize(
    "curve", [Straight(), Arc(2), Arc(-2), Wave(0.5, 7), Wave(0.5, 7, 1, True)]
)
def test_an_outline_is_little_larger_than_its_letters(curve):
    line = Row([typeface(ARIMO).shape("HEADING")]).along(curve)
    letters = shapely.union_all(shapely.polygons(line.line.boxes))
    assert 0.5 < letters.area / shapely.Polygon(line.words[0].polygon).area < 0.8


@pytest.mark.parametrize("name", ["Roboto[wdth,wght].ttf", "Lobster-Regular.ttf", "Lora[wght].ttf"])
@pytest.mark.parametrize("letter", "Ag8&é")
def test_glyphs_are_the_ones_that_freetype_draws(name, letter):
    expected = Image.new("L", (400, 400))
    font = ImageFont.truetype(FONTS[name], 256, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(expected).text((60, 280), letter, 255, font, anchor="ls")
    expected = np.asarray(expected) > 127

    mask = fill(as_points(typeface(FONTS[name]).shape(letter).edges * 256 + 60 + 280j), (400, 400))
    drawn = np.zeros((400, 400), bool)
    drawn[mask.window] = mask.alpha > 0.5
    assert (drawn & expected).sum() / (drawn | expected).sum() > 0.9


def test_coverage_adds_up_to_the_area_even_across_the_border():
    triangle = np.array([[-20.3, 4.2], [45.7, -9.6], [22.1, 41.9]])
    area = shapely.Polygon(triangle).intersection(shapely.box(0, 0, 40, 30)).area
    assert fill_polygon(triangle, (30, 40)).alpha.sum() == pytest.approx(area, rel=0.005)


def test_overlapping_contours_leave_no_hole():
    square = np.array([[2.0, 2], [8, 2], [8, 8], [2, 8]])
    edges = np.stack([square, np.roll(square, -1, axis=0)], axis=1)
    assert fill(np.concatenate([edges, edges + 3]), (20, 20)).alpha.sum() == 36 + 36 - 9


def test_each_character_has_the_box_of_its_own_glyph():
    line = Row([typeface(ARIMO).shape("iW.")]).along(Straight()).moved(similarity(100))
    i, w, stop = line.words[0].characters
    assert (i.label, w.label, stop.label) == ("i", "W", ".")
    assert np.ptp(w.polygon[:, 0]) > 5 * np.ptp(i.polygon[:, 0])
    assert np.ptp(stop.polygon[:, 1]) < 15 and stop.polygon[0, 0] > i.polygon[0, 0]


def test_hebrew_runs_from_the_right_and_its_numbers_from_the_left():
    line = Row([typeface(ARIMO).shape(word) for word in ("שלום", "12")]).along(Straight())
    assert line.line.letters == (*"שלום", "1", "2")
    assert np.argsort(line.line.boxes[:, 0, 0]).tolist() == [4, 5, 3, 2, 1, 0]


def test_a_letter_and_its_accent_are_one_character():
    assert typeface(ARIMO).shape("q\u0301x").characters == ("q\u0301", "x")


def test_only_the_fonts_without_small_letters_count_as_capitals():
    assert {name for name, font in FONTS.items() if typeface(font).capitals_only} == {
        "Cinzel[wght].ttf",
        "LuckiestGuy-Regular.ttf",
        "PermanentMarker-Regular.ttf",
    }
