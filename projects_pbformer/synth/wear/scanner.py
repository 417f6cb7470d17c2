"""What a copier, a fax and a scanner do to a page."""

import cv2
import numpy as np
from numpy.random import Generator

from ...images import Pixels
from ..chance import chance, log_uniform, pick
from .camera import compress, noise


def scan(rng: Generator, rgb: Pixels, em: float) -> Pixels:
    """Each flaw by chance, and none so bad that print of ``em`` pixels can't be read."""
    if chance(rng, 0.15):  # the other side shows through
        back = cv2.GaussianBlur(np.roll(rgb[:, ::-1], rng.integers(50), axis=0), (0, 0), em / 16)
        share = rng.uniform(0.04, 0.14)
        rgb = np.asarray(cv2.addWeighted(rgb, 1 - share, back, share, 0))
    rgb = np.asarray(cv2.GaussianBlur(rgb, (0, 0), min(em * rng.uniform(0.01, 0.035), 1.5)))
    if chance(rng, 0.6):
        rgb = _copied(rng, rgb, em)
    if chance(rng, 0.55):
        _speckle(rng, rgb, em)
    for _ in range(pick(rng, (0, 0, 0, 1, 2))):
        _streak(rng, rgb)
    return compress(rng, rgb) if chance(rng, 0.5) else rgb


def _copied(rng: Generator, rgb: Pixels, em: float) -> Pixels:
    """Nearly black and white, with strokes that have spread or broken up."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    paper, ink = float(np.median(grey[::8, ::8])), float(grey[::2, ::2].min())
    if paper - ink < 100:  # blank, or light on dark
        return rgb
    grain = noise(rng, grey.shape)[..., 0]
    roughness = rng.uniform(0, 0.5)
    grey = cv2.addWeighted(grey, 1, grain, roughness, -128 * roughness)
    # Small print has thin strokes, which a low threshold would wipe out.
    threshold = ink + (paper - ink) * rng.uniform(np.interp(em, (12, 28), (0.7, 0.45)), 0.8)
    tones = 128 + (np.arange(256) - threshold) * log_uniform(rng, 2, 20)
    return np.dstack([cv2.LUT(grey, tones.clip(0, 255).astype(np.uint8))] * 3)


def _speckle(rng: Generator, rgb: Pixels, em: float) -> None:
    """Dust and toner, all over or in a cloud."""
    size = np.array(rgb.shape[1::-1])
    count = int(size.prod() * log_uniform(rng, 2e-5, 2e-2))
    places = rng.random((count, 2))
    if chance(rng, 0.4):
        places = (rng.random(2) + rng.normal(0, rng.uniform(0.03, 0.3, 2), (count // 2, 2))) % 1
    x, y = (places * size).astype(int).T
    rgb[y, x] = ink = int(rng.integers(100))
    for centre in zip(x[: min(count // 20, 150)].tolist(), y.tolist(), strict=False):
        radii = rng.integers(int(1 + em // 12), size=2).tolist()
        cv2.ellipse(rgb, centre, radii, 0, 0, 360, (ink,) * 3, cv2.FILLED)


def _streak(rng: Generator, rgb: Pixels) -> None:
    """A fold, or the mark of a dirty roller."""
    ends = np.column_stack([rng.random() + rng.normal(0, 0.01, 2), np.sort(rng.uniform(-1, 2, 2))])
    start, end = (ends[:, :: pick(rng, (1, -1))] * rgb.shape[1::-1]).astype(int).tolist()
    cv2.line(rgb, start, end, (int(rng.integers(180)),) * 3, 1, cv2.LINE_AA)
