import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from projects_pbformer.geometry import iou
from projects_pbformer.images import read_photo
from projects_pbformer.labels import Frame, read_labels
from tests.cli.detect.photos import WORD, DarkPixels, contents, document, files, lines, photo
from tests.documents import pdf


def test_drawing_twice_says_where_the_picture_is(pbformer):
    photo("docs/sample.jpg")
    for _ in range(2):
        outcome = pbformer("detect", "docs/sample.jpg", "--draw", "--out", "demo")
        assert (outcome.status, outcome.err) == (0, "wrote demo/drawn/sample.jpg\n")
    assert read_photo("demo/drawn/sample.jpg").rgb[20, 60, 1] > 20


@pytest.mark.parametrize("suffix", [".JPG", ".jfif", ".png", ".webp", ".tif", ".bmp", ".dat", ""])
def test_every_kind_of_photo_is_drawn_upright(pbformer, suffix):
    photo("source.png", orientation=6)
    Path("source.png").rename(f"a{suffix}")
    assert pbformer("detect", f"a{suffix}", "--draw").status == 0
    assert read_photo(f"pbformer-output/drawn/a{suffix}").rgb.shape == (60, 120, 3)


def test_photos_that_share_a_name_keep_their_own_outputs(pbformer):
    photos = ["a/x.jpg", "a/x.png", "b/x.jpg"]
    for name in photos:
        photo(name)
    pbformer("detect", "a", "b/x.jpg", "--draw", "--crops", "--labelme", "--out", "out")
    assert files("out/drawn") == photos
    assert files("out/crops") == [f"{name}_000.png" for name in photos]
    assert files("out/labelme") == ["a/x.json", "a/x.png.json", "b/x.json"]
    found = [image.path.resolve() for image in read_labels("out/labelme").images]
    assert found == [Path(name).resolve() for name in photos]


def test_outputs_inside_an_input_folder_are_not_taken_for_photos(pbformer):
    for name in ["a.jpg", "b.jpg", "c.jpg", "d.jpg", "out/mine.jpg"]:
        photo(name)
    for _ in range(2):
        assert len(lines(pbformer("detect", ".", "--draw", "--crops", "--out", "out"))) == 5


@pytest.mark.parametrize("ours", [False, True])
def test_no_input_is_overwritten(pbformer, ours):
    photo("a.jpg")
    if ours:
        pbformer("detect", "a.jpg", "--draw", "--out", ".")
    else:
        photo("drawn/a.jpg", paper="yellow")
    before = Path("drawn/a.jpg").read_bytes()
    outcome = pbformer("detect", "drawn/a.jpg" if ours else ".", "--draw", "--out", ".")
    assert outcome.status == 1
    assert outcome.err.endswith("choose another --out\n")
    assert Path("drawn/a.jpg").read_bytes() == before


def test_crops_have_full_resolution_and_leave_no_stale_ones(pbformer):
    photo("a.png")
    pbformer("detect", "a.png", "--crops")
    assert read_photo("pbformer-output/crops/a.png_000.png").rgb.shape == (22, 82, 3)
    photo("a.png", word=False)
    pbformer("detect", "a.png", "--crops")
    assert files("pbformer-output/crops") == []


def test_labelme_files_read_back_onto_a_rotated_photo(pbformer):
    photo("in/a.jpg", orientation=6)
    photo("in/blank.jpg", word=False)
    pbformer("detect", "in", "--labelme", "--out", "out")
    labels = read_labels("out")
    rotated, blank = labels.images
    assert (labels.defects, blank.labels) == ([], [])
    assert (rotated.frame, rotated.size) == (Frame.VIEWED, (120, 60))
    assert rotated.path.samefile("in/a.jpg")
    assert (iou(rotated.labels[0].polygon, WORD), rotated.labels[0].group) == (1, 0)


def test_labelme_files_are_never_replaced(pbformer):
    photo("monday/a.jpg")
    photo("tuesday/a.jpg")
    pbformer("detect", "monday", "--labelme", "--out", "out")
    file = Path("out/labelme/a.json")
    file.write_text(corrected := file.read_text().replace('"text"', '"corrected"'))
    assert "kept the labels" in pbformer("detect", "monday", "--labelme", "--out", "out").err
    pbformer("detect", "tuesday", "--labelme", "--out", "out")
    assert file.read_text() == corrected
    assert files("out/labelme") == ["a.jpg.json", "a.json"]


def test_corrected_labels_get_no_rival_when_the_photo_is_reached_another_way(pbformer):
    photo("photos/set1/a.jpg")
    photo("photos/set2/a.jpg")
    document("photos/set1/scan.pdf")
    pbformer("detect", "photos/set1", "--labelme", "--out", "o")
    outcome = pbformer("detect", "photos", "--labelme", "--out", "o")
    assert "already has for 3 photos" in outcome.err
    labels = [name for name in files("o/labelme") if name.endswith(".json")]
    assert labels == ["a.json", "scan.pdf_pages/001.json", "scan.pdf_pages/002.json", "set2/a.json"]


@pytest.mark.parametrize("word", [False, True])
def test_a_second_photo_of_the_same_name_leaves_the_first_ones_pictures(pbformer, word):
    photo("a/x.jpg")
    photo("b/x.jpg", paper="yellow", word=word)
    pbformer("detect", "a", "--crops", "--draw", "--out", "o")
    first = contents("o")
    for _ in range(2):
        outcome = pbformer("detect", "b", "--crops", "--draw", "--out", "o")
        assert "b/x.jpg became o/drawn/x.2.jpg" in outcome.err
        assert contents("o").items() > first.items()
        assert files("o/crops") == ["x.2.jpg_000.png"] * word + ["x.jpg_000.png"]
    assert "became" not in pbformer("detect", "a/x.jpg", "--crops", "--draw", "--out", "o").err


def test_crops_of_unknown_origin_are_kept_and_deleted_ones_free_their_name(pbformer):
    photo("a/x.jpg")
    photo("b/x.jpg")
    photo("o/crops/x.jpg_007.png")
    Path("o/crops/.pbformer-output").touch()
    Path("o/crops/.pbformer-sources").write_text('["x.jpg", "../../a/x')
    pbformer("detect", "a", "--crops", "--out", "o")
    assert files("o/crops") == ["x.2.jpg_000.png", "x.jpg_007.png"]
    Path("o/crops/x.jpg_007.png").unlink()
    for folder in "ab":
        pbformer("detect", folder, "--crops", "--out", "o")
    assert files("o/crops") == ["x.2.jpg_000.png", "x.jpg_000.png"]


@pytest.mark.parametrize("name", ["scan.pdf", "scan.tif"])
def test_each_page_gets_its_line_and_its_files(pbformer, name):
    document(name)
    for _ in range(2):
        outcome = pbformer("detect", ".", "--draw", "--crops", "--labelme", "--out", "o")
        found = [(line["image"], line["page"], len(line["texts"])) for line in lines(outcome)]
        assert found == [(name, 1, 0), (name, 2, 1)]
    assert files("o/drawn") == [f"{name}_p001.png", f"{name}_p002.png"]
    assert files("o/crops") == [f"{name}_p002_000.png"]
    labels = read_labels("o/labelme")
    assert (labels.defects, len(labels.images)) == ([], 2)
    (word,) = DarkPixels().detect_rgb(read_photo(labels.images[1].path).rgb)
    assert iou(labels.images[1].labels[0].polygon, word.polygon) == 1


def test_formats_that_are_only_read_are_drawn_in_another(pbformer):
    Path("a.heic").write_bytes((Path(__file__).parents[2] / "fixtures/blocks.heic").read_bytes())
    Path("b.pdf").write_bytes(pdf([(72, 72)]))
    outcome = pbformer("detect", ".", "--draw", "--out", "o")
    assert ["page" in line for line in lines(outcome)] == [False, False]
    assert files("o/drawn") == ["a.heic.jpg", "b.pdf.png"]


@contextmanager
def room_for(size):
    """No file can grow beyond this many bytes, as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("option", ["--draw", "--crops", "--labelme"])
@pytest.mark.parametrize("room", [0, 90])
def test_a_full_disk_leaves_what_was_there_and_no_half_file(pbformer, option, room):
    photo("a.jpg")
    pbformer("detect", "a.jpg", option, "--out", "o")
    before = contents("o")
    photo("b.jpg")
    for inputs in (["a.jpg", "b.jpg"], ["b.jpg"]):
        with room_for(room):
            outcome = pbformer("detect", *inputs, option, "--out", "o")
        assert (outcome.status, outcome.err.count("\n")) == (1, 1)
        assert "can't be written" in outcome.err
        assert contents("o") == before
    assert pbformer("detect", "a.jpg", "b.jpg", option, "--out", "o").status == 0
    assert len(files("o")) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("writes", range(5))
def test_a_run_that_dies_in_any_write_leaves_whole_files_and_can_be_repeated(pbformer, writes):
    photo("a.jpg")
    arguments = ("detect", "a.jpg", "--draw", "--crops", "--labelme", "--out")
    pbformer(*arguments, "whole")
    if not (child := os.fork()):
        try:
            left = iter(range(writes, -1, -1))
            os.fsync = lambda file: next(left) or os._exit(9)
            pbformer(*arguments, "o")
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert contents("o").items() < contents("whole").items()
    assert pbformer(*arguments, "o").status == 0
    assert contents("o") == contents("whole")
