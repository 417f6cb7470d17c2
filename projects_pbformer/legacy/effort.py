"""The efforts of version 0.4, whose map of fine text measures thickness, not height."""

from dataclasses import dataclass

from ..runtime import effort


@dataclass(frozen=True)
class Effort(effort.Effort):
    """
    Attributes:
        doubt: A word that the second look moved by more than this, in 1 - IoU, is looked at again,
            and so is one of middling score. With None, neither is.
        looks: The most looks at one word, which it takes only while it runs off its strip.
        both_ways: Whether later looks also see each strip upside down, and take the mean.
    """

    doubt: float | None = None
    looks: int = 6
    both_ways: bool = False


EFFORTS = {
    "fast": Effort("fast", (0.6875,), 0.26, 6, 12, least_score=0.25, looks=3),
    "normal": Effort("normal", (1.0,), 0.4, 10, 15, least_score=0.15, doubt=0.3, back_off=0.56),
    "best": Effort("best", (0.625, 1, 1.5), 0.6, 12, 17, least_score=0.1, doubt=0, both_ways=True),
}
