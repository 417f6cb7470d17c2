import cv2
import numpy as np

from projects_pbformer.runtime.pages import combine, page_size
from projects_pbformer.runtime.results import Text
from tests.posters import poster
from tests.runtime.shapes import box


def test_only_fine_print_makes_a_page():
    page, _ = poster()
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 256, page.shape, np.uint8)
    specks = np.full_like(page, 255)
    for centre in rng.integers(0, 900, (300, 2)).tolist():
        cv2.circle(specks, centre, 5, (0, 0, 0), -1)
    sizes = [page_size(rgb, [], 0.4, 2048) for rgb in (page, page[:380], noise, specks)]
    assert sizes == [1600, None, None, None]
    assert [page_size(page, [], 0.4, limit) for limit in (1024, 640, 0)] == [1024, None, None]


def test_a_crowd_of_fine_texts_makes_a_page_of_any_image():
    rgb = np.random.default_rng(0).integers(0, 256, (600, 640, 3), np.uint8)
    fine, thick = ([Text(0.9, box(0, 0, 100, height))] * 80 for height in (9, 40))
    sizes = [page_size(rgb, texts, 1, 2048) for texts in (fine, fine[:9], thick)]
    assert sizes == [1280, None, None]


def test_the_second_run_replaces_fine_print_and_not_headlines():
    headline, blurred = Text(0.9, box(0, 0, 900, 200)), Text(0.5, box(0, 300, 200, 20))
    letter, word = Text(0.8, box(10, 10, 100, 180)), Text(0.8, box(0, 300, 90, 20))
    assert combine([headline, blurred], [letter, word], 0.4) == [headline, word]
    assert combine([], [word], 0.4) == [word]
    assert combine([headline], [], 0.4) == [headline]
