import cv2
import numpy as np

from projects_pbformer.geometry import four_sides
from projects_pbformer.legacy.pages import page_size, run_whole
from projects_pbformer.runtime.backends.network import Answers, Settings
from tests.posters import poster
from tests.runtime.shapes import box


def test_only_fine_print_makes_a_page():
    page, _ = poster()
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 256, page.shape, np.uint8)
    specks = np.full_like(page, 255)
    for centre in rng.integers(0, 900, (300, 2)).tolist():
        cv2.circle(specks, centre, 5, (0, 0, 0), -1)
    sizes = [page_size(rgb, 0, 0.4, 2048) for rgb in (page, page[:380], noise, specks)]
    assert sizes == [1600, None, None, None]
    assert [page_size(page, 0, 0.4, limit) for limit in (1024, 640, 0)] == [1024, None, None]


def test_a_crowd_of_fine_texts_makes_a_page_of_any_image():
    rgb = np.random.default_rng(0).integers(0, 256, (600, 640, 3), np.uint8)
    assert [page_size(rgb, count, 1, 2048) for count in (80, 9)] == [1280, None]


def test_the_second_run_replaces_fine_print_and_not_headlines():
    headline, blurred = box(0, 0, 900, 200), box(0, 300, 200, 20)
    letter, word = box(10, 10, 100, 180), box(0, 300, 90, 20)

    class Network:
        settings = Settings(0.4, 0, 640, False, 2, page_side=2048)

        def __call__(self, rgb):
            texts = (letter, word) if rgb.shape[1] > 640 else (0.4 * headline, 0.4 * blurred)
            return Answers(np.ones(2), np.array([four_sides(text) for text in texts]))

    sides, _ = run_whole(Network(), poster()[0], 0.4, None)
    assert np.allclose(sides, [four_sides(headline), four_sides(word)])
