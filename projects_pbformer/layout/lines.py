"""Lines and their words, as arrays.

Shapes: N words, L lines, M and P points along a rail.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..geometry import Points
from ..geometry.rails import Floats, half_turned, measure, quarter_turned, where
from .links import link_words
from .outlines import line_rails
from .spines import Indices, Spines

_SHORT = 3.5  # heights; a word that is shorter may read across its rails


@dataclass(frozen=True, eq=False)
class Lines:
    """The words go line after line, and each line's from the start of its rails.

    Attributes:
        counts: (L,) words in each line.
        rails: (L, 2, P, 2).
        ways: (L, 4) probabilities that a line reads along its rails, or a quarter, a half or three
            quarters of a turn clockwise from them.
        word_rails: (N, 2, M, 2), which run as their lines' do.
        scores: (N,).
        sides: (N, 4, K, 2), the words' own outlines, if they have more to them than their rails.
        traced: Whether the lines' rails were traced, and so hug their ink.
    """

    counts: Indices
    rails: Points
    ways: Floats
    word_rails: Points
    scores: Floats
    sides: Points | None = None
    traced: bool = False

    @classmethod
    def by_geometry(cls, rails: Points, scores: Floats, sides: Points | None = None) -> Self:
        """For a model that finds only words. Nothing is known of which way up they are."""
        # A tall "1" has its rails down it, so short words are laid along the page's long ones.
        words = Spines.of(rails)
        aspects, axes = words.lengths / words.heights, words.headings**2
        weights = aspects * (aspects > _SHORT)
        page_axis = (1 + weights @ axes) / (1 + weights.sum())
        rails = turned(rails, (aspects < _SHORT) & ((axes * page_axis.conj()).real < -0.7))
        linked = link_words(rails)
        counts = np.array([len(line) for line in linked], np.intp)
        order, backwards = np.divmod(np.array([e for line in linked for e in line], np.intp), 2)
        rails = where(backwards, half_turned(rails[order]), rails[order])
        outlines = line_rails(rails, counts)
        across = 0.1 * (counts == 1) * (np.divide(*measure(outlines)) < _SHORT)
        ways = np.stack([0.5 - across, across] * 2, axis=1)
        return cls(
            counts, outlines, ways, rails, scores[order], None if sides is None else sides[order]
        )

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def starts(self) -> Indices:
        """(L,): each line's first word."""
        return self.counts.cumsum() - self.counts

    def only(self, kept: NDArray[np.bool_]) -> Self:
        words = kept.repeat(self.counts)
        own = self.counts[kept], self.rails[kept], self.ways[kept]
        return type(self)(*own, *self._words(words), self.traced)

    def turned(self, turns: Indices) -> Self:
        """Each line so many quarter turns clockwise. Only a line of one word may turn by one."""
        rails, words = turned(self.rails, turns), np.arange(len(self.scores))
        mirrored = (2 * self.starts + self.counts - 1).repeat(self.counts) - words
        word_turns = turns.repeat(self.counts)
        word_rails, scores, sides = self._words(np.where(word_turns == 2, mirrored, words))
        ways = np.take_along_axis(self.ways, (np.arange(4) + turns[:, None]) % 4, axis=1)
        word_rails = turned(word_rails, word_turns)
        return type(self)(self.counts, rails, ways, word_rails, scores, sides, self.traced)

    def _words(self, kept: np.ndarray) -> tuple[Points, Floats, Points | None]:
        sides = None if self.sides is None else self.sides[kept]
        return self.word_rails[kept], self.scores[kept], sides


def turned(rails: Points, turns: ArrayLike) -> Points:
    """The same outlines, run so many quarter turns clockwise."""
    if np.any(across := np.asarray(turns) % 2):
        rails = where(across, quarter_turned(rails), rails)
    return where(np.asarray(turns) >= 2, half_turned(rails), rails)
