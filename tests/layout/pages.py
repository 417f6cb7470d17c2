"""Words with known lines and order."""

from types import SimpleNamespace

import numpy as np

from projects_pbformer.geometry import four_sides
from projects_pbformer.geometry.rails import long_sides
from projects_pbformer.layout import Lines, rows_in_order, upright
from projects_pbformer.legacy import lines as legacy
from projects_pbformer.legacy.words import Words
from tests.runtime.shapes import box


def rails_of(polygons):
    """As the first stage gives them: along each long axis, rightwards or downwards."""
    return long_sides(np.array([four_sides(polygon, 12) for polygon in polygons]), 12)


def lines_of(rails, links=None, degrees=None, sure=0.9):
    """By geometry, or by ``links`` and the ``degrees`` clockwise that a network says each reads."""
    numbers = np.arange(len(rails), dtype=float)  # as scores, by which the words are known again
    words = Words.proposed(rails, numbers)
    words.links[:] = np.nan if links is None else links
    if degrees is not None:
        runs = (rails[:, :, -1] - rails[:, :, 0]).sum(axis=1) @ (1, 1j)
        turns = np.round((np.radians(degrees) - np.angle(runs)) / (np.pi / 2)).astype(int) % 4
        words.directions[:] = np.where(turns[:, None] == np.arange(4), sure, (1 - sure) / 3)
    learned = links is not None or degrees is not None
    lines = upright(legacy.lines_of(words) if learned else Lines.by_geometry(rails, numbers))
    members = [line.tolist() for line in np.split(lines.scores.astype(int), lines.starts[1:])]
    return SimpleNamespace(words=members, rails=lines.rails, word_rails=lines.word_rails)


def rows_of(polygons, right_to_left=False, **learned):
    """The words of each row. They are shuffled first, so that their given order tells nothing."""
    shuffled = np.random.default_rng(0).permutation(len(polygons))
    lines = lines_of(rails_of(polygons)[shuffled], **learned)
    rows = rows_in_order(lines.rails, right_to_left)
    return [[int(shuffled[word]) for line in row for word in lines.words[line]] for row in rows]


def prose(left, top, width, lines, seed=1):
    """Close-set ragged lines, with words from a lone "I" to ten letters, each a little off."""
    random = np.random.default_rng(seed)
    for line in range(lines):
        x = 0
        while x + (length := random.choice([7, 14, 22, 40, 70, 110])) < width:
            y = top + 27 * line + random.uniform(-2, 2)
            yield box(left + x, y, length, random.uniform(18, 22))
            x += length + random.uniform(4, 12)
