"""Leaders and rules, which a line's outline covers. They are read as a space.

Beside a long one, a recogniser drops letters and digits, and it reads a row of dashes as a minus.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.rails import Floats, along, local_heights, measure
from ...images import Pixels
from ...layout.spines import Indices
from ..chunks import runs
from .letters import Letters

_LENGTH = 3.0  # the least, in heights of its line
_THICKNESS = 0.3  # the most; small letters take over 0.4
_INK = 0.25  # of the strip's contrast; low, so that pale writing on a dotted line shows
_STEP = 0.12  # heights, by which a mark may be higher or farther off than a leader's others

NO_LEADERS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Erased:
    """A strip with a space for each leader.

    Attributes:
        places: Where each of its columns was, in 0..1 of the whole strip.
        leaders: (E, 2), from the ink before each to the ink after it, likewise.
        is_rule: Whether all its ink is thin. It is then left as it was, since it may be a long dash
            or pale text with a dark underline.
    """

    strip: Pixels
    places: Floats
    leaders: Floats
    is_rule: bool = False

    def placed(self, letters: Letters) -> Letters:
        """What was read on it, in 0..1 of the whole strip."""
        if self.is_rule:  # in a table, a dash stands for an empty cell, however long it is
            is_dash = len(letters) == 1 and unicodedata.category(letters.labels[0][0]) == "Pd"
            if not is_dash and len(self.places) > _LENGTH * len(self.strip) * len(letters):
                return letters[:0]
        return letters.placed(self.places)


def erase_leaders(strip: Pixels, rails: Points) -> Erased:
    rows, width = strip.shape[:2]
    places = (np.arange(width) + 0.5) / width
    if width <= _LENGTH * rows:
        return Erased(strip, places, NO_LEADERS)
    columns, top, bottom = _ink_extents(strip)
    # A trace narrows along a leader, so sizes are taken in heights of the line at its tallest.
    # It narrows along text in perspective too, but that still fills it.
    heights = local_heights(along(rails, places))
    shares, step = heights[columns] / heights.max(), measure(rails)[0] / heights.max() / width
    thin = (bottom - top) * shares.clip(0.5) < _THICKNESS
    if thin.all():
        return Erased(strip, places, np.array([[0.0, 1]]), is_rule=True)

    ends = np.array([*_leaders(columns * step, (top + bottom) / 2, thin, shares, step, rows)])
    if not len(ends):
        return Erased(strip, places, NO_LEADERS)
    strip, kept = strip.copy(), np.ones(width, bool)
    for start, end in columns[ends] + (0, 1):
        strip[:, start:end] = np.median(strip[:, start:end], axis=(0, 1))
        kept[start + rows // 2 : end - rows // 2] = False
    before, after = np.append(0, places[columns]), np.append(places[columns[1:]], 1)
    spans = np.column_stack([before[ends[:, 0]], after[ends[:, 1]]])
    return Erased(strip[:, kept], places[kept], spans)


def _ink_extents(strip: Pixels) -> tuple[Indices, Floats, Floats]:
    """The columns that have ink, and its top and bottom in each, in 0..1 of the strip."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    ink = cv2.absdiff(grey, np.full_like(grey, np.median(grey[::2, ::4])))
    inked = ink > _INK * ink.max()
    columns = np.flatnonzero(inked.any(axis=0))
    above, below = (rows.argmax(axis=0)[columns] / len(strip) for rows in (inked, inked[::-1]))
    return columns, above, 1 - below


def _leaders(
    x: Floats, y: Floats, thin: NDArray[np.bool_], shares: Floats, step: Floats, rows: int
) -> Iterator[tuple[int, int]]:
    """The first and the last inked column of each.

    Args:
        x, y: The ink's middle in each: in heights along the line, and in 0..1 down the strip.
        shares: The line's height there, as a share of its greatest.
        step: From one column to the next, in heights.
    """
    for first, last in _long_runs(thin[:-1] & thin[1:], x):
        run = slice(first, last + 1)
        # Each column of a slash is thin too, but off the leader's level.
        level = np.abs(y[run] - _running_median(y[run], rows)) * shares[run] < _STEP
        # A mark that stands apart is its neighbour's own, as in "..... .5".
        strides = np.diff(x[run])
        gaps = strides[strides > 1.5 * step]
        near = strides < _STEP + (np.median(gaps) if len(gaps) else 0)
        for start, end in _long_runs(near & level[:-1] & level[1:], x[run]):
            yield first + start, first + end


def _running_median(values: Floats, reach: int) -> Floats:
    padded = np.pad(values, reach, "median", stat_length=2 * reach)
    return np.asarray(np.median(sliding_window_view(padded, 2 * reach + 1), axis=1))


def _long_runs(linked: NDArray[np.bool_], x: Floats) -> list[list[int]]:
    """The first and the last index of each chain of places that is as long as a leader."""
    chains = runs(linked)
    return chains[np.diff(x[chains])[:, 0] > _LENGTH].tolist()
