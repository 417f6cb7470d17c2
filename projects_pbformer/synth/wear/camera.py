"""What a lens, a sensor and a file format do to a scene."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from ...images import Pixels
from ..chance import chance

_NOISE_TILE = 384


def photograph(rng: Generator, rgb: np.ndarray, most_blur: float) -> Pixels:
    """Uneven light, blur of up to ``most_blur`` pixels, noise and JPEG blocks, each by chance."""
    height, width = rgb.shape[:2]
    if chance(rng, 0.5):
        light = rng.uniform(200, 255, (3, 3, 1)) * rng.uniform(0.94, 1, 3)
        rgb = cv2.multiply(rgb, cv2.resize(light.astype(np.uint8), (width, height)), scale=1 / 245)
    if chance(rng, 0.7):
        rgb = cv2.GaussianBlur(rgb, (0, 0), most_blur * rng.uniform(0.4, 1.2))
    if chance(rng, 0.6):
        strength = rng.uniform(0.03, 0.22)
        rgb = cv2.addWeighted(rgb, 1, noise(rng, (height, width)), strength, -128 * strength)
    if chance(rng, 0.25):
        rgb = compress(rng, rgb)
    return rgb


def compress(rng: Generator, rgb: Pixels) -> Pixels:
    """The picture after a trip through JPEG."""
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 90))]
    # OpenCV takes red for blue both ways, which only moves the artefacts a little.
    return np.asarray(cv2.imdecode(cv2.imencode(".jpg", rgb, quality)[1], cv2.IMREAD_COLOR))


def noise(rng: Generator, shape: tuple[int, ...]) -> Pixels:
    """(H, W, 3) Gaussian noise around 128."""
    (height, width), (top, left) = shape, rng.integers(_NOISE_TILE, size=2)
    repeats = (height + top) // _NOISE_TILE + 1, (width + left) // _NOISE_TILE + 1, 1
    return np.tile(_noise_tile(), repeats)[top : top + height, left : left + width]


@cache
def _noise_tile() -> Pixels:
    """Drawing noise afresh would take longer than the rest of a picture."""
    tile = np.random.default_rng(0).normal(128, 32, (_NOISE_TILE, _NOISE_TILE, 3))
    return tile.round().clip(0, 255).astype(np.uint8)
