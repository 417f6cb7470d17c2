import numpy as np

from projects_pbformer.geometry import resample
from projects_pbformer.geometry.rails import RAIL_POINTS
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.layout import Lines
from projects_pbformer.runtime.recogniser import Reading
from projects_pbformer.runtime.recognition.align_letters import align_letters
from projects_pbformer.runtime.recognition.leaders import erase_leaders
from projects_pbformer.runtime.recognition.letters import Letters
from projects_pbformer.runtime.recognition.ppocr import cut_strip

WIDTH = 400
CAPITALS, LOWER_CASE, DOTS, DASH = (12, 28), (19, 28), (26, 28), (20, 22)  # ink's top and bottom


def texts_left(*words):
    """Each word is the letter that is read there, if any, its length and its ink."""
    rgb, spans, x = np.full((40, WIDTH, 3), 255, np.uint8), [], 5
    for _, length, ink in words:
        rgb[slice(*ink), x : x + length : 3] = 0
        spans.append((x, x + length))
        x += length + (0 if ink == DOTS else 9)
    outlines = [[[(x, y) for x in span] for y in (10, 30)] for span in [(0, WIDTH), *spans]]
    line, *rails = resample(np.array(outlines, float), RAIL_POINTS)
    lines = Lines(
        np.array([len(words)]), line[None], np.eye(4)[:1], np.array(rails), np.ones(len(words))
    )

    labels = [word[0] for word in words]
    ones, places = np.ones(len(words)), np.mean(spans, axis=1) / WIDTH
    letters = Letters(labels, places, ones, ones, ones > 0).only(np.array(labels) != "")
    leaders = erase_leaders(cut_strip(Mipmap(rgb), line), line).leaders
    lines, (parts,) = align_letters(lines, [Reading(letters, line, 0, leaders=leaders)])
    return [part.seen for part, score in zip(parts, lines.scores, strict=True) if score]


def test_a_leader_goes_in_however_many_pieces_it_was_found():
    pieces = [("", 120, DOTS), ("", 24, DOTS), ("", 24, DOTS)]
    assert texts_left(("N", 60, CAPITALS), *pieces, ("2", 30, CAPITALS)) == ["N", "2"]


def test_an_unread_word_beside_a_leader_stays_to_be_marked():
    words = [("N", 60, CAPITALS), ("", 24, LOWER_CASE), ("", 120, DOTS), ("", 20, CAPITALS)]
    assert texts_left(*words) == ["N", "", ""]


def test_a_thin_unread_mark_with_no_leader_stays_to_be_marked():
    assert texts_left(("", 20, CAPITALS), ("", 22, DASH), ("4", 40, CAPITALS)) == ["", "", "4"]


def test_letters_that_shrink_with_their_line_are_no_leader():
    strip = np.full((48, 960, 3), 255, np.uint8)
    strip[8:42, ::6] = 0
    heights = np.geomspace(90, 10, RAIL_POINTS)
    x = np.linspace(0, 900, RAIL_POINTS)
    rails = np.stack([np.column_stack([x, side * heights / 2]) for side in (-1, 1)])
    assert np.array_equal(erase_leaders(strip, rails).strip, strip)
