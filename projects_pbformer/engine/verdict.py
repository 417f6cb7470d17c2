"""Which model a fine-tuning run should leave. A few held-out photos prove only a large gain."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from ..scoring import Score

_LEAST_GAIN = 0.02


class Kept(StrEnum):
    TRAINED = "the trained model"
    BLEND = "a blend of the starting model and the trained one"
    START = "the starting model"


@dataclass(frozen=True)
class Verdict:
    """Scores on the same photos, at the starting model's threshold and size."""

    before: Score
    trained: Score
    kept: Kept


def chance_margin(truths: int) -> float:
    """The difference in F, about two standard errors, that so many texts may show by chance."""
    return max(0.7 / math.sqrt(max(truths, 1)), _LEAST_GAIN)


def judge(before: Score, trained: Score, score_blend: Callable[[], Score]) -> Verdict:
    """A gain that may be chance is taken by half, and only if that half gains too."""
    gain, kept = trained.f_measure - before.f_measure, Kept.START
    if gain > chance_margin(before.truths):
        kept = Kept.TRAINED
    elif gain > _LEAST_GAIN and score_blend().f_measure > before.f_measure + _LEAST_GAIN:
        kept = Kept.BLEND
    return Verdict(before, trained, kept)
