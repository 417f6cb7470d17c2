"""Tiles and zooms, with a first stage that outlines white bars unless they are too thin."""

import cv2
import numpy as np

from projects_pbformer.geometry import four_sides, iou
from projects_pbformer.geometry.rails import long_sides, to_rings
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.legacy import candidates
from projects_pbformer.legacy.candidates import _superseded
from projects_pbformer.legacy.words import Words
from projects_pbformer.runtime.backends.network import Answers, Settings
from projects_pbformer.runtime.pipeline import Pipeline
from tests.runtime.shapes import box


class BarFinder:
    settings = Settings(0.5, 0, 512, square=False, band_order=2, zooms=True)

    def __init__(self):
        self.pixels = []

    def __call__(self, rgb):
        self.pixels.append(rgb[..., 0].size)
        fine_text, sides = np.zeros((2, len(rgb) // 8, rgb.shape[1] // 8), np.float32), []
        fine_text[1] = 20
        for x, y, w, h, _ in cv2.connectedComponentsWithStats(rgb[..., 0] // 128)[2][1:]:
            cells = np.s_[:, y // 8 : (y + h) // 8 + 1, x // 8 : (x + w) // 8 + 1]
            fine_text[cells] = [[[1]], [[h]]]
            sides += [four_sides(box(x, y, w, h))] * int(h >= 9)
        return Answers(np.ones(len(sides)), np.reshape(sides, (-1, 4, 24, 2)), fine_text)


def found_once(size, bars):
    rgb, network = np.zeros((size[1], size[0], 3), np.uint8), BarFinder()
    for x, y, w, h in bars:
        rgb[y : y + h, x : x + w] = 255
    rings = to_rings(candidates(Pipeline(network, 0.5), Mipmap(rgb)).rails)
    assert len(rings) == len(bars)
    for bar in bars:
        assert max(iou(box(*bar), ring) for ring in rings) > 0.75
    return network.pixels


def test_only_the_places_with_fine_text_are_run_again():
    pixels = found_once((1200, 900), [(100, 100, 400, 100), (900, 700, 80, 12), (50, 800, 60, 10)])
    assert len(pixels) == 2  # both zooms share a canvas
    assert pixels[1] < pixels[0] / 2


def test_huge_text_is_also_seen_from_afar():
    first, farther = found_once((1200, 900), [(100, 100, 900, 300)])
    assert farther < first / 2


def test_a_blurred_candidate_gives_way_to_the_words_of_a_closer_view():
    rails = [long_sides(four_sides(box(*b)), 12) for b in [(0, 0, 90, 20), (0, 0, 40, 20)] * 2]
    rails = np.array(rails) + np.repeat([0, 200], 2)[:, None, None, None]
    words = Words.proposed(rails, np.array([0.9, 0.9, 0.9, 0.3]))
    assert _superseded(words, np.array([0.4, 1, 0.4, 1])).tolist() == [True, False, False, False]
    assert not _superseded(words, np.array([1, 2, 1, 2])).any()


def test_words_on_seams_are_found_once():
    bars = [(x, y, 70, 14) for x in range(20, 2300, 97) for y in range(20, 1300, 41)]
    assert len(found_once((2400, 1360), bars)) > 6


def test_a_text_longer_than_any_tile_is_joined():
    found_once((3000, 400), [(40, 100, 2900, 14), (40, 130, 2000, 14)])
