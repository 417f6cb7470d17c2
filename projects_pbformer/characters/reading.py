"""Searching a band: which way its ink lies, then how large it is, then how wide.

A full pyramid for every direction and polarity would take ten times as long.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..geometry.strip import Strip
from .detection import Detection, detect
from .model import CharacterModel
from .regions import VIEWS, Region, View
from .sequence import FLOOR, best_sequence

# Levels, each as a capital's share of the band's height, and a stretch.
_PROBES = ((0.52, 0.8), (0.74, 1.05))
_SIZES = ((0.43, 0.8), (0.62, 0.9), (0.88, 1.0))
_STRETCHES = (0.62, 1.25, 1.7)
_UPSIDE_DOWN = 0.6  # what a reading counts for if it runs leftwards in the photo
_CLOSE = 0.8  # a second guess that is this share as good as the first is followed up too
_STUBBY = 2.5  # the text of a band that is fewer heights long may run across it


@dataclass(frozen=True, eq=False)
class Guess:
    """One way to look at a band, what was detected that way, and the best word among that."""

    strip: Strip
    band: Region
    view: View
    found: list[Detection]
    word: list[Detection]
    merit: float

    @classmethod
    def of(cls, strip: Strip, band: Region, view: View, found: list[Detection]) -> "Guess":
        total, word = best_sequence(found, band.bounds)
        run = np.diff(strip.to_photo([[0, 0], [band.grey.shape[1], 0]]), axis=0)[0]
        rightwards = run[0] / (np.linalg.norm(run) + 1e-9) * (-1 if view.turned else 1)
        prior = _UPSIDE_DOWN ** ((1 - rightwards) / 2)
        return cls(strip, band, view, found, word, prior * total / band.aspect)

    def widened(self, model: CharacterModel, shapes: list[tuple[float, float]]) -> "Guess":
        """The same guess, having searched more levels."""
        levels = [self.view.of(self.band.level(*shape)) for shape in shapes]
        found = self.found + detect(model, levels, FLOOR, lines=True)
        return Guess.of(self.strip, self.band, self.view, found)


def read_strip(model: CharacterModel, strip: Strip) -> Guess:
    """The best reading of a strip from :func:`band_strip`."""
    guesses = list(_first_guesses(model, strip))
    if guesses[0].band.aspect < _STUBBY:
        guesses += _first_guesses(model, strip.turned(1))
    first, second, *_ = sorted(guesses, key=lambda guess: -guess.merit)
    close = (first, second) if second.merit > _CLOSE * first.merit else (first,)
    return max((_completed(model, guess) for guess in close), key=lambda guess: guess.merit)


def _first_guesses(model: CharacterModel, strip: Strip) -> Iterator[Guess]:
    band = Region.of_strip(strip)
    probes = [band.level(*shape) for shape in _PROBES]
    found = detect(model, [view.of(p) for view in VIEWS for p in probes], FLOOR, lines=True)
    for index, view in enumerate(VIEWS):
        yield Guess.of(strip, band, view, [d for d in found if d.level // len(probes) == index])


def _completed(model: CharacterModel, guess: Guess) -> Guess:
    guess = guess.widened(model, list(_SIZES))
    if not guess.word:
        return guess
    size = float(np.median([detection.size for detection in guess.word])) / guess.band.height
    return guess.widened(model, [(size * k, s) for k in (0.94, 1.1) for s in _STRETCHES])
