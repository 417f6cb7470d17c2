"""What a protocol awards for one image, and the score of a whole dataset."""

from dataclasses import dataclass
from typing import NamedTuple


class Credit(NamedTuple):
    """One image's share of the numerators of recall and precision, and its truths found."""

    recall: float
    precision: float
    matched: int


@dataclass(frozen=True)
class Score:
    """A result, with the protocol and the threshold without which it means nothing.

    Attributes:
        matched: The truths that were found.
        truths: The truths that count, which leaves out ignored regions.
        detections: Those that reach the threshold and don't lie in an ignored region.
        threshold: The lowest score that counted, or None if every detection did.
        best_threshold: The threshold was chosen on these same labels, which flatters the result.
        read: A match counted only if it was read right.
    """

    precision: float
    recall: float
    f_measure: float
    matched: int
    truths: int
    detections: int
    protocol: str
    threshold: float | None
    best_threshold: bool = False
    read: bool = False

    @property
    def conditions(self) -> str:
        """The protocol and the threshold, in words."""
        protocol = f"{self.protocol} protocol{', end to end' * self.read}"
        if self.threshold is None:
            return f"{protocol}, no threshold"
        if self.best_threshold:
            return f"{protocol}, best threshold {self.threshold:g} on these labels"
        return f"{protocol}, threshold {self.threshold:g}"

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.4f}  recall {self.recall:.4f}  F {self.f_measure:.4f}  "
            f"({self.conditions}; {self.matched} matched, {self.truths} truths, "
            f"{self.detections} detections)"
        )
