"""An untrained model, whose parts rest where the labels put them on average."""

from collections.abc import Sequence

import numpy as np

from ...errors import UserError
from ..model import FILTER_SIZE, CharacterModel
from ..pyramid import LINE_ROWS, SPREAD
from ..trees import Tree, joined
from .lines import Line


def blank_model(trees: dict[str, Tree], lines: Sequence[Line]) -> CharacterModel:
    """From lines with labelled centres, among which each tree must appear."""
    labels, forest = np.array(list(trees)), joined(trees)
    parents = forest.parents

    shown = np.array([tree for line in lines for tree in line.trees], dtype=np.intp)
    counts = np.bincount(shown, minlength=len(trees))
    if not counts.all():
        missing = " ".join(labels[counts == 0][:20])
        raise UserError(f"no font or labelled centres gave an example of: {missing}")
    boxes = np.array([box for line in lines if line.boxes is not None for box in line.boxes])
    centres = np.concatenate([line.centres for line in lines if line.centres is not None])
    middles = np.c_[boxes[..., 0].mean(axis=1), np.full(len(boxes), LINE_ROWS // 2)]
    placed, parts = forest.take(shown)
    rest = np.zeros((len(parents), 2))
    np.add.at(rest, parts, centres - placed.per_part(middles))
    rest /= forest.per_part(counts)[:, None]
    widths = np.bincount(shown, boxes[:, 1, 0] - boxes[:, 0, 0]) / counts

    return CharacterModel(
        labels=labels,
        parents=parents,
        rest=np.rint(rest).astype(np.intp).clip(-SPREAD, SPREAD),
        filters=np.zeros((len(parents), FILTER_SIZE), np.float32),
        springs=np.tile(np.array([0.1, 0], np.float32), (len(parents), 2, 1)),
        biases=np.full(len(trees), -1, np.float32),
        widths=widths.astype(np.float32),
        box_filters=np.zeros((len(trees), 4, FILTER_SIZE), np.float32),
        box_shifts=np.zeros((len(parents), 4, 2), np.float32),
        box_biases=np.zeros((len(trees), 4), np.float32),
    )
