"""What a format is, and what hOCR and ALTO both need to know of a page."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from itertools import pairwise

import numpy as np

from ...geometry import Points, signed_area
from ...layout.grid import paragraphs
from ...layout.order import level_boxes
from ..results import UNREAD, Line, Page, Text

_NOT_IN_XML = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_BOX_LIKE = 0.85  # an outline that fills so much of its box needs no polygon
_DESCENDS = re.compile(r"[gjpqyQ()\[\]{}|@_]|[^\0-\u017f]")
_BASELINES = 0.88, 0.76  # how far down a line's outline it is: without descenders, and with


@dataclass(frozen=True)
class Format:
    """A document is its head, its pages and its tail, so it can be written as it is read.

    Attributes:
        head: From the file's name.
        page: From a page, its file's name, its number in that file, and that in the document.
        one_file: Whether a document can hold the pages of only one file.
    """

    suffix: str
    page: Callable[[Page, str, int, int], str]
    head: Callable[[str], str] = lambda name: ""
    tail: str = ""
    one_file: bool = False


def as_text(text: str) -> str:
    """Fit for an element or an attribute, whatever it holds."""
    return escape(_NOT_IN_XML.sub(UNREAD, text))


def software() -> tuple[str, str]:
    return "pbformer", version("pbformer")


def blocks(page: Page) -> Iterator[list[Line]]:
    """The lines of each paragraph or table, in reading order."""
    page.require_read()
    if page.lines:
        boxes = level_boxes(np.array([line.rails for line in page.lines]))
        firsts = np.cumsum([0, *map(len, page.rows)]).tolist()
        starts = paragraphs([boxes[first:end] for first, end in pairwise(firsts)])
        for start, end in pairwise([*starts, len(page.rows)]):
            yield list(page.lines[firsts[start] : firsts[end]])


def spaced_words(line: Line) -> Iterator[tuple[bool, Text, str]]:
    """Whether a space comes before each word, the word, and its text, which is never empty."""
    rest = line.text or ""
    for word in line.words:
        text = word.text or UNREAD
        before, found, after = rest.partition(text)
        yield word is not line.words[0] and (not found or " " in before), word, text
        rest = after if found else rest


def box_of(*outlined: Text | Line) -> Points:
    """(2, 2) corners."""
    points = np.concatenate([each.polygon for each in outlined])
    return np.array([points.min(axis=0), points.max(axis=0)])


def needs_polygon(outlined: Text | Line) -> bool:
    return bool(signed_area(outlined.polygon) < _BOX_LIKE * np.ptp(outlined.polygon, axis=0).prod())


def baseline(line: Line) -> Points:
    """(M, 2), from left to right as the line is seen upright. It is judged from its letters."""
    top, bottom = line.rails
    return top + (bottom - top) * _BASELINES[bool(_DESCENDS.search(line.text or ""))]
