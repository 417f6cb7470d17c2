"""From the order in which letters are seen to that in which they are read, for Arabic and Hebrew.

This undoes the common cases of Unicode's bidirectional algorithm, which has no exact inverse.
"""

import re
import unicodedata
from collections.abc import Sequence

# Each item becomes one letter: Right to left, Left to right, Number, a number's Separator, or "-".
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "S", "ES": "S"}
_LEFT_TO_RIGHT = re.compile(r"L(?:[^R]*[LN])?|N+(?:SN+)*")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are of a script that runs leftwards."""
    kinds = "" if text.isascii() else "".join(map(_kind, text))
    return kinds.count("R") > kinds.count("L")


def logical_order(items: Sequence[str], right_to_left: bool) -> list[int]:
    """The indices of letters or words, given from left to right, as a page of this kind is read."""
    return [index for index, _ in _reordered("".join(map(_kind, items)), right_to_left)]


def logical_text(seen: str, right_to_left: bool) -> str:
    """Text as it is typed. A bracket that is read leftwards is its own mirror image."""
    if seen.isascii():
        return seen
    order = _reordered("".join(map(_kind, seen)), right_to_left)
    return "".join(seen[i].translate(_MIRRORED) if mirrored else seen[i] for i, mirrored in order)


def _reordered(kinds: str, right_to_left: bool) -> list[tuple[int, bool]]:
    """Each item's index, and whether it is read leftwards."""
    order = [(index, False) for index in range(len(kinds))]
    spans = [run.span() for run in _RIGHT_TO_LEFT.finditer(kinds)]
    for start, end in [(0, len(kinds))] if spans and right_to_left else spans:
        flipped = [(index, True) for index in range(start, end)]
        for run in _LEFT_TO_RIGHT.finditer(kinds[start:end]):
            flipped[run.start() : run.end()] = order[start:end][run.start() : run.end()][::-1]
        order[start:end] = flipped[::-1]
    return order


def _kind(item: str) -> str:
    kinds = {_KINDS.get(unicodedata.bidirectional(letter)) for letter in item}
    return next((kind for kind in "RLNS" if kind in kinds), "-")
