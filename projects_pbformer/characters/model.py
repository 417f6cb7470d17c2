"""The learned numbers of an alphabet's trees, what they make of features, and their file."""

import zipfile
from dataclasses import dataclass, fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..errors import UserError
from .hog import CHANNELS, Floats
from .inference import Forest, Indices, Messages, Placements, pass_messages
from .pyramid import PADDING, PART, SPREAD
from .trees import Tree, joined

SHIPPED = Path(__file__).parents[1] / "model_zoo" / "characters" / "latin.npz"
FILTER_SIZE = PART * PART * CHANNELS

_VERSION = 1  # stands for the features and the grid, too
_HALF_PRECISION = ("filters", "box_filters")
_OF_PARTS = ("rest", "filters", "springs", "box_shifts")


@dataclass(frozen=True, eq=False)
class CharacterModel:
    """T trees with P parts in all. Lengths are in cells.

    Attributes:
        labels: (T,) strings.
        parents: (P,) as :class:`Forest` takes them.
        rest: (P, 2), each part's usual offset from the middle of its character.
        filters: (P, FILTER_SIZE), w_i of Eq. 1.
        springs: (P, 2, 2), w_ij of Eq. 2 as costs: see :func:`pass_messages`.
        biases: (T,). With them, characters are trained to score over 1 and all else under -1.
        widths: (T,), each character's usual width.
        box_filters: (T, 4, FILTER_SIZE). A glyph's box is linear in its root's features,
        box_shifts: (P, 4, 2), in its parts' displacements,
        box_biases: (T, 4), and in a constant.
    """

    labels: NDArray[np.str_]
    parents: Indices
    rest: Indices
    filters: Floats
    springs: Floats
    biases: Floats
    widths: Floats
    box_filters: Floats
    box_shifts: Floats
    box_biases: Floats

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.parents)

    def has_trees(self, trees: dict[str, Tree]) -> bool:
        same_labels = self.labels.tolist() == list(trees)
        return same_labels and np.array_equal(self.parents, joined(trees).parents)

    def only(self, trees: Indices) -> "CharacterModel":
        """A model of just these trees."""
        forest, parts = self.forest.take(trees)
        arrays = {k: v[parts if k in _OF_PARTS else trees] for k, v in self._arrays().items()}
        arrays["parents"] = forest.parents
        return CharacterModel(**arrays)

    def infer(self, features: Floats) -> tuple[Floats, Messages]:
        """Each tree's best score at each grid point, (T, H, W), and the messages behind them."""
        messages = pass_messages(self.forest, self.springs, self.appearance(features))
        return messages.scores[self.forest.roots] + self.biases[:, None, None], messages

    def appearance(self, features: Floats) -> Floats:
        """(P, H, W): each filter's response at its place of rest from each grid point."""
        height, width = features.shape[0] - PADDING, features.shape[1] - PADDING
        patches = np.ascontiguousarray(part_windows(features))
        responses = np.empty((len(self.filters), height, width), dtype=np.float32)
        x, y = (self.rest + SPREAD).T
        for row in np.unique(y):  # parts that rest on one row read the same patches
            parts = np.flatnonzero(y == row)
            product = self.filters[parts] @ patches[row : row + height].reshape(-1, FILTER_SIZE).T
            shifted = sliding_window_view(product.reshape(len(parts), height, -1), width, axis=2)
            responses[parts] = shifted[np.arange(len(parts)), :, x[parts]]
        return responses

    def patches(self, features: Floats, placed: Placements) -> Floats:
        """(M, FILTER_SIZE): the features under each placed part."""
        x, y = (placed.locations + self.rest[placed.parts] + SPREAD).T
        return part_windows(features)[y, x].reshape(-1, FILTER_SIZE)

    def boxes(self, features: Floats, placed: Placements) -> NDArray[np.float64]:
        """(N, 2, 2): the top left and bottom right of each placed glyph, in grid coordinates."""
        roots = placed.forest.roots
        seen = self.box_filters[placed.trees] @ self.patches(features, placed)[roots, :, None]
        moved = self.box_shifts[placed.parts] @ placed.displacements[..., None]
        boxes = (seen + placed.forest.per_tree(moved))[..., 0] + self.box_biases[placed.trees]
        boxes = boxes.reshape(-1, 2, 2) + placed.locations[roots, None]
        boxes[:, 1] = np.maximum(boxes[:, 1], boxes[:, 0] + 0.5)
        return boxes

    def save(self, path: str | PathLike[str]) -> None:
        arrays = self._arrays()
        arrays |= {name: arrays[name].astype(np.float16) for name in _HALF_PRECISION}
        with Path(path).open("wb") as file:
            np.savez_compressed(file, version=_VERSION, **arrays)

    @classmethod
    def load(cls, path: str | PathLike[str] = SHIPPED) -> Self:
        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                if stored["version"] > _VERSION:
                    raise UserError(f"{path}: made by a later release; upgrade pbformer")
                arrays: dict = {field.name: stored[field.name] for field in fields(cls)}
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}") from None
        except (KeyError, ValueError, zipfile.BadZipFile):
            raise UserError(f"{path}: not a character model, or a damaged one") from None
        return cls(**arrays | {name: arrays[name].astype(np.float32) for name in _HALF_PRECISION})

    def _arrays(self) -> dict:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def part_windows(features: Floats) -> Floats:
    """A view, (y, x, PART, PART, CHANNELS), of every patch that a part could cover."""
    return sliding_window_view(features, (PART, PART, CHANNELS))[:, :, 0]
