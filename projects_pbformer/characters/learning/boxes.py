"""Fitting each glyph's box to its tree's placement, which locates it to a fraction of a cell."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..model import FILTER_SIZE, CharacterModel
from ..pyramid import Sheet
from .lines import Line
from .margin import best_roots, root_columns

_RIDGE = 3.0
_AT_ONCE = 16


def fit_boxes(model: CharacterModel, lines: Sequence[Line]) -> None:
    """Set the model's box arrays by ridge regression, from lines that have boxes."""
    examples = defaultdict(list)
    for start in range(0, len(lines), _AT_ONCE):
        batch = lines[start : start + _AT_ONCE]
        sheet = Sheet.of([line.features for line in batch])
        scores, messages = model.infer(sheet.features)
        trees = np.concatenate([line.trees for line in batch])
        roots = best_roots(scores, trees, root_columns(model, batch, sheet))
        placed = messages.backtrack(trees, roots)

        patches = model.patches(sheet.features, placed)[placed.forest.roots]
        moves = np.split(placed.displacements, placed.forest.roots[1:])
        boxes = [line.boxes + np.array([x, 0]) for line, x in zip(batch, sheet.starts, strict=True)]
        offsets = np.concatenate(boxes) - roots[:, None]
        for tree, patch, move, offset in zip(trees, patches, moves, offsets, strict=True):
            examples[tree].append(np.concatenate([offset.ravel(), patch, move.ravel()]))

    for tree, rows in examples.items():
        mean = np.mean(rows, axis=0)
        wanted, given = np.hsplit(rows - mean, [4])
        gram = given.T @ given + _RIDGE * np.eye(given.shape[1])
        weights = np.linalg.solve(gram, given.T @ wanted)
        root, size = model.forest.roots[tree], model.forest.sizes[tree]
        model.box_filters[tree] = weights[:FILTER_SIZE].T
        model.box_shifts[root : root + size] = (
            weights[FILTER_SIZE:].reshape(-1, 2, 4).swapaxes(1, 2)
        )
        model.box_biases[tree] = mean[:4] - mean[4:] @ weights
