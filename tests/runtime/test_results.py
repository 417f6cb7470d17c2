import json

import numpy as np
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from projects_pbformer.geometry import signed_area, valid_outline
from projects_pbformer.runtime.results import Character, Text, json_line, rounded_outline
from tests.runtime.shapes import box


def test_a_line_holds_only_what_is_known():
    square = box(1 / 3, 0, 2, 2)
    printed = [[0.33, 0], [2.33, 0], [2.33, 2], [0.33, 2]]
    band = np.random.default_rng(0).normal(size=20)
    full = Text(np.float32(0.9), square, band, "Café\n", [Character("C", -1.5, square, [square])])
    line = json_line("a.jpg", 4, 3, 6, [Text(0.5, square), full])
    assert line.isascii() and "\n" not in line
    character = {"label": "C", "score": -1.5, "polygon": printed, "parts": [printed]}
    extras = {"band": band.tolist(), "text": "Café\n", "characters": [character]}
    texts = [{"score": 0.5, "polygon": printed}, {"score": 0.9, "polygon": printed} | extras]
    photo = {"image": "a.jpg", "width": 4, "height": 3, "orientation": 6}
    assert json.loads(line) == photo | {"texts": texts}


def test_a_neck_that_rounding_closes_is_mended():
    hourglass = np.array([[0, 0], [5, 4.999], [9, 0], [9, 9], [5, 5.001], [0, 9]])
    rounded = rounded_outline(hourglass)
    assert shapely.Polygon(rounded).is_valid
    assert (rounded == rounded.round(2)).all()


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=3, max_size=12))
def test_rounded_outlines_stay_valid_and_clockwise(points):
    polygon = valid_outline(np.array(points) / 1000)
    assume(len(polygon) and signed_area(polygon) > 1e-9)
    rounded = rounded_outline(polygon)
    assert shapely.Polygon(rounded).is_valid
    assert signed_area(rounded) > 0
