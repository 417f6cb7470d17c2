"""Reading a page: each line once, along its rails, with its letters shared among its words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.rails import locate, measure
from ..layout import Lines, line_rails
from ..layout.bidi import is_right_to_left, logical_order, logical_text
from .arranging import page_of
from .letters import SPACE, Letters, confidence_of
from .mipmap import Mipmap
from .network_io import texts_along
from .recogniser import Reading, Recogniser
from .results import UNREAD, Line, Page, Text
from .sharing import share
from .turning import readings

_LEGIBLE = 0.8  # a confidence that an unknown script seldom gets
_CLEAR = 0.98  # a word with a less likely letter is read again
_Read = tuple[Line, list[Letters]]  # a line, and the letters of each of its words


def read_page(recogniser: Recogniser, photo: Mipmap, lines: Sequence[Line], found: Lines) -> Page:
    """``found`` is the same lines, as arrays."""
    read = [_shared(*pair, photo.size) for pair in readings(recogniser, photo, lines, found)]
    read = [(line, _legible(recogniser, photo, line, parts)) for line, parts in read]
    leftwards = is_right_to_left("".join(part.seen for _, parts in read for part in parts))
    return page_of([_spelled(*pair, leftwards) for pair in read], leftwards)


def _shared(line: Line, reading: Reading, photo_size: tuple[int, int]) -> _Read:
    if len(line.words) == 1:
        return line, [reading.letters]
    tips = np.array([word.rails for word in line.words])[:, :, [0, -1]].mean(axis=1)  # (N, 2, 2)
    spans = locate(reading.rails[None], tips.reshape(1, -1, 2))[0].reshape(-1, 2)
    length, height = measure(reading.rails)
    runs = share(reading.letters, spans, float(height / length))
    words = [_as_one(line.words[run], photo_size) for run, _ in runs]
    return replace(line, words=words), [letters for _, letters in runs]


def _as_one(pieces: list[Text], photo_size: tuple[int, int]) -> Text:
    if len(pieces) == 1:
        return pieces[0]
    rails = line_rails(np.array([piece.rails for piece in pieces]), np.array([len(pieces)]))
    band, scores = pieces[0].band, np.array([max(piece.score for piece in pieces)])
    (text,) = texts_along(scores, rails, photo_size, None if band is None else len(band) // 4 - 3)
    return text if len(text.polygon) else max(pieces, key=lambda piece: piece.score)


def _legible(
    recogniser: Recogniser, photo: Mipmap, line: Line, parts: list[Letters]
) -> list[Letters]:
    """Each word's letters, or none. A clear line vouches for a doubtful word.

    A word's neighbours can mislead the recogniser: beside digits it takes "l" for "1", and beside a
    script that it lacks it drops letters. So such words are read again, alone.
    """
    whole = confidence_of(parts)
    merits = (max(part.confidence, (part.confidence + whole) / 2) for part in parts)
    parts = [p if merit >= _LEGIBLE else p[:0] for p, merit in zip(parts, merits, strict=True)]
    if len(parts) == 1:
        return parts
    has_unread = not all(parts)
    for index, (word, part) in enumerate(zip(line.words, parts, strict=True)):
        if has_unread or part.weakest < _CLEAR:
            alone = recogniser.read_one_way(photo, word.rails[None])[0].letters
            longer = has_unread and len(alone) > len(part) and alone.confidence >= _LEGIBLE
            clearer = len(alone) >= len(part) and alone.weakest > max(part.weakest, _LEGIBLE)
            if longer or clearer:
                space = part.spaces[0] if part else 1
                parts[index] = replace(alone, spaces=np.append(space, alone.spaces[1:]))
    return parts


def _spelled(line: Line, parts: list[Letters], right_to_left: bool) -> Line:
    """The line with its text, and its words in the order in which they are read."""
    words = [
        replace(word, text=logical_text(part.seen, right_to_left), confidence=part.confidence)
        for word, part in zip(line.words, parts, strict=True)
    ]
    seen = "".join(" " * bool(p.spaces[0] >= SPACE) + p.seen if p else f" {UNREAD} " for p in parts)
    return replace(
        line,
        words=[words[i] for i in logical_order([part.seen for part in parts], right_to_left)],
        text=logical_text(" ".join(seen.split()), right_to_left),
        confidence=confidence_of(parts),
    )
