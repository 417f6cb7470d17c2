import json
import zipfile

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.geometry import iou, signed_area
from projects_pbformer.labels import Label, LabelledImage
from projects_pbformer.scoring.submissions import write_submission
from tests.scoring.files import CORNERS, VIEWED, WORD, json_lines, record


@pytest.fixture
def convert(pbformer, tmp_path):
    def run(format, out, records, *options):
        found = json_lines(tmp_path / "found.jsonl", *records)
        return pbformer("convert", found, "--to", format, "--out", tmp_path / out, *options)

    return run


def outlines(text):
    return [np.array(line.split(","), dtype=int).reshape(-1, 2) for line in text.splitlines()]


@pytest.mark.parametrize(("format", "step"), [("total-text", -1), ("ctw1500", 1)])
def test_point_lists_are_on_the_stored_pixels(convert, tmp_path, format, step):
    records = [record("a/img1.JPG", orientation=6), record("a/img2.jpg", {"score": 0.2})]
    assert convert(format, "out", records, "--threshold", 0.5).status == 0
    (outline,) = outlines((tmp_path / "out/img1.txt").read_text())
    assert iou(outline[:, ::step], np.array(CORNERS)) == 1
    assert (tmp_path / "out/img2.txt").read_text() == ""


def test_icdar_gets_a_flat_zip_of_four_corners_inside_the_photo(convert, tmp_path):
    hexagon = {"polygon": [[-5, 0], [50, 0], [300, 0], [300, 20], [50, 18], [-5, 20]]}
    convert("icdar", "out.zip", [record("a\\img_1.jpg", {"polygon": CORNERS[::-1]}, hexagon)])
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["res_img_1.txt"]
        assert archive.read("res_img_1.txt").decode() == f"{WORD}\r\n0,0,199,0,199,20,0,20\r\n"


def test_art(convert, tmp_path):
    convert("art", "out.json", [record("gt_7.jpg")])
    expected = {"res_7": [{"points": CORNERS, "confidence": 0.9}]}
    assert json.loads((tmp_path / "out.json").read_text()) == expected


def test_pycocotools_loads_and_scores_coco_results(convert, pbformer, tmp_path):
    coco = pytest.importorskip("pycocotools.coco")
    cocoeval = pytest.importorskip("pycocotools.cocoeval")
    truth = {"info": {}, "categories": [{"id": 5, "name": "text"}], "images": [], "annotations": []}
    # Both photos are turned. One is labelled on its stored pixels, and one as it is viewed.
    for id, name, ((width, height), corners) in [(8, "1.jpg", VIEWED[1]), (3, "2.jpg", VIEWED[6])]:
        truth["images"].append({"id": id, "file_name": name, "width": width, "height": height})
        shape = {"segmentation": [np.ravel(corners).tolist()], "area": 140 * 29, "iscrowd": 0}
        truth["annotations"].append({"id": id, "image_id": id, "category_id": 5} | shape)
    (tmp_path / "truth.json").write_text(json.dumps(truth))
    records = [record(f"photos/{name}.jpg", orientation=6) for name in "21"]
    assert convert("coco", "out.json", records, "--ids", tmp_path / "truth.json").status == 0

    labels = coco.COCO(tmp_path / "truth.json")
    results = labels.loadRes(str(tmp_path / "out.json"))
    assert results.imgToAnns[8][0]["bbox"] == [42, 31, 140, 29]
    evaluation = cocoeval.COCOeval(labels, results, "segm")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1)
    assert "F 1.0000" in pbformer("score", tmp_path / "truth.json", tmp_path / "out.json").out


@pytest.mark.parametrize(
    ("format", "out", "names", "cause"),
    [
        ("voc", "out", ["1"], "choose from total-text"),
        ("coco", "out.json", ["1"], "--ids"),
        ("art", "found.jsonl", ["1"], "already exists"),
        ("ctw1500", ".", ["1"], "already exists"),
        ("ctw1500", "out", ["a/1.jpg", "b/1.jpg"], "the same name"),
    ],
)
def test_refusals_write_nothing(convert, tmp_path, format, out, names, cause):
    outcome = convert(format, out, map(record, names))
    assert outcome.status == 1
    assert cause in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["found.jsonl"]


coordinates = st.integers(0, 60).map(lambda tenths: tenths / 10)


@pytest.mark.parametrize("format", ["ctw1500", "icdar"])
@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=8))
def test_any_outline_is_written_simple_and_clockwise(tmp_path_factory, format, points):
    out = tmp_path_factory.mktemp("out")
    write_submission([LabelledImage("1", [Label(np.array(points))])], format, out)
    (outline,) = outlines(next(out.iterdir()).read_text())
    assert shapely.Polygon(outline).is_valid
    assert signed_area(outline) > 0


def test_a_name_that_a_zip_archive_cant_hold_gets_one_line(convert, tmp_path):
    outcome = convert("icdar", "out.zip", [record("caf\udce9.jpg")])
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "isn't UTF-8" in outcome.err
    assert not (tmp_path / "out.zip").exists()
