"""A page's texts as its lines and rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry import Points
from ..geometry.rails import Floats, measure, to_rings
from ..layout import Lines, find_lines, rows_in_order
from .results import Line, Page, Text, valid_outlines

_OUTLINE_TOLERANCE = 0.02  # heights


def lines_of(
    texts: Sequence[Text],
    links: Floats,
    directions: Floats,
    photo_size: tuple[int, int],
    threshold: float,
) -> tuple[list[Line], Lines]:
    """The lines with a word that reaches the threshold, as results and as arrays."""
    found = find_lines(np.array([text.rails for text in texts]), links, directions)
    best = [max(texts[index].score for index in line) for line in found.words]
    found = found.only([index for index, score in enumerate(best) if score >= threshold])
    texts = [replace(t, rails=rails) for t, rails in zip(texts, found.word_rails, strict=True)]
    outlines = _outlines(found.rails[[len(line) > 1 for line in found.words]], photo_size)[::-1]
    lines = []
    for indices, rails in zip(found.words, found.rails, strict=True):
        words = [texts[index] for index in indices]
        outline = outlines.pop() if len(words) > 1 else ()
        polygon = np.asarray(outline if len(outline) else words[0].polygon)
        lines.append(Line(polygon, words, rails))
    return lines, found


def page_of(lines: Sequence[Line], right_to_left: bool = False) -> Page:
    rails, texts = np.array([line.rails for line in lines]), [line.text for line in lines]
    rows = rows_in_order(rails, right_to_left, texts) if lines else []
    return Page([lines[index] for index in row] for row in rows)


def without_faint_words(page: Page, threshold: float) -> Page:
    """They stay in their lines' outlines and texts."""

    def clear(line: Line) -> Line:
        return replace(line, words=[word for word in line.words if word.score >= threshold])

    return Page(map(clear, row) for row in page.rows)


def _outlines(rails: Points, photo_size: tuple[int, int]) -> list[Points]:
    if not len(rails):
        return []
    rings = to_rings(rails).clip(0, photo_size)
    return valid_outlines(rings, _OUTLINE_TOLERANCE * measure(rails)[1])
