"""Pictures of one line each, in print or on a sign, for learning to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points
from ..images import Pixels
from ..layout.bidi import clusters, is_right_to_left
from .chance import chance, log_uniform, pick
from .colours import random_colour
from .sheets.displays import dotted
from .street.backgrounds import generated_background
from .street.painting import blur_limit, paint_sign
from .street.signs import Sign, board
from .text.casting import for_text
from .typography.curves import Arc, Straight
from .typography.lettering import Lettering, Row, similarity, upended
from .typography.raster import fill
from .typography.typeface import Typeface, Word, code_points, is_invisible, typeface
from .typography.typesetting import set_line
from .wear.camera import compress, photograph
from .wear.scanner import scan

_SURROUND = 0.7  # ems of picture around the line


@dataclass(frozen=True, eq=False)
class LoneLine:
    """
    Attributes:
        rails: (2, M, 2), around the line's ink, with its usual margin.
        words: As they are typed.
        boxes: For each word, the (C, 4, 2) corners of its characters.
        right_to_left: The paragraph's direction.
    """

    rgb: Pixels
    rails: Points
    words: Sequence[str]
    boxes: list[Points]
    right_to_left: bool


class LineRenderer:
    def __init__(self, fonts: Sequence[Path]) -> None:
        self._fonts = for_text(fonts)
        self._code_points = [code_points(font) for font in self._fonts]
        self._monospaced = [font for font in self._fonts if typeface(font).monospaced]
        self.fonts_with = cache(self._fonts_with)

    def __call__(self, rng: Generator, words: Sequence[str], printed: bool) -> LoneLine | None:
        """Words that no font can draw are left out. None is returned if too little is left."""
        words = [word for word in words if self._can_draw(word)]
        if not words:
            return None
        text = " ".join(words)
        letters = "".join(c for c in text if c.isalpha() and not c.isascii())
        fonts = [self._some_font(rng, letters or "a")]
        # Few fonts are monospaced, and many listings and receipts are.
        if not letters and self._monospaced and chance(rng, 0.2):
            fonts = [typeface(pick(rng, self._monospaced))]
        if not fonts[0].covers(letters) and chance(rng, 0.9):  # real text seldom changes font
            return None
        if letters and chance(rng, 0.15):  # as manuals set their commands
            fonts.append(self._some_font(rng, "a"))

        @cache
        def font_for(cluster: str) -> Typeface:
            for font in fonts[::-1] if cluster.isascii() else fonts:
                if font.covers(cluster):
                    return font
            fonts.append(self._some_font(rng, cluster))
            return fonts[-1]

        if fonts[0].capitals_only:
            words = [upper for word in words if self._can_draw(upper := word.upper())] or words
        leftwards = is_right_to_left(text) or chance(rng, 0.5)
        if not all(font_for(c).covers(c) for word in words for c in clusters(word)):
            return None  # some fonts list letters that they leave blank
        line = set_line(words, font_for, leftwards, _space(rng, fonts[0]))
        rgb, lettering = (_print if printed else _sign)(rng, line.shaped)
        boxes = [lettering.line.boxes[line.words == index] for index in range(len(words))]
        return LoneLine(rgb, lettering.line.rails, words, boxes, leftwards)

    def _fonts_with(self, letter: str) -> NDArray[np.bool_]:
        return np.array([ord(letter) in listed for listed in self._code_points])

    def _can_draw(self, word: str) -> bool:
        able = (np.all([self.fonts_with(c) for c in cluster], axis=0) for cluster in clusters(word))
        starts_with_a_mark = clusters(f" {word}")[0] != " "
        return (
            bool(word)
            and not (starts_with_a_mark or is_invisible(word[0]))
            and all(map(np.any, able))
        )

    def _some_font(self, rng: Generator, letters: str) -> Typeface:
        """One of those that have the most of these."""
        counts = np.sum([self.fonts_with(letter) for letter in letters], axis=0)
        font = self._fonts[rng.choice(np.flatnonzero(counts == counts.max()))]
        return typeface(font, pick(rng, (300, 400, 400, 400, 400, 700, 700, 900)))


def blank_line(rng: Generator) -> LoneLine:
    """What a detector took for text: a strip across some clutter."""
    rgb = photograph(rng, generated_background(rng, (192, 96)), 1.0)
    (left, top), (right, bottom) = rng.uniform([(0, 0), (110, 60)], [(80, 36), (192, 96)])
    rails = np.array([[(left, y), (right, y)] for y in (top, bottom)])
    return LoneLine(rgb, rails, [], [], right_to_left=False)


def _space(rng: Generator, font: Typeface) -> float:
    """Justified text stretches its spaces."""
    usual = 0.6 if font.monospaced else rng.uniform(0.16, 0.36)
    return usual * (log_uniform(rng, 1, 3) if chance(rng, 0.2) else 1)


def _print(rng: Generator, shaped: Word) -> tuple[Pixels, Lettering]:
    em = log_uniform(rng, 11, 42)
    tracking = rng.uniform(-0.03, 0.1) if chance(rng, 0.15) else 0
    line, size = _placed(rng, Row([shaped], tracking).along(Straight()), em, 0.1)
    paper, ink = random_colour(rng, 190, 255, 0.2), random_colour(rng, 0, 90, 0.2)
    if chance(rng, 0.45):
        paper, ink = np.full(3, 255.0), np.zeros(3)
    elif chance(rng, 0.15):
        paper, ink = ink, paper
    rgb = np.full((size[1], size[0], 3), paper, np.uint8)
    for each in [line, *_neighbours(rng, line, size, 0.5)]:
        fill(each.edges, rgb.shape).paint(rgb, ink)
    if chance(rng, 0.12):  # an underline, or a table's rule
        y = int(rng.choice(line.line.polygon[:, 1]) + em * rng.uniform(-0.12, 0.12))
        rgb[y : y + 1 + int(em / 25)] = ink
    wear = rng.random()
    if wear < 0.35:
        return scan(rng, rgb, em), line
    if wear < 0.55:
        return photograph(rng, rgb, blur_limit(em)), line
    return compress(rng, rgb) if wear < 0.65 else rgb, line


def _sign(rng: Generator, shaped: Word) -> tuple[Pixels, Lettering]:
    em = log_uniform(rng, 16, 56)
    if shaped.can_be_spaced and " " not in shaped.text and chance(rng, 0.12):
        shaped = upended(shaped)
    elif shaped.can_be_spaced and chance(rng, 0.03):
        shaped = dotted(shaped)
    tracking = log_uniform(rng, 0.04, 0.9) if chance(rng, 0.25) else rng.uniform(-0.08, 0.04)
    row = Row([shaped], tracking)
    arc = Arc(pick(rng, (1, -1)) * max(row.length * rng.uniform(0.5, 3), 4))
    line, size = _placed(rng, row.along(arc if chance(rng, 0.08) else Straight()), em, 0.3)
    if chance(rng, 0.25):  # heavier than its font
        shifts = em * rng.uniform(0.01, 0.03) * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
        line = replace(line, edges=np.concatenate([line.edges + shift for shift in shifts]))
    lines = [line, *_neighbours(rng, line, size, 0.15)]
    rgb = generated_background(rng, size)
    paint_sign(rng, rgb, Sign(lines, board(rng, lines)))
    return photograph(rng, _in_the_street(rng, rgb, em), blur_limit(em)), line


def _in_the_street(rng: Generator, rgb: Pixels, em: float) -> Pixels:
    """A change of colour partway along, a glow, cables in front, and shade, each by chance."""
    height, width = rgb.shape[:2]
    if chance(rng, 0.15):
        start, end = np.sort(rng.integers(width, size=2))
        rgb[:, start:end] = rgb[:, start:end][..., rng.permutation(3)]
    if chance(rng, 0.08):
        glow = cv2.GaussianBlur(rgb, (0, 0), em * rng.uniform(0.04, 0.12))
        rgb = np.asarray(cv2.addWeighted(rgb, 0.6, glow, 0.7, 0))
    for _ in range(pick(rng, (*[0] * 12, 1, 2))):
        ends = (rng.uniform(-0.2, 1.2, (2, 2)) * (width, height)).astype(int).tolist()
        colour, thickness = (
            random_colour(rng, vivid=0.1).tolist(),
            1 + int(em * rng.uniform(0, 0.05)),
        )
        cv2.line(rgb, ends[0], ends[1], colour, thickness, cv2.LINE_AA)
    if chance(rng, 0.25):
        contrast = rng.uniform(0.35, 0.8)
        rgb = (rgb * contrast + (1 - contrast) * random_colour(rng)).astype(np.uint8)
    return rgb


def _placed(
    rng: Generator, line: Lettering, em: float, distortion: float
) -> tuple[Lettering, tuple[int, int]]:
    """The line in pixels, a little stretched and slanted, and the size of a picture around it."""
    matrix = similarity(em)
    matrix[0, 0] *= np.exp(rng.normal(0, 0.7 * distortion))
    matrix[0, 1] = em * rng.normal(0, distortion) * chance(rng, 0.3)
    corners = line.line.polygon @ matrix[:2, :2].T
    matrix[:2, 2] = _SURROUND * em - corners.min(axis=0) + rng.random(2)
    width, height = (np.ptp(corners, axis=0) + 2 * _SURROUND * em).astype(int).tolist()
    return line.moved(matrix), (width, height)


def _neighbours(
    rng: Generator, line: Lettering, size: tuple[int, int], share: float
) -> list[Lettering]:
    """The lines above and below, whose edges reach into a loose outline. Copies will do."""
    pitch = np.ptp(line.line.polygon[:, 1]) * rng.uniform(0.9, 1.3)
    shifts = [complex(line.em * rng.normal(), side * pitch) for side in (-1, 1)]
    others = [line.moved(similarity(to=shift)) for shift in shifts if chance(rng, share)]
    return [x for x in others if ((x.edges > 0) & (x.edges < size)).all(axis=-1).any()]
