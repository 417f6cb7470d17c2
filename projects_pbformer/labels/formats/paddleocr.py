"""PaddleOCR: on each line a photo's path, a tab, and ``[{"transcription", "points"}]``."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..files import BadRecord, LabelFile, parse_json
from ..records import Frame, Label, LabelledImage
from .base import DONT_CARE, Format, each_file, image_in, polygon, quote
from .documents import each, flag, number, required, text

_LIST = re.compile(r"\s\[\s*(\{|\]$)")
_RECORD = re.compile(r'[^\t{]+\.\w+\s+\[\s*(\{\s*"|\]$)')


def _label(record: dict[str, Any], line: int) -> Label:
    points, words = polygon(required(record, "points")), text(record, "transcription")
    ignored = words == DONT_CARE or flag(record, "difficult")
    return Label(points, words, ignored, number(record, "score"), line)


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    for at, line in file.lines:
        with file.record(at):
            if not (match := _LIST.search(line)):
                raise BadRecord(f"expected a path, a tab and a JSON list, found {quote(line)}")
            name, records = line[: match.start()], parse_json(line[match.start() + 1 :])
            yield image_in(file, name, each(file, records, partial(_label, line=at), "texts", at))


def _recognises(file: LabelFile) -> bool:
    return any(_RECORD.match(line) for _, line in file.lines[:20])


PADDLEOCR = Format("paddleocr", (".txt",), _recognises, each_file(_read), Frame.VIEWED)
