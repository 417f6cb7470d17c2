"""Small pictures that stand beside text, and are none."""

import cv2
import numpy as np
from numpy.random import Generator

from ...images import Pixels
from ..chance import chance, pick
from ..colours import Colour

_TURN = np.exp(2j * np.pi * np.arange(40) / 40)
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
# Complex points within 1 of the origin. Nothing is a bare ring, bar or cross: those are letters.
_SOLIDS = (
    _TURN,
    0.85 * _SQUARE,
    _TURN[::10],
    -1j * _TURN[::4] * np.tile([1, 0.42], 5),
    _TURN * np.tile([1, 1, 0.7, 0.7, 0.7], 8),
    np.array([-0.6 - 0.8j, 0.8, -0.6 + 0.8j]),
    np.array([-0.7 - 0.4j, 0.7 - 0.4j, 0.5j]),
    np.array([-1 - 0.8j, -0.2 - 0.8j, -0.5j, 1 - 0.5j, 1 + 0.8j, -1 + 0.8j]),
    np.array([-1j, 1, 0.7, 0.7 + 0.9j, -0.7 + 0.9j, -0.7, -1]),
    np.array([-1 - 0.3j, -0.3j, -0.8j, 1, 0.8j, 0.3j, -1 + 0.3j]),
)
_STROKES = (
    [np.array([-0.9, 0.9]) + y for y in (-0.6j, 0, 0.6j)],
    [0.6 * np.append(_TURN, 1) - 0.3 - 0.3j, np.array([0.15 + 0.15j, 0.9 + 0.9j])],
    [np.append(_SQUARE, _SQUARE[0]), np.array([-0.6, -0.15 + 0.5j, 0.6 - 0.5j])],
    [np.append(_TURN, 1), np.array([-0.6j, 0, 0.45 + 0.2j])],
    [np.array([-1 - 0.7j, 1 - 0.7j, 1 + 0.7j, -1 + 0.7j, -1 - 0.7j, 0.1j, 1 - 0.7j])],
    *([np.append(solid, solid[0])] for solid in _SOLIDS[1:5] + _SOLIDS[7:]),
)


def draw_icon(rng: Generator, rgb: Pixels, x: float, y: float, side: float, ink: Colour) -> None:
    """A random icon, centred on (x, y)."""
    solid = chance(rng, 0.5)
    parts = [pick(rng, _SOLIDS)] if solid else pick(rng, _STROKES)
    placed = (16 * (part * side / 2 + complex(x, y)) for part in parts)
    shapes = [np.stack([z.real, z.imag], 1).astype(np.int32) for z in placed]
    if solid:
        cv2.fillPoly(rgb, shapes, ink.tolist(), cv2.LINE_AA, shift=4)
    else:
        cv2.polylines(rgb, shapes, False, ink.tolist(), 1 + int(side / 22), cv2.LINE_AA, shift=4)
