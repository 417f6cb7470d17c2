"""Between the order in which Arabic and Hebrew are typed and that in which they are seen.

python-bidi has Unicode's bidirectional algorithm, which goes from the first to the second. It has
no exact inverse, so we search for a typed order that it would show as what was seen.
"""

import re
import unicodedata
from collections.abc import Sequence
from string import digits

from bidi import get_display

Order = list[tuple[int, bool]]
"""Indices of clusters, each with whether it is in a run that goes leftwards."""

_MIRRORED = str.maketrans("()[]{}<>«»‹›≤≥", ")(][}{><»«›‹≥≤")  # noqa: RUF001
_TAG_DIGITS = "".join(chr(0xE0030 + digit) for digit in range(10))  # the algorithm ignores these
_TO_TAG, _FROM_TAG = str.maketrans(digits, _TAG_DIGITS), str.maketrans(_TAG_DIGITS, digits)
_TAGGED = re.compile(f"([{_TAG_DIGITS}]{{6}}).|.([{_TAG_DIGITS}]{{6}})", re.DOTALL)
_ROUNDS = 3


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are of a script that runs leftwards."""
    kinds = [] if text.isascii() else list(map(unicodedata.bidirectional, text))
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def clusters(text: str) -> list[str]:
    """Each letter with its marks, which follow it in either order."""
    found: list[str] = []
    for character in text:
        if found and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
            found[-1] += character
        else:
            found.append(character)
    return found


def seen_order(typed: Sequence[str], right_to_left: bool) -> Order:
    """Clusters from left to right, in a paragraph that has this direction."""
    if not has_leftward("".join(typed)):
        return [(index, False) for index in range(len(typed))]
    # The library returns only text, so each cluster's first letter is tagged with its index.
    tagged = "".join(
        _stand_in(c) + f"{index:06}".translate(_TO_TAG) for index, c in enumerate(typed)
    )
    if right_to_left:  # the closing mark keeps the last tag with its letter
        shown = get_display(tagged + "\N{RIGHT-TO-LEFT MARK}", base_dir="R")[1:]
    else:
        shown = get_display(tagged + "\N{LEFT-TO-RIGHT MARK}", base_dir="L")[:-1]
    return [
        (int((forwards or backwards[::-1]).translate(_FROM_TAG)), not forwards)
        for backwards, forwards in _TAGGED.findall(str(shown))
    ]


def typed_order(seen: Sequence[str], right_to_left: bool) -> Order:
    """The inverse of :func:`seen_order`. Of several, it is the one that keeps "Debian 12" whole."""
    order = seen_order(seen, right_to_left)
    # A number is shown differently after an Arabic word than before one, so that isn't yet right.
    for _ in range(_ROUNDS):
        shown = seen_order(arranged(seen, order), right_to_left)
        places = {typed: (place, leftwards) for place, (typed, leftwards) in enumerate(shown)}
        earlier, order = order, [places[typed] for typed in range(len(seen))]
        if order == earlier:
            break
    return order


def arranged(items: Sequence[str], order: Order) -> list[str]:
    """Clusters in another order. A bracket in a run that goes leftwards is its own mirror image."""
    return [items[i].translate(_MIRRORED) if leftwards else items[i] for i, leftwards in order]


def logical_text(seen: str, right_to_left: bool) -> str:
    """Text that was read from left to right, as it is typed, in NFC."""
    if has_leftward(seen):
        items = clusters(seen)
        seen = "".join(arranged(items, typed_order(items, right_to_left)))
    return unicodedata.normalize("NFC", seen)


def _stand_in(cluster: str) -> str:
    """Its first character, unless that is one that would part from its tag."""
    is_visible = unicodedata.category(cluster[0])[0] in "LNPS" or cluster[0] == " "
    return cluster[0] if is_visible else "!"


def has_leftward(text: str) -> bool:
    kinds = map(unicodedata.bidirectional, text)
    return not text.isascii() and any(kind in ("R", "AL", "AN") for kind in kinds)
