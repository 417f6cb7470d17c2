"""Total-Text's MATLAB files: a cell array with the row ``'x:', X, 'y:', Y, text, orientation``."""

from collections.abc import Iterator

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import Format, file_per_photo, quote
from .matlab import variables
from .total_text import word


def _read(file: LabelFile) -> Iterator[Label]:
    found = variables(file.load())
    table = found.get("polygt", found.get("gt"))
    if not isinstance(table, list):
        raise BadRecord("has no cell array called polygt or gt")
    for number, row in enumerate(table, 1):
        with file.record(number):
            if not isinstance(row, list) or len(row) < 5:
                raise BadRecord(f"expected 'x:', X, 'y:', Y and a text, found {quote(row)}")
            _, xs, _, ys, text, *_ = row
            yield word(xs, ys, str(text or ""), number)


def _recognises(file: LabelFile) -> bool:
    return file.suffix == ".mat"


TOTAL_TEXT_MAT = Format("total-text-mat", (".mat",), _recognises, file_per_photo(_read))
