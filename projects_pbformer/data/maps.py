"""The dense targets of a crop: where its lines run, and a mask of its words."""

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from ..geometry import Points
from ..geometry.polygons import as_complex
from ..geometry.rails import along, locate
from ..runtime.backends.network import LINE_MAP_STRIDE
from .outlines import Outlines

_RIM = 0.3  # of a text's thickness, around its core in the mask
_SPREAD, _LEAST_SPREAD = 0.18, 2.2  # of the ridge along a line: in its heights, and in pixels


def ignored_mask(texts: Outlines, size: int) -> NDArray[np.uint8]:
    mask = np.zeros((size, size), np.uint8)
    for ring in texts.rings:
        _paint(mask, ring, 1, rim=3)
    return mask


def text_mask(texts: Outlines, ignored: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Each pixel's class: 0 for background, 1 in a text's rim, 2 in its core, and -1 if unknown."""
    mask = -ignored.astype(np.int8)
    cores = shapely.buffer(shapely.polygons(texts.rings), -_RIM * texts.thicknesses)
    for ring in texts.rings:
        _paint(mask, ring, 1)
    for core in shapely.get_parts(cores[~shapely.is_empty(cores)]):
        _paint(mask, shapely.get_coordinates(core.exterior), 2)
    return mask


def line_map(lines: Outlines, ignored: Outlines, size: int) -> NDArray[np.float32]:
    """(3, h, w): how near each cell is to a line's middle, and that line's height and angle there.

    The first is 1 on the middle, and -1 where it is unknown.
    """
    cells = size // LINE_MAP_STRIDE
    owners = np.zeros((cells, cells), np.int32)
    for ring in ignored.rings / LINE_MAP_STRIDE:
        _paint(owners, ring, -1, rim=2)
    for rim in (2, 0):  # a thin line's ridge is wider than the line, but not at another's cost
        for number, ring in enumerate(lines.rings / LINE_MAP_STRIDE, 1):
            _paint(owners, ring, number, rim)

    maps = np.zeros((3, cells, cells), np.float32)
    maps[0, owners < 0] = -1
    y, x = np.nonzero(owners > 0)
    if len(x):
        rails = lines.rails()[owners[y, x] - 1]
        u, v = locate(rails, LINE_MAP_STRIDE * (np.stack([x, y], axis=-1)[:, None] + 0.5))
        top, bottom = as_complex(along(rails, u.clip(0, 1) + np.array([-0.01, 0.01]))).swapaxes(
            0, 1
        )
        heights, steps = np.abs(bottom - top)[:, 0] + 1e-3, np.diff(top + bottom)[:, 0]
        beyond = (np.abs(u[:, 0] - 0.5) - 0.5).clip(0) * np.abs(steps) / 0.04
        distances = np.hypot((v[:, 0] - 0.5) * heights, beyond)
        nearness = np.exp(-0.5 * (distances / np.maximum(_SPREAD * heights, _LEAST_SPREAD)) ** 2)
        maps[:, y, x] = nearness, heights, np.angle(steps)
    return maps


def _paint(image: np.ndarray, ring: Points, value: int, rim: int = 0) -> None:
    points = [np.floor(ring).astype(np.int32)]
    cv2.fillPoly(image, points, value)
    if rim:
        cv2.polylines(image, points, isClosed=True, color=value, thickness=rim)
