import io
import json
import os
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from PIL import Image

from projects_pbformer import TextDetector
from projects_pbformer.jobs import texts
from tests.documents import write_pages
from tests.posters import typeset

pytest.importorskip("rapidocr")


def picture(text):
    return Image.fromarray(typeset((260, 80), [((20, 20), text, 30)])[0])


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and "lock" not in file.name)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def visible(folder):
    return {name: data.decode() for name, data in contents(folder).items() if name[0] != "."}


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans/deep").mkdir(parents=True)
    picture("Harbour").save(tmp_path / "scans/a.png")
    write_pages(tmp_path / "scans/deep/b.pdf", [picture("First"), picture("Second")])
    return tmp_path / "scans"


@pytest.fixture
def pages_read(monkeypatch):
    calls, detect = [], TextDetector.detect_rgb
    monkeypatch.setattr(TextDetector, "detect_rgb", lambda *x: calls.append(1) or detect(*x))
    return calls


def test_each_input_gets_a_file_and_only_what_changed_is_read_again(pbformer, scans, pages_read):
    out = scans.parent / "out"
    assert pbformer("read", scans, "--out", out).out == ""
    assert visible(out) == {"a.png.txt": "Harbour\n\f", "deep/b.pdf.txt": "First\n\fSecond\n\f"}
    assert "2 already done" in pbformer("read", scans, "--out", out).err and len(pages_read) == 3

    picture("Coffee").save(scans / "a.png")
    assert pbformer("read", scans, "--out", out).status == 0
    assert visible(out)["a.png.txt"] == "Coffee\n\f" and len(pages_read) == 4
    for option in (["--effort", "fast"], ["--format", "layout"]):
        assert "wrote 2 files" in pbformer("read", scans, "--out", out, *option).err


def test_no_file_is_replaced_that_it_did_not_write(pbformer, scans, pages_read):
    (out := scans.parent / "out").mkdir()
    (out / "a.png.txt").write_text("mine")
    outcome = pbformer("read", scans, "--out", out)
    assert outcome.status == 1 and "didn't write it" in outcome.err and len(pages_read) == 2

    (out / "deep/b.pdf.txt").write_text("corrected")
    assert "1 already done" in pbformer("read", scans, "--out", out).err
    assert "has been changed" in pbformer("read", scans, "--out", out, "--effort", "fast").err
    assert visible(out) == {"a.png.txt": "mine", "deep/b.pdf.txt": "corrected"}


def test_another_input_of_the_same_name_replaces_nothing(pbformer, scans):
    picture("Coffee").save(scans / "deep/a.png")
    pbformer("read", scans / "a.png", "--out", out := scans.parent / "out")
    assert "another input" in pbformer("read", scans / "deep/a.png", "--out", out).err
    assert visible(out) == {"a.png.txt": "Harbour\n\f"}


def test_a_file_with_a_page_that_cannot_be_read_gets_no_output(pbformer, scans):
    tiff = write_pages(scans / "0.tif", [picture("First"), picture("Second")])
    tiff.write_bytes(tiff.read_bytes()[:-20_000])
    outcome = pbformer("read", scans, "--out", out := scans.parent / "out")
    assert outcome.status == 1 and "0.tif" in outcome.err
    assert visible(out) == {"a.png.txt": "Harbour\n\f", "deep/b.pdf.txt": "First\n\fSecond\n\f"}


def test_a_stop_between_the_record_and_the_file_loses_nothing(pbformer, scans, monkeypatch):
    arguments, replacing = ("read", scans / "a.png", "--out", scans.parent / "out"), texts.replacing
    pbformer(*arguments)
    picture("Coffee").save(scans / "a.png")
    with monkeypatch.context() as patch:
        patch.setattr(texts, "replacing", lambda x, y: sys.exit(9) if x.suffix else replacing(x, y))
        assert pbformer(*arguments).status == 9
    assert pbformer(*arguments).status == 0
    assert visible(scans.parent / "out") == {"a.png.txt": "Coffee\n\f"}


def test_a_run_that_is_killed_ends_with_the_same_files(pbformer, tmp_path):
    (tmp_path / "scans").mkdir()
    for number in range(40):
        picture(f"Pier {number}").save(tmp_path / f"scans/{number}.png")
    arguments, out = ["read", tmp_path / "scans", "--format", "alto", "--out"], tmp_path / "out"
    for enough in (3, 12):
        main = "from projects_pbformer.cli import main; main()"
        with subprocess.Popen([sys.executable, "-c", main, *arguments, out]) as run:
            while run.poll() is None and len(list(out.glob("*.xml"))) < enough:
                time.sleep(0.005)
            run.kill()
    finished = {file: file.stat().st_ino for file in out.glob("*.xml")}
    assert f"{len(finished)} already done" in pbformer(*arguments, out).err
    assert all(file.stat().st_ino == inode for file, inode in finished.items())
    pbformer(*arguments, tmp_path / "whole")
    assert contents(out) == contents(tmp_path / "whole") and len(visible(out)) == 40


def test_standard_output_gets_one_document(pbformer, scans):
    root = ElementTree.fromstring(pbformer("read", scans, "--format", "hocr").out)
    assert "".join(root[1].itertext()).split() == ["Harbour", "First", "Second"]
    assert len(set(ids := [x.get("id") for x in root.iter() if x.get("id")])) == len(ids)
    assert "--out DIR" in pbformer("read", scans, "--format", "alto").err
    alto = ElementTree.fromstring(pbformer("read", scans / "deep", "--format", "alto").out)
    assert [x.get("PHYSICAL_IMG_NR") for x in alto.iterfind(".//{*}Page")] == ["1", "2"]


def test_a_dash_is_standard_input(pbformer, scans, monkeypatch):
    def piped(*arguments):
        readable, writable = os.pipe()
        os.write(writable, (scans / "deep/b.pdf").read_bytes())
        os.close(writable)
        with io.TextIOWrapper(os.fdopen(readable, "rb")) as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            return pbformer(*arguments)

    assert piped("read", "-").out == "First\n\fSecond\n\f"
    assert [json.loads(x)["image"] for x in piped("detect", "-").out.splitlines()] == ["-", "-"]
    assert "not a pipe" in piped("read", "-", "--out", scans.parent / "out").err
