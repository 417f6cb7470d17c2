"""Labels whose overlaps can be worked out on paper."""

import numpy as np

from projects_pbformer.labels import Label


def box(left, right, top=0, bottom=10, **fields):
    """A box, 10 high unless it is told otherwise, so that overlaps are ratios of widths."""
    return polygon(left, top, right, top, right, bottom, left, bottom, **fields)


def polygon(*coordinates, **fields):
    return Label(np.array(coordinates, dtype=float).reshape(-1, 2), **fields)


def arc(degrees, radius=100, thickness=20, turn=0):
    """A word on a circle, with seven points on either edge."""
    rays = np.exp(1j * np.radians(turn - 90 + np.linspace(-degrees, degrees, 7) / 2))
    ring = np.concatenate([rays * (radius + thickness / 2), rays[::-1] * (radius - thickness / 2)])
    return Label(np.stack([ring.real, ring.imag], axis=1) + 1.5 * radius)
