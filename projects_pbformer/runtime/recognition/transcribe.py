"""Reading a page: each line once, along its rails, with its letters given to its words."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from ...geometry import Points
from ...geometry.rails import Floats, measure
from ...images.mipmap import Mipmap
from ...layout import Lines
from ...layout.spines import Indices, Spines, unit
from ..recogniser import Reading, Recogniser
from .align_letters import align_letters
from .languages import in_their_languages
from .letters import CLEAR, LEGIBLE, Letters, confidence_of
from .routing import ONLY_NATIVE, TRAINING_SHARES, page_shares

_WIDEST_LONE, _GROUP = 1.1, 8  # heights, and how many lone characters are read as one


def read_lines(
    recogniser: Recogniser, photo: Mipmap, lines: Lines
) -> tuple[Lines, list[list[Letters]]]:
    """The lines, turned as they were read and with words that hold their letters, and those."""

    def read(group: Indices, shares: Floats = TRAINING_SHARES) -> list[Reading]:
        ways = lines.ways[group].mean(axis=0)
        return _with_zeros(recogniser.read(photo, lines.rails[group], ways, shares))

    def with_page(group: Indices, first: list[Reading]) -> list[Reading]:
        """Few lines have a word whose script the page changes, so no features are kept for it."""
        routing = first[0].routing
        same = not routing or (routing.choices(shares) == routing.choices(TRAINING_SHARES)).all()
        return first if same else read(group, shares)

    with ThreadPoolExecutor(recogniser.threads) as pool:
        groups = list(_groups(lines))
        firsts = list(pool.map(read, groups))
        shares = page_shares([first[0].routing for first in firsts if first[0].routing])
        found = dict(zip(chain(*groups), chain(*pool.map(with_page, groups, firsts)), strict=True))
        readings = [found[index] for index in range(len(lines))]
        turned = lines.turned(np.array([reading.turns for reading in readings]))
        aligned, seen = align_letters(turned, readings)
        rails, scores = (
            np.split(x, aligned.starts[1:]) for x in (aligned.word_rails, aligned.scores)
        )
        again = partial(_read_again, recogniser, photo, shares)
        return aligned, in_their_languages(list(pool.map(again, rails, scores, seen)))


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


def _with_zeros(column: list[Reading]) -> list[Reading]:
    """Among lone characters that are otherwise all digits, an "O" is a zero."""
    if not "".join(x.letters.seen for x in column if x.letters.seen != "O").isdecimal():
        return column
    return [
        replace(x, letters=x.letters.respelled("0")) if x.letters.seen == "O" else x for x in column
    ]


def _is_legible(word: Letters, line_confidence: float) -> bool:
    """A lone zero is never sure, since it shares its probability with every other ring."""
    confidence = max(word.confidence, (word.confidence + line_confidence) / 2)
    return confidence >= (LEGIBLE / 2 if word.labels == ["0"] else LEGIBLE)


def _legible(parts: list[Letters]) -> list[Letters]:
    """Each word's letters, or none. A clear line vouches for a doubtful word."""
    whole = confidence_of(parts)
    return [part if _is_legible(part, whole) else part[:0] for part in parts]


def _read_again(
    recogniser: Recogniser,
    photo: Mipmap,
    shares: Floats,
    words: Points,
    scores: Floats,
    parts: list[Letters],
) -> list[Letters]:
    """Those of a line's ``parts`` that are legible, or better ones from each word alone.

    A word's neighbours can mislead the recogniser: beside digits it takes "l" for "1", and beside a
    script that it lacks it drops letters.
    """
    kept = _legible(parts)
    if len(parts) == 1:
        return kept
    misled = not all(kept) or not all(part.native.all() for part in parts)
    for index, (rails, part) in enumerate(zip(words, kept, strict=True)):
        unclear = part.weakest < CLEAR and len(part) > 2  # alone, "x" may be "X"
        # A leader has no score. Alone, the number after one would take its last dot.
        settled = not scores[index] or (bool(part) and not scores.all())
        if parts[index].native.all() and (misled or unclear) and not settled:
            scripts = ONLY_NATIVE if part else shares
            alone = recogniser.read_one_way(photo, rails[None], 0, scripts)[0].letters
            # What was legible already gives way only to a reading with no doubtful letter.
            sure = alone.weakest if part else alone.confidence
            longer = misled and len(alone) > len(part) and sure >= LEGIBLE
            clearer = len(alone) >= len(part) and alone.weakest > max(part.weakest, LEGIBLE)
            if longer or clearer:
                kept[index] = alone.after_space(part.spaces[0] if part else 1)
    return kept
