"""A line of words along a curve: its ink, and the outlines of its words and characters."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.polygons import as_points
from .curves import Curve, Straight
from .typeface import Complex, Word

Matrix = NDArray[np.float64]
"""A 3 x 3 homography."""

MARGIN = 0.09
"""Ems between a word's ink and its outline."""
WORD_GAP = 0.32
"""Ems between the ink of two words, in running text."""

_MIDDLE = -0.35  # the height at which the curve runs through the letters: half of a capital
_OUTLINE_STEP = 0.7  # between the points of a curved outline
_LYING = "ー〜…（）「」《》"  # these turn with a column of Chinese or Japanese  # noqa: RUF001
# Ems by which these stand off the middle of their square there.
_TOWARDS_TOP_RIGHT = dict.fromkeys("、。，", 0.28) | dict.fromkeys("っゃゅょッャュョィェ", 0.1)  # noqa: RUF001
_FLATTEST = 0.4  # a lower word, such as "-", is outlined as if it also held a small letter
_BOX_CORNERS = [0, 1, 2, 1, 2, 3, 0, 3]


@dataclass(frozen=True, eq=False)
class Character:
    """A character, and the (4, 2) corners of its ink: clockwise from the glyph's top left."""

    label: str
    polygon: Points


@dataclass(frozen=True, eq=False)
class Inscription:
    """A word or a line.

    Attributes:
        polygon: (2N, 2), clockwise: N points along the top from the left, N back along the bottom.
        letters: Its characters in reading order, without spaces.
        boxes: (C, 4, 2), their corners.
    """

    polygon: Points
    text: str
    letters: tuple[str, ...]
    boxes: Points

    @property
    def rails(self) -> Points:
        """(2, N, 2): the top and the bottom, both from the left."""
        top, bottom = np.split(self.polygon, 2)
        return np.stack([top, bottom[::-1]])

    @property
    def characters(self) -> list[Character]:
        return [Character(*pair) for pair in zip(self.letters, self.boxes, strict=True)]

    def moved(self, matrix: Matrix) -> "Inscription":
        return Inscription(
            move(self.polygon, matrix), self.text, self.letters, move(self.boxes, matrix)
        )


@dataclass(frozen=True, eq=False)
class Lettering:
    """One line's ink, as (E, 2, 2) edges, with its labels. ``em`` is its font size."""

    edges: Points
    words: list[Inscription]
    line: Inscription
    em: float

    def em_after(self, matrix: Matrix) -> float:
        """The font size once moved, at the line's middle and in the most squeezed direction."""
        around = move(self.line.polygon.mean(0) + np.array([[0, 0], [1, 0], [0, 1]]), matrix)
        return self.em * float(np.linalg.svd(around[1:] - around[0], compute_uv=False)[-1])

    def moved(self, matrix: Matrix) -> "Lettering":
        words = [word.moved(matrix) for word in self.words]
        line = words[0] if len(words) == 1 else self.line.moved(matrix)
        return Lettering(move(self.edges, matrix), words, line, self.em_after(matrix))


def move(points: Points, matrix: Matrix) -> Points:
    moved = cv2.perspectiveTransform(points.reshape(1, -1, 2), matrix)
    return np.asarray(moved, np.float64).reshape(points.shape)


def similarity(scale: float = 1, turn: float = 0, to: complex = 0) -> Matrix:
    """Scale, turn clockwise by so many radians, then move the origin to ``x + iy``."""
    cos, sin = scale * np.cos(turn), scale * np.sin(turn)
    return np.array([[cos, -sin, to.real], [sin, cos, to.imag], [0, 0, 1]])


def upended(word: Word) -> Word:
    """The word with each character turned left, so that it stands upright in a column."""
    left, top, right, bottom = word.boxes.T
    widths, heights = right - left, bottom - top
    square = [unicodedata.east_asian_width(c[0]) in "WF" for c in word.characters]
    lying = np.array([c in _LYING for c in word.characters])
    shifts = np.array([_TOWARDS_TOP_RIGHT.get(c, 0) for c in word.characters])
    widths, heights = np.where(lying, heights, widths), np.where(lying, widths, heights)
    pitches = np.where(square, 1.03, heights + 0.15)
    centres = np.cumsum(pitches) - pitches / 2 + 1j * _MIDDLE - shifts * (1 + 1j)
    turns = np.where(lying, 1, -1j)[word.owners, None]
    pivots = (left + right + 1j * (top + bottom)) / 2
    edges = (word.edges - pivots[word.owners, None]) * turns + centres[word.owners, None]
    halves = (heights + 1j * widths) / 2
    boxes = np.concatenate([as_points(centres - halves), as_points(centres + halves)], axis=1)
    return replace(word, edges=edges, boxes=boxes)


class Row:
    """Words side by side, centred on the origin, with ``tracking`` ems added between letters."""

    def __init__(
        self, words: Sequence[Word], tracking: float = 0.0, word_gap: float = WORD_GAP
    ) -> None:
        self._words = words
        self._backwards = any(word.right_to_left for word in words)
        if not all(word.can_be_spaced for word in words):
            tracking = 0.0

        shifts, x = [], 0.0
        gap = word_gap + 2 * max(tracking, 0)
        for word in words[::-1] if self._backwards else words:
            shift = tracking * np.arange(len(word.boxes), dtype=float)
            shift += x - (word.boxes[:, 0] + shift).min()
            x = (word.boxes[:, 2] + shift).max() + gap
            shifts.append(shift)
        self.length = float(x - gap)
        self._shifts = [s - self.length / 2 for s in (shifts[::-1] if self._backwards else shifts)]

    @property
    def extent(self) -> tuple[float, float]:
        """How far the ink reaches above the curve, as a negative number, and below it."""
        boxes = np.concatenate([word.boxes for word in self._words])
        return float(boxes[:, 1].min()) - _MIDDLE, float(boxes[:, 3].max()) - _MIDDLE

    def along(self, curve: Curve) -> Lettering:
        """Stand each character on the curve, without bending the character itself."""
        ink = np.concatenate([word.boxes for word in self._words])  # (C, 4)
        shifts = np.concatenate(self._shifts)  # (C,)
        firsts = np.cumsum([0, *(len(word.boxes) for word in self._words)]).tolist()
        own = np.concatenate([w.owners + i for w, i in zip(self._words, firsts, strict=False)])
        edges = np.concatenate([word.edges for word in self._words])  # (E, 2)

        centres = (ink[:, 0] + ink[:, 2]) / 2
        point, along, down = (part[:, None] for part in curve(centres + shifts))
        origin = point - along * centres[:, None] - down * _MIDDLE  # (C, 1)
        if not isinstance(curve, Straight):
            edges = along[own] * edges.real + down[own] * edges.imag
        edges += origin[own]
        corners = ink[:, _BOX_CORNERS]
        boxes = as_points(origin + along * corners[:, ::2] + down * corners[:, 1::2])  # (C, 4, 2)
        flat = ink + shifts[:, None] * (1, 0, 1, 0)

        words = []
        for word, (first, end) in zip(self._words, pairwise(firsts), strict=True):
            order = slice(None, None, -1 if word.right_to_left else 1)
            outline = _outline(flat[first:end], curve)
            words.append(
                Inscription(outline, word.text, word.characters[order], boxes[first:end][order])
            )
        if len(words) == 1:
            return Lettering(as_points(edges), words, words[0], em=1.0)
        line = Inscription(
            _outline(flat, curve),
            " ".join(word.text for word in words),
            tuple(letter for word in words for letter in word.letters),
            np.concatenate([word.boxes for word in words]),
        )
        return Lettering(as_points(edges), words, line, em=1.0)


def _outline(boxes: NDArray[np.float64], curve: Curve) -> Points:
    """The band around characters whose flat boxes are given. Its ends follow the end characters."""
    left, top = boxes[:, :2].min(0) - MARGIN
    right, bottom = boxes[:, 2:].max(0) + MARGIN
    if bottom - top < _FLATTEST + 2 * MARGIN:
        top, bottom = min(top, 2 * _MIDDLE), max(bottom, MARGIN)
    if isinstance(curve, Straight):
        top, bottom = top - _MIDDLE, bottom - _MIDDLE
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    x = np.linspace(left, right, int((right - left) / _OUTLINE_STEP) + 2)
    centres = (boxes[:, 0] + boxes[:, 2]) / 2
    anchors = x.clip(centres.min(), centres.max())
    point, along, down = curve(anchors)
    point = point + along * (x - anchors)
    sides: list[Complex] = [point + down * (y - _MIDDLE) for y in (top, bottom)]
    return as_points(np.concatenate([sides[0], sides[1][::-1]]))
