"""The JSON lines of ``pbformer detect``."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..files import BadRecord, LabelFile, parse_json
from ..records import Frame, Label, LabelledImage
from .base import Format, each_file, image_in, page_name, polygon, quote
from .documents import each, number, required, size, text, whole


def _label(record: dict[str, Any], line: int) -> Label:
    points = polygon(required(record, "polygon"))
    return Label(points, text(record, "text"), score=number(record, "score"), file_line=line)


def _in_lines(words: list[Label], lines: list[Any]) -> list[Label]:
    """The words, each with the index of the line that lists it."""
    groups: dict[int, int] = {}
    for group, line in enumerate(lines):
        for index in required(line, "words", list):
            if index not in range(len(words)):
                raise BadRecord(f'lines[{group}]: {quote(index)} is no index into "texts"')
            if groups.setdefault(index, group) != group:
                raise BadRecord(f"lines[{group}]: word {index} is already in another line")
    return [replace(word, group=groups.get(index)) for index, word in enumerate(words)]


def _image(file: LabelFile, record: Any, line: int) -> LabelledImage:
    name, texts = required(record, "image", str), required(record, "texts", list)
    orientation, viewed = whole(record, "orientation"), size(record, "width", "height")
    if orientation not in (None, *range(1, 9)):
        raise BadRecord(f'"orientation" should be 1 to 8, not {quote(orientation)}')
    if orientation not in (None, 1) and not viewed:
        raise BadRecord('a turned photo needs its "width" and "height"')
    words = list(each(file, texts, partial(_label, line=line), "texts", line))
    lines = None
    if "lines" in record:
        listed = required(record, "lines", list)
        lines = list(each(file, listed, partial(_label, line=line), "lines", line))
        if len(words) == len(texts):  # a broken word, already reported, would shift the indices
            words = _in_lines(words, listed)
    page = whole(record, "page")
    return image_in(
        file,
        page_name(name, page),
        words,
        path=Path(name) if page is None else None,  # a file of pages isn't one photo
        orientation=orientation if viewed else None,
        size=viewed,
        lines=lines,
    )


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    if _is_reformatted(file):
        raise BadRecord("each photo's JSON object should be on one line, as `detect` prints it")
    for at, line in file.lines:
        with file.record(at):
            yield _image(file, parse_json(line), at)


def _is_reformatted(file: LabelFile) -> bool:
    """Indented or gathered into a list, as `jq` leaves it."""
    start = file.lines[0][1] if file.lines else ""
    return (start == "{" or start[:1] == "[") and _has_our_keys(file.text)


def _has_our_keys(content: str) -> bool:
    return '"texts"' in content and '"image"' in content


def _recognises(file: LabelFile) -> bool:
    objects = (line for _, line in file.lines if line[0] == "{")
    return any(map(_has_our_keys, objects)) or _is_reformatted(file)


DETECT = Format(
    "pbformer", (".jsonl", ".ndjson", ".json", ".txt"), _recognises, each_file(_read), Frame.VIEWED
)
