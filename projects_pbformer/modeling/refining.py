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
        layout = (points - middles[:, :, None]).flatten(2)
        size = layout.abs().mean(dim=-1, keepdim=True) + 1
        parts = [layout / size / 2, size.log() - 3, guess.logits[..., None].sigmoid()]  # all near 1
        return Outlook(sides, points, torch.cat(parts, dim=-1), rivals)

    def correct(self, guess: Predictions, content: Tensor) -> Predictions:
        params = self.shape.correct(guess.params, 0.1 * self.deltas(content))
        return Predictions(guess.logits + self.score(content)[..., 0], params)


def refine(
    layers: nn.ModuleList, content: Tensor, guess: Predictions, values: Tensor, pyramid: Pyramid
) -> list[Predictions]:
    """Each layer's predictions. No gradient passes from one guess to the one before."""
    alive, outputs = guess.logits > FAINTEST_LOGIT, []
    for layer in cast(Iterable[RefiningLayer], layers):
        guess = Predictions(guess.logits.detach(), guess.params.detach())
        content = layer.attend(content, layer.look(guess, alive), values, pyramid)
        guess = layer.correct(guess, content)
        outputs.append(guess)
    return outputs
