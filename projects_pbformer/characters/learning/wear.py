"""What a sign maker, the weather and a camera do to clean ink."""

import cv2
import numpy as np
from numpy.random import Generator

from ..hog import Floats


def photographed(ink: np.ndarray, random: Generator) -> Floats:
    """A grey picture, dark on light and half the size, of a uint8 mask of ink."""
    if random.random() < 0.35:
        ink = cv2.dilate(ink, _disc(int(random.choice([3, 3, 5]))))
    shade = _halved(ink)
    if random.random() < 0.15:  # a rim
        rim = _halved(cv2.dilate(ink, _disc(int(random.choice([5, 7]))))) - shade
        shade += random.uniform(-0.8, 1.5) * rim
    if random.random() < 0.15:  # a shadow, or the side of a raised letter
        behind = _halved(np.roll(ink, random.integers(-5, 6, 2), axis=(0, 1)))
        shade += random.uniform(-0.7, 0.7) * behind * (1 - shade).clip(0, 1)

    height, width = shade.shape
    if random.random() < 0.4:  # the sign's edge, or a rule
        for side in (-1, 1):
            ends = height / 2 + side * (random.uniform(18, 34) + random.normal(0, 2, 2))
            colour, thickness = random.uniform(-0.5, 1), int(random.integers(1, 6))
            cv2.line(shade, (0, int(ends[0])), (width, int(ends[1])), colour, thickness)
    for grain in (3, 8, 24):
        noise = random.standard_normal((height // grain + 1, width // grain + 1), np.float32)
        shade += cv2.resize(noise, (width, height)) * random.exponential(0.015 * grain**0.5)

    shade = cv2.GaussianBlur(shade, (0, 0), min(0.4 + random.exponential(0.6), 2.2))
    noise = random.standard_normal(shade.shape, np.float32) * random.exponential(0.8)
    return noise - shade * random.uniform(20, 180)


def _halved(mask: np.ndarray) -> np.ndarray:
    return cv2.resize(mask, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) / np.float32(255)


def _disc(diameter: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))
