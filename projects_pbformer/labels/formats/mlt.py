"""MLT 2017 and 2019: eight coordinates, the script, the text."""

from functools import partial

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import DONT_CARE, Format, line_per_label
from .tables import TABLE_SUFFIXES, points, rows

_SCRIPTS = {"arabic", "bangla", "chinese", "hindi", "japanese", "korean", "latin"}
_NOT_ONE_SCRIPT = {"mixed", "none", "symbols"}
_rows = partial(rows, text_columns=2)


def _parse(fields: list[str], number: int) -> Label:
    if len(fields) < 10:
        raise BadRecord(f"expected 8 coordinates, a script and a text, found {len(fields)} fields")
    if not fields[8].strip()[:1].isalpha():
        raise BadRecord(f"expected a script after 8 coordinates, found {fields[8][:20]!r}")
    text = ",".join(fields[9:]).strip()
    return Label(points(fields[:8]), text, text.strip('", ') == DONT_CARE, file_line=number)


def _recognises(file: LabelFile) -> bool:
    table = _rows(file)
    scripts = [row[8].strip().lower() for _, row in table if len(row) >= 10]
    return 2 * sum(script in _SCRIPTS | _NOT_ONE_SCRIPT for script in scripts) > len(table)


MLT = Format("mlt", TABLE_SUFFIXES, _recognises, line_per_label(_rows, _parse), refines="points")
