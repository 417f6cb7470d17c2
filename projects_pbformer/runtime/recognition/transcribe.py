"""Reading a page: each line once, along its rails, with its letters given to its words."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import numpy as np

from ...geometry import Points
from ...geometry.rails import measure
from ...images.mipmap import Mipmap
from ...layout import Lines
from ...layout.bidi import is_right_to_left, logical_order, logical_text
from ...layout.spines import Indices, Spines, unit
from ..recogniser import Reading, Recogniser
from ..results import UNREAD, Line
from .align_letters import align_letters
from .letters import SPACE, Letters, confidence_of

_LEGIBLE = 0.8  # a confidence that an unknown script seldom gets
_CLEAR = 0.98  # a word with a less likely letter is read again
_WIDEST_LONE, _GROUP = 1.1, 8  # heights, and how many lone characters are read as one


def read_lines(
    recogniser: Recogniser, photo: Mipmap, lines: Lines
) -> tuple[Lines, list[list[Letters]]]:
    """The lines, turned as they were read and with words that hold their letters, and those."""

    def read(group: Indices) -> list[Reading]:
        return recogniser.read(photo, lines.rails[group], lines.ways[group].mean(axis=0))

    with ThreadPoolExecutor(recogniser.threads) as pool:
        groups = list(_groups(lines))
        found = dict(zip(chain(*groups), chain(*pool.map(read, groups)), strict=True))
        readings = [found[index] for index in range(len(lines))]
        turned = lines.turned(np.array([reading.turns for reading in readings]))
        aligned, letters = align_letters(turned, readings)
        words = np.split(aligned.word_rails, aligned.starts[1:])
        return aligned, list(pool.map(lambda *x: _legible(recogniser, photo, *x), words, letters))


def _groups(lines: Lines) -> Iterator[Indices]:
    """The lines to read at once, the longest first so that the threads end together.

    Alone, a "0" may be any round glyph and a "7" an "L" upside down. So where a page has many lone
    characters, as a table may, they are read several at a time, with those of their own column.
    """
    spines, aspects = Spines.of(lines.rails), np.divide(*measure(lines.rails))
    heading = unit(spines.headings.sum(keepdims=True))
    lone = (aspects < _WIDEST_LONE) & ((spines.headings / heading).real > 0.9)
    lone &= lone.sum() >= _GROUP
    yield from (np.array([i]) for i in np.argsort(-aspects, kind="stable") if not lone[i])
    if lone.any():
        by_column = np.flatnonzero(lone)[(spines.points[lone, 0] / heading).real.argsort()]
        yield from np.array_split(by_column, len(by_column) // _GROUP)


def _legible(
    recogniser: Recogniser, photo: Mipmap, words: Points, parts: list[Letters]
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
    for index, (rails, part) in enumerate(zip(words, parts, strict=True)):
        if has_unread or (part.weakest < _CLEAR and len(part) > 2):  # alone, "x" may be "X"
            alone = recogniser.read_one_way(photo, rails[None])[0].letters
            longer = has_unread and len(alone) > len(part) and alone.confidence >= _LEGIBLE
            clearer = len(alone) >= len(part) and alone.weakest > max(part.weakest, _LEGIBLE)
            if longer or clearer:
                space = part.spaces[0] if part else 1
                parts[index] = replace(alone, spaces=np.append(space, alone.spaces[1:]))
    return parts


def with_texts(lines: list[Line], letters: list[list[Letters]], threshold: float) -> list[Line]:
    """The lines with their texts, and their words in the order in which they are read."""
    leftwards = is_right_to_left("".join(part.seen for parts in letters for part in parts))
    return [_spelled(*pair, leftwards, threshold) for pair in zip(lines, letters, strict=True)]


def _spelled(line: Line, parts: list[Letters], right_to_left: bool, threshold: float) -> Line:
    """A stretch that neither scores as a word nor can be read is no text."""
    pairs = [(w, p) for w, p in zip(line.words, parts, strict=True) if p or w.score >= threshold]
    words = [
        replace(word, text=logical_text(part.seen, right_to_left), confidence=part.confidence)
        for word, part in pairs
    ]
    seen = "".join(
        " " * bool(p.spaces[0] >= SPACE) + p.seen if p else f" {UNREAD} " for _, p in pairs
    )
    return replace(
        line,
        words=tuple(words[i] for i in logical_order([p.seen for _, p in pairs], right_to_left)),
        text=logical_text(" ".join(seen.split()), right_to_left),
        confidence=confidence_of(parts),
    )
