"""The one way from an image to its texts. Every interface takes it, on ONNX Runtime or on torch.

views -> proposals -> second look -> words -> lines -> text -> reading order
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.rails import Floats
from ..images import Pixels
from . import pages
from .arranging import lines_of, page_of, without_faint_words
from .claims import settled
from .effort import EFFORTS, Effort
from .mipmap import Mipmap
from .network_io import Network, fitting_scale, texts_along
from .proposals import propose, propose_in
from .reading import read_page
from .recogniser import Recogniser
from .results import Page, Text
from .second_look import look_again
from .views import whole
from .words import Words

_FAINT = 0.5  # of the threshold: a word that scores this much can be part of another's line


@dataclass(frozen=True)
class Pipeline:
    """
    Attributes:
        threshold: The least score of a result. It only filters: no word's outline depends on it.
        size: If given, the one long side at which the first stage sees an image.
        recogniser: If given, it reads each line.
    """

    network: Network
    threshold: float
    effort: Effort = EFFORTS["normal"]
    size: int | None = None
    recogniser: Recogniser | None = None

    def __call__(self, rgb: Pixels) -> Page:
        settings, photo = self.network.settings, Mipmap(rgb)
        if settings.zooms or settings.looks_again:
            return self.page(photo, self._words(photo))
        texts = pages.run_whole(self.network, rgb, self.threshold, self.size)
        return self._arranged(photo, texts, *(np.full((len(texts), n), np.nan) for n in (2, 4)))

    def page(self, photo: Mipmap, words: Words) -> Page:
        """Words under the threshold only complete lines."""
        texts = texts_along(words.scores, words.rails, photo.size, self.network.settings.band_order)
        kept = [index for index, text in enumerate(texts) if len(text.polygon)]
        texts = [texts[index] for index in kept]
        return self._arranged(photo, texts, words.links[kept], words.directions[kept])

    def _words(self, photo: Mipmap) -> Words:
        words = self.candidates(photo)
        if self.network.settings.looks_again:
            words = look_again(self.network, photo, words, self.effort)
        middles = words.rails.mean(axis=(1, 2))
        inside = ((middles > 0) & (middles < np.array(photo.size))).all(axis=1)
        return settled(words[inside & (words.scores >= _FAINT * self.threshold)])

    def candidates(self, photo: Mipmap) -> Words:
        settings = self.network.settings
        if settings.zooms and not (self.size or settings.short_side):
            return propose(self.network, photo, self.effort)
        limits = (0, self.size) if self.size else (settings.short_side, settings.long_side)
        view = whole(photo.size, fitting_scale(*photo.size, *limits))
        return propose_in(self.network, photo, view, self.effort)

    def _arranged(
        self, photo: Mipmap, texts: list[Text], links: Floats, directions: Floats
    ) -> Page:
        if not any(text.score >= self.threshold for text in texts):
            return Page()
        lines, found = lines_of(texts, links, directions, photo.size, self.threshold)
        reader = self.recogniser
        page = read_page(reader, photo, lines, found) if reader else page_of(lines)
        return without_faint_words(page, self.threshold)
