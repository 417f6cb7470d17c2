import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.runtime.recogniser import Recogniser
from tests.runtime.shapes import arc, box, rotated

pytest.importorskip("rapidocr")
FONT = ImageFont.load_default(44)
CENTRE = (200, 200)


@pytest.fixture(scope="module")
def read():
    return Recogniser(threads=1)


def sign(*placed):
    """Each is a text, where its middle is, and a clockwise turn about the sign's centre."""
    ink = np.zeros((400, 400), np.uint8)
    for text, middle, degrees in placed:
        layer = Image.new("L", (400, 400))
        ImageDraw.Draw(layer).text(middle, text, 255, FONT, anchor="mm", stroke_width=1)
        ink = np.maximum(ink, layer.rotate(-degrees, Image.Resampling.BICUBIC))
    return np.dstack([255 - ink] * 3)


@pytest.mark.parametrize("degrees", [0, 40, 90, 180, 220, 270])
def test_a_word_is_read_and_cropped_the_right_way_up(read, degrees):
    outline = rotated(box(115, 178, 170, 48), degrees, CENTRE)
    reading = read(sign(("Harbour", CENTRE, degrees)), outline)
    assert reading.text == "Harbour"
    assert np.linalg.norm(reading.strip.to_photo([0, 0]) - outline[0]) < 6


def test_an_arch(read):
    letters = [(letter, (200, 90), 20 * index - 60) for index, letter in enumerate("BAKERY7")]
    assert read(sign(*letters), arc(CENTRE, 88, 132, -70, 70)).text == "BAKERY7"


def test_stacked_letters(read):
    letters = [(letter, (200, 110 + 42 * index), 0) for index, letter in enumerate("HOTEL")]
    assert read(sign(*letters), box(180, 88, 40, 212)).text == "HOTEL"


def test_a_tall_digit_is_no_vertical_word(read):
    reading = read(sign(("1", CENTRE, 0)), box(188, 179, 24, 42))
    assert reading.text == "1"
    assert np.linalg.norm(reading.strip.to_photo([0, 0]) - (188, 179)) < 4
