"""Examples from text that has only its labels: size, polarity and positions are latent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

import cv2
import numpy as np
from numpy.random import Generator

from ..hog import Floats
from ..inference import Indices
from ..model import CharacterModel
from ..pyramid import BODY, LINE_ROWS, Level, Sheet
from ..regions import UPRIGHT, VIEWS, Region, View
from .lines import Line

_SPACE = 0.7  # cells between glyphs, as a first guess
_UNEVEN = 0.03  # the cost of a squared cell of uneven spacing
_POOREST = -0.6  # a word that scores less for each character is more likely misaligned than hard


@dataclass(frozen=True, eq=False)
class Alignment:
    """Known characters placed on one level. ``score`` is their mean."""

    score: float
    size: float
    stretch: float
    view: View
    level: Level
    columns: Indices


def word_lines(model: CharacterModel, region: Region, trees: Indices) -> Iterator[Line]:
    """The word as a line, unless it doesn't fit its transcription."""
    size, natural = 0.62, float((model.widths[trees] + _SPACE).sum())
    stretch = natural * size * region.height / BODY / max(region.length, region.height / 2)
    best = align(model, region, trees, size, float(np.clip(stretch, 0.55, 2.5)), VIEWS)
    if best.score > _POOREST:
        yield Line(best.level.features.astype(np.float16), trees, best.columns)


def crop_lines(
    model: CharacterModel, region: Region, tree: int, copies: int, random: Generator
) -> Iterator[Line]:
    """One character's crop, slightly distorted in so many ways."""
    trees = np.array([tree])
    best = align(model, region, trees, 0.7, 0.85, UPRIGHT)
    middle = best.level.origin + best.level.step * (best.columns[0], LINE_ROWS // 2)
    for _ in range(copies):
        warp = np.eye(2) + random.normal(0, [[0.07, 0.08], [0.05, 0.05]])
        shift = middle - warp @ middle + random.normal(0, 0.3, 2) * best.level.step
        shape, border = region.grey.shape[::-1], cv2.BORDER_REPLICATE
        grey = np.asarray(cv2.warpAffine(region.grey, np.c_[warp, shift], shape, borderMode=border))
        level = best.view.of(
            Level.of(grey, middle, (0, 0), best.size * region.height, best.stretch)
        )
        yield Line(level.features.astype(np.float16), trees, np.array([1]))


def align(
    model: CharacterModel,
    region: Region,
    trees: Indices,
    size: float,
    stretch: float,
    views: Sequence[View],
) -> Alignment:
    """From a first guess, choose the view, then the size, then the stretch."""
    distinct, order = np.unique(trees, return_inverse=True)
    few = model.only(distinct)

    def tried(shapes: list[tuple[float, float]], views: Sequence[View]) -> list[Alignment]:
        levels = [(shape, region.level(*shape)) for shape in shapes]
        options = [(shape, view, view.of(level)) for shape, level in levels for view in views]
        sheet = Sheet.of([level.features for *_, level in options])
        scores = few.infer(sheet.features)[0].max(axis=1)[order]
        found = []
        for index, (shape, view, level) in enumerate(options):
            total, columns = _in_order(scores[:, sheet.pieces == index], model.widths[trees])
            found.append(Alignment(total / len(trees), *shape, view, level, columns))
        return found

    score = attrgetter("score")
    best = max(tried([(size, stretch)], views), key=score)
    resized = [(size * factor, stretch * factor) for factor in (0.68, 0.83, 1.2, 1.44)]
    best = max(best, *tried(resized, [best.view]), key=score)
    restretched = [(best.size, best.stretch * factor) for factor in (0.82, 1.25)]
    return max(best, *tried(restretched, [best.view]), key=score)


def _in_order(scores: Floats, widths: Floats) -> tuple[float, Indices]:
    """The best rising columns for (characters, columns) scores, spread about evenly."""
    columns = np.arange(scores.shape[1])
    apart = columns[:, None] - columns
    space = (len(columns) - widths.sum()) / max(len(widths) - 1, 1)
    totals, choices = scores[0], []
    for row, touching in zip(scores[1:], (widths[1:] + widths[:-1]) / 2, strict=True):
        joined = totals - _UNEVEN * (apart - touching - space) ** 2
        joined[apart < max(1, 0.5 * touching)] = -np.inf
        choices.append(joined.argmax(axis=1))
        totals = row + joined.max(axis=1)
    path = [totals.argmax()]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return float(totals.max()), np.array(path[::-1])
