"""Backgrounds: crops of a user's photos, or generated ones with clutter that is not text."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ...geometry import Points
from ...images import Pixels, read_photo
from ..chance import chance, log_uniform, pick
from ..colours import random_colour
from ..typography.lettering import move, similarity

Size = tuple[int, int]

_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_STAR = _CIRCLE[::4] * np.tile([1, 0.45], 6)[:, None]


def photo_background(rng: Generator, path: Path, size: Size) -> np.ndarray:
    """A random crop of the photo, at the given width and height."""
    photo = _shrunk_photo(path, size)
    have = np.array(photo.shape[1::-1])
    crop = np.maximum((have / size).min() * rng.uniform(0.5, 1) * np.array(size), 1).astype(int)
    left, top = rng.integers(0, have - crop + 1)
    return cv2.resize(photo[top : top + crop[1], left : left + crop[0]], size)


def generated_background(rng: Generator, size: Size) -> np.ndarray:
    """A flat colour, a gradient or a mottled surface, most often with things on it."""
    rgb = _surface(rng, size)
    if chance(rng, 0.85):
        for _ in range(rng.integers(2, 20)):
            pick(rng, (_shape, _shape, _shape, _pattern, _pattern, _wires, _foliage))(rng, rgb)
    if chance(rng, 0.6):
        cell = log_uniform(rng, 2.5, 40)
        cells = [int(side / cell / pick(rng, (1, 1, 6))) + 2 for side in size[::-1]]
        grain = rng.integers(0, 256, cells, np.uint8)
        grain = cv2.cvtColor(cv2.resize(grain, size), cv2.COLOR_GRAY2RGB)
        strength = rng.uniform(0.03, 0.2)
        rgb = cv2.addWeighted(rgb, 1, grain, strength, -128 * strength)
    return rgb


@lru_cache(maxsize=32)
def _shrunk_photo(path: Path, size: Size) -> np.ndarray:
    rgb = read_photo(path).rgb
    scale = 1.5 * max(size[0] / rgb.shape[1], size[1] / rgb.shape[0])
    if scale >= 1:
        return rgb
    return cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _surface(rng: Generator, size: Size) -> np.ndarray:
    colours = np.array([random_colour(rng), random_colour(rng)])
    cells = pick(rng, (1, 2, 2, 3, 6))
    mix = rng.random((cells, cells, 1)) * rng.random()
    coarse = cv2.resize(
        colours[0] + mix * (colours[1] - colours[0]), (48, 48), None, 0, 0, cv2.INTER_CUBIC
    )
    return cv2.resize(coarse.clip(0, 255).astype(np.uint8), size)


def _somewhere(rng: Generator, rgb: Pixels, shapes: Points, low: float, high: float) -> list:
    """Shapes of radius 1 at a random place, with a radius in this share of the picture."""
    height, width = rgb.shape[:2]
    turn = rng.normal(0, 0.05) if chance(rng, 0.6) else rng.uniform(0, np.pi)
    radius = log_uniform(rng, low, high) * max(width, height)
    matrix = similarity(radius, turn, complex(*rng.random(2) * (width, height)))
    return list((move(shapes, matrix) * 16).astype(np.int32))


def _draw(rng: Generator, rgb: Pixels, shapes: list, filled: bool, closed: bool = True) -> None:
    colour = random_colour(rng).tolist()
    if filled:
        cv2.fillPoly(rgb, shapes, colour, cv2.LINE_AA, shift=4)
    else:
        cv2.polylines(rgb, shapes, closed, colour, pick(rng, (1, 1, 2, 4)), cv2.LINE_AA, shift=4)


def _shape(rng: Generator, rgb: Pixels) -> None:
    """A wall, a frame, a disc or an emblem."""
    shape = pick(rng, (_SQUARE, _SQUARE, _SQUARE, _CIRCLE, _STAR, _CIRCLE[::16]))
    shape = shape * (1, pick(rng, (1, log_uniform(rng, 0.1, 1))))
    _draw(rng, rgb, _somewhere(rng, rgb, shape[None], 0.03, 0.6), filled=chance(rng, 0.75))


def _pattern(rng: Generator, rgb: Pixels) -> None:
    """Windows, bricks, railings or a row of dots: repeated marks, which most resemble text."""
    columns, rows = rng.integers(3, 14), pick(rng, (1, 1, 2, 4, 7))
    x, y = np.meshgrid(np.arange(columns) - columns / 2, np.arange(rows) - rows / 2)
    x += pick(rng, (0, 0, 0.5)) * (np.arange(rows) % 2)[:, None]
    shape = pick(rng, (_SQUARE, _SQUARE, _SQUARE, _CIRCLE[::4], _STAR))
    cell = (1, log_uniform(rng, 0.4, 4) if shape is _SQUARE else 1)
    marks = np.stack([x, y], -1).reshape(-1, 1, 2) + shape * (rng.uniform(0.15, 0.46), 0.42)
    _draw(rng, rgb, _somewhere(rng, rgb, marks * cell * 2 / columns, 0.06, 0.4), chance(rng, 0.7))


def _wires(rng: Generator, rgb: Pixels) -> None:
    """Parallel lines, straight or sagging."""
    x = np.linspace(-1, 1, 16)
    y = pick(rng, (0, 0.15)) * np.sin(x * rng.uniform(1, 4) + rng.uniform(0, 6))
    pitch = log_uniform(rng, 0.02, 0.2)
    wires = np.array([np.stack([x, y + pitch * i], 1) for i in range(rng.integers(1, 7))])
    _draw(rng, rgb, _somewhere(rng, rgb, wires, 0.15, 0.7), filled=False, closed=False)


def _foliage(rng: Generator, rgb: Pixels) -> None:
    """A cloud of small flecks."""
    flecks = rng.normal(0, 0.5, (60, 1, 2)) + rng.normal(0, 0.07, (60, 3, 2))
    _draw(rng, rgb, _somewhere(rng, rgb, flecks, 0.05, 0.25), filled=True)
