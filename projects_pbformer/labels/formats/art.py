"""ArT 2019: ``{"gt_N": [{"points", "transcription", "illegibility"}]}``, and its results."""

from collections.abc import Iterator
from typing import Any

from ..files import BadRecord, LabelFile
from ..pairing import LABEL_PREFIX
from ..records import Label, LabelledImage
from .base import Format, each_file, image_in, polygon, quote
from .documents import each, flag, has, number, required, text


def _label(record: dict[str, Any]) -> Label:
    points, words = polygon(required(record, "points")), text(record, "transcription")
    return Label(points, words, flag(record, "illegibility"), number(record, "confidence"))


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    if not isinstance(file.json, dict):
        raise BadRecord(f"expected an object with a list for each photo, found {quote(file.json)}")
    for name in file.json:
        with file.record():
            yield image_in(file, name, each(file, required(file.json, name, list), _label, name))


def _recognises(file: LabelFile) -> bool:
    return has(file.json) and any(
        isinstance(texts, list) and (has(texts[0], "points") if texts else LABEL_PREFIX.match(name))
        for name, texts in file.json.items()
    )


ART = Format("art", (".json",), _recognises, each_file(_read))
