"""From a dataset dict to the second look's input: strips, and the truth about each column.

Shapes:
    S: strips    C: columns    P: pairs of a strip and a text near it    K: points a side
"""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points, resample
from ..geometry.rails import Floats, locate, measure
from ..images import Pixels
from ..legacy.strips import CENTRES, COLUMNS, HEIGHT, MARGIN, WIDTH, Column, cut, frames_of
from .augmentation import random_colours
from .candidates import draw_candidates
from .datasets import Record
from .outlines import Outlines
from .scene import Scene

_POINTS = 9
_LEAST_OVERLAP = 0.25  # in height, between a candidate and the text that its column is to describe
_FARTHEST = 0.3  # of a strip; nothing can be known of an end that is farther outside it


def strip_inputs(scene: Scene, count: int, rng: Generator) -> Record:
    """Up to ``count`` strips of one scene, with their ``aspects`` and their ``gt_columns``."""
    frames = frames_of(draw_candidates(scene, count, rng))
    strips, aspects = cut(scene.photo, frames)
    pairs = zip(strips, measure(frames)[1], strict=True)
    strips = np.stack([random_colours(rng, _worn(strip, height, rng)) for strip, height in pairs])
    lines = scene.lines if scene.exact_lines else scene.lines[:0]
    return {
        "file_name": scene.name,
        "strips": torch.from_numpy(strips),
        "aspects": torch.from_numpy(aspects),
        "gt_columns": torch.from_numpy(true_columns(frames, scene.texts, lines)).float(),
    }


def true_columns(frames: Points, texts: Outlines, lines: Outlines) -> Floats:
    """(S, C, 9), in the order of :class:`Column`. Score, line and direction are -1 if unknown."""
    truth, in_lines = _trace(frames, texts), _trace(frames, lines)
    on_line = in_lines[..., Column.SCORE] > 0
    line_is_known = on_line[:, COLUMNS // 2, None]
    truth[..., Column.IN_LINE] = np.where(line_is_known, on_line, -1)
    directions = truth[..., Column.DIRECTION]
    np.copyto(directions, in_lines[..., Column.DIRECTION], where=directions < 0)
    return truth


def _trace(frames: Points, texts: Outlines) -> Floats:
    """(S, C, 9): for each column, the text that fits its middle half best."""
    truth = np.zeros((len(frames), COLUMNS, Column.DIRECTION + 1))
    truth[..., Column.DIRECTION] = -1
    middles = frames.mean(axis=1)
    reach = MARGIN * measure(frames)[1][:, None]
    low, high = (middles.min(axis=1) - reach)[:, None], (middles.max(axis=1) + reach)[:, None]
    strip, text = np.nonzero(((texts.boxes[:, 0] < high) & (texts.boxes[:, 1] > low)).all(axis=2))
    if not len(strip):
        return truth

    u, v = _sides_in_strips(frames[strip], texts.chains[text])  # (P, 2, K)
    top, bottom = (_interpolate(u[:, side], v[:, side]) for side in (0, 1))  # (P, C)
    ends, slants = u[..., [0, -1]].mean(axis=1), (u[:, 1] - u[:, 0])[:, [0, -1]]  # (P, 2)
    outside = COLUMNS * np.maximum(ends[:, :1] - CENTRES, CENTRES - ends[:, 1:]).clip(0)
    shared = np.minimum(bottom, 1 - MARGIN) - np.maximum(top, MARGIN)
    overlap = shared / (np.maximum(bottom, 1 - MARGIN) - np.minimum(top, MARGIN))
    # A don't-care region of any height hides what it covers, but a real text comes first.
    ignored = texts.ignored[text, None]
    fit = np.where(ignored, 1e-3 * (shared > 0.1), (overlap - _LEAST_OVERLAP) * (1 - outside))
    fit[outside > 0.5] = 0

    numbers = np.zeros((len(strip), *truth.shape[1:]))
    numbers[..., Column.SCORE] = np.where(ignored, -1, 1)
    numbers[..., Column.START : Column.TOP] = ends.clip(-_FARTHEST, 1 + _FARTHEST)[:, None]
    numbers[..., Column.TOP], numbers[..., Column.BOTTOM] = top, bottom
    numbers[..., Column.START_SLANT : Column.IN_LINE] = slants.clip(-0.15, 0.15)[:, None]
    turns = _quarter_turns(middles[strip], ends.mean(axis=1), texts.directions[text])
    numbers[..., Column.DIRECTION] = np.where(ignored, -1, turns[:, None])

    best = np.zeros(truth.shape[:2])
    np.maximum.at(best, strip, fit)
    pair, column = np.nonzero((fit > 0) & (fit == best[strip]))
    truth[strip[pair], column] = numbers[pair, column]
    return truth


def _sides_in_strips(frames: Points, chains: Points) -> tuple[Floats, Floats]:
    """The u and v, (P, 2, K), of the two sides of each text that run along its strip."""
    points = resample(chains, _POINTS).reshape(len(chains), -1, 2)
    u, v = (values.reshape(-1, 4, _POINTS) for values in locate(frames, points))
    lengths, heights = measure(frames)
    runs = lengths[:, None] * (u[..., -1] - u[..., 0]) + 1j * heights[:, None] * (
        v[..., -1] - v[..., 0]
    )
    upper = np.abs(np.angle(runs - np.roll(runs, 2, axis=1))).argmin(axis=1)  # it runs forwards
    rows, lower = np.arange(len(u)), (upper + 2) % 4
    u, v = (np.stack([x[rows, upper], x[rows, lower, ::-1]], axis=1) for x in (u, v))
    return np.maximum.accumulate(u, axis=2), v


def _interpolate(u: Floats, v: Floats) -> Floats:
    """(P, C): each (P, K) polyline's v at the columns' centres, and level beyond its ends."""
    passed = (CENTRES[:, None] - u[:, None, :-1]) / (np.diff(u)[:, None] + 1e-9)  # (P, C, K - 1)
    return v[:, :1] + (passed.clip(0, 1) * np.diff(v)[:, None]).sum(axis=2)


def _quarter_turns(middles: Points, u: Floats, directions: Points) -> NDArray[np.intp]:
    """Clockwise from each strip's direction at ``u`` to its text's, or -1 if that is unknown."""
    column = (u * COLUMNS).clip(0, COLUMNS - 1).astype(np.intp)
    tangents = np.diff(middles, axis=1)[np.arange(len(u)), column] @ (1, -1j)
    turns = np.round(np.angle(directions @ (1, 1j) * tangents) / (np.pi / 2)).astype(np.intp) % 4
    return np.where(directions.any(axis=1), turns, -1)


def _worn(strip: Pixels, height: float, rng: Generator) -> Pixels:
    """Now and then, a strip as a photo of fewer pixels would give it."""
    if height < HEIGHT or rng.random() > 0.25:
        return strip
    scale = rng.uniform(0.35, 0.8)
    small = cv2.resize(strip, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, (WIDTH, HEIGHT)))
