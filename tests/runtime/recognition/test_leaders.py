import numpy as np

from projects_pbformer.geometry import resample
from projects_pbformer.geometry.rails import RAIL_POINTS
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.layout import Lines
from projects_pbformer.runtime.recognition.ink import erase_leaders
from projects_pbformer.runtime.recognition.leaders import without_leaders
from projects_pbformer.runtime.recognition.letters import Letters, Steps

TALL, SHRUNKEN, SMALL = (10, 30), (24, 30), (17, 29)  # an outline's top and bottom
CAPITALS, LOWER_CASE, DOTS, DASH = (12, 28), (19, 28), (26, 28), (20, 22)  # those of its ink


def texts_left(*words):
    """Each word is what was read, its length, its outline and its ink."""
    rgb, rails, letters, x = np.full((40, 400, 3), 255, np.uint8), [], [], 5
    for text, length, outline, ink in words:
        rgb[slice(*ink), x : x + length : 3] = 0
        rails.append([[(x, y), (x + length, y)] for y in outline])
        labels = [label for letter in text for label in (letter, "")] or [""]
        letters.append(Letters.decode(Steps(labels, np.ones(len(labels)), np.zeros(len(labels)))))
        x += length + 3
    rails = resample(np.array(rails, float), RAIL_POINTS)
    lines = Lines(np.array([len(words)]), rails[:1], np.eye(4)[:1], rails, np.ones(len(words)))
    lines, (letters,) = without_leaders(Mipmap(rgb), lines, [letters])
    return [part.seen for part, score in zip(letters, lines.scores, strict=True) if score]


def test_a_leader_goes_with_its_shrunken_pieces():
    pieces = [("m", 12, SHRUNKEN, DOTS), ("", 12, SHRUNKEN, DOTS)]
    title, page = ("Notes", 60, TALL, CAPITALS), ("24", 30, TALL, CAPITALS)
    assert texts_left(title, ("", 120, TALL, DOTS), *pieces, page) == ["Notes", "24"]


def test_small_words_and_signs_beside_a_leader_stay():
    words = [("Notes", 60, TALL, CAPITALS), ("on", 24, SMALL, LOWER_CASE), ("", 120, TALL, DOTS)]
    words += [("-", 10, SMALL, DASH), (".5", 20, TALL, CAPITALS)]
    assert texts_left(*words) == ["Notes", "on", "-", ".5"]


def test_a_thin_unread_mark_with_no_leader_stays_to_be_marked():
    assert texts_left(("", 10, SMALL, DASH), ("487", 40, TALL, CAPITALS)) == ["", "487"]


def test_letters_that_shrink_with_their_line_are_no_leader():
    strip = np.full((48, 960, 3), 255, np.uint8)
    strip[8:42, ::6] = 0
    heights = np.geomspace(90, 10, RAIL_POINTS)
    x = np.linspace(0, 900, RAIL_POINTS)
    rails = np.stack([np.column_stack([x, side * heights / 2]) for side in (-1, 1)])
    assert np.array_equal(erase_leaders(strip, rails)[0], strip)
