"""The cells of a file with a row for each text, as a program or a spreadsheet wrote it."""

import csv
import re
from contextlib import suppress

from ...geometry import Points
from ..files import BadRecord, LabelFile
from .base import polygon, quote

SPREADSHEET_SUFFIXES = (".csv", ".tsv")
TABLE_SUFFIXES = (".txt", *SPREADSHEET_SUFFIXES)

NUMBER = r"[ \t]*[-+]?(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:[eE][-+]?\d+)?[ \t]*"
_SEPARATOR = re.compile(rf'"?{NUMBER}"?([;\t])(?:"?{NUMBER}"?\1){{2}}', re.ASCII)
_HEADING = re.compile(r'sep=.?$|"?x_?[01]\W+y_?[01]\W+x_?[12]\W+y_?[12]\b', re.IGNORECASE)
_WORDING = re.compile(r"[^-+\d\s,;.eE]")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def rows(file: LabelFile) -> list[tuple[int, list[str]]]:
    """Each row's cells, with its line. An unquoted text with commas comes as several cells."""
    lines = [(number, line) for number, line in file.lines if not _HEADING.match(line)]
    other = next(filter(None, (_SEPARATOR.match(line) for _, line in lines[:20])), None)
    bare = any('"' not in line and _WORDING.search(line) for _, line in lines)
    found = [(number, _cells(line, other[1] if other else ",", bare)) for number, line in lines]
    # A spreadsheet pads its rows to one width. Elsewhere, a last comma belongs to the text.
    if other or (len(found) > 1 and len({len(cells) for _, cells in found}) == 1):
        for _, cells in found:
            while len(cells) > 1 and not cells[-1].strip():
                cells.pop()
    return found


def points(cells: list[str]) -> Points:
    """A polygon from cells, which may have decimal commas."""
    commas = [cell.strip() for cell in cells if "," in cell]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        raise BadRecord(
            f"the comma in {quote(commas[0])} may mark thousands or decimals; "
            "save the numbers without it, or with a decimal point"
        )
    return polygon([cell.replace(",", ".") for cell in cells])


def _cells(line: str, separator: str, bare: bool) -> list[str]:
    """In a file with ``bare`` texts, quotation marks that protect nothing are on the sign."""
    with suppress(csv.Error):  # so is a stray one
        cells = next(csv.reader([line], delimiter=separator, strict=True))
        if not bare or any(separator in cell or '"' in cell for cell in cells):
            return cells
    return line.split(separator)
