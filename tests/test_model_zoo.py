"""The shipped model, through every way in."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from PIL import Image

from projects_pbformer import TextDetector, UserError, model_files, model_zoo
from projects_pbformer.engine.checkpoints import read_weights
from projects_pbformer.engine.configs import load_config
from projects_pbformer.geometry import Band, iou, join_sides
from projects_pbformer.images import read_photo
from projects_pbformer.scoring import curvature

SAMPLE = Path(__file__).parents[1] / "docs/images/sample.jpg"
MOBILE = model_files.ROOT / "mobile"


@pytest.fixture(scope="module")
def detector():
    return TextDetector()


def test_the_sample_has_curved_words_whose_bands_fit_their_outlines(detector):
    texts = detector(SAMPLE)
    assert len(texts) >= 6
    assert sum(curvature(text.polygon) > 20 for text in texts) >= 2
    bands = (Band.from_coefficients(x.band).sample() * Image.open(SAMPLE).size for x in texts)
    fits = [iou(join_sides(band), text.polygon) for band, text in zip(bands, texts, strict=True)]
    assert min(fits) > 0.8 and np.median(fits) > 0.95  # no parabola follows a whole arch


def test_the_shipped_onnx_file_and_weights_agree_at_any_size(detector):
    original = TextDetector(MOBILE / "model.pth", device="cpu").network
    assert detector.network.settings == original.settings
    for size in [(16, 16), (320, 224), (512, 704)]:
        rgb = np.asarray(Image.open(SAMPLE).resize(size))
        (scores, sides, _), (true_scores, true_sides, _) = detector.network(rgb), original(rgb)
        assert abs(scores.max() - true_scores.max()) < 0.05  # some convolutions are in int8
        for index in np.flatnonzero(true_scores > 0.5):
            distances = np.abs(sides - true_sides[index]).max(axis=(1, 2, 3))
            assert distances.min() < 0.5
            assert abs(scores[distances.argmin()] - true_scores[index]) < 0.02


def test_the_readmes_resnet50_finds_the_samples_words_with_no_duplicates(detector, monkeypatch):
    monkeypatch.chdir(SAMPLE.parents[2])
    section, names = Path("README.md").read_text("utf-8").split("## The paper's model")[1], {}
    exec(section.split("```python\n")[1].split("```")[0], names)
    found, words = names["instances"].pred_polygons, detector(SAMPLE)
    matches = [sum(iou(word.polygon, polygon) > 0.5 for polygon in found) for word in words]
    assert max(matches) == 1
    assert sum(matches) >= len(words) - 2


def test_an_onnx_file_of_a_newer_format_is_refused(tmp_path):
    model = onnx.load(MOBILE / "model.onnx")
    (entry,) = (entry for entry in model.metadata_props if entry.key == "pbformer")
    entry.value = json.dumps(json.loads(entry.value) | {"format": 5})
    onnx.save(model, tmp_path / "newer.onnx")
    with pytest.raises(UserError, match="newer PBFormer"):
        TextDetector(tmp_path / "newer.onnx")


@pytest.mark.parametrize(
    ("name", "config", "limit"),
    [
        ("mobile", "mobile_full", 15e6),
        ("resnet18", "resnet18", 30e6),
        ("resnet50", "resnet50", 60e6),
    ],
)
def test_the_shipped_files_are_small_and_match_the_recipe(name, config, limit):
    folder = model_files.ROOT / name
    assert all(file.stat().st_size < limit for file in folder.iterdir())
    assert read_weights(folder / "model.pth")["config"] == (folder / "config.yaml").read_text()
    shipped, recipe = model_zoo.get_config(name), load_config(f"fast/{config}.yaml")
    recipe.MODEL.WEIGHTS, recipe.MODEL.SECOND_LOOK.WEIGHTS = shipped.MODEL.WEIGHTS, ""
    assert all(shipped[part] == recipe[part] for part in ("MODEL", "INPUT", "SOLVER", "SEED"))


@pytest.mark.parametrize("shape", [(16, 16), (1, 1), (3, 2000), (480, 640)])
def test_a_blank_image_of_any_shape_has_no_text(detector, shape):
    assert detector(np.full((*shape, 3), 255, np.uint8)) == []


def test_there_is_no_cap_on_the_number_of_texts(detector):
    tile = np.asarray(Image.open(SAMPLE).resize((480, 320)))
    alone = len(TextDetector(size=480).detect_rgb(tile))
    assert (
        len(TextDetector(size=3360).detect_rgb(np.tile(tile, (7, 7, 1)))) > 0.8 * 49 * alone > 200
    )


def test_detecting_imports_no_torch():
    check = "import sys; from projects_pbformer import TextDetector; "
    check += "assert TextDetector()(sys.argv[1]) and 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", check, SAMPLE], check=True)


def test_reported_a_missing_import_says_what_to_install(tmp_path):
    program = "import sys; sys.modules['detectron2'] = sys.modules['torch'] = None; "
    program += "from projects_pbformer.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", program, "train"], capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "make setup" in run.stderr


def test_weights_that_are_absent_damaged_or_misfit_are_refused(pbformer, tmp_path):
    def refusal(model):
        outcome = pbformer("detect", SAMPLE, "--model", model)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
        return outcome.err

    assert "nor one of mobile" in refusal("mobil")
    assert "holds none of" in refusal(tmp_path)
    for name in ("model.pth", "model.onnx"):
        (tmp_path / name).write_bytes((MOBILE / name).read_bytes()[:100_000])
        assert f"{name}: not a" in refusal(tmp_path / name)

    shutil.copy(MOBILE / "config.yaml", tmp_path)
    contents = read_weights(MOBILE / "model.pth")
    del contents["model"]["head.queries.score.bias"]
    torch.save(contents, tmp_path / "model.pth")
    assert "head.queries.score.bias is missing" in refusal(tmp_path / "model.pth")
    with pytest.raises(UserError, match="don't fit the config"):
        model_zoo.get_config(tmp_path)
    outcome = pbformer("train", "--config-file", "fast/mobile.yaml", "--eval-only")
    assert "MODEL.WEIGHTS is empty" in outcome.err


def test_evaluating_and_detecting_agree_on_real_photos(pbformer, real_data, tmp_path):
    for folder in ("photos", "labels"):
        (tmp_path / folder).mkdir()
    for name in ("img651", "img1", "img2", "img3", "img621"):  # the first has an EXIF turn
        shutil.copy(real_data / f"total_text/Images/Test/{name}.jpg", tmp_path / "photos")
        shutil.copy(
            real_data / f"total_text/txt_format/Test/poly_gt_{name}.txt", tmp_path / "labels"
        )
    assert read_photo(tmp_path / "photos/img651.jpg").orientation == 6

    def detect_and_score(model):
        found = tmp_path / "found.jsonl"
        found.write_text(pbformer("detect", tmp_path / "photos", "--model", model).out)
        return json.loads(pbformer("score", tmp_path / "labels", found, "--json").out)

    scored = detect_and_score(MOBILE / "model.pth")
    # The ONNX file's weights are rounded once more, which can tip the vote on a doubtful word.
    assert abs(detect_and_score("mobile")["matched"] - scored["matched"]) <= 1

    dataset = [[str(tmp_path / "labels"), str(tmp_path / "photos")]]
    options = ["MODEL.WEIGHTS", "mobile", "DATASETS.TEST", dataset, "OUTPUT_DIR", tmp_path]
    evaluated = pbformer("train", "--config-file", "fast/mobile.yaml", "--eval-only", *options)
    assert scored["matched"] > scored["truths"] / 2
    assert f"{scored['matched']} matched, {scored['truths']} truths" in evaluated.out
