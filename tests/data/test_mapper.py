import numpy as np
import pytest
from detectron2.data import transforms
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from projects_pbformer.data import TrainingMapper, load_dataset
from projects_pbformer.data.augmentation import random_view
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.runtime.backends.network import resize
from tests.models import SIZE, tiny_config, write_photo

WORD = np.array([[100.0, 60], [180, 60], [180, 90], [100, 90]])


def moved(points, matrix):
    return points @ matrix[:, :2].T + matrix[:, 2]


def record_of(folder, *polygons, label="word"):
    write_photo(folder, "photo", Image.new("RGB", (300, 200)), polygons, label)
    return load_dataset(str(folder))[0]


@given(st.integers(0, 1000), st.floats(0.2, 2), st.booleans())
def test_pixels_and_points_move_together(seed, scale, turned):
    photo = np.zeros((200, 300, 3), np.uint8)
    photo[60:90, 100:180, 2] = 255
    view = random_view(np.random.default_rng(seed), (300, 200), [WORD], 400, scale, turned)
    blue = Mipmap(photo).warp(view, (400, 400))[..., 2].astype(float)
    points = moved(WORD, view)
    if points.min() > 1 and points.max() < 399:
        ys, xs = np.nonzero(blue > 8)
        centre = np.average(np.c_[xs, ys] + 0.5, axis=0, weights=blue[ys, xs])
        np.testing.assert_allclose(centre, points.mean(axis=0), atol=0.25)


def test_a_word_larger_than_the_crop_is_shrunk_to_fit():
    views = [
        random_view(np.random.default_rng(s), (300, 200), [WORD], 64, 3, True) for s in range(50)
    ]
    whole = [(p := moved(WORD, view)).min() >= 0 and p.max() <= 64 for view in views]
    assert np.mean(whole) > 0.8


@pytest.mark.parametrize("size, least, most", [(128, 0.1, 0.5), (256, 0.68, 0.93)])
def test_the_longest_word_fills_a_close_up_of_the_largest_size(tmp_path, size, least, most):
    crops = {"SIZES": (128, 256), "ZOOM": (1.0, 1.0), "CLOSE_UP": 1.0}
    mapper = TrainingMapper(tiny_config(**{f"INPUT__CROPS__{k}": v for k, v in crops.items()}))
    record, spans = record_of(tmp_path, WORD / 4, WORD), []
    for seed in range(15):
        labels = mapper.augment(record, size, np.random.default_rng(seed)).texts.labels()
        spans.append(max((np.ptp(x.polygon, axis=0).max() for x in labels if x.usable), default=0))
    assert least < np.median(spans) / size < most


def test_a_cut_word_is_ignored_and_a_whole_one_is_not(tmp_path):
    mapper = TrainingMapper(tiny_config(INPUT__CROPS__ZOOM=(3.0, 3.0)))
    record, kinds = record_of(tmp_path, WORD, WORD + np.array([60, 40])), set()
    for seed in range(30):
        crop = mapper(record, rng=np.random.default_rng(seed))
        sides = crop["instances"].gt_sides
        assert ((sides > -0.25 * SIZE) & (sides < 1.25 * SIZE)).all()
        kinds.add((len(sides), bool(crop["ignored"].any())))
    assert (1, True) in kinds


@pytest.mark.parametrize(
    "polygons, label",
    [([], ""), ([WORD], "###"), ([WORD[:2]], "two points"), ([WORD + 5000], "outside")],
)
def test_reported_a_crop_without_words_still_trains(tmp_path, polygons, label):
    mapper, record = TrainingMapper(tiny_config()), record_of(tmp_path, *polygons, label=label)
    crops = [mapper(record, rng=np.random.default_rng(seed)) for seed in range(5)]
    assert {crop["instances"].gt_sides.shape for crop in crops} == {(0, 2, 4, 24, 2)}
    assert any(crop["ignored"].any() for crop in crops) == (label in ("###", "two points"))


def test_synthetic_images_need_no_photo():
    mapper = TrainingMapper(tiny_config(INPUT__CROPS__SYNTHETIC=1.0, INPUT__CROPS__SIZES=(256,)))
    crops = [mapper({}, rng=np.random.default_rng(seed)) for seed in range(3)]
    assert sum(len(crop["instances"]) for crop in crops) >= 3


@pytest.mark.parametrize("shape", [(301, 457), (900, 333), (40, 50)])
@pytest.mark.parametrize("limits", [(160, 160), (128, 200)])
def test_every_way_in_resizes_like_the_default_predictor(shape, limits):
    rgb = np.random.default_rng(0).integers(0, 256, (*shape, 3), dtype=np.uint8)
    theirs = transforms.ResizeShortestEdge([limits[0]] * 2, limits[1]).get_transform(rgb)
    np.testing.assert_array_equal(resize(rgb, *limits), theirs.apply_image(rgb))
