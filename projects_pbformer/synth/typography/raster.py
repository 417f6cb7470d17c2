"""From outlines to anti-aliased coverage, and from coverage to pixels."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ...geometry import Points
from ...images import Pixels

_SCANLINES = 4  # in each row of pixels


@dataclass(frozen=True, eq=False)
class Mask:
    """Coverage from 0 to 1, for a ``window`` (rows, columns) of a picture."""

    window: tuple[slice, slice]
    alpha: np.ndarray

    def grown(self, pixels: float) -> "Mask":
        outside = (self.alpha < 0.5).view(np.uint8)
        distance = cv2.distanceTransform(outside, cv2.DIST_L2, 5)
        return Mask(self.window, np.maximum((pixels + 1 - distance).clip(0, 1), self.alpha))

    def shifted(self, x: float, y: float) -> "Mask":
        matrix = np.array([[1, 0, x], [0, 1, y]])
        return Mask(self.window, cv2.warpAffine(self.alpha, matrix, self.alpha.shape[::-1]))

    def blurred(self, sigma: float) -> "Mask":
        return Mask(self.window, cv2.GaussianBlur(self.alpha, (0, 0), sigma))

    def paint(self, rgb: Pixels, colour: ArrayLike, opacity: float = 1.0) -> None:
        """Lay a colour on the picture, or a small (H, W, 3) image of colours, stretched to fit."""
        alpha = self.alpha * np.float32(opacity)
        colours = np.array(colour, np.uint8, ndmin=3)
        layer = cv2.resize(colours, alpha.shape[::-1])
        rgb[self.window] = cv2.blendLinear(layer, rgb[self.window], alpha, 1 - alpha)


def fill(edges: Points, shape: tuple[int, ...], padding: float = 0) -> Mask:
    """Fill closed contours, given as (E, 2, 2) edges, that touch a picture of this shape.

    OpenCV fills by the even-odd rule, which punches holes where a glyph's strokes overlap. So we
    note where each edge crosses each scanline, and in which direction, and sum along the rows.
    """
    x, y = edges[..., 0], edges[..., 1]
    left, top = (max(int(axis.min() - padding) - 1, 0) for axis in (x, y))
    width = min(int(x.max() + padding) + 2, shape[1]) - left
    height = min(int(y.max() + padding) + 2, shape[0]) - top

    (x0, x1), (y0, y1) = x.T - left, (y.T - top) * _SCANLINES - 0.5
    first, last = (np.ceil(end).clip(0, height * _SCANLINES).astype(np.intp) for end in (y0, y1))
    counts = np.abs(last - first)
    edge = np.repeat(np.arange(len(edges)), counts)
    scanline = np.arange(len(edge)) + (np.minimum(first, last) + counts - counts.cumsum())[edge]
    rise = (y1 - y0)[edge]
    crossing = (x0[edge] + (scanline - y0[edge]) * (x1 - x0)[edge] / rise).clip(0, width)

    column = crossing.astype(np.intp)
    cell = scanline // _SCANLINES * (width + 2) + column
    step = np.copysign(1 / _SCANLINES, rise)
    spill = step * (crossing - column)
    steps = np.zeros((height, width + 2), np.float32)
    np.add.at(steps.reshape(-1), cell, (step - spill).astype(np.float32))
    np.add.at(steps.reshape(-1), cell + 1, spill.astype(np.float32))
    alpha = np.minimum(np.abs(steps[:, :width].cumsum(axis=1)), 1)
    return Mask(np.s_[top : top + height, left : left + width], alpha)


def fill_polygon(polygon: Points, shape: tuple[int, ...], padding: float = 0) -> Mask:
    return fill(np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1), shape, padding)
