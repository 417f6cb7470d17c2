"""Random colours, and ones that stand out from what is behind them."""

import colorsys

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .chance import chance, pick

Colour = NDArray[np.float64]
"""Red, green and blue, from 0 to 255."""

LUMA = np.array([0.299, 0.587, 0.114])


def random_colour(rng: Generator, low: float = 0, high: float = 255, vivid: float = 0.6) -> Colour:
    """A colour whose luma is in this range: nearly grey, or else, by chance, a ``vivid`` one."""
    luma = rng.uniform(low, high)
    saturation = rng.uniform(0.15, 1) if chance(rng, vivid) else rng.uniform(0, 0.12)
    hue = pick(rng, (rng.random(), rng.normal(0.06, 0.07), rng.normal(0.6, 0.05))) % 1
    colour = np.array(colorsys.hsv_to_rgb(hue, saturation, 255))
    own = colour @ LUMA
    if luma <= own:
        return colour * luma / own
    return 255 - (255 - colour) * (255 - luma) / (255 - own)


def contrasting(rng: Generator, low: float, high: float, gap: float) -> Colour | None:
    """A colour whose luma is at least ``gap`` outside the given range, if there is one."""
    below, above = max(low - gap, 0), max(255 - high - gap, 0)
    if below + above == 0:
        return None
    if chance(rng, below / (below + above)):
        return random_colour(rng, 0, below * rng.uniform(0.3, 1))
    return random_colour(rng, 255 - above * rng.uniform(0.3, 1), 255)


def gradient(rng: Generator, colour: Colour, spread: float) -> Colour:
    """(2, 2, 3) corners of a surface of this colour, each up to ``spread`` lighter or darker."""
    return (colour + rng.uniform(-spread, spread, (2, 2, 1))).clip(0, 255)
