"""The one way from an image to its texts. Every interface takes it, on ONNX Runtime or on torch.

views -> proposals -> second look -> words
"""

from dataclasses import dataclass

import numpy as np

from ..geometry import Band
from ..geometry.rails import to_chains
from ..geometry.sides import name_chains
from ..images import Pixels
from . import pages
from .effort import EFFORTS, Effort
from .mipmap import Mipmap
from .network_io import Network, fitting_scale, to_texts
from .proposals import propose, propose_in
from .results import Text
from .second_look import look_again
from .views import whole
from .words import Overlaps, Words, without_rivals

_MOST_SHARED = 0.45  # of the smaller of two outlines; beyond it they claim the same letters
_BAND_POINTS = 16


@dataclass(frozen=True)
class Pipeline:
    """
    Attributes:
        threshold: The least score of a result. It only filters: nothing else depends on it.
        size: If given, the one long side at which the first stage sees an image.
    """

    network: Network
    threshold: float
    effort: Effort = EFFORTS["normal"]
    size: int | None = None

    def __call__(self, rgb: Pixels) -> list[Text]:
        """The texts, in no particular order."""
        settings = self.network.settings
        if not (settings.zooms or settings.looks_again):
            return pages.run_whole(self.network, rgb, self.threshold, self.size)
        words, photo_size = self.words(rgb), (rgb.shape[1], rgb.shape[0])
        sides = name_chains(to_chains(words.rails), _BAND_POINTS)[:, 0]
        if settings.band_order:
            sides = Band.fit(sides, settings.band_order).sample(_BAND_POINTS)
        return to_texts(words.scores, sides, 0, photo_size, photo_size, settings.band_order)

    def words(self, rgb: Pixels) -> Words:
        photo = Mipmap(rgb)
        words = self.candidates(photo)
        if self.network.settings.looks_again:
            words = look_again(self.network, photo, words, self.effort)
        middles = words.rails.mean(axis=(1, 2))
        inside = ((middles > 0) & (middles < np.array(photo.size))).all(axis=1)
        words = words[inside & (words.scores >= self.threshold)]
        overlaps = Overlaps.of(words.rails)
        return without_rivals(words, overlaps.pairs[overlaps.covered > _MOST_SHARED])

    def candidates(self, photo: Mipmap) -> Words:
        settings = self.network.settings
        if settings.zooms and not (self.size or settings.short_side):
            return propose(self.network, photo, self.effort)
        limits = (0, self.size) if self.size else (settings.short_side, settings.long_side)
        view = whole(photo.size, fitting_scale(*photo.size, *limits))
        return propose_in(self.network, photo, view, self.effort)
