"""Which names in two lists stand for the same photo."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..images import IMAGE_SUFFIXES
from .records import LabelledImage

LABEL_PREFIX = re.compile(r"^(poly_gt|rect_gt|gt|res)_(?=.)", re.IGNORECASE)

Parts = tuple[str, ...]


class Pairing(NamedTuple):
    """Pairs in the order of the first list, and what is left of each list."""

    pairs: list[tuple[LabelledImage, LabelledImage]]
    only_first: list[LabelledImage]
    only_second: list[LabelledImage]


def pair_by_name(first: Sequence[LabelledImage], second: Sequence[LabelledImage]) -> Pairing:
    """Pair the records of the same photo, such as its ground truth and its detections.

    One name must be the end of the other: ``test/1`` pairs with ``data/test/1`` and with ``1``,
    never with ``train/1``. A name that fits several is left unpaired. COCO results pair with
    a COCO dataset by id.
    """
    both = [*first, *second]
    by_id = any(i.anonymous for i in both) and all(i.coco_id is not None for i in both)
    if by_id:
        matches = match_names([str(i.coco_id) for i in first], [str(i.coco_id) for i in second])
    else:
        matches = match_images(first, [image.name for image in second])
    taken = set(matches.values())
    return Pairing(
        [(first[i], second[j]) for i, j in sorted(matches.items())],
        [image for i, image in enumerate(first) if i not in matches],
        [image for j, image in enumerate(second) if j not in taken],
    )


def match_images(images: Sequence[LabelledImage], names: Sequence[str]) -> dict[int, int]:
    """Indices into ``images``, to indices into ``names``: by name, or else by original name."""
    matches = match_names([image.name for image in images], names)
    left = [i for i, image in enumerate(images) if image.original_name and i not in matches]
    if not left:
        return matches
    free = sorted(set(range(len(names))) - set(matches.values()))
    originals = [_as_uploaded(images[i].original_name or "") for i in left]
    more = match_names(originals, [_as_uploaded(names[j]) for j in free])
    return matches | {left[i]: free[j] for i, j in more.items()}


def match_names(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    """Indices into ``first``, to indices into ``second``. Closer spellings pair first."""
    matches: dict[int, int] = {}
    spellings: tuple[Callable[[str], str], ...] = (str, without_suffix, _loosely)
    for spell in spellings:
        taken = set(matches.values())
        left = {i: name_parts(spell(name)) for i, name in enumerate(first) if i not in matches}
        right = {j: name_parts(spell(name)) for j, name in enumerate(second) if j not in taken}
        deepest = min(max(map(len, side.values()), default=0) for side in (left, right))
        for depth in (None, *range(deepest, 0, -1)):
            others = _by_ending(right, depth)
            for ending, (i, *rivals) in _by_ending(left, depth).items():
                if not rivals and len(others.get(ending, ())) == 1:
                    (j,) = others[ending]
                    if ending in (left[i], right[j]):
                        matches[i] = j
                        del left[i], right[j]
    return matches


def without_suffix(name: str) -> str:
    """``img1`` for ``img1.JPG``. Other dots are part of the name."""
    stem, dot, suffix = name.rpartition(".")
    return stem if stem and dot + suffix.lower() in IMAGE_SUFFIXES else name


def _loosely(name: str) -> str:
    """Without case, a prefix such as ``gt_``, and a number's leading zeros."""
    *folders, stem = name_parts(without_suffix(name).casefold()) or ("",)
    return "/".join([*folders, re.sub(r"^0+(?=\d+$)", "", LABEL_PREFIX.sub("", stem))])


def _as_uploaded(name: str) -> str:
    """``my_sign_2.jpg`` for ``my sign (2).jpg``, as Label Studio stores an upload."""
    return re.sub(r"[^-\w./]", "", "/".join(name_parts(name)).replace(" ", "_"))


def name_parts(name: str) -> Parts:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))  # macOS decomposes accents
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _by_ending(names: dict[int, Parts], depth: int | None) -> dict[Parts, list[int]]:
    """Group names by their last ``depth`` parts, or by all of them."""
    groups = defaultdict(list)
    for index, parts in names.items():
        if depth is None or len(parts) >= depth:
            groups[parts[-(depth or 0) :]].append(index)
    return groups
