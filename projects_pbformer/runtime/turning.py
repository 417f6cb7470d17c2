"""Taking lines to the recogniser, so that the clear ones show which way up the rest are."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..geometry.rails import Floats, half_turned, where
from ..layout import Lines, run_on
from ..layout.spines import Spines
from .letters import confidence_of
from .mipmap import Mipmap
from .recogniser import Reading, Recogniser, turned
from .results import Line

_CONVINCING, _LEAST_LETTERS = 0.9, 4  # such a reading is a vote on which way up its page is
_MOST_VOTES = 6.0
_OPEN_WAVE, _DECIDED_WAVE = 2, 64  # lines that are read between two counts of the votes
_WIDEST_LONE, _GROUP = 1.1, 8  # heights, and how many lone characters are read as one
_SURE_AXIS, _PARALLEL = 0.8, np.cos(np.radians(20))
_EITHER_WAY = np.array([0.6, 0, 0.4, 0])


def readings(
    recogniser: Recogniser, photo: Mipmap, lines: Sequence[Line], found: Lines
) -> Iterator[tuple[Line, Reading]]:
    """Each line, turned the way that it was read. ``found`` is the same lines, as arrays."""
    spines, strips = Spines.of(found.rails), run_on(found.rails, found.links)
    votes = 0j  # towards where the lines so far have run

    def read(group: list[int], ways: Floats) -> list[Reading]:
        forwards = np.clip((votes / spines.headings[group[0]]).real, -_MOST_VOTES, _MOST_VOTES)
        odds = ways * np.exp(np.array([0, 0, -forwards, 0]))
        rails = where(opposed(group), half_turned(strips[group]), strips[group])
        return recogniser.read(photo, rails, odds / odds.sum())

    def opposed(group: list[int]) -> NDArray[np.bool_]:
        return (spines.headings[group] / spines.headings[group[0]]).real < 0

    groups, count = _groups(spines, found.ways), _OPEN_WAVE
    with ThreadPoolExecutor(recogniser.threads) as pool:
        # Votes are counted between waves, so the result is the same on any number of threads.
        while wave := list(islice(groups, count)):
            done = list(pool.map(lambda job: read(*job), wave))
            for (group, _), results in zip(wave, done, strict=True):
                parts = [reading.letters for reading in results]
                if confidence_of(parts) > _CONVINCING and sum(map(len, parts)) >= _LEAST_LETTERS:
                    votes += spines.headings[group[0]] * 1j ** results[0].turns
                for index, flipped, reading in zip(group, opposed(group), results, strict=True):
                    yield _turned_line(lines[index], (reading.turns + 2 * flipped) % 4), reading
            count = _OPEN_WAVE if abs(votes) < _MOST_VOTES else _DECIDED_WAVE


def _groups(lines: Spines, ways: Floats) -> Iterator[tuple[list[int], Floats]]:
    """The lines to read at once, and their ways. The longest come first, as they tell the most.

    Alone, a "0" may be any round glyph and a "7" an "L" upside down. So where a page has many lone
    characters, as a table may, they are read several at a time, with those of their own column.
    """
    aspects = lines.lengths / lines.heights
    lone = (aspects < _WIDEST_LONE) & (ways[:, ::2].sum(axis=1) > _SURE_AXIS)
    axis = np.exp(0.5j * np.angle(lone @ lines.headings**2))
    lone &= np.abs((lines.headings / axis).real) > _PARALLEL
    lone &= lone.sum() >= _GROUP
    for index in np.argsort(-aspects, kind="stable").tolist():
        if not lone[index]:
            yield [index], ways[index]
    if lone.any():
        by_column = np.flatnonzero(lone)[(lines.points[lone].mean(axis=1) / axis).real.argsort()]
        for group in np.array_split(by_column, len(by_column) // _GROUP):
            yield group.tolist(), _EITHER_WAY


def _turned_line(line: Line, turns: int) -> Line:
    if not turns:
        return line
    words = [replace(word, rails=turned(word.rails, turns)) for word in line.words[::-1]]
    return replace(line, words=words, rails=turned(line.rails, turns))
