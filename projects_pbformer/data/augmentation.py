"""Random views of a photo: one warp for zoom, turn and crop together, then a change of colours."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points
from ..images import Pixels

_TILT = np.radians(7)
_ANYWHERE = 0.1  # the share of crops that aren't placed on a text
_MARGIN = 0.04  # of a crop, kept free around that text


def random_view(
    rng: Generator,
    photo_size: tuple[int, int],
    texts: list[Points],
    size: int,
    scale: float,
    turned: bool,
) -> NDArray[np.float64]:
    """The (2, 3) map to a crop that holds one of ``texts`` whole, and little from outside.

    Args:
        scale: Crop pixels for each photo pixel. It is lowered if the chosen text wouldn't fit.
        turned: Turn by any angle, and not by a few degrees.
    """
    angle = rng.uniform(-np.pi, np.pi) if turned else rng.normal(0, _TILT) * rng.integers(2)
    cos, sin, stretch = np.cos(angle), np.sin(angle), np.exp(rng.normal(0, 0.1))
    linear = scale * np.array([[cos, -sin], [sin, cos]]) @ np.diag([stretch, 1 / stretch])

    if texts and rng.random() >= _ANYWHERE:
        focus = texts[rng.integers(len(texts))]
    else:
        focus = rng.uniform(0, photo_size, (1, 2))
    room = size * (1 - 2 * _MARGIN)
    extent = np.ptp(focus @ linear.T, axis=0).max()
    if extent > room:
        linear *= rng.uniform(0.75, 1) * room / extent

    focus = focus @ linear.T
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * photo_size @ linear.T
    inside = np.sort([corners.min(axis=0), corners.max(axis=0) - size], axis=0)
    holding = focus.max(axis=0) - size * (1 - _MARGIN), focus.min(axis=0) - size * _MARGIN
    first, last = np.clip(inside, *holding)
    origin = first + rng.random(2) * (last - first)
    return np.column_stack([linear, -origin])


def random_colours(rng: Generator, rgb: Pixels) -> Pixels:
    """Change saturation, hue, contrast and brightness in one pass. Now and then, invert or blur."""
    saturation = 0.0 if rng.random() < 0.05 else rng.uniform(0.6, 1.4)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])
    if rng.random() < 0.25:
        mixing = rng.permutation(mixing)
    contrast = np.exp(rng.uniform(-0.45, 0.3)) * (-1 if rng.random() < 0.08 else 1)
    offset = 128 * (1 - contrast) + rng.normal(0, 18) + rng.normal(0, 4, 3)
    changed = cv2.transform(rgb, np.column_stack([contrast * mixing, offset]))
    if rng.random() < 0.1:
        changed = cv2.GaussianBlur(changed, (0, 0), rng.uniform(0.5, 1.2))
    return np.asarray(changed)
