"""The strip in which the second look sees a candidate, and what it says of each column.

Shapes:
    S: strips    C: columns of a strip, each 4 pixels wide
"""

from enum import IntEnum

import numpy as np

from ..geometry import Points
from ..geometry.rails import Floats, along, measure
from ..images import Pixels
from ..images.mipmap import Mipmap

HEIGHT, WIDTH, COLUMNS = 40, 128, 32
MARGIN = 0.25
"""The share of a strip's height that lies above its candidate, and the same below."""

CENTRES = (np.arange(COLUMNS) + 0.5) / COLUMNS

_END_HEIGHTS, _END_LENGTHS = 1.4, 0.12  # a strip runs past each end by the longer of these


class Column(IntEnum):
    """The numbers that each column gives, about the text that it lies on.

    Places are in 0..1 of the strip: ``u`` along it and ``v`` down it.
    """

    SCORE = 0  # how well these numbers will fit a text
    START, END = 1, 2  # u of the text's two ends, halfway down
    TOP, BOTTOM = 3, 4  # v of its two sides, at this column
    START_SLANT, END_SLANT = 5, 6  # how much greater u is at an end's bottom than at its top
    IN_LINE = 7  # whether the column is within a line of text, as the gap between two words is
    DIRECTION = 8  # four shares: the text reads along the strip, down, backwards or up


def extents(rails: Points) -> Floats:
    """(S, 2): the u at which each candidate starts and ends in its strip."""
    lengths, heights = measure(rails)
    extra = np.maximum(_END_HEIGHTS * heights / lengths, _END_LENGTHS)
    return np.stack([extra, 1 + extra], axis=1) / (1 + 2 * extra[:, None])


def frames_of(rails: Points) -> Points:
    """The (S, 2, C + 1, 2) rails of the strips around candidates.

    Past a candidate's ends they keep their distance, or a slight taper would close them.
    """
    start, end = extents(rails).T[..., None]
    u = (np.linspace(0, 1, COLUMNS + 1) - start) / (end - start)
    middles, inside = along(rails, u).mean(axis=1, keepdims=True), along(rails, u.clip(0, 1))
    return middles + (inside - inside.mean(axis=1, keepdims=True)) / (1 - 2 * MARGIN)


def cut(photo: Mipmap, frames: Points) -> tuple[Pixels, np.ndarray]:
    """The network's input: (S, HEIGHT, WIDTH, 3) strips, and their lengths over their heights."""
    lengths, heights = measure(frames)
    columns = along(frames, (np.arange(WIDTH) + 0.5) / WIDTH)
    return photo.unroll(columns, HEIGHT), (lengths / heights).astype(np.float32)
