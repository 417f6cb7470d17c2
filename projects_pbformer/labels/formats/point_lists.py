"""Point lists, ``x1,y1,...,xn,yn[,text]``: ICDAR 2015, DB, TIoU, and most detectors' results.

Nothing marks where the points end, and a text may be a number or hold commas. What the other
lines of a set look like settles most cases. A line that is still in doubt is reported.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ..files import BadRecord, LabelFile
from ..records import DefectKind, Label, LabelledImage
from .base import DONT_CARE, Format, file_per_photo, numbers, quote
from .tables import NUMBER, TABLE_SUFFIXES, points, rows

_NUMBER = re.compile(NUMBER, re.ASCII)
_NUMBERS_IN_TEXT = re.compile(rf"(?:,{NUMBER}){{3}}(?:,|$)", re.ASCII)
_AMOUNT = re.compile(r"[1-9]\d{0,2}(,\d\d|(,\d{3}){1,2})([^\d,].*)?")  # 1,250,000 or 12,50
_MARK = "####"  # CTW1500's 2020 labels and AdelaiDet put this before the text
_SURELY_TEXT = re.compile(
    rf"{_MARK}|[^\W\d]{{4}}"
)  # such as "systems19,25,30,31": no mistyped number


class _Line(NamedTuple):
    """The numbers with which a line starts, as they are spelt, and the rest of it."""

    values: list[str]
    rest: str

    @classmethod
    def split(cls, cells: list[str]) -> "_Line":
        values = list(takewhile(_NUMBER.fullmatch, cells))
        return cls(values, ",".join(cells[len(values) :]).strip())

    def text_after(self, count: int) -> str:
        return ",".join(self.values[count:] + [self.rest] * bool(self.rest)).strip()


@dataclass(frozen=True)
class _Style:
    """What a whole set's lines have after their points."""

    scored: bool
    marked: bool
    transcribed: bool
    quadrilaterals: bool

    @classmethod
    def of(cls, lines: list[_Line], detections: bool) -> "_Style":
        lines = [line for line in lines if len(line.values) >= 6]
        odd = [line.values[-1].replace(",", ".") for line in lines if len(line.values) % 2]
        worded = [line for line in lines if line.rest.strip(", ")]
        fractions = [value for value in odd if "." in value and 0 <= float(value) <= 1]
        scored = 2 * len(odd if detections and not worded else fractions) > len(lines)
        return cls(
            scored=scored,
            marked=2 * sum(line.rest.startswith(_MARK) for line in lines) > len(lines),
            transcribed=not scored and 2 * max(len(worded), len(odd)) >= len(lines),
            quadrilaterals=all(len(line.values) // 2 == 4 for line in worded),
        )


def _count_coordinates(line: _Line, style: _Style) -> int:
    """How many of a line's numbers are coordinates. The others start its text."""
    most = len(line.values) // 2 * 2
    if not style.transcribed or most < 10 or (line.rest and most == len(line.values)):
        return most
    if style.quadrilaterals and _AMOUNT.fullmatch(line.text_after(8)):
        return 8
    *others, last = points(line.values[:most])
    low, high = np.min(others, axis=0), np.max(others, axis=0)
    far = np.linalg.norm(last - last.clip(low, high)) > np.linalg.norm(high - low)
    thousands = re.fullmatch(r"[1-9]\d{0,2},0\d\d", ",".join(line.values[most - 2 : most]))
    return most - 2 if far or thousands else most


def _label(file: LabelFile, number: int, cells: list[str], style: _Style) -> Label:
    line = _Line.split(cells)
    count, score = _count_coordinates(line, style), None
    if count < 2 or (count < 8 and line.rest and re.match(r"[^,]*,\s*-?\d", line.rest)):
        found = quote(line.rest.split(",")[0])
        raise BadRecord(f"expected x1,y1,...,xn,yn, but field {len(line.values) + 1} is {found}")
    outline, words = points(line.values[:count]), line.text_after(count)
    if style.scored:
        if count == len(line.values):
            raise BadRecord("the other lines have a confidence after their points, but not this")
        score, words = float(numbers(line.values[-1].replace(",", "."))), line.rest
    elif count < len(line.values) and (style.marked or not style.transcribed or count < 8):
        raise BadRecord(f"{len(line.values)} coordinates don't make pairs of x and y")
    elif _NUMBERS_IN_TEXT.search(line.rest) and not _SURELY_TEXT.match(line.rest):
        found = quote(line.rest.split(",")[0])
        raise BadRecord(f"field {len(line.values) + 1} is {found}, among coordinates")
    elif count + 1 < len(line.values):
        cause = f"took {quote(words)} for the text, though it starts with numbers"
        file.report(cause, number, DefectKind.NOTE)
    words = words.removeprefix(_MARK) if style.marked else words
    return Label(outline, words, words.strip('", ') == DONT_CARE, score, number)


def _read(files: list[LabelFile], detections: bool = False) -> Iterator[LabelledImage]:
    lines = []
    for file in files:
        with suppress(BadRecord):  # reported below
            lines += [_Line.split(cells) for _, cells in rows(file)]
    style = _Style.of(lines, detections)

    def read(file: LabelFile) -> Iterator[Label]:
        for number, cells in rows(file):
            with file.record(number):
                yield _label(file, number, cells, style)

    yield from file_per_photo(read)(files)


def _read_y_first(files: list[LabelFile]) -> Iterator[LabelledImage]:
    for image in _read(files, detections=True):
        labels = [replace(label, polygon=label.polygon[:, ::-1].copy()) for label in image.labels]
        yield replace(image, labels=labels)


def _recognises(file: LabelFile) -> bool:
    return any(len(_Line.split(cells).values) >= 6 for _, cells in rows(file))


POINTS = Format("points", TABLE_SUFFIXES, _recognises, _read)
DETECTED_POINTS = replace(POINTS, read=partial(_read, detections=True))
# Total-Text's official scorer takes y first. No file shows that, so it must be named.
POINTS_YX = Format("points-yx", TABLE_SUFFIXES, _recognises, _read_y_first)
