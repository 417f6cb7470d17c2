"""The strip in which the tracer sees a stretch of a line, and what it says of each column."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ...images import Pixels
from ...images.mipmap import Mipmap
from ...layout.spines import Indices
from .arcs import Arcs

HEIGHT, WIDTH, COLUMNS = 40, 192, 96
LENGTH = 12.0
"""A strip is so many of its arc's heights long, and two tall."""

PITCH = LENGTH / COLUMNS
CENTRES = (np.arange(COLUMNS) + 0.5) * PITCH - LENGTH / 2
"""The ``s`` of each column."""

_PIXELS = (np.arange(WIDTH) + 0.5) * LENGTH / WIDTH - LENGTH / 2


class Column(IntEnum):
    """The numbers that each column gives. Lengths are in the arc's heights."""

    IN_LINE = 0  # the probability that it is in a line, as signs and the gaps between words are
    LINE_TOP, LINE_BOTTOM = 1, 2  # the t of that line's sides
    IN_WORD = 3  # the probability that it is in a word, and clear of that word's ends
    SCORE = 4  # how well that word will match a true one
    TOP, BOTTOM = 5, 6  # the t of the word's sides
    BEFORE, AFTER = 7, 8  # how far the word goes on each way, up to one height
    SHEAR = 9  # how much further along the word its bottom is than its top, for each height
    DIRECTION = 10  # four probabilities: the text reads along the strip, down, backwards or up


def in_spans(spans: Indices) -> NDArray[np.bool_]:
    """(N, COLUMNS), from each strip's first and last column."""
    return (spans[:, :1] <= np.arange(COLUMNS)) & (np.arange(COLUMNS) <= spans[:, 1:])


def cut(photo: Mipmap, arcs: Arcs) -> Pixels:
    """(N, HEIGHT, WIDTH, 3)."""
    return photo.unroll(arcs.rails(_PIXELS, reach=1), HEIGHT)
