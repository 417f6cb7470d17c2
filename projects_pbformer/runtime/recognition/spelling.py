"""From each word's letters as they were seen, to the texts of words and lines as they are typed."""

import unicodedata
from collections import defaultdict
from dataclasses import replace

from ...layout.bidi import arranged, clusters, has_leftward, is_right_to_left, typed_order
from ..results import UNREAD, Line
from .letters import SPACE, Letters, confidence_of


def with_texts(lines: list[Line], letters: list[list[Letters]], threshold: float) -> list[Line]:
    """The lines with their texts, and their words in the order in which they are read."""
    leftwards = is_right_to_left("".join(part.seen for parts in letters for part in parts))
    return [_spelled(*pair, leftwards, threshold) for pair in zip(lines, letters, strict=True)]


def _spelled(line: Line, parts: list[Letters], leftward_page: bool, threshold: float) -> Line:
    """A stretch that neither scores as a word nor can be read is no text."""
    pairs = [(w, p) for w, p in zip(line.words, parts, strict=True) if p or w.score >= threshold]
    pieces: list[tuple[int | None, str]] = []  # each with its word's index, unless it is a space
    for index, (_, part) in enumerate(pairs):
        if index and not (part and pairs[index - 1][1] and part.spaces[0] < SPACE):
            pieces.append((None, " "))
        pieces.append((index, part.seen or UNREAD))
    if has_leftward(seen := "".join(text for _, text in pieces)):
        pieces = _as_typed(pieces, leftward_page or is_right_to_left(seen))

    texts: dict[int, str] = defaultdict(str)
    for owner, text in pieces:
        if owner is not None:
            texts[owner] += text if pairs[owner][1] else ""
    words = tuple(
        replace(pairs[index][0], text=_composed(text), confidence=pairs[index][1].confidence)
        for index, text in texts.items()
    )
    text = _composed("".join(text for _, text in pieces))
    return replace(line, words=words, text=text, confidence=confidence_of(parts))


def _as_typed(
    pieces: list[tuple[int | None, str]], right_to_left: bool
) -> list[tuple[int | None, str]]:
    """A word's order depends on its line's: a date is shown backwards after an Arabic word."""
    owners, seen = zip(*((i, c) for i, text in pieces for c in clusters(text)), strict=True)
    order = typed_order(seen, right_to_left)
    return [(owners[i], c) for (i, _), c in zip(order, arranged(seen, order), strict=True)]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
