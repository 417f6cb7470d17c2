import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from projects_pbformer.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real datasets. Tests that ask for it are skipped where there is none."""
    if "DETECTRON2_DATASETS" not in os.environ:
        pytest.skip("DETECTRON2_DATASETS is not set")
    return Path(os.environ["DETECTRON2_DATASETS"])


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def pbformer(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        if torch := sys.modules.get("torch"):
            torch.set_flush_denormal(False)  # training turns it on, and Hypothesis refuses that
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_dataset(tmp_path_factory):
    from .models import write_dataset

    return write_dataset(tmp_path_factory.mktemp("photos"))
