"""The cells of a file with a row for each text, as a program or a spreadsheet wrote it."""

import csv
import re
from contextlib import suppress
from itertools import takewhile

from ...geometry import Points
from ..files import BadRecord, LabelFile
from .base import polygon, quote

SPREADSHEET_SUFFIXES = (".csv", ".tsv")
TABLE_SUFFIXES = (".txt", *SPREADSHEET_SUFFIXES)

NUMBER = r"[ \t]*[-+]?(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:[eE][-+]?\d+)?[ \t]*"
_SEPARATOR = re.compile(rf'"?{NUMBER}"?([;\t])(?:"?{NUMBER}"?\1){{2}}', re.ASCII)
_HEADING = re.compile(r'sep=.?$|"?x_?[01]\W+y_?[01]\W+x_?[12]\W+y_?[12]\b', re.IGNORECASE)
_NUMBER = re.compile(NUMBER, re.ASCII)
_FRACTION = re.compile(r"\s*[01]?[.,]\d+\s*")
_NUMBER_COLUMN = re.compile(r"[xy]_?\d+|score|conf(idence)?", re.IGNORECASE)
_TEXT_COLUMN = re.compile(r"text|transcript(ion)?|words?", re.IGNORECASE)
_WORDING = re.compile(r"[^-+\d\s,;.eE]")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def rows(file: LabelFile, text_columns: int = 1) -> list[tuple[int, list[str]]]:
    """Each row's cells, with its line. An unquoted text with commas comes as several cells.

    Args:
        text_columns: How many follow the numbers. A spreadsheet's further columns are left out.
    """
    lines = [(number, line) for number, line in file.lines if not _HEADING.match(line)]
    other = next(filter(None, (_SEPARATOR.match(line) for _, line in lines[:20])), None)
    separator = other[1] if other else ","
    bare = any('"' not in line and _WORDING.search(line) for _, line in lines)
    found = [(number, _cells(line, separator, bare)) for number, line in lines]
    headings = (_cells(line, separator, False) for _, line in file.lines if _HEADING.match(line))
    heading = [name.strip() for name in max(headings, key=len, default=[]) if name.strip()]

    widths = {len(cells) for _, cells in found}
    if heading and all(_fits(cells, heading) for _, cells in found):
        found = [(number, _named_columns(cells, heading, text_columns)) for number, cells in found]
    elif other or (file.suffix in SPREADSHEET_SUFFIXES and len(widths) == 1):
        ends = _text_ends([cells for _, cells in found], text_columns)
        found = [(number, cells[:end]) for (number, cells), end in zip(found, ends, strict=True)]
    # A spreadsheet pads its rows to one width. Elsewhere, a last comma belongs to the text.
    if other or (len(found) > 1 and len(widths) == 1):
        for _, cells in found:
            while len(cells) > 1 and not cells[-1].strip():
                cells.pop()
    return found


def _fits(cells: list[str], heading: list[str]) -> bool:
    """Outlines may have more or fewer points than a heading names."""
    pairs = zip(cells, heading, strict=False)
    numbers = (cell for cell, name in pairs if _NUMBER_COLUMN.fullmatch(name))
    return all(map(_NUMBER.fullmatch, numbers)) and not "".join(cells[len(heading) :]).strip()


def _named_columns(cells: list[str], heading: list[str], text_columns: int) -> list[str]:
    """The numbers, and the columns up to the one that is called the text, or else the first."""
    numbers = [index for index, name in enumerate(heading) if _NUMBER_COLUMN.fullmatch(name)]
    others = [index for index in range(len(heading)) if index not in numbers]
    named = [index for index in others if _TEXT_COLUMN.fullmatch(heading[index])]
    texts = others[: text_columns - 1] + named[:1] if named else others[:text_columns]
    return [cells[index] for index in numbers + texts if index < len(cells)]


def _text_ends(table: list[list[str]], text_columns: int) -> list[int]:
    """How many of each row's cells to keep, in a table without a heading."""
    starts = [len(list(takewhile(_NUMBER.fullmatch, cells))) for cells in table]
    if len({len([cell for cell in cells if cell.strip()]) for cells in table}) == 1:
        starts = [min(starts)] * len(starts)  # so that a text may be a number
    ends = []
    for cells, start in zip(table, starts, strict=True):
        numeric_text = start % 2 and not _FRACTION.fullmatch(cells[start - 1])  # and not a score
        end = start - bool(numeric_text) + text_columns
        goes_on = end < len(cells) and cells[end].startswith(" ")  # as in an unquoted "Yes, no"
        ends.append(len(cells) if goes_on or start < 6 else end)
    return ends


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
