"""Models that releases 0.2 and 0.3 stored with a ``page_side``.

They can't tell where text is fine, so
rules pick out scans and screenshots, and run them a second time at about their own size. That run
finds the fine print, and the first one keeps the headlines.
"""

import cv2
import numpy as np
import shapely

from ..geometry import Points, join_sides, region, thickness
from ..geometry.rails import Floats
from ..images import Pixels
from ..runtime.backends.network import Network, fitting_scale
from ..runtime.detection.one_pass import see_whole

_FINE = 16  # network pixels; a text that is thinner than this in the first run is fine print
_CROWD = 60  # fine texts that make a page of any image
_LEAST_ZOOM = 2
_PAPER_SHARE, _PAPER_TONES = 0.4, 17  # this much of a page lies within so many grey levels
_INK = 32  # grey levels between a letter and its surroundings
_SMALLEST_LETTER = 5  # image pixels
_LETTERS = 50  # that stand next to another on its baseline; a photo's clutter has fewer


def run_whole(
    network: Network, rgb: Pixels, threshold: float, size: int | None
) -> tuple[Points, Floats]:
    """An image's sides and scores, at the model's own size or at a long side of ``size``."""
    settings = network.settings
    # The model's own threshold decides what is a page, so that the user's only filters.
    sides, scores = see_whole(network, rgb, size, min(threshold, settings.threshold))
    scale = fitting_scale(rgb.shape[0], rgb.shape[1], settings.short_side, settings.long_side)
    sure = scores >= settings.threshold
    fine = np.array([scale * thickness(ring) < _FINE for ring in join_sides(sides)], bool)
    if not size and (larger := page_size(rgb, (sure & fine).sum(), scale, settings.page_side)):
        headlines, (more, their_scores) = sure & ~fine, see_whole(network, rgb, larger, threshold)
        free = _outside(more, sides[headlines])
        sides = np.concatenate([sides[headlines], more[free]])
        scores = np.append(scores[headlines], their_scores[free])
    return sides[scores >= threshold], scores[scores >= threshold]


def page_size(rgb: Pixels, fine_texts: int, scale: float, limit: int) -> int | None:
    """The long side for a second run, if the image is a page.

    Args:
        fine_texts, scale: The first run's count of those, and its pixels for each of the image's.
        limit: The model's largest size for a page.
    """
    side = max(rgb.shape[:2])
    size = min(max(side, round(_LEAST_ZOOM * scale * side)), limit)
    if size <= scale * side:
        return None
    crowded = fine_texts >= _CROWD
    # Under about 6 pixels the first run sees nothing at all, so the pixels have to tell.
    return size if crowded or (scale < 0.75 and _has_fine_print(rgb, scale)) else None


def _outside(sides: Points, headlines: Points) -> np.ndarray:
    """Whether most of each text lies in no headline."""
    shapes, taken = ([region(ring) for ring in join_sides(x)] for x in (sides, headlines))
    return (
        shapely.area(shapely.difference(shapes, shapely.union_all(taken)))
        > shapely.area(shapes) / 2
    )


def _has_fine_print(rgb: Pixels, scale: float) -> bool:
    """Whether one tone covers much of the image, with rows of small letters on it."""
    tones = np.bincount(rgb[::8, ::8, 1].ravel())
    if np.convolve(tones, np.ones(_PAPER_TONES)).max() < _PAPER_SHARE * tones.sum():
        return False  # most photos end here, at next to no cost
    grey, fine = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), round(_FINE / scale)
    paper = cv2.medianBlur(grey[:: fine // 5 + 1, :: fine // 5 + 1], 5)
    ink = cv2.absdiff(grey, cv2.resize(paper, grey.shape[::-1])) > _INK
    marks = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2]
    marks = marks[(marks[:, 3] >= _SMALLEST_LETTER) & (marks[:, 3] < fine)]
    baselines = marks[:, 1] + marks[:, 3]
    left, top, width, height, _ = marks[np.lexsort([marks[:, 0], baselines])].T
    in_a_row = (np.diff(top + height) == 0) & (np.diff(left) - width[:-1] < height[:-1])
    return int(in_a_row.sum()) >= _LETTERS
