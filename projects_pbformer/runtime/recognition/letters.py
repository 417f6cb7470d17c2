"""What a recogniser saw along one strip."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.rails import Floats
from ...layout.bidi import is_right_to_left, logical_text

SPACE = 0.5
"""The probability from which a space is taken as read."""


@dataclass(frozen=True, eq=False)
class Letters:
    """K characters other than spaces, from left to right.

    Attributes:
        places: (K,) in 0..1 of the strip.
        probabilities: (K,).
        spaces: (K,) the probability of a space before each.
    """

    labels: list[str]
    places: Floats
    probabilities: Floats
    spaces: Floats

    @classmethod
    def decode(
        cls, alphabet: Sequence[str], best: NDArray[np.intp], sure: Floats, spaces: Floats
    ) -> Self:
        """Greedy CTC, from each step's likeliest answer, its probability, and that of a space."""
        runs = np.flatnonzero(np.diff(best, prepend=-1))
        labels = [alphabet[index] for index in best[runs].tolist()]
        inked = np.array([bool(label.strip()) for label in labels])
        places = (runs + np.diff(runs, append=len(best)) / 2) / len(best)
        spaces = np.maximum.reduceat(spaces, runs)
        spaces[[label.isspace() for label in labels]] = 1
        before = np.maximum.reduceat(
            np.pad(spaces, (0, 1)), np.append(0, np.flatnonzero(inked) + 1)
        )
        probabilities = np.maximum.reduceat(sure, runs)[inked]
        return cls([x for x in labels if x.strip()], places[inked], probabilities, before[:-1])

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(*(values[part] for values in vars(self).values()))

    def between(self, start: float, end: float) -> Self:
        """Those in a stretch of the strip, with their places in 0..1 of that."""
        part = self[slice(*np.searchsorted(self.places, (start, end)))]
        return replace(part, places=(part.places - start) / (end - start))

    @property
    def confidence(self) -> float:
        return confidence_of([self])

    @property
    def weakest(self) -> float:
        """The probability of its least likely letter, or 0 if it has none."""
        return float(self.probabilities.min()) if len(self) else 0.0

    @property
    def seen(self) -> str:
        """With their spaces, from left to right in any script."""
        pairs = zip((self.spaces >= SPACE).tolist(), self.labels, strict=True)
        return "".join(" " * space + label for space, label in pairs).lstrip()

    @property
    def text(self) -> str:
        return logical_text(self.seen, is_right_to_left(self.seen))


def confidence_of(parts: Sequence[Letters]) -> float:
    """The mean probability of all their letters, or 0 if there are none."""
    return float(sum(part.probabilities.sum() for part in parts)) / max(sum(map(len, parts)), 1)
