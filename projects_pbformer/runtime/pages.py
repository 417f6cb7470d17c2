"""Models that neither zoom nor look again, such as the paper's, which see each image whole.

Those that releases 0.2 and 0.3 stored have a ``page_side``. They can't tell where text is fine, so
rules pick out scans and screenshots, and run them a second time at about their own size. That run
finds the fine print, and the first one keeps the headlines.
"""

import cv2
import numpy as np
import shapely

from ..geometry import thickness
from ..images import Pixels
from .network_io import Network, fitting_scale, resize, to_texts
from .results import Text

_FINE = 16  # network pixels; a text that is thinner than this in the first run is fine print
_CROWD = 60  # fine texts that make a page of any image
_LEAST_ZOOM = 2
_PAPER_SHARE, _PAPER_TONES = 0.4, 17  # this much of a page lies within so many grey levels
_INK = 32  # grey levels between a letter and its surroundings
_SMALLEST_LETTER = 5  # image pixels
_LETTERS = 50  # that stand next to another on its baseline; a photo's clutter has fewer


def run_whole(network: Network, rgb: Pixels, threshold: float, size: int | None) -> list[Text]:
    """An image's texts, at the model's own size or at a long side of ``size``."""
    settings = network.settings

    def run(limits: tuple[int, int], least: float) -> list[Text]:
        resized = resize(rgb, *limits)
        scores, sides, _ = network(resized)
        sizes = (resized.shape[1], resized.shape[0]), (rgb.shape[1], rgb.shape[0])
        return to_texts(scores, sides, least, *sizes, settings.band_order)

    limits = (size, size) if size else (settings.short_side, settings.long_side)
    # The model's own threshold decides what is a page, so that the user's only filters.
    texts = run(limits, min(threshold, settings.threshold))
    sure = [text for text in texts if text.score >= settings.threshold]
    scale = fitting_scale(rgb.shape[0], rgb.shape[1], *limits)
    if larger := page_size(rgb, sure, scale, 0 if size else settings.page_side):
        texts = combine(sure, run((larger, larger), threshold), scale)
    return [text for text in texts if text.score >= threshold]


def page_size(rgb: Pixels, first: list[Text], scale: float, limit: int) -> int | None:
    """The long side for a second run, if the image is a page.

    Args:
        first, scale: The first run's texts, and its network pixels for each image pixel.
        limit: The model's largest size for a page.
    """
    side = max(rgb.shape[:2])
    size = min(max(side, round(_LEAST_ZOOM * scale * side)), limit)
    if size <= scale * side:
        return None
    crowded = len(first) >= _CROWD and sum(_is_fine(text, scale) for text in first) >= _CROWD
    # Under about 6 pixels the first run sees nothing at all, so the pixels have to tell.
    return size if crowded or (scale < 0.75 and _has_fine_print(rgb, scale)) else None


def combine(first: list[Text], second: list[Text], scale: float) -> list[Text]:
    """The first run's headlines, and what the second found outside them."""
    headlines = [text for text in first if not _is_fine(text, scale)]
    taken, shapes = shapely.union_all(_shapes(headlines)), _shapes(second)
    free = shapely.area(shapely.difference(shapes, taken)) > shapely.area(shapes) / 2
    return headlines + [text for text, keep in zip(second, free, strict=True) if keep]


def _shapes(texts: list[Text]) -> list[shapely.Polygon]:
    return [shapely.Polygon(text.polygon) for text in texts]


def _is_fine(text: Text, scale: float) -> bool:
    return scale * thickness(text.polygon) < _FINE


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
