"""Total-Text's text files: ``x: [[1 2 3]], y: [[4 5 6]], ornt: [u'c'], transcriptions: [u'A']``."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import Format, file_per_photo, numbers, polygon, quote

_START = re.compile(r"x\s*:\s*\[")
_RECORD = re.compile(
    r"x\s*:\s*\[\[(?P<x>[^][]*)\]\]\s*,\s*y\s*:\s*\[\[(?P<y>[^][]*)\]\]\s*,"
    r"\s*ornt\s*:\s*\[[^]]*\]\s*,"
    r"""\s*transcriptions\s*:\s*\[(?:u?(?P<mark>['"])(?P<text>[^\n]*)(?P=mark))?\]"""
)
_ESCAPE = re.compile(r"""\\(x[0-9a-f]{2}|u[0-9a-f]{4}|['"\\])""")  # Python 2 printed the files


def word(xs: Any, ys: Any, text: str, line: int | None = None) -> Label:
    """A Total-Text word. Those without a text, or with only ``#``, are illegible."""
    x, y = numbers(xs).ravel(), numbers(ys).ravel()
    if len(x) != len(y):
        raise BadRecord(f"{len(x)} values of x, but {len(y)} of y")
    points = polygon(np.stack([x, y], axis=1).tolist())
    return Label(points, text, ignored=not text.strip("# "), file_line=line)


def _records(file: LabelFile) -> list[tuple[int, str]]:
    """Each record with its first line. Long ones are wrapped."""
    records: list[tuple[int, list[str]]] = []
    for number, line in file.lines:
        if records and not _START.match(line) and "transcriptions" not in records[-1][1][-1]:
            records[-1][1].append(line)
        else:
            records.append((number, [line]))
    return [(number, " ".join(lines)) for number, lines in records]


def _read(file: LabelFile) -> Iterator[Label]:
    for number, record in _records(file):
        with file.record(number):
            match = _RECORD.fullmatch(record)
            if not match or record.count("transcriptions:") > 1:
                raise BadRecord(f"expected x, y, ornt and transcriptions, found {quote(record)}")
            text = _ESCAPE.sub(_unescape, match["text"] or "")
            xs, ys = (match[axis].replace(",", " ").split() for axis in "xy")
            yield word(xs, ys, text, number)


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1][1:], 16)) if match[1][1:] else match[1]


def _recognises(file: LabelFile) -> bool:
    return any(_START.match(line) for _, line in file.lines)


TOTAL_TEXT = Format("total-text", (".txt",), _recognises, file_per_photo(_read))
