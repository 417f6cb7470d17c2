"""Training from start to finish: labelled centres first, then everything with parts latent."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ...errors import UserError
from ...images import Pixels
from ...labels import Label
from ..model import CharacterModel
from ..regions import Region
from ..samples import Crop, Marked
from ..trees import Tree
from .alignment import crop_lines
from .boxes import fit_boxes
from .descent import descend
from .glyphs import rendered_lines
from .lines import Line
from .photos import marked_lines, photo_lines
from .start import blank_model

Progress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
"""Wraps a stage's items, given its name and their number if that is known."""

_ENOUGH = 400  # examples of a tree, for its box, or for its centres to need no distorted copies
_FIRST_STEPS = {"Fitting the labelled centres": (200, False), "Freeing the parts": (500, True)}


@dataclass(frozen=True, eq=False)
class Sources:
    """What to learn from. Fonts or ``marked`` must show every tree; the rest is optional."""

    trees: dict[str, Tree]
    fonts: Sequence[Path] = ()
    rendered: int = 0
    marked: Sequence[Marked] = ()
    crops: Sequence[Crop] = ()
    words: Iterable[tuple[Pixels, list[Label]]] = ()


def train(
    sources: Sources,
    steps: int,
    start: CharacterModel | None = None,
    seed: int = 0,
    progress: Progress = lambda items, name, total: items,
) -> CharacterModel:
    """Learn a model, or go on from a copy of ``start``, which must be of the same trees."""
    labels = list(sources.trees)
    drawing, beginning, aligning, learning = np.random.default_rng(seed).spawn(4)
    lines = rendered_lines(sources.trees, sources.fonts, sources.rendered, drawing)
    labelled = list(progress(lines, "Rendering glyphs", sources.rendered))
    if marked := sources.marked:
        copies = int(np.clip(_ENOUGH * len(labels) / len(marked), 1, 30))
        lines = marked_lines(marked, labels, copies, drawing)
        labelled += progress(lines, "Reading centres", copies * len(marked))

    if start is None:
        model = blank_model(sources.trees, labelled)
        for name, (count, latent) in _FIRST_STEPS.items():
            count = min(count, steps)
            list(progress(descend(model, labelled, count, latent, beginning), name, count))
    else:
        model = deepcopy(start)
        if not labelled:
            raise UserError("going on from a model needs rendered glyphs or labelled centres too")

    words = progress(sources.words, "Aligning words", None) if sources.words else ()
    crops = progress(sources.crops, "Aligning crops", len(sources.crops)) if sources.crops else ()
    counts = Counter(crop.label for crop in sources.crops)
    real = [*photo_lines(model, words, aligning), *_crop_lines(model, crops, counts, aligning)]
    list(progress(descend(model, labelled + real, steps, True, learning), "Learning", steps))
    fit_boxes(model, _enough_of_each(labelled, len(labels)))
    return model


def _crop_lines(
    model: CharacterModel, crops: Iterable[Crop], counts: Counter[str], random: Generator
) -> Iterator[Line]:
    """Rare labels get more copies, or the model would learn that they are rare."""
    labels, most = model.labels.tolist(), max(counts.values(), default=0)
    for crop in crops:
        copies = round(1.5 * (most / counts[crop.label]) ** 0.6)
        yield from crop_lines(
            model, Region.of_crop(crop.rgb), labels.index(crop.label), copies, random
        )


def _enough_of_each(lines: Sequence[Line], trees: int) -> list[Line]:
    seen, chosen = np.zeros(trees), []
    for line in reversed(lines):  # a user's own centres come last, and count for most
        if seen[line.trees].min() < _ENOUGH:
            np.add.at(seen, line.trees, 1)
            chosen.append(line)
    return chosen
