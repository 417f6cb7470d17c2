"""What a recogniser saw along one strip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.rails import Floats
from ...layout.bidi import is_right_to_left, logical_text
from ..results import UNREAD

SPACE = 0.5
"""The probability from which a space is taken as read."""
LEGIBLE = 0.8
"""The confidence from which a word is."""
CLEAR = 0.98
"""The one from which a reading is beyond doubt."""

_FAINT_POINT = 0.02  # in a printed number without one, a point's probability stays under 0.001


@dataclass(frozen=True, eq=False)
class Steps:
    """A CTC network's answers at even steps along a strip.

    Attributes:
        labels: The likeliest at each step. The blank is empty.
        probabilities: Of those labels.
        spaces: The probability of a space.
    """

    labels: list[str]
    probabilities: Floats
    spaces: Floats

    @classmethod
    def of(cls, answers: Floats, alphabet: Sequence[str]) -> Self:
        """From (steps, alphabet) probabilities."""
        best = answers.argmax(axis=1)
        labels = [alphabet[index] for index in best.tolist()]
        probabilities = answers[np.arange(len(best)), best]
        for step, index in _faint_points(answers, labels, alphabet):
            labels[step] = alphabet[index]
            probabilities[step] = answers[step, index] / answers[step, 1:].sum()
        return cls(labels, probabilities, answers[:, -1] * (alphabet[-1] == " "))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        labels = [label for part in parts for label in part.labels]
        probabilities = np.concatenate([part.probabilities for part in parts])
        return cls(labels, probabilities, np.concatenate([part.spaces for part in parts]))


def _faint_points(
    answers: Floats, labels: list[str], alphabet: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """The step and the label of each point or comma between two digits that lost to the blank.

    In small print it often does, and "7.1" would be read as "71" with no doubt at all.
    """
    inked = [step for step, label in enumerate(labels) if label]
    for before, after in pairwise(inked):
        if after > before + 1 and (labels[before] + labels[after]).isdecimal():
            gap = answers[before + 1 : after, 1:]
            step, index = divmod(int(gap.argmax()), gap.shape[1])
            if gap[step, index] > _FAINT_POINT and alphabet[index + 1] in (".", ","):
                yield before + 1 + step, index + 1


@dataclass(frozen=True, eq=False)
class Letters:
    """K characters other than spaces, from left to right.

    Attributes:
        places: (K,) in 0..1 of the strip.
        probabilities: (K,), and 0 for one that is unread.
        spaces: (K,) the probability of a space before each.
        native: (K,): whether the recogniser read it by itself, without a head.
    """

    labels: list[str]
    places: Floats
    probabilities: Floats
    spaces: Floats
    native: NDArray[np.bool_]

    @classmethod
    def decode(cls, steps: Steps, native: bool = True) -> Self:
        """Greedy CTC. A head's steps are so close that two cases side by side are one letter."""
        count, same = len(steps.labels), steps.labels if native else [*map(str.lower, steps.labels)]
        runs = np.array([i for i in range(count) if not i or same[i] != same[i - 1]])
        labels = [steps.labels[index] for index in runs.tolist()]
        inked = np.array([bool(label.strip()) for label in labels])
        places = (runs + np.diff(runs, append=count) / 2) / count
        spaces = np.maximum.reduceat(steps.spaces, runs)
        spaces[[label.isspace() for label in labels]] = 1
        before = np.maximum.reduceat(
            np.pad(spaces, (0, 1)), np.append(0, np.flatnonzero(inked) + 1)
        )
        labels = [label for label in labels if label.strip()]
        probabilities = np.maximum.reduceat(steps.probabilities, runs)[inked]
        probabilities[[label == UNREAD for label in labels]] = 0
        return cls(labels, places[inked], probabilities, before[:-1], np.full(len(labels), native))

    @classmethod
    def unread(cls, place: float) -> Self:
        """A word that is there, and can't be read."""
        return cls([UNREAD], np.array([place]), np.zeros(1), np.ones(1), np.zeros(1, bool))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        labels, *arrays = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(list(chain(*labels)), *map(np.concatenate, arrays))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(*(values[part] for values in vars(self).values()))

    def only(self, kept: NDArray[np.bool_]) -> Self:
        labels, *arrays = vars(self).values()
        return type(self)(list(compress(labels, kept)), *(values[kept] for values in arrays))

    def within(self, start: float, end: float) -> Self:
        """Those in a stretch of the strip."""
        return self[slice(*np.searchsorted(self.places, (start, end)))]

    def between(self, start: float, end: float) -> Self:
        """The same, with their places in 0..1 of that stretch."""
        part = self.within(start, end)
        return replace(part, places=(part.places - start) / (end - start))

    def placed(self, columns: Floats) -> Self:
        """The same on a longer strip, in which the columns that were read have these places."""
        even = (np.arange(len(columns)) + 0.5) / len(columns)
        return replace(self, places=np.interp(self.places, even, columns))

    def respelled(self, seen: str) -> Self:
        """With other labels: those of a text like :attr:`seen`, letter for letter."""
        return self if seen == self.seen else replace(self, labels=list(seen.replace(" ", "")))

    def after_space(self, probability: float) -> Self:
        """With this probability of a space before the first."""
        return replace(self, spaces=np.concatenate([[probability], self.spaces[1:]]))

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
