"""Choosing the ground that a transparent image is shown on."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

_GROUNDS = np.array([255, 0, 128])  # in order of preference; grey is for light and dark together
_HANDICAPS = np.array([0, 0.001, 0.002])  # so that a few stray pixels don't decide
_CLEAR_CONTRAST = 100  # grey levels, beyond which more contrast shows nothing more


def contrasting_ground(strips: Iterable[Image.Image]) -> int:
    """The grey level that hides the least of what is drawn in an image's RGBA strips.

    Only the rim of what is drawn meets the ground, so a tone counts by the steps in opacity
    beside it. That way a large panel doesn't outvote the thin letters next to it.
    """
    rim = np.zeros(256)  # by tone
    for strip in strips:
        steps = np.diff(np.asarray(strip.getchannel("A"), dtype=np.int16), axis=1)
        ys, xs = np.nonzero(steps)
        rises = steps[ys, xs]
        tones = np.asarray(strip.convert("L"))[ys, xs + (rises > 0)]  # on the more opaque side
        rim += np.bincount(tones, np.abs(rises), minlength=256)
    contrast = np.abs(_GROUNDS[:, None] - np.arange(256))  # (grounds, tones)
    hidden = np.clip(1 - contrast / _CLEAR_CONTRAST, 0, 1) ** 2
    return int(_GROUNDS[np.argmin(hidden @ rim + _HANDICAPS * rim.sum())])
