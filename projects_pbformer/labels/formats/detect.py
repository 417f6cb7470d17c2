"""The JSON lines of ``pbformer detect``."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ..files import BadRecord, LabelFile, parse_json
from ..records import Frame, Label, LabelledImage
from .base import Format, each_file, image_in, polygon, quote
from .documents import each, number, required, size, text


def _label(record: dict[str, Any], line: int) -> Label:
    points = polygon(required(record, "polygon"))
    return Label(points, text(record, "text"), score=number(record, "score"), line=line)


def _image(file: LabelFile, record: Any, line: int) -> LabelledImage:
    name, texts = required(record, "image", str), required(record, "texts", list)
    orientation, viewed = record.get("orientation"), size(record, "width", "height")
    if orientation not in (None, *range(1, 9)):
        raise BadRecord(f'"orientation" should be 1 to 8, not {quote(orientation)}')
    if orientation not in (None, 1) and not viewed:
        raise BadRecord('a turned photo needs its "width" and "height"')
    labels = each(file, texts, partial(_label, line=line), "texts", line)
    orientation = int(orientation) if orientation and viewed else None
    return image_in(file, name, labels, path=Path(name), orientation=orientation, size=viewed)


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    for at, line in file.lines:
        with file.record(at):
            yield _image(file, parse_json(line), at)


def _recognises(file: LabelFile) -> bool:
    return any(line[0] == "{" and '"texts"' in line and '"image"' in line for _, line in file.lines)


DETECT = Format(
    "pbformer", (".jsonl", ".ndjson", ".json", ".txt"), _recognises, each_file(_read), Frame.VIEWED
)
