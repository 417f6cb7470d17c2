import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import detector
from projects_pbformer.geometry import iou
from projects_pbformer.images import read_photo
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.labels import Frame, read_labels
from projects_pbformer.layout import Lines
from projects_pbformer.runtime.backends.network import Settings
from projects_pbformer.runtime.pipeline import Pipeline
from projects_pbformer.runtime.recogniser import Recogniser
from projects_pbformer.runtime.results import Character
from tests.documents import pdf, write_pages
from tests.layout.pages import rails_of
from tests.runtime.shapes import box

WORD = box(20, 10, 80, 20)


class DarkPixels:
    """Stands in for the network: all that is dark is one text."""

    exported = True

    def __init__(self, *given):
        self.recogniser = Recogniser(1, given[6]) if any(given[5:]) else None

    def detect_rgb(self, rgb):
        ys, xs = np.nonzero(rgb.max(axis=2) < 100)
        boxes = [box(xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)] if len(xs) else []
        words = Lines.by_geometry(rails_of(boxes or [WORD]), np.array([0.9 * len(boxes)]))
        network = SimpleNamespace(settings=Settings(0.5, 0, 640, False, None))
        return Pipeline(network, 0.5, recogniser=self.recogniser).page(Mipmap(rgb), words)


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    """Runs in an empty folder, with the stand-in. Holds the arguments it was opened with."""
    calls = []
    monkeypatch.setattr(
        detector, "TextDetector", lambda *given: calls.append(given) or DarkPixels(*given)
    )
    monkeypatch.chdir(tmp_path)
    return calls


def photo(path, orientation=1, paper="white", word=True):
    """120 x 60 as viewed, with a black WORD."""
    image = Image.new("RGB", (120, 60), paper)
    if word:
        image.paste("black", (20, 10, 100, 30))
    exif = Image.Exif()
    exif[274] = orientation
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    (image.rotate(90, expand=True) if orientation == 6 else image).save(path, exif=exif)


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("[!.]*.*"))


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_a_line_is_in_the_viewed_frame_and_nothing_is_written(pbformer, opened):
    photo("a.jpg", orientation=6)
    outcome = pbformer("detect", "a.jpg", "--threshold", 0.3, "--size", 960, "--device", "cpu")
    header = {"image": "a.jpg", "width": 120, "height": 60, "orientation": 6}
    word = {"score": 0.9, "polygon": WORD.tolist()}
    assert lines(outcome) == [header | {"texts": [word], "lines": [word | {"words": [0]}]}]
    assert (outcome.status, outcome.err, files(".")) == (0, "", ["a.jpg"])
    assert opened == [("mobile", 0.3, 960, "cpu", "normal", False, None)]


def test_bad_inputs_get_a_line_each_and_the_rest_go_on(pbformer):
    photo("in/a.jpg")
    photo("in/z.jpg")
    Path("in/cut.jpg").write_bytes(Path("in/a.jpg").read_bytes()[:-60])
    Path("in/two\nlines.png").write_text("no image")
    Path("empty").mkdir()
    outcome = pbformer("detect", "gone.jpg", "empty", "in")
    assert outcome.status == 1
    assert [line["image"] for line in lines(outcome)] == ["in/a.jpg", "in/z.jpg"]
    named = [line.split(": ")[1] for line in outcome.err.splitlines()]
    assert named == ["gone.jpg", "empty", "in/cut.jpg", "in/two\\nlines.png"]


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


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files(folder)}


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


def document(path):
    """Two pages: a blank one, and one like photo()'s."""
    pages = [Image.new("RGB", (120, 60), "white") for _ in range(2)]
    pages[1].paste("black", (20, 10, 100, 30))
    write_pages(path, pages)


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
    Path("a.heic").write_bytes((Path(__file__).parents[1] / "fixtures/blocks.heic").read_bytes())
    Path("b.pdf").write_bytes(pdf([(72, 72)]))
    outcome = pbformer("detect", ".", "--draw", "--out", "o")
    assert ["page" in line for line in lines(outcome)] == [False, False]
    assert files("o/drawn") == ["a.heic.jpg", "b.pdf.png"]


def test_bad_documents_and_pages_get_a_line_each_and_other_files_one_in_all(pbformer):
    Path("a.pdf").write_bytes(pdf([(72, 72)], encrypted=True))
    Path("b.pdf").write_bytes(pdf([(72, 72)])[:60])
    Path("c.pdf").write_bytes(pdf([(14_000, 14_000), (72, 72)]))
    for name in ("d.docx", "e.txt", ".DS_Store"):
        Path(name).touch()
    outcome = pbformer("detect", ".")
    assert (outcome.status, [line["page"] for line in lines(outcome)]) == (1, [2])
    assert outcome.err.splitlines() == [
        "error: a.pdf: the PDF is encrypted; save a copy without its password",
        "error: b.pdf: damaged or truncated PDF",
        "error: c.pdf: page 1: 38889 x 38889 is over the limit of 120,000,000 pixels",
        "note: skipped 2 files with no image's or PDF's suffix: d.docx and 1 more",
    ]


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


@pytest.mark.parametrize(
    ("options", "model"), [(["--characters"], "None"), (["--alphabet", "greek.npz"], "greek.npz")]
)
def test_characters_are_printed(pbformer, monkeypatch, options, model):
    def finder(path):
        return lambda rgb, polygon: [Character(str(path), 1.0, polygon, [polygon])]

    finders = SimpleNamespace(CharacterFinder=finder)
    monkeypatch.setitem(sys.modules, "projects_pbformer.characters", finders)
    photo("a.png")
    (line,) = lines(pbformer("detect", "a.png", *options))
    (character,) = line["texts"][0]["characters"]
    assert (character["label"], character["parts"]) == (model, [WORD.tolist()])


def test_a_terminal_gets_progress_and_the_results_stay_clean(pbformer, monkeypatch):
    photo("a.jpg")
    photo("b.jpg")
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda stream: stream is sys.stderr)
    monkeypatch.setenv("TERM", "xterm")
    assert pbformer("detect", "a.jpg").err == ""
    outcome = pbformer("detect", "a.jpg", "[red]gone.jpg", "b.jpg")
    assert len(lines(outcome)) == 2
    assert "photos" in outcome.err
    assert "[red]gone.jpg" in outcome.err


PROGRAM = """
import atexit, sys, types
from projects_pbformer import Page
detector = types.SimpleNamespace(detect_rgb=lambda rgb: Page(), exported=True)
models = types.SimpleNamespace(TextDetector=lambda *given: detector)
sys.modules["projects_pbformer.detector"] = models
heavy = {"rich", "scipy", "projects_pbformer.labels", "projects_pbformer.scoring"}
heavy |= {"pillow_heif", "pillow_avif", "pypdfium2"}
atexit.register(lambda: sys.stderr.write(" ".join(heavy & set(sys.modules))))
from projects_pbformer.cli import main
main(["detect", "."])
"""


def test_a_plain_run_imports_little_and_a_closed_pipe_ends_it_quietly():
    photo("a.jpg")
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([sys.executable, "-c", PROGRAM], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert run.stderr == b""
