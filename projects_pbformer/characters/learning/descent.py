"""Stochastic descent on the max-margin objective, for filters, springs and biases together."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from ..hog import Floats, inverted
from ..model import FILTER_SIZE, CharacterModel, part_windows
from ..pyramid import SPREAD
from .lines import Line
from .margin import subgradient

BATCH = 12
_RATES = {"filters": 2e-3, "springs": 2e-3, "biases": 2e-2}
_DECAY = 0.3  # the L2 penalty, applied apart from the loss, as AdamW does
_SOFTEST = 0.03  # a softer spring would gain little, and slow the distance transform
_INVERTED = 0.05  # the share of lines shown in the wrong polarity, as background
_RIDGE = 0.02


def descend(
    model: CharacterModel, lines: Sequence[Line], steps: int, latent: bool, random: Generator
) -> Iterator[float]:
    """Improve ``model`` in place by Adam, yielding each step's loss.

    Neighbouring HOG values are strongly correlated, which stalls plain descent. So the filters
    step in a space where patches are centred and whitened.
    """
    mean, whitener = _whitening([lines[i] for i in random.integers(len(lines), size=300)])
    optimisers = {name: _Adam() for name in _RATES}
    forest = model.forest
    for step in range(steps):
        batch = [
            Line(inverted(lines[i].features)) if random.random() < _INVERTED else lines[i]
            for i in random.integers(len(lines), size=BATCH)
        ]
        gradient = subgradient(model, batch, latent)
        pace = min((step + 1) / 20, 1 - step / steps)
        rates = {name: pace * rate for name, rate in _RATES.items()}

        centred = gradient.filters - forest.per_part(gradient.biases)[:, None] * mean
        change = optimisers["filters"].direction(centred @ whitener) @ whitener
        change = rates["filters"] * (change + _DECAY * model.filters)
        model.filters[:] -= change
        model.biases[:] += forest.per_tree(change @ mean)
        model.biases[:] -= rates["biases"] * optimisers["biases"].direction(gradient.biases)
        model.springs[:] -= rates["springs"] * optimisers["springs"].direction(gradient.springs)
        square, linear = model.springs[..., 0], model.springs[..., 1]
        np.maximum(square, _SOFTEST, out=square)
        np.clip(linear, -2 * square, 2 * square, out=linear)  # at rest within a cell of `rest`
        yield gradient.loss


class _Adam:
    def __init__(self) -> None:
        self.steps = 0
        self.mean: Floats | float = 0.0
        self.square: Floats | float = 0.0

    def direction(self, gradient: Floats) -> Floats:
        self.steps += 1
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.99 * self.square + 0.01 * gradient**2 + 1e-16
        unbiased = (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        return unbiased * self.mean / np.sqrt(self.square)


def _whitening(lines: Sequence[Line]) -> tuple[Floats, Floats]:
    """The mean patch, and the inverse square root of the patches' covariance."""
    windows = [part_windows(line.features)[SPREAD:-SPREAD:2, SPREAD:-SPREAD:2] for line in lines]
    patches = np.concatenate([w.reshape(-1, FILTER_SIZE) for w in windows], dtype=np.float32)
    values, vectors = np.linalg.eigh(np.cov(patches.T, dtype=np.float32))
    return patches.mean(axis=0), (vectors / np.sqrt(values + _RIDGE)) @ vectors.T
