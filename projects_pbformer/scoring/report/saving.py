"""Writing a report, over nothing but an earlier one."""

import os
from pathlib import Path

from ...errors import UserError
from ...files import replacing

# What page.html has near its start, in every version.
_MARKS = (b"default-src 'none'; img-src data:;", b"<h1>Text detection report</h1>")
_START = 2**16


def check_replaceable(path: Path) -> None:
    if os.path.lexists(path) and not _is_report(path):
        raise UserError(f"{path}: exists and is not a score's report, so it won't be written over")


def save_report(page: str, path: Path) -> None:
    check_replaceable(path)
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_START)
    return all(mark in start for mark in _MARKS)
