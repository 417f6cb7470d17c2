"""MLT 2017 and 2019: eight coordinates, the script, the text."""

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import DONT_CARE, Format, line_per_label, polygon

_SCRIPTS = {"arabic", "bangla", "chinese", "hindi", "japanese", "korean", "latin"}
_NOT_ONE_SCRIPT = {"mixed", "none", "symbols"}


def _parse(line: str, number: int) -> Label:
    fields = line.split(",", 9)
    if len(fields) < 10:
        raise BadRecord(f"expected 8 coordinates, a script and a text, found {len(fields)} fields")
    if not fields[8].strip()[:1].isalpha():
        raise BadRecord(f"expected a script after 8 coordinates, found {fields[8][:20]!r}")
    text = fields[9].strip()
    return Label(polygon(fields[:8]), text, text.strip('", ') == DONT_CARE, line=number)


def _recognises(file: LabelFile) -> bool:
    rows = [line.split(",", 9) for _, line in file.lines]
    scripts = [row[8].strip().lower() for row in rows if len(row) == 10]
    return 2 * sum(script in _SCRIPTS | _NOT_ONE_SCRIPT for script in scripts) > len(rows)


MLT = Format("mlt", (".txt",), _recognises, line_per_label(_parse), refines="points")
