"""Candidates for the second look to learn on: right, loose, partial, merged and wrong ones."""

import numpy as np
from numpy.random import Generator

from ..geometry import Band, Points
from ..geometry.rails import (
    RAIL_POINTS,
    half_turned,
    long_sides,
    measure,
    quarter_turned,
    to_photo,
    where,
)
from ..geometry.sides import name_chains
from .outlines import Outlines
from .scene import Scene

_SHARES = {"texts": 0.4, "proposals": 0.55, "lines": 0.12, "clutter": 0.05}
_HALF_TURNED, _QUARTER_TURNED = 0.22, 0.2
_LONG = 8  # heights; the first stage often finds a longer text in pieces
_T = np.linspace(0, 1, RAIL_POINTS)


def draw_candidates(scene: Scene, count: int, rng: Generator) -> Points:
    """About so many (N, 2, M, 2) rails, but fewer of a scene that has little in it."""
    texts = scene.texts[~scene.texts.ignored]
    have = np.array([len(texts), len(scene.proposals), len(scene.lines), 1])
    shares = np.array(list(_SHARES.values())) * (have > 0)
    shares[1] *= min(have[1] / max(have[0], 1), 1) ** 0.5  # a page's few decoys aren't half of it
    counts = rng.multinomial(min(count, 2 * have[:3].sum() + 2), shares / shares.sum())

    rails = [_clutter(scene, counts[3], rng)]
    if counts[0]:
        rails.append(_around_texts(texts.draw(counts[0], rng), rng))
    if counts[1]:
        rails.append(
            _jittered(rng.choice(scene.proposals, counts[1]), np.full(counts[1], 0.35), rng)
        )
    if counts[2]:
        rails.append(_pieces_of_lines(scene.lines.draw(counts[2], rng), rng))
    together = np.concatenate(rails)
    lengths, heights = measure(together)
    squarish = (lengths < 1.6 * heights) & (rng.random(len(together)) < _QUARTER_TURNED)
    together = where(squarish, quarter_turned(together), together)
    return where(rng.random(len(together)) < _HALF_TURNED, half_turned(together), together)


def _bands(outlines: Outlines) -> Points:
    """The rails of the bands that fit best, as a perfect first stage would give them."""
    return long_sides(Band.fit(name_chains(outlines.chains, RAIL_POINTS)[:, 0]).sample(RAIL_POINTS))


def _around_texts(texts: Outlines, rng: Generator) -> Points:
    rails, count = _bands(texts), len(texts)
    # A tall "1" is also looked at along its line, across its own long side.
    run = (rails[:, 0, -1] - rails[:, 0, 0]) @ (1, 1j) * (texts.directions @ (1, -1j))
    across = (np.abs(run.imag) > np.abs(run.real)) & (rng.random(count) < 0.5)
    rails = where(across, quarter_turned(rails), rails)
    # An end in the middle of the text, or far beyond it, where its neighbour may be.
    slips = rng.uniform(-0.4, 0.9, (count, 2)) * (rng.random((count, 2)) < 0.1)
    lengths, heights = measure(rails)
    in_pieces = (lengths > _LONG * heights) & (rng.random(count) < 0.5)
    slips = np.where(in_pieces[:, None], _slips_to_pieces(rails, rng), slips)
    return _jittered(rails, rng.uniform(0.3, 1.6, count), rng, slips)


def _pieces_of_lines(lines: Outlines, rng: Generator) -> Points:
    rails = _bands(lines)
    return _jittered(rails, rng.uniform(0.3, 1, len(rails)), rng, _slips_to_pieces(rails, rng))


def _slips_to_pieces(rails: Points, rng: Generator) -> np.ndarray:
    """Those that leave a piece of 1.5 to 30 heights, often from the very start or end."""
    (lengths, heights), count = measure(rails), len(rails)
    left_out = 1 - np.minimum(np.exp(rng.uniform(0.4, 3.4, count)) * heights / lengths, 1)
    before = rng.uniform(-0.3, 1.3, count).clip(0, 1)
    return -left_out[:, None] * np.stack([before, 1 - before], axis=1)


def _jittered(
    rails: Points, noise: np.ndarray, rng: Generator, slips: np.ndarray | float = 0
) -> Points:
    """Move ends and sides, and tilt, bend and slant.

    Args:
        noise: (N,), where 1 is about a first stage's error.
        slips: (N, 2), how far out the two ends go besides, in lengths.
    """
    lengths, heights = measure(rails)
    height = np.minimum(heights / lengths, 1)[:, None, None]  # in lengths
    draws = rng.normal(0, 1, (8, len(rails), 2, 1)).clip(-2.5, 2.5) * noise[:, None, None]
    ends = np.reshape(slips, (-1, 2, 1)) if np.ndim(slips) else np.zeros((len(rails), 2, 1))
    ends = ends + draws[0] * (0.13 * height + 0.03 * (1 + ends.sum(1, keepdims=True)))
    start = -ends[:, :1]
    u = start + _T * np.maximum(1 + ends[:, 1:] - start, 0.2 * height)
    u = u + height * 0.03 * (draws[1] + draws[2] * (2 * _T - 1))  # (N, 2, M)
    tilt = (0.11 * draws[3, :, :1] + 0.04 * draws[4]) * (2 * _T - 1) * (1.2 - 0.7 * height)
    bend = (0.1 * draws[5, :, :1] + 0.03 * draws[6]) * (4 * _T * (1 - _T) - 0.6) * (1 - height)
    v = np.array([[0], [1]]) + 0.09 * draws[7] + tilt + bend
    v[:, 1] = np.maximum(v[:, 1], v[:, 0] + 0.35)
    return to_photo(rails, u.reshape(len(u), -1), v.reshape(len(v), -1)).reshape(*u.shape, 2)


def _clutter(scene: Scene, count: int, rng: Generator) -> Points:
    """Boxes of any size where the picture has an edge: on icons, rules, railings and leaves."""
    centres = scene.draw_edges(count, rng)
    heights = np.exp(rng.uniform(np.log(8), np.log(70), count))
    axes = np.exp(1j * rng.normal(0, 1, count) * (rng.random(count) < 0.3))
    lengths = np.exp(rng.uniform(-0.3, 1.8, count))[:, None, None]
    box = lengths * (_T - 0.5) + np.array([[-0.5j], [0.5j]])
    points = centres[:, None, None] + (heights * axes)[:, None, None] * box
    return np.stack([points.real, points.imag], axis=-1)
