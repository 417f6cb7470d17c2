"""Which parts of a photo the first stage sees, and how large. The text decides, not the image."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry import Points
from ..backends.network import FINE_TEXT_STRIDE
from ..effort import Effort

_LARGEST_SCALE = 3.0
_LEAST_ZOOM, _WIDEST_STEP = 1.3, 3.5  # ratios between the scales of two views of one place
_TINY, _PADDING = 192, 24  # view pixels: an image with a shorter side gets this all round
_LIKELY, _LEAST_EVIDENCE = 0.15, 0.3  # a cell's probability of text, and their sum in one place
_REACH = 2  # cells around fine text that its zoom takes in


@dataclass(frozen=True, eq=False)
class View:
    """A window on a photo, which may reach past its edges.

    Attributes:
        origin: (2,), its top left corner in photo pixels.
        size: Its width and height in view pixels, each a whole number of cells.
        scale: View pixels for each photo pixel.
    """

    origin: Points
    size: tuple[int, int]
    scale: float

    @classmethod
    def of(cls, low: Points, high: Points, scale: float) -> "View":
        """The view between two corners in photo pixels."""
        width, height = np.ceil((high - low) * scale / FINE_TEXT_STRIDE - 1e-6).clip(1).astype(int)
        return cls(low, (FINE_TEXT_STRIDE * int(width), FINE_TEXT_STRIDE * int(height)), scale)

    def to_photo(self, points: Points) -> Points:
        return self.origin + points / self.scale


def whole(photo_size: tuple[int, int], scale: float) -> View:
    """All of a photo. A tight crop is padded, since the first stage needs to see around a word."""
    margin = _PADDING / scale if scale * min(photo_size) < _TINY else 0
    return View.of(np.full(2, -margin), np.add(photo_size, margin), scale)


def first_views(photo_size: tuple[int, int], long_side: int, effort: Effort) -> list[View]:
    """The whole photo, from so small that its largest word fits to so large that none vanishes."""
    # A small image is not enlarged for being small.
    scales = sorted(
        {min(share * long_side / max(photo_size), max(share, 1)) for share in effort.sizes}
    )
    gap = effort.least_scale / scales[-1]
    if gap > _LEAST_ZOOM:
        steps = math.ceil(math.log(gap, _WIDEST_STEP))
        scales += np.geomspace(scales[-1], effort.least_scale, steps + 1)[1:].tolist()
    elif gap > 1:
        scales[-1] = effort.least_scale
    return [whole(photo_size, scale) for scale in scales]


def closer_views(
    view: View, fine_text: NDArray[np.float32], fine: float, zoomed: float
) -> list[View]:
    """A view of each place where ``view`` shows text thinner than ``fine``, at a scale to suit it.

    Args:
        fine_text: (2, h, w): each cell's probability of text, and its thickness in view pixels.
        zoomed: The thickness that the text is to have in the new view.
    """
    probability, thickness = fine_text
    evidence = probability * ((probability > _LIKELY) & (thickness < fine))
    if not evidence.any():
        return []
    places = cv2.dilate((evidence > 0).view(np.uint8), np.ones((2 * _REACH + 1,) * 2, np.uint8))
    views = []
    for left, top, width, height in _boxes(places):
        cells = np.s_[top : top + height, left : left + width]
        if evidence[cells].sum() < _LEAST_EVIDENCE:
            continue
        typical = math.exp(np.average(np.log(thickness[cells]), weights=evidence[cells]))
        scale = min(view.scale * zoomed / typical, _LARGEST_SCALE)
        if scale >= _LEAST_ZOOM * view.scale:
            corners = np.array([[left, top], [left + width, top + height]], float)
            low, high = view.to_photo(FINE_TEXT_STRIDE * corners)
            views.append(View.of(low, high, scale))
    return views


def _boxes(mask: np.ndarray) -> list[list[int]]:
    """Left, top, width and height of boxes that hold all of a mask, and don't touch each other."""
    while True:
        boxes = cv2.connectedComponentsWithStats(mask)[2][1:]
        if (boxes[:, 2] * boxes[:, 3] == boxes[:, 4]).all():
            return boxes[:, :4].tolist()
        for left, top, width, height, _ in boxes:
            mask[top : top + height, left : left + width] = 1
