import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.images import read_photo
from tests.cli.detect.photos import lines, photo
from tests.documents import write_pages


def test_reading_turns_the_crop_upright(pbformer):
    pytest.importorskip("rapidocr")
    image = Image.new("RGB", (240, 80), "white")
    ImageDraw.Draw(image).text((20, 10), "Harbour", "black", ImageFont.load_default(44))
    image.save("a.png")
    image.rotate(180).save("b.png")
    outcome = pbformer("detect", ".", "--read", "--crops")
    assert [line["texts"][0]["text"] for line in lines(outcome)] == ["Harbour"] * 2
    a, b = (read_photo(f"pbformer-output/crops/{name}.png_000.png").rgb for name in "ab")
    assert np.abs(a.astype(int) - b).mean() < 2


def test_read_prints_text_and_ends_each_page_with_a_form_feed(pbformer):
    pytest.importorskip("rapidocr")
    pages = [Image.new("RGB", (240, 80), "white") for _ in range(3)]
    for page, text in zip(pages[::2], ["Harbour", "12.50"], strict=True):
        ImageDraw.Draw(page).text((20, 10), text, "black", ImageFont.load_default(44))
    write_pages("scan.tif", pages)
    outcome = pbformer("read", "gone.png", "scan.tif")
    assert outcome.out == "Harbour\n\f\f12.50\n\f"
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)


@pytest.mark.parametrize("command", ["read", "detect"])
@pytest.mark.parametrize(("file", "cause"), [("gone.onnx", "no such file"), ("a.jpg", "not the")])
def test_a_wrong_recogniser_gets_one_line(pbformer, command, file, cause):
    photo("a.jpg")
    outcome = pbformer(command, "a.jpg", "--recogniser", file)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert outcome.err.startswith(f"error: {file}: {cause}")


def test_reading_without_the_extra_says_what_to_install(pbformer, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    outcome = pbformer("detect", "a.jpg", "--read")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "pip install" in outcome.err
