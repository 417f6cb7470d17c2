"""Which script each word of a line is in, by the router's answers and by the rest of its page.

Shapes:
    T: columns along a strip    W: words    K: scripts
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.rails import Floats
from ..chunks import runs
from .alphabets import NATIVE, SCRIPTS, UNKNOWN

TRAINING_SHARES = np.array([{NATIVE: 8, UNKNOWN: 2}.get(script, 1) for script in SCRIPTS], float)
TRAINING_SHARES /= TRAINING_SHARES.sum()
"""(K,): of the lines that the router learned from."""

ONLY_NATIVE = np.array([script == NATIVE for script in SCRIPTS], float)

_UNSEEN_WORDS = 2.0  # added to a page's own, so that no script is ever ruled out
_LETTER, _WORD = 4, 20  # columns; a shorter word has less of a vote
_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Routing:
    """A line, cut between its words. It has one at least.

    Attributes:
        cuts: (W + 1,) from 0 to 1 of the strip.
        likelihoods: (W, K), each row up to a factor.
        widths: (W,) in columns, of which a line's height has 12.
    """

    cuts: Floats
    likelihoods: Floats
    widths: NDArray[np.intp]

    @classmethod
    def of(cls, answers: Floats) -> Self:
        """From the router's (T, 1 + K) probabilities, whose first is that of a gap."""
        inked = answers[:, 0] < 0.5
        inked |= not inked.any()
        starts, ends = runs(inked).T
        # Neighbouring columns see the same letters, so they are averaged and not multiplied.
        logs = np.add.reduceat(np.log(answers[:, 1:] + 1e-12) * inked[:, None], starts)
        likelihoods = np.exp(logs / (ends - starts)[:, None]) / TRAINING_SHARES
        cuts = np.concatenate([[0], (ends[:-1] + starts[1:]) / 2 / len(answers), [1]])
        return cls(cuts, likelihoods, ends - starts)

    @property
    def slivers(self) -> NDArray[np.bool_]:
        return self.widths < _LETTER

    def choices(self, shares: Floats) -> NDArray[np.intp]:
        """(W,) indices of scripts, on a page that has these (K,) shares of them."""
        return np.asarray((self.likelihoods * shares).argmax(axis=1))


def page_shares(lines: Sequence[Routing]) -> Floats:
    """(K,). They decide words such as "HE" and "cop", which are Russian too.

    They are fitted by expectation-maximisation, so a few blurred words can't vote each other in.
    """
    shares = TRAINING_SHARES
    if not lines:
        return shares
    likelihoods = np.concatenate([line.likelihoods for line in lines])
    votes = np.minimum(np.concatenate([line.widths for line in lines]) / _WORD, 1)
    for _ in range(_ROUNDS):
        chances = likelihoods * shares
        counts = _UNSEEN_WORDS * TRAINING_SHARES + (votes / chances.sum(axis=1)) @ chances
        shares = counts / counts.sum()
    return shares
