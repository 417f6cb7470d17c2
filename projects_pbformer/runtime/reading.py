"""Reading a page: each line once, along its rails, with its letters shared among its words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.rails import Floats, locate, measure
from ..layout import line_rails
from ..layout.bidi import is_right_to_left, logical_order, logical_text
from .arranging import page_of
from .letters import SPACE, Letters
from .mipmap import Mipmap
from .network_io import texts_along
from .recogniser import Reading, Recogniser, turned
from .results import Line, Page, Text
from .sharing import share

LEGIBLE = 0.7
"""A word that is read with less confidence gets no text, as do most in a script that is unknown."""

_CONVINCING, _LEAST_LETTERS = 0.9, 4  # such a reading shows which way up its page is
_MOST_VOTES = 6.0

_Read = tuple[Line, list[Letters]]  # a line, and the letters of each of its words


def read_page(recogniser: Recogniser, photo: Mipmap, lines: Sequence[Line], ways: Floats) -> Page:
    """``ways`` is (L, 4), as :class:`projects_pbformer.layout.Lines` has them."""
    read = [_shared(*pair, photo.size) for pair in _readings(recogniser, photo, lines, ways)]
    leftwards = is_right_to_left("".join(part.seen for _, parts in read for part in parts))
    return page_of([_spelled(*pair, leftwards) for pair in read], leftwards)


def _readings(
    recogniser: Recogniser, photo: Mipmap, lines: Sequence[Line], ways: Floats
) -> Iterator[tuple[Line, Reading]]:
    """The longest first, since a "6" or a "NO" can't show that it is upside down, and they can."""
    lengths, heights = measure(np.array([line.rails for line in lines]))
    votes = 0j  # towards where the lines so far have run
    for index in np.argsort(-lengths / heights, kind="stable").tolist():
        line = lines[index]
        heading = np.exp(1j * np.angle((line.rails[:, -1] - line.rails[:, 0]).sum(0) @ (1, 1j)))
        forwards = np.clip((votes / heading).real, -_MOST_VOTES, _MOST_VOTES)
        odds = ways[index] * np.exp(np.array([0, 0, -forwards, 0]))
        reading = recogniser.read(photo, line.rails, odds / odds.sum())
        if reading.confidence > _CONVINCING and len(reading.letters) >= _LEAST_LETTERS:
            votes += heading * 1j**reading.turns
        yield _turned_line(line, reading.turns), reading


def _turned_line(line: Line, turns: int) -> Line:
    if not turns:
        return line
    words = [replace(word, rails=turned(word.rails, turns)) for word in line.words[::-1]]
    return replace(line, words=words, rails=turned(line.rails, turns))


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
    return text if len(text.polygon) else pieces[0]


def _spelled(line: Line, parts: list[Letters], right_to_left: bool) -> Line:
    """The line with its text, and its words in the order in which they are read."""
    parts = [part if part.confidence >= LEGIBLE else part[:0] for part in parts]
    words = [
        replace(word, text=logical_text(part.seen, right_to_left), confidence=part.confidence)
        for word, part in zip(line.words, parts, strict=True)
    ]
    seen = "".join(" " * bool(p.spaces[0] >= SPACE) + p.seen if p else " " for p in parts)
    count = sum(map(len, parts))
    return replace(
        line,
        words=[words[i] for i in logical_order([part.seen for part in parts], right_to_left)],
        text=logical_text(" ".join(seen.split()), right_to_left),
        confidence=sum(part.confidence * len(part) for part in parts) / max(count, 1),
    )
