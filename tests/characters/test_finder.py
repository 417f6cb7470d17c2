import numpy as np
import pytest

from projects_pbformer.characters import CharacterFinder
from projects_pbformer.characters.detection import Detection, suppress
from projects_pbformer.characters.evaluation import count_matches, reading_accuracy
from projects_pbformer.characters.sequence import best_sequence
from projects_pbformer.errors import UserError
from projects_pbformer.geometry import iou, signed_area
from projects_pbformer.synth import Synthesizer, bundled_fonts
from tests.characters.pictures import corners, written

BAND = np.array([[-6, -6], [70, 34]])


@pytest.fixture(scope="module")
def finder():
    return CharacterFinder()


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("colours", [("black", "white"), ("yellow", "navy")])
def test_a_word_is_read_and_outlined_in_any_direction(finder, quarters, colours):
    rgb, outline, boxes = written("Bakery", *colours)
    shapes = np.array([outline, *boxes])
    for _ in range(quarters):
        shapes = np.stack([shapes[..., 1], rgb.shape[1] - shapes[..., 0]], axis=-1)
        rgb = np.ascontiguousarray(np.rot90(rgb))

    found = finder(rgb, shapes[0])

    assert "".join(character.label for character in found) == "Bakery"
    for character, box in zip(found, shapes[1:], strict=True):
        assert np.abs(character.polygon - box).max() < 6
        assert all(signed_area(part) > 0 and iou(part, box) > 0 for part in character.parts)


def test_a_lone_tall_letter_is_not_taken_for_a_vertical_word(finder):
    rgb, outline, _ = written("E")
    assert [c.label for c in finder(np.repeat(rgb, 2, axis=0), outline * (1, 2))] == ["E"]


def test_parts_land_on_their_strokes(finder):
    rgb, outline, boxes = written("EXTRA")
    centres = np.mean(finder(rgb, outline)[1].parts, axis=1)
    places = (centres - boxes[1][0]) / (boxes[1][2] - boxes[1][0])
    assert (
        np.abs(places - [[0.5, 0.5], [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9]]).max() < 0.25
    )


def test_curved_words_in_unseen_fonts(finder):
    synthesizer = Synthesizer(bundled_fonts(held_out=True), seed=5)
    samples = map(synthesizer.render, range(8))
    words = [(s.rgb, text) for s in samples for text in s.texts if len(text.polygon) > 4][:15]
    pairs = [(text.characters, finder(rgb, text.polygon)) for rgb, text in words]
    assert 2 * sum(count_matches(*p) for p in pairs) / sum(len(a + b) for a, b in pairs) > 0.7


def test_characters_are_found_in_a_whole_image(finder):
    rgb, _, boxes = written("BRAKE", "white", "darkgreen")
    found = sorted(finder.in_image(rgb), key=lambda character: character.polygon[0, 0])
    assert [character.label for character in found] == list("BRAKE")
    assert all(iou(c.polygon, box) > 0.6 for c, box in zip(found, boxes, strict=True))


def test_a_search_that_would_fill_the_memory_is_refused(finder):
    with pytest.raises(UserError, match="in tiles"):
        finder.in_image(np.zeros((10, 4000, 3), np.uint8), smallest=8)


def test_a_crop_is_named(finder):
    rgb, _, _ = written("R")
    assert finder.name(rgb[34:84, 32:82]) == "R"
    assert finder.name(rgb[34:84, 32:82], among="12") in "12"


@pytest.mark.parametrize(
    "polygon",
    [
        corners(10, 10, 90, 40),
        corners(10, 10, 90, 10),
        corners(0, 0, 9e3, 1),
        corners(-90, 0, -9, 30),
    ],
)
def test_a_blank_or_empty_band_has_no_characters(finder, polygon):
    assert finder(np.full((60, 100, 3), 128, np.uint8), polygon) == []


@pytest.mark.parametrize("shape", [(1, 1), (100, 3), (80, 80)])
def test_a_blank_image_has_no_characters(finder, shape):
    assert finder.in_image(np.zeros((*shape, 3), np.uint8)) == []


def detection(label, score, left, right):
    box = np.array([[left, 0.0], [right, 28]])
    return Detection(label, score, box, box, 0, np.array([4.0, 4.0]))


def test_the_best_sequence_is_not_the_greedy_one():
    found = [detection("n", 1.2, 0, 18), detection("m", 1.0, 0, 32), detection("e", 1, 35, 50)]
    assert [d.label for d in best_sequence(found, BAND)[1]] == ["m", "e"]
    assert [d.label for d in suppress(found)] == ["n", "e"]


def test_neighbours_tell_a_zero_from_an_o():
    twins = [detection("O", 1.1, 22, 42), detection("0", 1.0, 22, 42)]
    found = [detection("2", 1, 0, 20), *twins, detection("5", 1, 44, 64)]
    assert [d.label for d in best_sequence(found, BAND)[1]] == list("205")


def test_readings_are_compared_without_case_or_punctuation():
    result = reading_accuracy([("Joe's", "JOES"), ("cafe", "cate"), ("ab", "wxyz"), ("&", "8")])
    assert (result.characters, result.words) == pytest.approx((0.7, 1 / 3))
