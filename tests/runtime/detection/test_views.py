import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.runtime.detection.tiles import LARGEST, OVERLAP, pack, tiles_of
from projects_pbformer.runtime.detection.views import View, closer_views, first_views
from projects_pbformer.runtime.effort import EFFORTS

NORMAL = EFFORTS["normal"]


@pytest.mark.parametrize("size", [(3840, 2160), (1280, 40_000), (12_000, 1200), (1400, 900)])
def test_a_large_image_is_seen_whole_and_also_large_enough_for_print(size):
    scales = np.array([view.scale for view in first_views(size, 512, NORMAL)])
    assert scales[0] * max(size) <= 1.3 * 512
    assert scales[-1] == pytest.approx(NORMAL.least_scale)
    assert (scales[1:] / scales[:-1] <= 3.5).all()


def test_a_tiny_image_is_padded_and_not_enlarged():
    (view,) = first_views((40, 20), 512, NORMAL)
    assert view.scale == 1
    assert (view.origin < -10).all() and (view.to_photo(np.array(view.size)) > (50, 30)).all()


def test_each_place_of_fine_text_gets_the_zoom_that_suits_it():
    fine_text = np.zeros((2, 60, 60), np.float32) + np.float32([[[0]], [[20]]])
    for row, thickness in ((5, 3.5), (25, 7), (45, 20)):
        fine_text[:, row, 10:20] = [[0.9], [thickness]]
    views = closer_views(View(np.zeros(2), (480, 480), 0.5), fine_text, 10, 14)
    assert [view.scale for view in views] == pytest.approx([2, 1])
    for view, row in zip(views, (5, 25), strict=True):
        assert (view.origin < (160, 16 * row)).all()
        assert (view.to_photo(np.array(view.size)) > (320, 16 * row + 16)).all()


@given(st.lists(st.tuples(st.integers(1, 400), st.integers(1, 400)), min_size=1, max_size=6))
def test_tiles_cover_their_view_once_and_fit_their_canvases(sizes):
    views = [View(np.zeros(2), (8 * width, 8 * height), 1.0) for width, height in sizes]
    tiles = [tile for view in views for tile in tiles_of(view)]
    for view in views:
        covered = np.zeros(np.array(view.size) // 8, int)
        for tile in (tile for tile in tiles if tile.view is view):
            covered[tuple(slice(*ends) for ends in tile.core.T // 8)] += 1
            margins = np.abs(tile.box - tile.core)
            assert ((margins == OVERLAP // 2) | (tile.box == [(0, 0), view.size])).all()
        assert (covered == 1).all()

    canvases = list(pack(tiles))
    assert sum(len(canvas.tiles) for canvas in canvases) == len(tiles)
    for canvas in canvases:
        assert max(canvas.size) <= LARGEST
        used = np.zeros(canvas.size, np.uint8)
        for tile, (x, y) in canvas.tiles:
            used[x : x + tile.size[0], y : y + tile.size[1]] += 1
        assert (used.max(), used.sum()) == (1, sum(np.prod(t.size) for t, _ in canvas.tiles))


def test_a_mipmap_averages_where_it_shrinks_and_reaches_past_16_bits():
    rgb = np.zeros((64, 40_000, 3), np.uint8)
    rgb[:, 1::2] = 200
    rgb[10:20, 39_000:39_010] = 77
    photo = Mipmap(rgb)
    assert (photo.warp(np.array([[0.125, 0, 0], [0, 0.125, 0]]), (64, 8)) == 100).all()
    assert (photo.warp(np.array([[1.0, 0, -39_000], [0, 1, -10]]), (10, 10)) == 77).all()
    assert (photo.warp(np.array([[1.0, 0, 500], [0, 1, 500]]), (4, 4)) == photo.ground).all()
