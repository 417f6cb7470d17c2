"""The shipped model finds text whatever the image's size, and alike through every way in."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from detectron2.engine import DefaultPredictor
from PIL import Image

from projects_pbformer import TextDetector, UserError, model_files, model_zoo
from projects_pbformer.geometry import iou, region
from projects_pbformer.images import read_photo
from projects_pbformer.labels import Label
from projects_pbformer.scoring import score
from tests.models import write_photo
from tests.posters import WORDS, poster, tight_crop, typeset

SAMPLE = Path(__file__).parents[1] / "docs/images/sample.jpg"


@pytest.fixture(scope="module")
def detector():
    return TextDetector()


def scored(labels, texts):
    return score([(labels, [Label(text.polygon) for text in texts])])


@pytest.mark.parametrize("effort", ["fast", "normal", "best"])
@pytest.mark.parametrize("colours", [("white", "black"), ("#202030", "#e0e0e0")])
def test_a_headline_and_fine_print_are_both_found(effort, colours):
    rgb, labels = poster(*colours)
    texts = TextDetector(effort=effort).detect_rgb(rgb)
    assert scored(labels[:1], texts).matched == 1
    assert scored(labels, texts).f_measure >= 0.9


@pytest.mark.parametrize("size", [(4200, 2800), (700, 36_000), (9000, 500)])
def test_a_few_small_words_are_found_in_a_large_or_long_image(detector, size):
    corners = np.random.default_rng(0).uniform(0.02, 0.85, (9, 2)) * size
    rgb, labels = typeset(size, [(c, w, 18) for c, w in zip(corners.tolist(), WORDS, strict=True)])
    assert scored(labels, detector.detect_rgb(rgb)).f_measure >= 0.9


@pytest.mark.parametrize("word, em", [("morning", 15), ("1,043.43", 30), ("7", 28), ("R", 110)])
def test_a_tight_crop_is_one_text(detector, word, em):
    rgb, labels = tight_crop(word, em)
    assert scored(labels, detector.detect_rgb(rgb)).f_measure == 1


def test_a_large_image_without_text_gives_nothing(detector):
    blotches = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)
    assert len(detector(cv2.resize(blotches, (4000, 3000)))) == 0


def test_no_two_outlines_claim_the_same_letters():
    shapes = [region(text.polygon) for text in TextDetector(threshold=0.1, effort="best")(SAMPLE)]
    assert len(shapes) >= 6
    for index, first in enumerate(shapes):
        for second in shapes[:index]:
            assert first.intersection(second).area < 0.6 * min(first.area, second.area)


def test_a_given_size_is_the_only_one_that_runs():
    rgb, labels = poster()
    assert scored(labels, TextDetector(size=160).detect_rgb(rgb)).recall < 0.5


def test_a_threshold_only_filters():
    few, many = (sorted(t.score for t in TextDetector(threshold=x)(SAMPLE)) for x in (0.85, 0.2))
    assert few == [value for value in many if value >= 0.85] != []


def test_an_unknown_effort_is_refused():
    with pytest.raises(UserError, match="not one of fast, normal, best"):
        TextDetector(effort="quick")


@pytest.mark.parametrize("kind", ["photo", "page", "crop"])
def test_reported_every_way_in_agrees(pbformer, detector, tmp_path, kind):
    pictures = {
        "photo": read_photo(SAMPLE).rgb,
        "page": poster()[0],
        "crop": tight_crop("Stone", 20)[0],
    }
    write_photo(
        tmp_path / "in", "x", Image.fromarray(pictures[kind]), [np.array([[0, 0], [9, 0], [9, 9]])]
    )
    file = tmp_path / "in/x.png"
    options = [
        "MODEL.WEIGHTS",
        "mobile",
        "DATASETS.TEST",
        [str(file.parent)],
        "OUTPUT_DIR",
        tmp_path,
    ]
    assert (
        pbformer("train", "--config-file", "fast/mobile.yaml", "--eval-only", *options).status == 0
    )
    instances = DefaultPredictor(model_zoo.get_config("mobile"))(cv2.imread(str(file)))["instances"]

    weights = model_files.ROOT / "mobile/model.pth"
    detected = pbformer("detect", file, "--model", weights).out
    printed = detected, next(tmp_path.glob("inference/*.jsonl")).read_text()
    ways = [[(t["score"], np.array(t["polygon"])) for t in json.loads(x)["texts"]] for x in printed]
    ways.append(list(zip(instances.scores.tolist(), instances.pred_polygons, strict=True)))
    texts = TextDetector(weights)(file)
    # The exported tracer is in int8, so its outlines differ a little.
    assert scored([Label(text.polygon) for text in texts], detector(file)).f_measure > 0.98
    assert texts and instances.pred_bands.shape == (len(texts), 20)
    for found in ways:
        assert len(found) == len(texts)
        for value, polygon in found:
            nearest = max(texts, key=lambda text: iou(text.polygon, polygon))
            assert iou(nearest.polygon, polygon) > 0.9
            assert value == pytest.approx(nearest.score, abs=0.03)
