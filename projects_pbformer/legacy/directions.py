"""Which axis words read along. A short word says little about that, so the page has a say.

Evidence is in log-odds. Shapes: N words.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.rails import Floats
from ..layout.spines import Spines, unit

_DOUBT = 0.02  # added to each learned probability, since the network is never as sure as it says
_TALLEST_LETTER = 6.0  # widths; a longer outline can only read along its length
_USUAL_LETTER, _SHAPE_SAY = 2.0, 4.0  # widths, beyond which a shape hints at a word; log-odds
_LEVEL_VOTES = 2.0  # that a page has for level text, before its words have theirs
_PAGE_SAY_ON_AXES = 3.0  # the most; one long, clear word outweighs it


@dataclass(frozen=True, eq=False)
class Directions:
    """
    Attributes:
        across: (N,) log-odds that a word reads across its rails, as a tall "1" may.
        senses: (N,) its own log-odds of reading forwards: along its rails, or else, if it reads
            across them, from the upper to the lower.
    """

    across: Floats
    senses: Floats


def pool_directions(words: Spines, learned: Floats) -> Directions:
    """``learned`` is (N, 4), for each quarter turn clockwise from the rails, or NaN."""
    aspects = words.lengths / words.heights
    weights = (np.maximum(aspects, 1 / aspects) / 2).clip(0.5, 2)
    unknown = np.isnan(learned[:, 0])
    ahead, down, back, up = np.where(unknown[:, None], 0.25, learned + _DOUBT).T

    by_shape = -_SHAPE_SAY * np.log(aspects / _USUAL_LETTER).clip(0)
    across = np.where(unknown, by_shape, weights * np.log((down + up) / (ahead + back)))
    across[aspects > _TALLEST_LETTER] = -20
    axes = words.headings**2  # the same for both senses, and its negative for the other axis
    page_axis = _LEVEL_VOTES - (weights * np.tanh(across / 2)) @ axes
    # Cubed, the page says little of a word that is neither along it nor square to it.
    across -= min(abs(page_axis), _PAGE_SAY_ON_AXES) * (axes.conj() * unit(page_axis)).real ** 3

    turned = across > 0
    senses = weights * np.log(np.where(turned, down / up, ahead / back))
    return Directions(across, senses)
