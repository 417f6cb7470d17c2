"""What the package does to the process and the machine that it runs in."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "docs/images/sample.jpg"
DETECT = "from projects_pbformer import TextDetector; d = TextDetector(); d(sys.argv[1])"

FORKS_WHILE_RENDERING = """
import os, signal, threading
from projects_pbformer.images import pdf_file, read_photo
from tests.documents import pdf

def slow_scale(*arguments):
    if os.getpid() == parent:
        rendering.set()
        threading.Event().wait(0.3)
    return scale(*arguments)

parent, rendering, page = os.getpid(), threading.Event(), pdf([(72, 72)])
scale, pdf_file._size = pdf_file._size, slow_scale
threading.Thread(target=read_photo, args=[page]).start()
rendering.wait()
if not os.fork():
    signal.alarm(20)
    os._exit(read_photo(page).rgb.shape != (200, 200, 3))
assert os.wait()[1] == 0
"""


def run(program, **changes):
    """A value of None unsets its variable."""
    environment = {key: value for key, value in (os.environ | changes).items() if value is not None}
    command = [sys.executable, "-c", f"import os, sys\n{program}", SAMPLE]
    subprocess.run(command, check=True, env=environment, cwd=SAMPLE.parents[2])


@pytest.mark.parametrize(
    "program",
    [
        DETECT,
        "from projects_pbformer.cli import main; main(['read', sys.argv[1]])",
        "from projects_pbformer.runtime.recogniser import Recogniser; Recogniser()",
    ],
)
def test_nothing_is_written_in_the_home_folder(tmp_path, program):
    # ONNX Runtime also keeps quiet wherever it sees a CI service's variables.
    unset = dict.fromkeys(["ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"])
    run(program, HOME=str(tmp_path), **unset)
    assert list(tmp_path.iterdir()) == []


def test_the_users_own_telemetry_setting_stays():
    program = "import projects_pbformer; assert os.environ['ORT_DISABLE_TELEMETRY'] == '0'"
    run(program, ORT_DISABLE_TELEMETRY="0")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine a process")
def test_no_thread_leaves_the_cores_that_the_process_was_given():
    confine = "cores = {min(os.sched_getaffinity(0))}; os.sched_setaffinity(0, cores)"
    check = (
        "assert all(os.sched_getaffinity(int(t)) == cores for t in os.listdir('/proc/self/task'))"
    )
    run(f"{confine}\n{DETECT}\n{check}", OMP_NUM_THREADS=None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_while_another_thread_renders_a_pdf_does_not_hang():
    run(FORKS_WHILE_RENDERING)
