"""A PDF page of invisible text, in which each word lies on its ink however that is turned.

A word is one straight run of letters, since viewers lose a word whose letters are placed one by
one. Over a curved word, that run is made tall enough to cover the curve.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pikepdf

from ..geometry import Points
from ..geometry.polygons import as_complex
from ..geometry.rails import along, locate, measure
from ..layout.bidi import has_leftward, is_right_to_left, seen_order
from ..layout.spines import unit
from ..runtime.formats.base import spaced_words
from ..runtime.results import Line, Page
from .font import ASCENT, Font

_ONE_BASELINE = 0.05  # heights; Poppler takes a word apart if its ends differ by much more
_CURVED = 1.4  # a word's extent across its chord, over its line's height
_LEAST_SPACE = 0.1  # heights
_MOST_RISE = 0.5  # heights, of words that are joined; Poppler gives a run one level box


@dataclass(frozen=True)
class _Span:
    """A word or a space, from left to right, and its ends in 0..1 of its line."""

    text: str
    start: float
    end: float
    spaced: bool = True  # whether a space comes before it


def write_text_layer(page: Page, dots_per_inch: tuple[float, float], path: Path) -> None:
    scale, font = 72 / np.array(dots_per_inch), Font()
    commands = ["BT 3 Tr /F1 1 Tf"]  # invisible
    for line in page.lines:
        rails = (line.rails * (1, -1) + (0, page.size[1])) * scale  # in points, with y up
        commands += [_shown(span, rails, font) for span in _with_spaces(line)]
    with pikepdf.new() as pdf:
        layer = pdf.add_blank_page()
        layer.MediaBox = [0, 0, *(scale * page.size).tolist()]
        layer.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F1=font.embed(pdf)))
        layer.Contents = pdf.make_stream("\n".join([*commands, "ET"]).encode())
        pdf.save(path)


def _with_spaces(line: Line) -> Iterator[_Span]:
    words = sorted(_words(line), key=lambda word: word.start + word.end)
    least = _LEAST_SPACE / float(np.divide(*measure(line.rails)))
    for word, following in pairwise(words):
        if not following.spaced:
            yield word
            continue
        end = max(min(word.end, following.start - least), (word.start + word.end) / 2)
        yield from (replace(word, end=end), _Span(" ", end, max(following.start, end + least)))
    yield words[-1]


def _words(line: Line) -> list[_Span]:
    """Those with no space between them are one. Viewers put Arabic and Hebrew in order."""
    tips = np.array([word.rails[:, [0, -1]].mean(axis=0) for word in line.words])
    ends = np.sort(locate(line.rails[None], tips.reshape(1, -1, 2))[0].reshape(-1, 2)).tolist()
    chord = np.abs(np.diff(line.rails.mean(axis=0)[[0, -1]], axis=0))
    rise, mixed = chord.min() / measure(line.rails)[1], has_leftward(line.text or "")
    words: list[_Span] = []
    for (spaced, _, text), (start, end) in zip(spaced_words(line), ends, strict=True):
        if words and not spaced and (mixed or rise * (end - words[-1].start) < _MOST_RISE):
            last = words.pop()
            text, start, end = last.text + text, min(last.start, start), max(last.end, end)
            spaced = last.spaced
        words.append(_Span(text, start, end, spaced or mixed))
    if not mixed:
        return words
    leftwards = is_right_to_left(line.text or "")
    return [
        replace(word, text="".join(word.text[i] for i, _ in seen_order(word.text, leftwards)))
        for word in words
    ]


def _shown(span: _Span, rails: Points, font: Font) -> str:
    top, bottom = sides = as_complex(along(rails, np.linspace(span.start, span.end, 9)))
    height, chord = float(measure(rails)[1]), (top + bottom)[-1] - (top + bottom)[0]
    heading = unit(chord)
    local = sides / heading  # the word runs along the real axis, with the imaginary one up
    (left, right), level = local.mean(axis=0).real[[0, -1]], local.imag.mean()
    if np.ptp(local.imag) > _CURVED * height:
        left, right, height = local.real.min(), local.real.max(), np.ptp(local.imag)
        level = local.imag.min() + height / 2
    origin = complex(left, level + (0.5 - ASCENT) * height)
    matrix = np.array([(right - left) / len(span.text), 1j * height, origin]) * heading
    shown = f"{' '.join(f'{x:.4f}' for x in matrix.view(float))} Tm <{font.encode(span.text)}> Tj"
    if span.text == " " or min(abs(chord.real), abs(chord.imag)) / 2 < _ONE_BASELINE * height:
        return shown
    return f"/Span <</ActualText <feff{span.text.encode('utf-16-be').hex()}>>> BDC {shown} EMC"
