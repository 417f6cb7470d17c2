"""A flat surface on which documents and screens are laid out, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ...images import Pixels
from ..chance import chance
from ..colours import Colour
from ..typography.curves import Straight
from ..typography.lettering import MARGIN, WORD_GAP, Lettering, Matrix, Row, similarity, upended
from ..typography.raster import Mask, fill
from ..typography.typeface import Word

WIDE_GAP = 1.2
"""The fewest ems between two lines that stand side by side. A space is at most 0.8."""

_LEAST_LEADING = 0.03  # ems between the ink of two lines
_BATCH = 12  # lines of one colour that are filled together


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.right - by, self.bottom - by)


@dataclass(frozen=True, eq=False)
class Style:
    """How a line is set: ``em`` in pixels, the gaps in ems, and ``stretch`` along the line."""

    em: float
    ink: Colour
    gap: float = WORD_GAP
    tracking: float = 0.0
    stretch: float = 1.0


class Sheet:
    """Shapes are drawn at once. Text waits for :meth:`finish`, so no shape ever covers it.

    Attributes:
        turn: Radians by which the whole sheet lies askew.
        wear: How much of the ink may have faded, from 0 to 1.
    """

    def __init__(self, size: tuple[int, int], max_words: int) -> None:
        self.box = Box(0, 0, *size)
        self.rgb: Pixels = np.zeros((size[1], size[0], 3), np.uint8)
        self.turn = self.wear = 0.0
        self.words_left = max_words
        self._taken = np.empty((0, 4))
        self._lines: list[tuple[Row, Matrix, Colour]] = []

    def rectangle(self, box: Box, colour: Colour, thickness: int = cv2.FILLED) -> None:
        left, top, right, bottom = map(round, box)
        cv2.rectangle(self.rgb, (left, top), (right, bottom), colour.tolist(), thickness)

    def rule(self, left: float, right: float, y: float, colour: Colour, weight: int = 1) -> None:
        self.rectangle(Box(left, round(y), right, round(y) + weight - 1), colour)

    def write(
        self,
        words: Sequence[Word],
        style: Style,
        x: float,
        y: float,
        align: float = 0.0,
        vertical: bool = False,
        clearance: float = 0.0,
    ) -> Box | None:
        """Set a line and return its ink's box, or None if there is no room or no word left.

        (x, y) is at the height of a capital's middle, and ``align`` of the way along the line. A
        ``vertical`` line runs down. ``clearance`` is in ems, on all sides.
        """
        if not words or len(words) > self.words_left:
            return None
        row = Row([upended(w) for w in words] if vertical else words, style.tracking, style.gap)
        length = row.length * style.em * style.stretch
        top, bottom = (style.em * side for side in row.extent)
        start = -align * length
        along, across = max(WIDE_GAP, clearance), max(_LEAST_LEADING, clearance)
        if vertical:
            box = Box(x - bottom, y + start, x - top, y + start + length)
            place = similarity(style.em, np.pi / 2, complex(x, y + start + length / 2))
            along, across = across, along
        else:
            box = Box(x + start, y + top, x + start + length, y + bottom)
            place = similarity(style.em, to=complex(x + start + length / 2, y))
        outline = box.inset(-MARGIN * style.em * max(style.stretch, 1))
        inside = min(outline[:2]) > 0 and min(np.subtract(self.box, outline)[2:]) > 0
        reach = style.em * np.array([along, across])
        near = (self._taken[:, :2] < box[2:] + reach) & (self._taken[:, 2:] > box[:2] - reach)
        if not inside or near.all(1).any():
            return None
        self._taken = np.vstack([self._taken, box])
        self._lines.append((row, place * (style.stretch, 1, 1), style.ink))
        # A long run of Chinese takes as much work as several words.
        self.words_left -= sum(max(len(w.characters) // 6, 1) for w in words)
        return box

    def finish(self, rng: Generator) -> tuple[Pixels, list[Lettering]]:
        """Turn the sheet, and paint the lines that are then still wholly in the picture."""
        rgb, size = self.rgb, self.rgb.shape[1::-1]
        centre = complex(*size) / 2
        askew = similarity(turn=self.turn, to=centre) @ similarity(to=-centre)
        if self.turn:
            rgb = np.asarray(cv2.warpAffine(rgb, askew[:2], size, borderMode=cv2.BORDER_REPLICATE))
        lines = []
        by_ink: dict[tuple[float, ...], list[Lettering]] = {}
        for row, place, ink in self._lines:
            line = row.along(Straight()).moved(askew @ place)
            if line.line.polygon.min() > 0 and (line.line.polygon.max(0) < size).all():
                lines.append(line)
                by_ink.setdefault(tuple(ink), []).append(line)

        spread = rng.uniform(1.1, 1.6) if chance(rng, 0.6) else 1  # as of wet ink, or of hinting
        strength = self._strength(rng) if self.wear else None
        for colour, group in by_ink.items():
            step = _BATCH if len(group) > 2 * _BATCH else 1
            for first in range(0, len(group), step):
                edges = np.concatenate([line.edges for line in group[first : first + step]])
                mask = fill(edges, rgb.shape)
                alpha = np.minimum(mask.alpha * np.float32(spread), 1)
                if strength is not None:
                    alpha *= strength[mask.window]
                Mask(mask.window, alpha).paint(rgb, colour)
        return rgb, lines

    def _strength(self, rng: Generator) -> np.ndarray:
        """(H, W): what is left of thermal print, which fades in patches and in streaks."""
        height, width = self.rgb.shape[:2]
        patches = cv2.resize(rng.random((6, 6), np.float32), (width, height))
        streaks = rng.random(width, np.float32) ** 4
        return 1 - np.float32(self.wear / 2) * (patches + streaks)
