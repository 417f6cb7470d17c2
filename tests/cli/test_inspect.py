import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.labels.samples import BLUR, WORD, commas, write, write_photo, write_sample


@pytest.fixture
def signs(tmp_path):
    write_sample(tmp_path / "signs", "points")
    write_photo(tmp_path / "signs/img_1.jpg")
    return tmp_path / "signs"


def test_json_counts_every_record_and_measures_the_usable_ones(pbformer, signs):
    write(signs / "gt_img_2.txt", "1,2,3,4,short\noops\n")
    outcome = pbformer("inspect", signs, "--json")
    report = json.loads(outcome.out)
    assert (outcome.status, report["images"], report["texts"], report["ignored"]) == (0, 2, 3, 1)
    assert report["with_photo"] == {"images": 1, "texts": 2, "ignored": 1}
    medians = {name: values["50"] for name, values in report["sizes"].items()}
    assert medians == {"length": 60, "thickness": 20, "thickness_at_input": 160}
    assert report["band_fit"]["mean_iou"] == pytest.approx(1)
    defects = [(defect["kind"], defect["line"]) for defect in report["defects"]]
    assert defects == [("broken", 2), ("no photo", None), ("no area", 1)]
    assert report["warnings"] == []


def test_every_broken_record_is_listed_as_plain_text(pbformer, tmp_path):
    path = write(tmp_path / "[red]\x1b1.txt", f"{commas(WORD)},a\n" + "\x1b[2J\n" * 12)
    out = pbformer("inspect", path).out
    assert all(f"[red]\\x1b1.txt:{line}: " in out for line in range(2, 14))
    assert "\x1b" not in out


def test_warnings_name_the_setting_and_a_value_that_will_do(pbformer, signs):
    write(signs / "gt_img_1.txt", f"{commas(WORD)},a\n{commas(BLUR)},b")
    out = pbformer("inspect", signs, "--queries", 1, "--size", 64).out
    assert "MODEL.PB_HEAD.NUM_QUERIES to at least 2" in out
    assert "INPUT.MAX_SIZE_TEST, to at least 96" in out
    assert "Warning" not in pbformer("inspect", signs, "--queries", 2, "--size", 96).out


def test_waves_ask_for_a_higher_order(pbformer, tmp_path):
    x = np.linspace(0, 200, 12)
    top = np.stack([x, 50 + 20 * np.sin(x / 32)], axis=1)
    path = write(tmp_path / "1.txt", commas([*top, *(top[::-1] + np.array([0, 20]))]))
    assert "MODEL.SHAPE.ORDER" in pbformer("inspect", path).out


def test_a_set_without_texts(pbformer, tmp_path):
    outcome = pbformer("inspect", write(tmp_path / "1.txt", ""), "--draw", tmp_path / "out")
    assert (outcome.status, "1 images have no text" in outcome.out) == (0, True)


def test_draw_gives_each_side_its_colour(pbformer, signs, tmp_path):
    assert pbformer("inspect", signs, "--draw", tmp_path / "out").status == 0
    picture = np.array(Image.open(tmp_path / "out/img_1.jpg"))
    top, bottom, left, right = picture[[20, 40, 30, 30], [55, 55, 10, 70]] > 160
    assert np.array_equal([top, bottom, left, right], [[1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 1, 0]])


def test_draw_writes_only_inside_a_new_folder(pbformer, signs, tmp_path):
    before = (signs / "img_1.jpg").read_bytes()
    assert "new or empty folder" in pbformer("inspect", signs, "--draw", signs).err
    assert (signs / "img_1.jpg").read_bytes() == before
    pbformer("inspect", write(tmp_path / "a.txt", "../up.jpg\t[]"), "--draw", tmp_path / "out")
    assert list(tmp_path.rglob("up.jpg")) == [tmp_path / "out/up.jpg"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--images", "nowhere"], "nowhere: not a folder"), (["--augmented", 2], "needs --draw")],
)
def test_a_mistake_gets_one_line(pbformer, signs, options, cause):
    outcome = pbformer("inspect", signs, *options)
    assert (outcome.status, outcome.err.count("\n"), cause in outcome.err) == (1, 1, True)


@pytest.mark.parametrize("options", [[], ["--draw", "drawn"]])
def test_an_accented_name_in_an_ascii_locale_is_no_traceback(tmp_path, options):
    shape = {"label": "a", "shape_type": "rectangle", "points": [[1, 1], [30, 10]]}
    document = {"imagePath": "café.png", "shapes": [shape], "imageWidth": 40, "imageHeight": 20}
    (tmp_path / "a.json").write_text(json.dumps(document))
    command = [sys.executable, "-c", "from projects_pbformer.cli import main; main()"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run(
        [*command, "inspect", "a.json", *options], cwd=tmp_path, env=ascii_only, capture_output=True
    )
    assert rb"caf\xe9" in run.stdout
    assert run.stderr.count(b"\n") == len(options) // 2
