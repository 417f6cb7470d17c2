"""MSRA-TD500: ``index difficult x y w h angle``. The box turns about its centre, in radians."""

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import Format, box, line_per_label, numbers, quote


def _parse(line: str, number: int) -> Label:
    fields = line.split()
    if len(fields) != 7:
        raise BadRecord(f"expected index, difficult, x, y, w, h and angle, found {quote(line)}")
    _, difficult, x, y, width, height, angle = numbers(fields).tolist()
    if difficult not in (0, 1):
        raise BadRecord(f"difficult should be 0 or 1, not {fields[1]}")
    return Label(
        box([x, y, x + width, y + height], angle), ignored=difficult == 1, file_line=number
    )


def _recognises(file: LabelFile) -> bool:
    return file.suffix == ".gt"


MSRA_TD500 = Format("msra-td500", (".gt",), _recognises, line_per_label(lambda f: f.lines, _parse))
