import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from projects_pbformer import Page, document
from projects_pbformer.runtime.results import json_line
from tests.runtime.pages import SIZE, arch, page_of, turn

LINES = (100, 100, "Black <b>&\"x' coffee"), (600, 100, "3.50"), (100, 130, "安全|出口 \ufffd end")
NAME = 'a "b"; <c>&\x07\udcff.png'


def of_class(root, name):
    return [element for element in root.iter() if element.get("class") == name]


def properties(element):
    return dict(part.strip().split(" ", 1) for part in element.get("title").split(";"))


@pytest.mark.parametrize("format", ["hocr", "alto"])
def test_whatever_is_read_and_a_file_s_name_stay_text(format):
    root = ElementTree.fromstring(document([page_of(*LINES), Page(size=SIZE)], format, NAME))
    assert 'a "b"; <c>&\ufffd\ufffd.png' in "".join(root.itertext())
    strings = [element.get("CONTENT") for element in root.iterfind(".//{*}String")]
    words = strings or [element.text for element in of_class(root, "ocrx_word")]
    assert words == ["Black", "<b>&\"x'", "coffee", "3.50", "安全", "出口", "\ufffd", "end"]
    assert len(root.findall(".//{*}Page") or of_class(root, "ocr_page")) == 2


def test_hocr_has_a_line_s_own_spaces_and_its_baseline():
    root = ElementTree.fromstring(page_of(*LINES).to_hocr(NAME))
    lines = of_class(root, "ocr_line")
    assert ["".join(x.itertext()) for x in lines] == [x.replace("|", "") for *_, x in LINES]
    assert properties(lines[1]) == {"bbox": "600 100 640 120", "x_wconf": "95", "baseline": "0 -2"}
    assert set(properties(of_class(root, "ocr_page")[0])) == {"image", "bbox", "ppageno"}


@pytest.mark.parametrize(
    ("degrees", "angle", "slope"), [(10, None, 0.1763), (90, "270", 0), (-100, "90", -0.1763)]
)
def test_hocr_says_how_a_line_is_turned(degrees, angle, slope):
    page = page_of((400, 400, "Harbour"), move=turn(degrees))
    found = properties(of_class(ElementTree.fromstring(page.to_hocr()), "ocr_line")[0])
    assert found.get("textangle") == angle and ("poly" in found) == bool(slope)
    assert float(found["baseline"].split()[0]) == pytest.approx(slope, abs=1e-3)


def test_hocr_passes_hocr_check(tmp_path):
    (file := tmp_path / "page.hocr").write_text(page_of(*LINES).to_hocr(NAME), "utf-8")
    check = [sys.executable, Path(sys.executable).with_name("hocr-check"), file]
    verdicts = subprocess.run(check, capture_output=True, text=True, check=True).stderr
    assert verdicts.count("ok ") > 10 and "not ok" not in verdicts


@pytest.mark.parametrize("level", ["words", "lines"])
def test_our_alto_read_as_labels_is_our_json(pbformer, tmp_path, level):
    pages = [page_of(*LINES, move=move) for move in (turn(0), turn(40), turn(180), arch)]
    (tmp_path / "scan.tif.xml").write_text(document(pages, "alto", "in/scan.tif"), "utf-8")
    records = [json_line("in/scan.tif", *SIZE, 1, page, n) for n, page in enumerate(pages, 1)]
    (tmp_path / "found.jsonl").write_text("\n".join(records))
    files = tmp_path / "scan.tif.xml", tmp_path / "found.jsonl"
    for sides, options in ((files, ["--read"]), (files, []), (files[::-1], [])):
        result = json.loads(pbformer("score", *sides, "--json", "--level", level, *options).out)
        assert result["f_measure"] == 1 and result["truths"] >= 12
