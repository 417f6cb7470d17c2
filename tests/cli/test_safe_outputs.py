"""``convert``, ``score`` and ``inspect`` write whole files or none."""

import signal
import subprocess
import sys

import pytest

from tests.scoring.files import WORD, json_lines, point_lists, record

resource = pytest.importorskip("resource")

COMMANDS = {
    "folder": "convert found.jsonl --to ctw1500 --out out/new",
    "empty folder": "convert found.jsonl --to ctw1500 --out out",
    "zip": "convert found.jsonl --to icdar --out out/new.zip",
    "json": "convert found.jsonl --to art --out out/new.json",
    "report": "score truth found.jsonl --report out/page.html",
    "drawing": "inspect truth --draw out",
}
ROOM = 100  # bytes in a file: enough for the first photo's, but not for the second's
KILLED_IN_A_WRITE = f"""
import resource, signal, sys
from projects_pbformer.cli import main
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({ROOM}, {ROOM}))
main()
"""


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    point_lists(tmp_path / "truth", a=f"{WORD},word", b=f"{WORD},word")
    json_lines(tmp_path / "found.jsonl", record("a.jpg"), record("b.jpg", *[{}] * 9))
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def visible(folder):
    return {p.name: p.is_file() and p.read_bytes() for p in folder.iterdir() if p.name[0] != "."}


@pytest.mark.parametrize("case", COMMANDS)
def test_a_full_disk_changes_nothing(pbformer, out, case, monkeypatch):
    if case == "report":
        pbformer(*COMMANDS[case].split())
    before, limits = visible(out), resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, limits[1]))
    try:
        outcome = pbformer(*COMMANDS[case].split())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert outcome.err.startswith("error: out")
    assert (visible(out), list(out.glob(".*"))) == (before, [])


@pytest.mark.parametrize("case", ["folder", "empty folder", "zip", "report"])
def test_a_killed_run_leaves_no_half_and_can_be_repeated(pbformer, out, case):
    arguments = COMMANDS[case].split()
    command = [sys.executable, "-c", KILLED_IN_A_WRITE, *arguments]
    assert subprocess.run(command, capture_output=True, check=False).returncode == -signal.SIGXFSZ
    assert visible(out) == {}
    assert pbformer(*arguments).status == 0


def test_a_report_replaces_only_a_report(pbformer, out):
    for _ in range(2):
        assert pbformer(*COMMANDS["report"].split()).status == 0
    (out / "page.html").write_text("<!doctype html><h1>Mine</h1>")
    outcome = pbformer(*COMMANDS["report"].split())
    assert (outcome.status, outcome.out) == (1, "")
    assert visible(out) == {"page.html": b"<!doctype html><h1>Mine</h1>"}
