"""What the fast decoders share: each layer looks at the guess before it, and corrects that.

Shapes, beside the package's:
    G: points that a query reads
"""

from collections.abc import Iterable
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from .dense_proposals import FAINTEST_LOGIT
from .layers import full_precision
from .rivals import Rivals, find_rivals
from .shapes import Shape
from .structures import Predictions, Pyramid


class Outlook(NamedTuple):
    """A guess, as a layer sees it."""

    sides: Tensor  # (B, Q, 4, K, 2)
    points: Tensor  # (B, Q, G, 2)
    description: Tensor  # (B, Q, 2G + 2): its form, its size and its score
    rivals: Rivals


class RefiningLayer(nn.Module):
    """A subclass gives :meth:`attend`, and the layers ``score`` and ``deltas`` that read it.

    Args:
        grid: (G, 4K), the points to read as weights on the points of the sides.
    """

    grid: Tensor
    score: nn.Module
    deltas: nn.Module

    def __init__(self, shape: Shape, grid: Tensor) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("grid", grid, persistent=False)

    def attend(self, content: Tensor, outlook: Outlook, values: Tensor, pyramid: Pyramid) -> Tensor:
        """The (B, Q, C) content, after reading the image's ``values`` and hearing the rivals."""
        raise NotImplementedError

    def look(self, guess: Predictions, alive: Tensor) -> Outlook:
        with full_precision(guess.params):
            sides = self.shape.sample(guess.params)
            points, middles = self.grid @ sides.flatten(2, 3), self.shape.middle(sides)
            rivals = find_rivals(sides, middles, guess.logits, alive)
        return Outlook(sides, points, describe(points, middles, guess.logits), rivals)


def describe(points: Tensor, middles: Tensor, logits: Tensor) -> Tensor:
    """(B, Q, 2G + 2) numbers near 1: the form of (B, Q, G, 2) points, their size and score."""
    layout = (points - middles[:, :, None]).flatten(2)
    size = layout.abs().mean(dim=-1, keepdim=True) + 1
    return torch.cat([layout / size / 2, size.log() - 3, logits[..., None].sigmoid()], dim=-1)


def correct(shape: Shape, guess: Predictions, score: Tensor, deltas: Tensor) -> Predictions:
    """The guess, plus a layer's (B, Q, 1) change of logit and (B, Q, P) change of shape."""
    return Predictions(guess.logits + score[..., 0], shape.correct(guess.params, 0.1 * deltas))


def refine(
    layers: nn.ModuleList, content: Tensor, guess: Predictions, values: Tensor, pyramid: Pyramid
) -> list[Predictions]:
    """Each layer's predictions. No gradient passes from one guess to the one before."""
    alive, outputs = guess.logits > FAINTEST_LOGIT, []
    for layer in cast(Iterable[RefiningLayer], layers):
        guess = guess.detach()
        content = layer.attend(content, layer.look(guess, alive), values, pyramid)
        guess = correct(layer.shape, guess, layer.score(content), layer.deltas(content))
        outputs.append(guess)
    return outputs
