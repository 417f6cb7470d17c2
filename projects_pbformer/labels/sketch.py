"""Labels drawn on their photo, with the four sides that a model is trained on."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..geometry import Points, four_sides
from ..images import Pixels, read_photo
from .records import Frame, Label, LabelledImage

SIDE_COLOURS = ((255, 45, 45), (41, 121, 255), (0, 230, 118), (255, 214, 0))
"""Top red, bottom blue, left green, right yellow."""

_DONT_CARE = (190, 190, 190)
_LARGEST_BLANK = 2048
_SHIFT = 4  # OpenCV takes fractions of a pixel as this many low bits


def as_viewed(image: LabelledImage) -> tuple[Pixels, list[Label]]:
    """A photo as a viewer shows it, with its labels in that frame. Without one, a blank page."""
    if image.path is None:
        reach = np.max([(64, 64), *(label.polygon.max(axis=0) + 8 for label in image.labels)], 0)
        scale = min(1, _LARGEST_BLANK / max(image.size or reach))
        width, height = np.ceil(np.multiply(image.size or reach, scale)).astype(int)
        labels = [replace(label, polygon=label.polygon * scale) for label in image.labels]
        return np.full((height, width, 3), 64, np.uint8), labels
    return read_photo(image.path, image.page).rgb, image.labels_in(Frame.VIEWED)


def draw_sides(rgb: Pixels, labels: list[Label]) -> Pixels:
    """A copy of the photo with each side of a text in its colour, and don't-care labels in grey."""
    picture = np.array(rgb, order="C")
    width = max(2, round(max(rgb.shape[:2]) / 500))
    lines = [
        (((line - 0.5) * 2**_SHIFT).round().astype(np.int32), colour)
        for label in labels
        for line, colour in _lines(label)
    ]
    for line, _ in lines:  # a dark rim keeps a line visible on its own colour
        cv2.polylines(picture, [line], False, (0, 0, 0), width + 1, cv2.LINE_AA, _SHIFT)
    for line, colour in lines:
        cv2.polylines(picture, [line], False, colour, width, cv2.LINE_AA, _SHIFT)
    return picture


def _lines(label: Label) -> Iterator[tuple[Points, tuple[int, int, int]]]:
    if label.usable:
        yield from zip(four_sides(label.polygon), SIDE_COLOURS, strict=True)
    else:
        yield np.concatenate([label.polygon, label.polygon[:1]]), _DONT_CARE
