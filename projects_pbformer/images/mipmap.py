"""Sampling a photo at any scale without aliasing, and without copying all of it."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from .photo import Pixels

Points = NDArray[np.float64]
Colour = tuple[int, int, int]

_LONGEST_STEP = 1.8  # pixels of a level between two samples; bilinear sampling aliases beyond it


class Mipmap:
    """A photo and, as they are needed, its copies at a half, a quarter and so on."""

    def __init__(self, rgb: Pixels) -> None:
        self.rgb = rgb
        self.size = rgb.shape[1], rgb.shape[0]
        self._levels = {0: rgb}

    @cached_property
    def ground(self) -> Colour:
        """The colour of the photo's edges. Around a tight crop, it makes a plain background."""
        edges = self.rgb[0], self.rgb[-1], self.rgb[:, 0], self.rgb[:, -1]
        samples = np.concatenate([edge[:: len(edge) // 64 + 1] for edge in edges])
        red, green, blue = np.resize(np.sort(samples, axis=0)[len(samples) // 2], 3).tolist()
        return red, green, blue

    def warp(
        self, matrix: NDArray[np.float64], size: tuple[int, int], fill: Colour | None = None
    ) -> Pixels:
        """The picture of this width and height, to which a (2, 3) ``matrix`` maps the photo."""
        back = np.linalg.inv(np.vstack([matrix, (0, 0, 1)]))[:2]
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * size @ back[:, :2].T + back[:, 2]
        part, origin, scale = self._part(corners, abs(np.linalg.det(back[:, :2])) ** 0.5)
        linear = scale * back[:, :2]
        shift = scale * back[:, 2] - origin + linear.sum(axis=1) / 2
        flags, fill = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, fill or self.ground
        back = np.column_stack([linear, shift])
        return np.asarray(cv2.warpAffine(part, back, size, flags=flags, borderValue=fill))

    def unroll(self, columns: Points, rows: int, interpolation: int = cv2.INTER_LINEAR) -> Pixels:
        """(N, rows, W, 3) strips, whose columns run between (N, 2, W, 2) points of the photo."""
        strips = np.empty((len(columns), rows, columns.shape[2], *self.rgb.shape[2:]), np.uint8)
        lengths = np.linalg.norm(np.diff(columns, axis=2), axis=-1).sum(axis=2).mean(axis=1)
        across = lengths / max(columns.shape[2] - 1, 1)
        down = np.linalg.norm(columns[:, 1] - columns[:, 0], axis=-1).mean(axis=1) / rows
        boxes = np.stack([columns.min(axis=(1, 2)), columns.max(axis=(1, 2))], axis=1)
        v = (np.arange(rows, dtype=np.float32)[:, None] + 0.5) / rows
        for strip, ends, box, step in zip(strips, columns, boxes, across * down, strict=True):
            part, origin, scale = self._part(box, step**0.5)
            top, bottom = (scale * ends - origin).astype(np.float32).reshape(2, -1)
            grid = (top + v * (bottom - top)).reshape(rows, -1, 2)
            cv2.remap(part, grid, None, interpolation, strip, borderValue=self.ground)
        return strips

    def _part(self, points: Points, step: float) -> tuple[Pixels, Points, float]:
        """What lies around ``points`` on the level that suits samples ``step`` pixels apart.

        OpenCV indexes with 16 bits, so it can't be given all of a long image.

        Returns:
            That part, the centre of its first pixel on the level, and the level's scale.
        """
        index = 0
        while step > _LONGEST_STEP * 2**index and min(self._levels[index].shape[:2]) > 1:
            index += 1
            if index not in self._levels:  # two threads may both make it, to no harm
                height, width = (side // 2 for side in self._levels[index - 1].shape[:2])
                even = self._levels[index - 1][: 2 * height, : 2 * width]
                half = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
                self._levels[index] = np.asarray(half)
        level, scale = self._levels[index], 0.5**index
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        x = min(max(int(scale * left) - 2, 0), level.shape[1] - 1)
        y = min(max(int(scale * top) - 2, 0), level.shape[0] - 1)
        part = level[y : max(int(scale * bottom), y) + 3, x : max(int(scale * right), x) + 3]
        return part, np.array([x + 0.5, y + 0.5]), scale
