"""How well a model names crops, reads words and locates characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..geometry import Points, iou
from .finder import CharacterFinder
from .samples import Crop


class Outlined(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def polygon(self) -> Points: ...


@dataclass(frozen=True)
class Reading:
    """Shares read right. That of characters is 1 less the edit distance per true character."""

    characters: float
    words: float


def crop_accuracy(finder: CharacterFinder, crops: Sequence[Crop], ignore_case: bool) -> float:
    """The share named right, choosing among the crops' labels, in any case if that is ignored."""
    fold = str.casefold if ignore_case else str
    wanted = {fold(crop.label) for crop in crops}
    among = [label for label in finder.model.labels if fold(label) in wanted]
    return float(np.mean([fold(finder.name(c.rgb, among)) == fold(c.label) for c in crops]))


def reading_accuracy(pairs: Iterable[tuple[str, str]]) -> Reading:
    """Compare (true, read) texts by their letters and digits, ignoring case."""
    plain = [["".join(filter(str.isalnum, text.casefold())) for text in pair] for pair in pairs]
    errors = [
        (min(edit_distance(true, read), len(true)), len(true)) for true, read in plain if true
    ]
    wrong, lengths = np.reshape(errors, (-1, 2)).T
    return Reading(float(1 - wrong.sum() / lengths.sum()), float((wrong == 0).mean()))


def edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second):
            row.append(min(above[j] + (a != b), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def count_matches(truths: Sequence[Outlined], found: Sequence[Outlined]) -> int:
    """How many pair off, one to one, with the same label and an IoU of at least 0.5."""
    free = list(found)
    for truth in truths:
        for other in free:
            if other.label == truth.label and iou(other.polygon, truth.polygon) >= 0.5:
                free.remove(other)
                break
    return len(found) - len(free)
