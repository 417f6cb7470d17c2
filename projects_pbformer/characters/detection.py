"""From a pyramid to detections: threshold, suppress non-maxima, and backtrack."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..geometry import Points
from .hog import Floats
from .model import CharacterModel
from .pyramid import BODY, PART, Level, Sheet

_CHOICES = 2  # labels kept at one place, for its neighbours to choose between
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True, eq=False)
class Detection:
    """A character in the pixels of a pyramid's image.

    Attributes:
        box: (2, 2), the glyph's own top left and bottom right, even if it is upside down.
        centres: (parts, 2), the root first.
        level: The index of the level that it was found on.
        step: That level's step.
    """

    label: str
    score: float
    box: Points
    centres: Points
    level: int
    step: Points

    @property
    def size(self) -> float:
        """The height of a capital in this character's type."""
        return BODY * abs(self.step[1])

    def outlines(self) -> Points:
        """(1 + parts, 4, 2): the glyph's corners, then each part's, clockwise from top left."""
        glyph = self.box.mean(axis=0) + _CORNERS * (self.box[1] - self.box[0])
        return np.concatenate([[glyph], self.centres[:, None] + _CORNERS * PART * self.step])


def detect(
    model: CharacterModel, levels: Sequence[Level], threshold: float, lines: bool = False
) -> list[Detection]:
    """The local maxima over ``threshold`` on levels of one height.

    If each level is of one line of text, ``lines`` keeps only a tree's best row in each column.
    """
    sheet = Sheet.of([level.features for level in levels])
    scores, messages = model.infer(sheet.features)
    scores[..., sheet.pieces < 0] = -np.inf
    if lines:
        trees, _, x = _peaks(scores.max(axis=1, keepdims=True), threshold)
        y = scores[trees, :, x].argmax(axis=1)
    else:
        trees, y, x = _peaks(scores, threshold)
    if not len(trees):
        return []

    placed = messages.backtrack(trees, np.stack([x, y], axis=1))
    pieces = sheet.pieces[x]
    steps = np.array([level.step for level in levels])[pieces]
    origins = np.array([level.origin for level in levels])[pieces]
    origins[:, 0] -= sheet.starts[pieces] * steps[:, 0]
    boxes = origins[:, None] + steps[:, None] * model.boxes(sheet.features, placed)
    cells, per_part = placed.locations + model.rest[placed.parts], placed.forest.per_part
    centres = np.split(per_part(origins) + per_part(steps) * cells, placed.forest.roots[1:])
    labels, best = model.labels[trees].tolist(), scores[trees, y, x].tolist()
    return list(map(Detection, labels, best, boxes, centres, pieces.tolist(), steps))


def suppress(detections: Sequence[Detection], overlap: float = 0.4) -> list[Detection]:
    """Best first, drop each that shares over ``overlap`` of the smaller box with a better one."""
    ranked = sorted(detections, key=lambda detection: -detection.score)
    boxes = np.sort(np.reshape([detection.box for detection in ranked], (-1, 2, 2)), axis=1)
    low, high = boxes[:, 0], boxes[:, 1]
    areas = (high - low).prod(axis=1)
    kept, left = [], np.arange(len(ranked))
    while len(left):
        best, left = left[0], left[1:]
        kept.append(ranked[best])
        shared = np.minimum(high[left], high[best]) - np.maximum(low[left], low[best])
        left = left[shared.clip(0).prod(axis=1) <= overlap * np.minimum(areas[left], areas[best])]
    return kept


def _peaks(scores: Floats, threshold: float) -> tuple[NDArray[np.intp], ...]:
    """Tree, row and column of the scores that lead their trees' neighbours and their places."""
    trees, y, x = np.nonzero(scores > threshold)
    values, (_, height, width) = scores[trees, y, x], scores.shape
    keep = (scores[:, y, x] > values).sum(axis=0) < _CHOICES
    for row in (y - 1).clip(0), y, (y + 1).clip(0, height - 1):
        for column in (x - 1).clip(0), x, (x + 1).clip(0, width - 1):
            keep &= values >= scores[trees, row, column]
    return trees[keep], y[keep], x[keep]
