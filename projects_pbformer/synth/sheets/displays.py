"""Meters, clocks and departure boards: letters made of segments or of dots."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ...geometry.polygons import as_points
from ..chance import chance, log_uniform, pick
from ..colours import LUMA, contrasting, random_colour
from ..text import figures
from ..text.wording import Wording
from ..typography.raster import fill
from ..typography.typeface import Complex, Word
from .sheet import Box, Sheet, Style

# Where each segment starts and ends, in a digit that is 1 wide and 2 tall, and those that are lit.
_SEGMENTS = dict(
    zip(
        "abcdefg",
        ((-2j, 1 - 2j), (1 - 2j, 1 - 1j), (1 - 1j, 1), (0, 1), (-1j, 0), (-2j, -1j), (-1j, 1 - 1j)),
        strict=True,
    )
)
_LIT = dict(
    zip(
        "0123456789-",
        [
            "abcdef",
            "bc",
            "abdeg",
            "abcdg",
            "bcfg",
            "acdfg",
            "acdefg",
            "abc",
            "abcdefg",
            "abcdfg",
            "g",
        ],
        strict=True,
    )
)
_POINTS = {".": (0,), ":": (-0.6j, -1.4j)}
_UNIT = 0.37  # ems, the width of a digit
_DOTS_IN_AN_EM = 11
_DOT = 0.42 * np.exp(2j * np.pi * np.arange(6) / 6)


def segmented(rng: Generator, text: str) -> Word:
    """Digits, points, colons and minus signs, as a display of seven segments shows them."""
    half, slant = rng.uniform(0.07, 0.16), pick(rng, (0, 0.1, 0.16))
    glyphs: list[np.ndarray] = []
    x = 0.0
    for character in text:
        if character in _POINTS:
            shapes = [point + 2.4 * half * _DOT for point in _POINTS[character]]
        else:
            shapes = [_bar(*_SEGMENTS[name], half) for name in _LIT[character]]
        rings = np.array(shapes) + x
        glyphs.append(_UNIT * (rings - slant * rings.imag))
        x += 0.4 if character in _POINTS else 1.25 + 2 * half
    return _word(text, glyphs)


def dotted(word: Word) -> Word:
    """The word as a matrix of dots. It stays as it is if a letter is too thin for that."""
    glyphs: list[np.ndarray] = []
    for index, (left, top, _, _) in enumerate(word.boxes):
        corner = np.floor(_DOTS_IN_AN_EM * np.array([left, top])) @ (1, 1j)
        edges = _DOTS_IN_AN_EM * word.edges[word.owners == index] - corner
        mask = fill(as_points(edges), (3 * _DOTS_IN_AN_EM,) * 2)
        y, x = np.nonzero(mask.alpha > 0.35)
        if not len(x):
            return word
        centres = corner + x + mask.window[1].start + 1j * (y + mask.window[0].start) + 0.5 + 0.5j
        glyphs.append((centres[:, None] + _DOT) / _DOTS_IN_AN_EM)
    return replace(_word(word.text, glyphs), characters=word.characters)


def _bar(start: complex, end: complex, half: float) -> Complex:
    """A hexagon with pointed ends."""
    along = (end - start) * half
    first, last, side = start + 0.3 * along, end - 0.3 * along, 1j * along
    return np.array(
        [
            first,
            first + along - side,
            last - along - side,
            last,
            last - along + side,
            first + along + side,
        ]
    )


def _word(text: str, glyphs: list[Complex]) -> Word:
    """Each glyph is (shapes, corners)."""
    edges = [np.stack([rings, np.roll(rings, -1, axis=1)], -1).reshape(-1, 2) for rings in glyphs]
    owners = np.repeat(np.arange(len(edges)), [len(own) for own in edges])
    boxes = np.array([[z.real.min(), z.imag.min(), z.real.max(), z.imag.max()] for z in glyphs])
    return Word(text, tuple(text), np.concatenate(edges), owners, boxes, right_to_left=False)


def draw_displays(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """A few panels, one below the other, each with one line."""
    sheet.rectangle(sheet.box, random_colour(rng))
    sheet.turn, y = rng.normal(0, 0.05), 0.0
    while (y := y + (em := log_uniform(rng, 22, 160))) < sheet.box.bottom - em:
        ground = random_colour(rng, *pick(rng, ((0, 40), (110, 200))), vivid=0.3)
        ink = contrasting(rng, ground @ LUMA, ground @ LUMA, 80)
        assert ink is not None  # black or white is 127 from any grey
        if wording.entries or chance(rng, 0.4):
            row = wording.writer(rng).fit(rng, sheet.box.width / em - 1, 0.6, [str.upper], most=3)
            words = [dotted(word) if word.can_be_spaced else word for word in row]
        else:
            number = pick(rng, (figures.decimal, figures.price, figures.time))(rng)
            words = [segmented(rng, "".join(c for c in number if c in _LIT or c in _POINTS))]
        x = sheet.box.width * rng.uniform(0.4, 0.6)
        if box := sheet.write(words, Style(em, ink, 0.6), x, y, align=0.5):
            sheet.rectangle(Box(*box).inset(-em * rng.uniform(0.15, 0.5)), ground)
        y += em * rng.uniform(0.8, 2)
