import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from projects_pbformer.runtime.results import Character
from tests.cli.detect.photos import WORD, files, lines, photo
from tests.documents import pdf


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
