"""Taking leaders out of a strip before it is read.

Beside a long one, a recogniser drops letters and digits, and it reads a row of dashes as a minus.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.rails import Floats, along, measure
from ...images import Pixels
from ...layout.spines import Indices

LEADER_LENGTH = 3.0
"""The least, in heights of its line."""
THICKNESS = 0.3
"""The most, likewise. Small letters take over 0.4."""

_INK = 0.25  # of the strip's contrast; low, so that pale writing on a dotted line shows
_STEP = 0.12  # heights, by which a mark may be higher or farther off than a leader's others


def erase_leaders(strip: Pixels, rails: Points) -> tuple[Pixels, Floats]:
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


def ink_extents(strip: Pixels) -> tuple[Indices, Floats, Floats]:
    """The columns that have ink, and its top and bottom in each, in 0..1 of the strip."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    ink = cv2.absdiff(grey, np.full_like(grey, np.median(grey[::2, ::4])))
    inked = ink > _INK * ink.max()
    columns = np.flatnonzero(inked.any(axis=0))
    above, below = (rows.argmax(axis=0)[columns] / len(strip) for rows in (inked, inked[::-1]))
    return columns, above, 1 - below


def _leaders(strip: Pixels, rails: Points, places: Floats) -> Iterator[tuple[int, int]]:
    """The first column of each, and past its last."""
    columns, top, bottom = ink_extents(strip)
    # A trace narrows along a leader, so sizes are taken in heights of the line at its tallest.
    # It narrows along text in perspective too, but that still fills it.
    heights = np.linalg.norm(np.diff(along(rails, places), axis=0)[0], axis=-1)
    shares, step = heights[columns] / heights.max(), measure(rails)[0] / heights.max() / len(places)
    x, y = columns * step, (top + bottom) / 2
    thin = (bottom - top) * shares.clip(0.5) < THICKNESS

    if thin.all():  # it may be a dash, in a tight outline
        return
    for first, last in _long_runs(thin[:-1] & thin[1:], x):
        run = slice(first, last + 1)
        # Each column of a slash is thin too, but off the leader's level.
        level = np.abs(y[run] - _running_median(y[run], len(strip))) * shares[run] < _STEP
        # A mark that stands apart is its neighbour's own, as in "..... .5".
        strides = np.diff(x[run])
        gaps = strides[strides > 1.5 * step]
        near = strides < _STEP + (np.median(gaps) if len(gaps) else 0)
        for start, end in _long_runs(near & level[:-1] & level[1:], x[run]):
            yield columns[first + start], columns[first + end] + 1


def _running_median(values: Floats, reach: int) -> Floats:
    padded = np.pad(values, reach, "median", stat_length=2 * reach)
    return np.asarray(np.median(sliding_window_view(padded, 2 * reach + 1), axis=1))


def _long_runs(linked: NDArray[np.bool_], x: Floats) -> list[list[int]]:
    """The first and the last index of each chain of places that is as long as a leader."""
    runs = np.flatnonzero(np.diff(linked, prepend=False, append=False)).reshape(-1, 2)
    return runs[np.diff(x[runs])[:, 0] > LEADER_LENGTH].tolist()
