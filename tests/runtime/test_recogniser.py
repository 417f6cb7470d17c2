import multiprocessing
import os
import pickle

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import TextDetector, UserError
from projects_pbformer.runtime.recogniser import Recogniser
from projects_pbformer.runtime.recognition.ppocr import _default_model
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
def test_a_word_is_read_the_right_way_up(read, degrees):
    outline = rotated(box(115, 178, 170, 48), degrees, CENTRE)
    reading = read(sign(("Harbour", CENTRE, degrees)), outline)
    assert reading.text == "Harbour"
    assert np.linalg.norm(reading.rails[0, 0] - outline[0]) < 20


def test_an_arch(read):
    letters = [(letter, (200, 90), 20 * index - 60) for index, letter in enumerate("BAKERY7")]
    assert read(sign(*letters), arc(CENTRE, 88, 132, -70, 70)).text == "BAKERY7"


def test_stacked_letters(read):
    letters = [(letter, (200, 110 + 42 * index), 0) for index, letter in enumerate("HOTEL")]
    assert read(sign(*letters), box(180, 88, 40, 212)).text == "HOTEL"


def test_a_tall_digit_is_no_vertical_word(read):
    reading = read(sign(("1", CENTRE, 0)), box(188, 179, 24, 42))
    assert reading.text == "1"
    assert np.linalg.norm(reading.rails[0, 0] - (188, 179)) < 16


def test_a_page_reads_the_same_on_any_number_of_threads():
    detector = TextDetector(read=True)
    picture = sign(*((f"Pier {n}", (200, 60 * n - 10), 180) for n in range(1, 7)))
    pages = []
    for detector.pipeline.recogniser.threads in (1, 3):
        pages.append([(line.text, line.confidence) for line in detector(picture).lines])
    assert pages[0] == pages[1]
    assert [text for text, _ in pages[0]] == [f"Pier {n}" for n in range(1, 7)]


def test_a_detector_that_reads_can_be_pickled():
    detector = pickle.loads(pickle.dumps(TextDetector(read=True)))
    assert detector(sign(("Harbour", CENTRE, 0))).text == "Harbour"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_detector_with_threads_reads_in_a_forked_child(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    detector, bgr = TextDetector(read=True), sign(("Harbour", CENTRE, 0))
    text, context = detector(bgr).text, multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(detector(bgr).text), daemon=True)
    child.start()
    try:
        assert results.get(timeout=30) == text == "Harbour"
    finally:
        child.kill()


@pytest.mark.parametrize(("value", "threads"), [("3", 3), ("4,2", 4), ("", cv2.getNumberOfCPUs())])
def test_omp_num_threads_is_honoured(monkeypatch, value, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    detector = TextDetector(read=True)
    assert detector.network.session._session.get_session_options().intra_op_num_threads == threads
    assert detector.pipeline.recogniser.threads == threads


def test_another_recogniser_may_have_its_dictionary_beside_it(tmp_path):
    onnx = pytest.importorskip("onnx")
    model, file = onnx.load(_default_model()), tmp_path / "other.onnx"
    letters = model.metadata_props.pop().value
    onnx.save(model, file)
    with pytest.raises(UserError, match=r"save its dictionary as .*other\.txt"):
        Recogniser(model=file)
    file.with_suffix(".txt").write_text("a\nb\n")
    with pytest.raises(UserError, match="but 2 are listed"):
        Recogniser(model=file)
    file.with_suffix(".txt").write_text(letters.replace("H\n", "\u042e\n"), "utf-8")
    reading = Recogniser(1, file)(sign(("Harbour", CENTRE, 0)), box(115, 178, 170, 48))
    assert reading.text == "\u042earbour"
