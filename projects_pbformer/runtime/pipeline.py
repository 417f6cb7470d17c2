"""The one way from an image to its texts. Every interface takes it, on ONNX Runtime or on torch.

views -> proposals -> traced lines -> words -> text -> reading order
"""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.rails import RAIL_POINTS, long_sides
from ..images import Pixels
from ..images.mipmap import Mipmap
from ..layout import Lines, rows_in_order, upright
from ..layout.bidi import is_right_to_left
from .backends.network import Network, fitting_scale
from .detection.arcs import Arcs
from .detection.one_pass import see_whole
from .detection.outlines import as_results
from .detection.proposals import Candidates, TileResult, propose
from .detection.stitching import stitch
from .detection.suppression import suppress_overlaps
from .detection.tracing import Seeds, trace
from .detection.views import whole
from .detection.words import find_words
from .effort import EFFORTS, Effort
from .recogniser import Recogniser
from .recognition.letters import CLEAR
from .recognition.orientation import with_read_ways
from .recognition.spelling import with_texts
from .recognition.transcribe import read_lines
from .results import Line, Page, Text

_FAINT = 0.65  # a line with this share of the threshold is kept if it is read clearly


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
        photo = Mipmap(rgb)
        return self.page(photo, self.lines(photo))

    def lines(self, photo: Mipmap) -> Lines:
        settings = self.network.settings
        if settings.is_legacy:
            from ..legacy import find_lines

            return find_lines(self, photo)
        # A model of one pass may have a tracer too, which is for its best effort.
        traces = settings.traces and (settings.zooms or self.effort.name == "best")
        if not (traces or settings.zooms):
            sides, scores = see_whole(self.network, photo.rgb, self.size, self.threshold)
            return Lines.by_geometry(long_sides(sides, RAIL_POINTS), scores, sides)

        factors = (1.0,) if self.size else self.effort.passes
        passes, peaks = zip(*(self.candidates(photo, factor) for factor in factors), strict=True)
        words = Candidates.join(passes)
        if traces:
            waves = [Seeds.at(Arcs.of_rails(words.rails), words.scores), Seeds.join(peaks)]
            if len(stretches := trace(self.network, photo, waves, self.effort)):
                return find_words(stitch(stretches), passes)
        words = words[suppress_overlaps(words.rails, words.scores) & (not traces)]
        return Lines.by_geometry(words.rails, words.scores)

    def candidates(self, photo: Mipmap, factor: float = 1.0) -> tuple[Candidates, Seeds]:
        """The words and the line map's peaks of one pass, with the photo enlarged by ``factor``."""
        settings = self.network.settings
        if not settings.zooms:  # such a model would lose its large words in tiles
            size = self.size or round(factor * settings.long_side)
            sides, scores = see_whole(self.network, photo.rgb, size, self.effort.least_score)
            words = Candidates(long_sides(sides, RAIL_POINTS), scores)
            return words.sound(), Seeds.at(Arcs.of_rails(words.rails[:0]), scores[:0])
        tiles = replace(self, effort=self.effort.enlarged(factor)).proposals(photo)
        return Candidates.join(x.candidates for x in tiles), Seeds.join(x.peaks for x in tiles)

    def proposals(self, photo: Mipmap) -> list[TileResult]:
        settings = self.network.settings
        if settings.zooms and not (self.size or settings.short_side):
            return propose(self.network, photo, self.effort)
        limits = (0, self.size) if self.size else (settings.short_side, settings.long_side)
        view = whole(photo.size, fitting_scale(*photo.size, *limits))
        return propose(self.network, photo, self.effort, view)

    def page(self, photo: Mipmap, lines: Lines) -> Page:
        least = self.threshold * (_FAINT if self.recogniser and lines.traced else 1)
        if not (lines.scores >= least).any():
            return Page(size=photo.size)
        lines = lines.only(np.maximum.reduceat(lines.scores, lines.starts) >= least)
        are_faint = np.maximum.reduceat(lines.scores, lines.starts) < self.threshold
        form = photo.size, self.network.settings.band_order
        if reader := self.recogniser:
            lines, letters = read_lines(
                reader, photo, upright(with_read_ways(reader, photo, lines))
            )
            results = with_texts(as_results(lines, *form), letters, self.threshold)
            pairs = zip(results, are_faint, strict=True)
            results = [line for line, faint in pairs if not faint or _is_read_surely(line)]
        else:
            results = as_results(upright(lines), *form)
        results = [replace(x, words=tuple(filter(self._is_listed, x.words))) for x in results]
        results = [line for line in results if line.words and len(line.polygon)]
        if not results:
            return Page(size=photo.size)
        texts = [line.text for line in results]
        leftwards = is_right_to_left("".join(filter(None, texts)))
        rows = rows_in_order(np.array([line.rails for line in results]), leftwards, texts)
        return Page(([results[index] for index in row] for row in rows), photo.size)

    def _is_listed(self, word: Text) -> bool:
        """A word under the threshold is only part of its line, unless it has been read."""
        return len(word.polygon) > 0 and (word.score >= self.threshold or bool(word.text))


def _is_read_surely(line: Line) -> bool:
    """A lone "$" or a form's spread label may score too low as a word, and yet be plain to read."""
    return (line.confidence or 0) >= CLEAR and all(word.text for word in line.words)
