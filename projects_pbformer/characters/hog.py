"""Histograms of oriented gradients: the features, phi(I, l), of Eq. 1.

A cell holds 12 directions and the 6 orientations that they fold into. Directions tell a stroke
from the gap between two strokes, so models are of dark ink, and light ink is searched
:func:`inverted`. Orientations carry the text that is neither, such as hollow letters.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
"""Single precision, or half where many features are kept."""

CELL = 4
"""A cell's side, in pixels."""
_DIRECTIONS = 12
CHANNELS = _DIRECTIONS + _DIRECTIONS // 2
_OPPOSITE = np.r_[np.roll(np.arange(_DIRECTIONS), _DIRECTIONS // 2), _DIRECTIONS:CHANNELS]
_NOISE = 1.5  # a gradient, in grey levels over two pixels, that normalising shouldn't amplify

# Each whole degree's votes for its two nearest directions.
_apart = (np.arange(361)[:, None] + 0.5) * _DIRECTIONS / 360 - np.arange(_DIRECTIONS)
_apart = (_apart + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2
_VOTES = (1 - np.abs(_apart)).clip(0).astype(np.float32)
# Each of a cell's pixels' shares for the cell before it, its own and the cell after it.
_apart = (np.arange(CELL) + 0.5) / CELL - 0.5 - np.array([[-1], [0], [1]])
_SHARES = ((1 - np.abs(_apart)).clip(0) / CELL).astype(np.float32)


def to_grey(rgb: NDArray[np.uint8], focus: NDArray[np.uint8] | None = None) -> Floats:
    """Project colours on their principal axis in ``focus``, so red on green keeps its contrast."""
    sample = (rgb if focus is None else focus).reshape(-1, 3)
    sample = sample[:: 1 + len(sample) // 2000]
    centred = sample - sample.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    weights = axis * np.copysign(3**-0.5, axis.sum())
    return np.asarray(cv2.transform(rgb.astype(np.float32), weights[None]))


def hog(grey: Floats) -> Floats:
    """(rows, columns, CHANNELS) features of an image whose sides are multiples of ``CELL``."""
    dx = cv2.Sobel(grey, cv2.CV_32F, 1, 0, ksize=1)
    dy = cv2.Sobel(grey, cv2.CV_32F, 0, 1, ksize=1)
    magnitude, degrees = cv2.cartToPolar(dx, dy, angleInDegrees=True)
    votes = _VOTES.take(degrees.astype(np.intp), axis=0)  # (y, x, direction)

    height, width = grey.shape
    rows, columns = height // CELL, width // CELL
    votes *= magnitude[..., None]
    votes = _pool(votes.reshape(rows, CELL, -1)).reshape(rows, width, -1)
    votes = _pool(votes.swapaxes(0, 1).reshape(columns, CELL, -1))
    directions = votes.reshape(columns, rows, -1).swapaxes(0, 1)
    orientations = directions[..., : _DIRECTIONS // 2] + directions[..., _DIRECTIONS // 2 :]

    energy = np.einsum("yxc,yxc->yx", orientations, orientations)
    contrast = np.sqrt(np.abs(cv2.blur(energy, (3, 3)) + cv2.blur(energy, (7, 7))) / 2) + _NOISE
    return np.sqrt(np.concatenate([directions, orientations], axis=-1) / contrast[..., None])


def inverted(features: Floats) -> Floats:
    """The features of the image's negative."""
    return features.take(_OPPOSITE, axis=-1)


def turned(features: Floats) -> Floats:
    """The features of the image turned by 180 degrees."""
    return inverted(features[::-1, ::-1])


def _pool(pixels: Floats) -> Floats:
    """Share (cells, CELL, N) values linearly between the two nearest cells: (cells, N)."""
    before, own, after = (_SHARES @ pixels).swapaxes(0, 1)
    own[:-1] += before[1:]
    own[1:] += after[:-1]
    return own
