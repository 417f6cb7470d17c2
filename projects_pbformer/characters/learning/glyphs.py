"""Generated labels: each tree placed on a font's glyph, and the two distorted together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from ...geometry import Points
from ...synth.typography.typeface import typeface
from ..hog import CELL, hog
from ..pyramid import BODY, LINE_ROWS, MARGIN, PADDING
from ..trees import Tree
from .lines import Line
from .wear import photographed

_CELL = 2 * CELL  # lines are drawn at twice their size
_EM = 80
_WIDTH = 0.7  # of the average glyph, as a share of a capital's height
_WEIGHTS = (350, 550, 700, 900)


@dataclass(frozen=True, eq=False)
class Glyph:
    """A tree on its ink. ``corner`` and ``centres`` are in pixels from the line and the corner."""

    tree: int
    ink: np.ndarray
    corner: Points
    centres: Points


@dataclass(frozen=True, eq=False)
class Face:
    """One font at one weight. ``scale`` and ``middle`` fit its glyphs to a level."""

    glyphs: dict[str, Glyph]
    scale: Points
    middle: float


def rendered_lines(
    trees: dict[str, Tree], fonts: Sequence[Path], count: int, random: Generator
) -> Iterator[Line]:
    """Lines of random characters. Each font has the same share, whatever weights it holds."""
    families = [faces for path in fonts if (faces := list(_faces(path, trees)))]
    for _ in range(count if families else 0):
        faces = families[random.integers(len(families))]
        face = faces[random.integers(len(faces))]
        yield _line(face, _word(list(face.glyphs), random), random)


def _faces(path: Path, trees: dict[str, Tree]) -> Iterator[Face]:
    face = typeface(path)
    drawn = [
        (index, label, tree)
        for index, (label, tree) in enumerate(trees.items())
        if face.covers(label) and not (face.capitals_only and label.islower())
    ]
    for font in _weights(path):
        glyphs = {
            label: glyph
            for index, label, tree in drawn
            if (glyph := _glyph(font, label, index, tree))
        }
        if glyphs:
            top = np.median([glyph.corner[1] for glyph in glyphs.values()])
            bottom = np.median([glyph.corner[1] + len(glyph.ink) for glyph in glyphs.values()])
            width = np.mean([glyph.ink.shape[1] for glyph in glyphs.values()])
            scale = BODY * _CELL * np.array([_WIDTH / width, 1 / (bottom - top)])
            yield Face(glyphs, scale, float(top + bottom) / 2)


def _weights(path: Path) -> Iterator[ImageFont.FreeTypeFont]:
    """A variable font from regular to black, and any other as it is."""
    font = ImageFont.truetype(path, _EM)
    try:
        axes = font.get_variation_axes()
    except OSError:
        axes = []
    if not any(axis["name"] == b"Weight" for axis in axes):
        yield font
        return
    for weight in _WEIGHTS:
        values = [weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes]
        font.set_variation_by_axes(list(values))
        yield font


def _glyph(font: ImageFont.FreeTypeFont, label: str, index: int, tree: Tree) -> Glyph | None:
    """Scale a tree to a glyph's box, and move each part to the nearest ink."""
    page = Image.new("L", ((2 + len(label)) * _EM, 3 * _EM))
    ImageDraw.Draw(page).text((_EM, 2 * _EM), label, 255, font, anchor="ls")
    if not (box := page.getbbox()):
        return None
    ink = np.asarray(page.crop(box))
    inked = np.argwhere(ink > ink.max() // 2)[:, ::-1].astype(np.float64) + 0.5
    designed = tree.centres * ink.shape[::-1]
    nearest = ((designed[:, None] - inked) ** 2).sum(axis=-1).argmin(axis=1)
    return Glyph(index, ink, np.subtract(box[:2], (_EM, 2.0 * _EM)), inked[nearest])


def _word(labels: list[str], random: Generator) -> list[str]:
    """Mostly of one kind, as real words are, and otherwise of any."""
    kind = (str.isupper, str.islower, str.isdigit, bool)[random.choice(4, p=(0.3, 0.3, 0.1, 0.3))]
    return random.choice([label for label in labels if kind(label)] or labels, 8).tolist()


def _line(face: Face, word: list[str], random: Generator) -> Line:
    size = np.exp(random.uniform(-0.12, 0.12))
    scale = face.scale * size * [np.exp(random.normal(0, 0.12)), 1]
    slant, tilt = random.normal(0, random.choice([0.04, 0.14])), random.normal(0, 0.05)
    spacing = _CELL * random.choice([0.0, 0.4, 0.7, 1.0, 1.5, 3.0])
    middle = _CELL * (MARGIN + LINE_ROWS // 2 + random.uniform(-0.8, 0.8))

    ink = np.zeros(((LINE_ROWS + PADDING) * _CELL, 30 * len(word) * _CELL), np.uint8)
    pen, centres, boxes = (MARGIN - random.random()) * _CELL, [], []
    for glyph in (face.glyphs[label] for label in word):
        wobble = np.eye(2) + random.normal(0, [[0.07, 0.025], [0.025, 0.025]])
        matrix = np.array([[1, slant], [tilt, 1]]) @ wobble * scale
        width = glyph.ink.shape[1]
        advance = min(matrix[0, 0] * width, 14 * _CELL)
        anchor = np.array([width / 2, face.middle - glyph.corner[1]])
        shift = [pen + advance / 2, middle + random.normal(0, 1.0)] - matrix @ anchor
        left = max(0, int(pen) - 4 * _CELL)
        window = ink[:, left : int(pen + advance) + 4 * _CELL]
        # OpenCV counts from the middle of a pixel, and we count from its corner.
        warp = np.c_[matrix, shift - [left, 0] + (matrix.sum(axis=1) - 1) / 2]
        drawn = cv2.warpAffine(glyph.ink, warp, window.shape[::-1])
        np.maximum(window, drawn, out=window)
        x, y, across, down = cv2.boundingRect((drawn > 64).view(np.uint8))
        boxes.append([[left + x, y], [left + x + across, y + down]])
        centres.append(glyph.centres @ matrix.T + shift)
        pen += advance + spacing + random.normal(0, 0.2 * _CELL)

    ink, flow = _bent(ink[:, : (int(pen - spacing) // _CELL + MARGIN + 1) * _CELL], random)
    return Line(
        hog(photographed(ink, random)).astype(np.float16),
        np.array([face.glyphs[label].tree for label in word]),
        centres=_on_grid(np.concatenate(centres), flow),
        boxes=_on_grid(np.array(boxes), flow),
    )


def _bent(ink: np.ndarray, random: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Warp smoothly, which makes new fonts of old ones. Also returns where each pixel came from."""
    height, width = ink.shape
    knots = random.normal(0, random.uniform(0, 0.3) * _CELL, (5, width // (4 * _CELL) + 1, 2))
    flow = cv2.resize(knots.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    x = flow[..., 0] + np.arange(width, dtype=np.float32)
    y = flow[..., 1] + np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(ink, x, y, cv2.INTER_LINEAR), flow


def _on_grid(points: Points, flow: np.ndarray) -> Points:
    """Carry (..., 2) pixels through the warp, to grid coordinates."""
    pixels = points.astype(int).clip(0, np.subtract(flow.shape[1::-1], 1))
    return (points - flow[pixels[..., 1], pixels[..., 0]]) / _CELL - MARGIN
