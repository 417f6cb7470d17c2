"""Reading a text along its rails: with a PP-OCR recogniser, and with heads for other scripts."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..geometry import Points, four_sides
from ..geometry.rails import RAIL_POINTS, Floats, local_heights, locate, long_sides, where
from ..images import Pixels
from ..images.mipmap import Mipmap
from ..layout import Lines, upright
from ..layout.lines import turned
from .backends.sessions import default_threads
from .recognition.heads import ROUTER, Head, read_scripts, shipped
from .recognition.leaders import NO_LEADERS, erase_leaders
from .recognition.letters import LEGIBLE, Letters, confidence_of
from .recognition.ppocr import PPOCR, cut_strip, with_margins
from .recognition.routing import ONLY_NATIVE, TRAINING_SHARES, Routing

_LEAST_DOUBT = 0.02  # added to each reading's, since any two that sure are as good as each other
_REPEATED = re.compile(r"(\d)\1{4}")
_STRETCH = 1.35  # of a crowded strip's width
_PINCHED = 0.75  # of a line's height at its ends
_LEAST_CHANCE = 0.01  # of a text's being upside down, whatever its words' directions say


@dataclass(frozen=True, eq=False)
class Reading:
    """
    Attributes:
        rails: (2, M, 2), those of the strip that was read, margins and all.
        turns: Quarter turns clockwise, from the rails that were given to these.
        routing: Of all that was read at once, if the recogniser takes heads.
        leaders: (E, 2), the stretches that hold only a leader, in 0..1 of the strip.
    """

    letters: Letters
    rails: Points
    turns: int
    routing: Routing | None = None
    leaders: Floats = field(default_factory=NO_LEADERS.copy)

    @property
    def text(self) -> str:
        return self.letters.text

    @property
    def confidence(self) -> float:
        return self.letters.confidence


class Recogniser:
    """Reads texts in any direction, on the CPU. It can be pickled, and survives a fork.

    Args:
        threads: How many lines of a page it reads at once. By default, ``OMP_NUM_THREADS``, or else
            one for each core.
        model: A PP-OCR recogniser's ONNX file. The default comes with the ``read`` extra.
        head: One that ``finetune`` trained on a user's lettering.
    """

    def __init__(
        self, threads: int = 0, model: str | PathLike[str] | None = None, head: Path | None = None
    ) -> None:
        self.threads = threads or default_threads()
        self.network = PPOCR(model)
        if head and not self.network.takes_heads:
            raise UserError(f"{head}: was trained on the default recogniser, and not on {model}")
        self._own = Head(head) if head else None

    def __call__(self, rgb: Pixels, polygon: Points) -> Reading:
        """Read the text in any one polygon, whichever way up it is."""
        rails = long_sides(four_sides(np.asarray(polygon, np.float64)), 4 * RAIL_POINTS)
        line = upright(Lines.by_geometry(rails[None], np.ones(1)))
        return self.read(Mipmap(rgb), line.word_rails, line.ways[0])[0]

    def read(
        self, photo: Mipmap, rails: Points, ways: Floats, shares: Floats = TRAINING_SHARES
    ) -> list[Reading]:
        """Read the likeliest way, and then each other that could still turn out the best.

        Stacked letters need no case of their own: the networks read them lying on their sides.

        Args:
            rails: (K, 2, M, 2). Several texts are put side by side, and read as one.
            ways: (4,) probabilities that they read along their rails, or so many quarter turns
                clockwise from them.
            shares: How much of the page is in each script.
        """
        ways = np.maximum(ways, (_LEAST_CHANCE, 0, _LEAST_CHANCE, 0))

        def odds(readings: list[Reading]) -> float:
            return ways[readings[0].turns] * merit(readings)

        likeliest, *others = np.argsort(-ways, kind="stable").tolist()
        best = self.read_one_way(photo, rails, likeliest, shares)
        for turns in others:
            if ways[turns] / _LEAST_DOUBT**2 > odds(best):
                best = max(best, self.read_one_way(photo, rails, turns, shares), key=odds)
        return best

    def read_one_way(
        self, photo: Mipmap, rails: Points, turns: int = 0, shares: Floats = TRAINING_SHARES
    ) -> list[Reading]:
        """As :meth:`read`, so many quarter turns clockwise from the rails."""
        rails = with_margins(_unpinched(turned(rails, turns)))
        readings = self._read_strips(photo, rails, turns, shares)
        if len(rails) == 1 and _is_crowded(readings[0].letters):
            wider = self._read_strips(photo, rails, turns, shares, _STRETCH)
            if _is_fuller(wider[0].letters, readings[0].letters):
                return wider
        return readings

    def _read_strips(
        self, photo: Mipmap, rails: Points, turns: int, shares: Floats, stretch: float = 1.0
    ) -> list[Reading]:
        cuts = [erase_leaders(cut_strip(photo, x, stretch), x) for x in rails]
        steps, features = self.network(np.hstack([cut.strip for cut in cuts]))
        letters, routing = Letters.decode(steps), None
        if self.network.takes_heads and (self._own or shares is not ONLY_NATIVE):
            routing = Routing.of(shipped(ROUTER)(features))
            letters = read_scripts(letters, features, routing, shares, self._own)
        edges = np.cumsum([0, *(len(cut.places) for cut in cuts)])
        parts = (letters.between(start, end) for start, end in pairwise(edges / edges[-1]))
        return [
            Reading(cut.placed(part), own, turns, routing, cut.leaders)
            for cut, part, own in zip(cuts, parts, rails, strict=True)
        ]


def _is_crowded(letters: Letters) -> bool:
    """Whether a wider strip may show more.

    CTC loses count in a run of one digit, and a head has few columns for a syllable's parts.
    """
    in_doubt = not letters.native.all() and letters.weakest < LEGIBLE < 2 * letters.confidence
    return in_doubt or bool(_REPEATED.search(letters.seen))


def _is_fuller(wider: Letters, first: Letters) -> bool:
    """Whether it has more of the same letters, or a head reads as many with less doubt."""
    surer = not first.native.all() and wider.confidence > first.confidence
    more = len(wider) > len(first) and set(wider.labels) <= set(first.labels)
    return more or (surer and len(wider) >= len(first))


def _unpinched(rails: Points) -> Points:
    """A trace narrows to a row of small marks, which would blow "****" up to the size of letters.

    Such a line is read straight from end to end, if it keeps that course.
    """
    heights = local_heights(rails)
    pinched = heights.min(axis=1) < _PINCHED * heights[:, [0, -1]].min(axis=1)
    if not pinched.any():
        return rails
    straight = np.linspace(rails[:, :, 0], rails[:, :, -1], rails.shape[2], axis=2)
    down = locate(straight, rails.mean(axis=1))[1]
    return where(pinched & (np.abs(down - 0.5) < 0.5).all(axis=1), straight, rails)


def merit(readings: list[Reading]) -> float:
    """How much likelier a way of reading is for having given these."""
    return (1 - confidence_of([reading.letters for reading in readings]) + _LEAST_DOUBT) ** -2
