"""Taking dot leaders out of a strip. Beside a long one, a recogniser drops letters and digits."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.rails import Floats, along, measure
from ...images import Pixels

LEADER_LENGTH = 3.0
"""The least, in heights of its line."""
THICKNESS = 0.3
"""The most, likewise. Small letters take over 0.4."""

_INK = 0.25  # of the strip's contrast; low, so that pale writing on a dotted line shows
_STEP = 0.12  # heights, by which a mark may be higher or farther off than a leader's others


def without_dots(strip: Pixels, rails: Points) -> tuple[Pixels, Floats]:
    """The strip with a space for each leader, and where each column was, in 0..1 of the strip."""
    rows, width = strip.shape[:2]
    places, kept = (np.arange(width) + 0.5) / width, np.ones(width, bool)
    leaders = list(_leaders(strip, rails, places)) if width > LEADER_LENGTH * rows else []
    if not leaders:
        return strip, places
    strip = strip.copy()
    for start, end in leaders:
        strip[:, start:end] = np.median(strip[:, start:end], axis=(0, 1))
        kept[start + rows // 2 : end - rows // 2] = False
    return strip[:, kept], places[kept]


def ink_of(strip: Pixels) -> NDArray[np.uint8]:
    """How far each pixel is from the paper's grey."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.absdiff(grey, np.full_like(grey, np.median(grey[::2, ::4]))))


def _leaders(strip: Pixels, rails: Points, places: Floats) -> Iterator[tuple[int, int]]:
    """The first column of each, and past its last."""
    ink = ink_of(strip)
    inked = ink > _INK * ink.max()
    columns = np.flatnonzero(inked.any(axis=0))
    top = inked[:, columns].argmax(axis=0) / len(strip)
    bottom = 1 - inked[::-1, columns].argmax(axis=0) / len(strip)
    # A trace narrows along a leader, so sizes are taken in heights of the line at its tallest.
    heights = np.linalg.norm(np.diff(along(rails, places), axis=0)[0], axis=-1)
    shares, step = heights[columns] / heights.max(), measure(rails)[0] / heights.max() / len(places)
    x, y = columns * step, (top + bottom) / 2
    thin = (bottom - top) * shares < THICKNESS
    level = thin[:-1] & thin[1:] & (np.abs(np.diff(y)) * shares[1:] < _STEP)

    for first, last in _long_runs(level, x):
        strides = np.diff(x[first : last + 1])
        gaps = strides[strides > 1.5 * step]
        is_dotted = len(gaps) * THICKNESS > (last - first) * step
        # Blurred dots run together, but unlike dashes they don't lie halfway up the line.
        if is_dotted or abs(np.median(y[first:last]) - 0.5) > _STEP:
            # A dot that stands apart is its neighbour's own, as in "..... .5".
            near = strides < _STEP + (np.median(gaps) if len(gaps) else 0)
            for start, end in _long_runs(near, x[first:]):
                yield columns[first + start], columns[first + end] + 1


def _long_runs(linked: NDArray[np.bool_], x: Floats) -> list[list[int]]:
    """The first and the last index of each chain of places that is as long as a leader."""
    runs = np.flatnonzero(np.diff(linked, prepend=False, append=False)).reshape(-1, 2)
    return runs[np.diff(x[runs])[:, 0] > LEADER_LENGTH].tolist()
