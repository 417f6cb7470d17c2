"""From a font file and a word to glyph outlines, shaped by HarfBuzz.

Lengths are in ems. A point is the complex number ``x + iy``, with y down from the baseline.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from math import comb
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from ...errors import UserError
from ...geometry.polygons import as_points

Complex = NDArray[np.complex128]

# Without optional ligatures, each Latin letter has a glyph of its own.
_FEATURES = {"liga": False, "clig": False}
_DIRECTIONS = {"L": "ltr", "EN": "ltr", "AN": "ltr", "R": "rtl", "AL": "rtl"}
# Soft hyphens, joiners, direction marks and variation selectors only steer their neighbours.
_INVISIBLE = re.compile(r"[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]+")


@dataclass(frozen=True, eq=False)
class Word:
    """A shaped word. Its C characters are in the order in which they stand, left to right.

    A character is a cluster: a letter with its accents, or a syllable that is drawn as one.

    Attributes:
        edges: (E, 2), the start and end of each straight piece of the glyphs' contours.
        owners: (E,), the character that each edge belongs to.
        boxes: (C, 4), each character's ink as left, top, right and bottom.
        advance: Where the font would start the next letter.
    """

    text: str
    characters: tuple[str, ...]
    edges: Complex
    owners: NDArray[np.intp]
    boxes: NDArray[np.float64]
    right_to_left: bool
    advance: float = 0.0

    @cached_property
    def width(self) -> float:
        return float(self.boxes[:, 2].max() - self.boxes[:, 0].min())

    @property
    def can_be_spaced(self) -> bool:
        """False for the scripts from Hebrew to Mongolian, most of which join their letters."""
        return self.text.isascii() or not any(
            "\u0590" <= c < "\u1d00" or "\ufb1d" <= c < "\uff00" for c in self.text
        )


class Typeface:
    """One font at one weight and width. Get it from :func:`typeface`, which keeps its glyphs."""

    def __init__(self, path: Path, weight: float, width: float) -> None:
        face = _face(path)
        self._em = face.upem
        self._font = hb.Font(face)
        self._font.set_variations({"wght": weight, "wdth": width})
        self._glyphs: dict[int, Complex] = {}
        self._drawn: dict[str, bool] = {}

    def covers(self, text: str) -> bool:
        """Whether the font has a real glyph, neither blank nor its "missing" box, for all of it."""
        for character in text:
            if character not in self._drawn:
                self._drawn[character] = self._draws(character)
            if not self._drawn[character]:
                return False
        return True

    @property
    def italic(self) -> bool:
        return self._font.get_style_value(hb.StyleTag.ITALIC) > 0

    @cached_property
    def capitals_only(self) -> bool:
        """Whether small letters are drawn as capitals, which shows as a lack of ascenders."""
        if not self.covers("bdhkaenu"):
            return False
        tops = self.shape("bdhkaenu").boxes[:, 1]
        return bool(tops[:4].mean() / tops[4:].mean() < 1.1)

    @cached_property
    def monospaced(self) -> bool:
        return self.covers("iW") and self._advance("i") == self._advance("W")

    @cached_property
    def symbolic(self) -> bool:
        """Whether it keeps Greek letters or dingbats under the codes of Latin letters."""
        name = self._font.glyph_to_string(self._font.get_nominal_glyph(ord("a")) or 0)
        return bool(re.fullmatch(r"alpha|a\d+", name))

    def shape(self, text: str) -> Word:
        """Lay out one word that the font covers. The result is shared: don't write to it."""
        return _shaped(self, text)

    def _advance(self, character: str) -> int:
        return self._font.get_glyph_h_advance(self._font.get_nominal_glyph(ord(character)) or 0)

    def _shape(self, text: str) -> Word:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.direction = "rtl" if not text.isascii() and "rtl" in directions(text) else "ltr"
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, _FEATURES)

        clusters: dict[int, list[Complex]] = {}
        x = 0
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if len(edges := self._glyph(glyph.codepoint)):
                offset = complex(x + place.x_offset, -place.y_offset) / self._em
                clusters.setdefault(glyph.cluster, []).append(edges + offset)
            x += place.x_advance

        ends = dict(pairwise([*sorted(clusters), len(text)]))
        counts = [sum(map(len, parts)) for parts in clusters.values()]
        edges = np.concatenate([part for parts in clusters.values() for part in parts])
        corners, firsts = as_points(edges[:, 0]), np.cumsum([0, *counts[:-1]])
        boxes = [np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)]
        return Word(
            text,
            tuple(text[start : ends[start]] for start in clusters),
            edges,
            np.repeat(np.arange(len(counts)), counts),
            np.concatenate(boxes, axis=1),
            buffer.direction == "rtl",
            x / self._em,
        )

    def _draws(self, character: str) -> bool:
        if is_invisible(character):
            return True
        glyph = self._font.get_nominal_glyph(ord(character))
        if not glyph:
            return False
        edges = self._glyph(glyph)
        return len(edges) > 0 and not np.array_equal(edges, self._glyph(0))

    def _glyph(self, index: int) -> Complex:
        if index not in self._glyphs:
            pen = _FlatteningPen()
            self._font.draw_glyph_with_pen(index, pen)
            self._glyphs[index] = np.array(pen.edges, complex).reshape(-1, 2).conj() / self._em
        return self._glyphs[index]


@lru_cache(maxsize=2048)
def typeface(path: Path, weight: float = 400, width: float = 100) -> Typeface:
    """A font file at a CSS weight and width, as near as its axes allow, if it has any."""
    axes = {axis.tag: axis for axis in _face(path).axis_infos}

    def nearest(tag: str, value: float) -> float:
        return min(max(value, axes[tag].min_value), axes[tag].max_value) if tag in axes else 0

    return _instance(path, nearest("wght", weight), nearest("wdth", width))


def is_font(path: Path) -> bool:
    try:
        return _face(path).glyph_count > 0
    except (UserError, hb.HarfBuzzError):
        return False


def code_points(path: Path) -> hb.Set:
    """Those that a font lists. Unlike :meth:`Typeface.covers`, this draws nothing."""
    return _face(path).unicodes


def is_invisible(text: str) -> bool:
    return bool(_INVISIBLE.fullmatch(text))


def directions(word: str) -> set[str]:
    """Which ways its letters and digits run: "ltr", "rtl", both or neither."""
    classes = {unicodedata.bidirectional(c) for c in _INVISIBLE.sub("", word)}
    return {_DIRECTIONS[each] for each in classes if each in _DIRECTIONS}


_instance = lru_cache(maxsize=2048)(Typeface)
_shaped = lru_cache(maxsize=512)(Typeface._shape)  # a page repeats its digits and short words


@cache
def _face(path: Path) -> hb.Face:
    if not path.is_file():
        raise UserError(f"{path}: no such font file")
    face = hb.Face(hb.Blob.from_file_path(str(path)))
    if not face.glyph_count:
        raise UserError(f"{path}: not a TrueType or OpenType font")
    return face


@cache
def _bernstein(degree: int) -> NDArray[np.float64]:
    """The weights that give points along a Bezier curve, but for its start."""
    t = np.linspace(0, 1, 2 * degree)[1:, None]
    k = np.arange(degree + 1)
    return np.array([comb(degree, i) for i in k]) * t**k * (1 - t) ** (degree - k)


class _FlatteningPen:
    """A fontTools-style pen that keeps contours as straight edges."""

    def __init__(self) -> None:
        self.edges: list[tuple[complex, complex]] = []
        self._at = 0j

    def moveTo(self, point: tuple[float, float]) -> None:
        self._at = complex(*point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        controls = [self._at, *(complex(*point) for point in points)]
        steps = controls[1:] if len(points) == 1 else (_bernstein(len(points)) @ controls).tolist()
        self.edges += pairwise([self._at, *steps])
        self._at = controls[-1]

    lineTo = qCurveTo = curveTo

    def closePath(self) -> None:
        """HarfBuzz has already drawn the closing edge."""
