"""The designed shape of each character (the supplement's Figure 1), read from a TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..geometry import Points
from .inference import Forest, Indices

LATIN = Path(__file__).with_name("latin.toml")


@dataclass(frozen=True, eq=False)
class Tree:
    """One character's parts, the root first.

    Attributes:
        centres: (parts, 2), in 0..1 of the glyph's box.
        parents: (parts,) indices, each less than its own. The root's is -1.
    """

    centres: Points
    parents: Indices


def read_trees(path: Path = LATIN) -> dict[str, Tree]:
    """The tree of each label in a file like ``latin.toml``."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path}: not TOML: {error}") from None
    if not table:
        raise UserError(f"{path}: no trees")
    return {label: _tree(rows, f"{path}: {label!r}") for label, rows in table.items()}


def joined(trees: dict[str, Tree]) -> Forest:
    """The trees end to end, in their order."""
    parents: list[int] = []
    for tree in trees.values():
        parents += np.where(tree.parents < 0, -1, tree.parents + len(parents)).tolist()
    return Forest(np.array(parents))


def _tree(rows: list, where: str) -> Tree:
    try:
        x, y, parents = np.array(rows, dtype=np.float64, ndmin=2).T
    except (TypeError, ValueError):
        raise UserError(f"{where}: a tree is a list of parts, each [x, y, parent]") from None
    if parents[0] != 0 or any(p not in range(1, i + 1) for i, p in enumerate(parents[1:], 1)):
        raise UserError(f"{where}: the root's parent must be 0, and any other an earlier part")
    centres = np.stack([x, y], axis=1) / 100
    if not ((centres >= 0) & (centres <= 1)).all():
        raise UserError(f"{where}: x and y are percentages, from 0 to 100")
    return Tree(centres, parents.astype(np.intp) - 1)
