"""The max-margin objective on a batch of lines, and its subgradient.

With s the score of a labelled character, and r the best wrong score in a column of the grid::

    sum over characters               max(0, 1 - s)
    + RIVAL * sum over their columns  max(0, 1 + r - s)
    + CLUTTER * sum over the others   max(0, 1 + r)

Every r comes from full inference, over all trees, rows and placements of parts. So each step
mines its own hard negatives: look-alikes, pieces of letters, pairs of neighbours and background.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..hog import Floats
from ..inference import Indices, Placements
from ..model import CharacterModel
from ..pyramid import LINE_ROWS, Sheet
from .lines import Line

RIVAL = 0.5
CLUTTER = 0.5


@dataclass(frozen=True, eq=False)
class Gradient:
    """Of the loss per character, for the model's arrays of the same names."""

    loss: float
    filters: Floats
    springs: Floats
    biases: Floats


def subgradient(model: CharacterModel, lines: Sequence[Line], latent: bool) -> Gradient:
    """Parts sit on their labelled centres or, if ``latent``, wherever they score best."""
    sheet = Sheet.of([line.features for line in lines])
    scores, messages = model.infer(sheet.features)
    trees = np.concatenate([line.trees for line in lines])
    columns = root_columns(model, lines, sheet)
    if latent:
        true = messages.backtrack(trees, best_roots(scores, trees, columns))
    else:
        true = _labelled(model, lines, sheet)
    true_scores = score(model, sheet.features, true)

    # A character's own tree is not wrong close by. The last of `bounds` is for the background.
    owners, last = np.full(len(sheet.pieces), -1), len(sheet.pieces) - 1
    for offset in (-2, 2, -1, 1, 0):
        near = (columns + offset).clip(0, last)
        scores[trees, :, near] = -np.inf
        if abs(offset) < 2:
            owners[near] = np.arange(len(trees))
    flat = scores.reshape(-1, last + 1)
    worst = flat.argmax(axis=0)
    excess = (
        1 + flat[worst, np.arange(last + 1)] - np.pad(true_scores.astype(float), (0, 1))[owners]
    )
    hard = np.flatnonzero((excess > 0) & (sheet.pieces >= 0))
    wrong_trees, rows = np.divmod(worst[hard], LINE_ROWS)
    wrong = messages.backtrack(wrong_trees, np.stack([hard, rows], axis=1))

    pushes = np.where(owners[hard] >= 0, RIVAL, CLUTTER)
    rivals = np.bincount(owners[hard] + 1, minlength=len(trees) + 1)[1:]
    pulls = (true_scores < 1) + RIVAL * rivals
    count = max(len(trees), len(lines))
    loss = (1 - true_scores).clip(0).sum() + pushes @ excess[hard]
    up = _features(model, sheet.features, wrong, pushes / count)
    down = _features(model, sheet.features, true, pulls / count)
    return Gradient(loss / count, *(a - b for a, b in zip(up, down, strict=True)))


def score(model: CharacterModel, features: Floats, placed: Placements) -> Floats:
    """(N,) scores of trees whose parts are all given."""
    seen = np.einsum("md,md->m", model.filters[placed.parts], model.patches(features, placed))
    costs = (model.springs[placed.parts] * _stretches(placed)).sum(axis=(1, 2))
    return placed.forest.per_tree(seen - costs) + model.biases[placed.trees]


def root_columns(model: CharacterModel, lines: Sequence[Line], sheet: Sheet) -> Indices:
    """The sheet's column for each character's root."""
    columns = []
    for line, start in zip(lines, sheet.starts, strict=True):
        if line.centres is None:
            columns.append(start + line.columns)
        else:
            sizes = model.forest.sizes[line.trees]
            rest = model.rest[model.forest.roots[line.trees], 0]
            columns.append(start + np.rint(line.centres[sizes.cumsum() - sizes, 0] - rest))
    return np.concatenate(columns).astype(np.intp).clip(0, len(sheet.pieces) - 1)


def best_roots(scores: Floats, trees: Indices, columns: Indices) -> Indices:
    """(N, 2): where each tree scores best, within a column of where it is expected."""
    near = (columns[:, None] + [-1, 0, 1]).clip(0, scores.shape[2] - 1)
    best = scores[trees[:, None], :, near].reshape(len(trees), 3 * LINE_ROWS).argmax(axis=1)
    column, row = np.divmod(best, LINE_ROWS)
    return np.stack([near[np.arange(len(trees)), column], row], axis=1)


def _labelled(model: CharacterModel, lines: Sequence[Line], sheet: Sheet) -> Placements:
    trees = np.concatenate([line.trees for line in lines])
    forest, parts = model.forest.take(trees)
    centres = [
        line.centres + np.array([start, 0])
        for line, start in zip(lines, sheet.starts, strict=True)
        if line.centres is not None
    ]
    locations = np.rint(np.concatenate([np.empty((0, 2)), *centres]) - model.rest[parts])
    last = (len(sheet.pieces) - 1, LINE_ROWS - 1)
    return Placements(trees, forest, parts, locations.astype(np.intp).clip(0, last))


def _stretches(placed: Placements) -> Floats:
    """(M, xy, 2): phi(l_i - l_j) of Eq. 2."""
    moves = placed.displacements.astype(np.float32)
    return np.stack([moves**2, moves], axis=-1)


def _features(
    model: CharacterModel, features: Floats, placed: Placements, weights: np.ndarray
) -> tuple[Floats, Floats, Floats]:
    """The weighted sum of the placements' scores' derivatives: by filters, springs and biases."""
    shares = placed.forest.per_part(weights).astype(np.float32)
    patches, stretches = model.patches(features, placed), _stretches(placed).reshape(-1, 4)
    filters, springs = np.zeros_like(model.filters), np.zeros((len(model.filters), 4), np.float32)
    order = placed.parts.argsort()
    parts, starts = np.unique(placed.parts[order], return_index=True)
    for part, rows in zip(parts, np.split(order, starts)[1:], strict=True):
        filters[part], springs[part] = shares[rows] @ patches[rows], shares[rows] @ stretches[rows]
    return (
        filters,
        -springs.reshape(-1, 2, 2),
        np.bincount(placed.trees, weights, len(model.labels)).astype(np.float32),
    )
