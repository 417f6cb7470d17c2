import json

import cv2
import numpy as np
import onnx
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import TextDetector, UserError, model_zoo
from projects_pbformer.labels import Label
from projects_pbformer.runtime.pages import combine, page_size
from projects_pbformer.runtime.results import Text
from projects_pbformer.scoring import score
from projects_pbformer.synth import bundled_fonts
from tests.runtime.shapes import box

WORDS = ("Harbour", "bread", "every", "morning", "Stone", "baked", "since", "coffee", "pastries")


def poster(paper="white", ink="black"):
    """A screen with one word that is 900 pixels long, and 90 that are 16 pixels high."""
    image = Image.new("RGB", (1600, 900), paper)
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(bundled_fonts(held_out=True)[0], 16)
    places = [((60, 40), "BAKERY", font.font_variant(size=220))]
    places += [((60 + 100 * (i % 10), 400 + 40 * (i // 10)), WORDS[i % 9], font) for i in range(90)]
    labels = []
    for corner, word, face in places:
        pen.text(corner, word, ink, face)
        x0, y0, x1, y1 = pen.textbbox(corner, word, face)
        labels.append(Label(box(x0, y0, x1 - x0, y1 - y0)))
    return np.asarray(image), labels


def matched(labels, texts):
    return score([(labels, [Label(text.polygon) for text in texts])]).matched


@pytest.mark.parametrize("colours", [("white", "black"), ("#202030", "#e0e0e0")])
def test_the_defaults_find_both_a_headline_and_fine_print(colours):
    rgb, labels = poster(*colours)
    texts = TextDetector().detect_rgb(rgb)
    assert matched(labels[:1], texts) == 1
    assert matched(labels, texts) >= 0.9 * max(len(labels), len(texts))


def test_a_given_size_is_the_only_one_that_runs():
    rgb, labels = poster()
    assert matched(labels, TextDetector(size=640).detect_rgb(rgb)) < len(labels) / 2


def test_a_threshold_only_filters_a_pages_texts():
    rgb, _ = poster()
    few, many = (
        sorted(text.score for text in TextDetector(threshold=threshold).detect_rgb(rgb))
        for threshold in (0.6, 0.2)
    )
    assert few == [value for value in many if value >= 0.6] != []


def test_only_fine_print_makes_a_page():
    page, _ = poster()
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 256, page.shape, np.uint8)
    specks = np.full_like(page, 255)
    for centre in rng.integers(0, 900, (300, 2)).tolist():
        cv2.circle(specks, centre, 5, (0, 0, 0), -1)
    sizes = [page_size(rgb, [], 0.4, 2048) for rgb in (page, page[:380], noise, specks)]
    assert sizes == [1600, None, None, None]
    assert [page_size(page, [], 0.4, limit) for limit in (1024, 640, 0)] == [1024, None, None]


def test_a_crowd_of_fine_texts_makes_a_page_of_any_image():
    rgb = np.random.default_rng(0).integers(0, 256, (600, 640, 3), np.uint8)
    fine, thick = ([Text(0.9, box(0, 0, 100, height))] * 80 for height in (9, 40))
    sizes = [page_size(rgb, texts, 1, 2048) for texts in (fine, fine[:9], thick)]
    assert sizes == [1280, None, None]


def test_the_second_run_replaces_fine_print_and_not_headlines():
    headline, blurred = Text(0.9, box(0, 0, 900, 200)), Text(0.5, box(0, 300, 200, 20))
    letter, word = Text(0.8, box(10, 10, 100, 180)), Text(0.8, box(0, 300, 90, 20))
    assert combine([headline, blurred], [letter, word], 0.4) == [headline, word]
    assert combine([], [word], 0.4) == [word]
    assert combine([headline], [], 0.4) == [headline]


def test_an_onnx_file_of_format_1_runs_once_and_a_newer_one_is_refused(tmp_path):
    model = onnx.load(model_zoo.find("mobile"))
    (entry,) = (entry for entry in model.metadata_props if entry.key == "pbformer")
    fields = json.loads(entry.value)
    del fields["page_side"]
    for version in (1, 3):
        entry.value = json.dumps(fields | {"format": version})
        onnx.save(model, tmp_path / f"{version}.onnx")

    rgb, _ = poster()
    old, once = TextDetector(tmp_path / "1.onnx"), TextDetector(size=640)
    assert [x.score for x in old.detect_rgb(rgb)] == [x.score for x in once.detect_rgb(rgb)] != []
    with pytest.raises(UserError, match="newer PBFormer"):
        TextDetector(tmp_path / "3.onnx")
