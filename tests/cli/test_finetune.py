from pathlib import Path

from PIL import Image

from projects_pbformer import TextDetector
from projects_pbformer.data import load_dataset, to_labels
from projects_pbformer.engine.checkpoints import read_weights
from projects_pbformer.geometry import iou
from tests.models import write_dataset

SAMPLE = Path(__file__).parents[2] / "docs/images/sample.jpg"


def test_photos_go_through_detect_labelme_and_finetune(pbformer, tmp_path):
    (tmp_path / "photos").mkdir()
    exif = Image.Exif()
    exif[274] = 6
    Image.open(SAMPLE).rotate(90, expand=True).save(tmp_path / "photos/turned.jpg", exif=exif)
    for name, quality in (("a", 90), ("b", 80)):
        Image.open(SAMPLE).save(tmp_path / f"photos/{name}.jpg", quality=quality)
    assert pbformer("detect", tmp_path / "photos", "--labelme", "--out", tmp_path).status == 0
    records = {r["image_id"]: to_labels(r) for r in load_dataset(str(tmp_path / "labelme"))}
    largest = TextDetector()(SAMPLE)[0].polygon
    assert max(iou(largest, label.polygon) for label in records["turned"]) > 0.8

    model = tmp_path / "model"
    outcome = pbformer("finetune", tmp_path / "labelme", "--minutes", 0.05, "--out", model)
    assert outcome.status == 0
    assert "Trained on 2 photos, and held out 1." in outcome.out
    assert all(
        words in outcome.out for words in ("Before: ", "After: ", "no gain", "the starting model")
    )
    assert {"config.yaml", "model.onnx", "model.pth"} <= {file.name for file in model.iterdir()}
    assert b"held_out/0" in next(model.glob("run/events.*")).read_bytes()
    # The labels are its own answers, so training can't better them, and the start is kept.
    for kept in (model, model / "run"):
        assert max(iou(largest, text.polygon) for text in TextDetector(kept)(SAMPLE)) > 0.98
    start, trained = (read_weights(model / f)["model"] for f in ("model.pth", "run/checkpoint.pth"))
    changed = {k.split(".")[0] for k in start if not trained[k].to(start[k].dtype).equal(start[k])}
    assert changed == {"backbone", "head", "line_map", "second_look"}

    again = pbformer("finetune", tmp_path / "labelme", "--minutes", 1, "--out", model)
    assert again.status == 1
    assert "isn't empty" in again.err


def test_one_photo_is_too_few(pbformer, tmp_path):
    photos = write_dataset(tmp_path / "photos", 1)
    outcome = pbformer("finetune", photos, "--minutes", 1, "--out", tmp_path / "model")
    assert "needs two photos" in outcome.err
