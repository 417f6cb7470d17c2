import pytest
from scipy.io import loadmat

from projects_pbformer.geometry import region
from projects_pbformer.labels import pair_by_name, read_labels
from projects_pbformer.labels.summary import Counts


@pytest.mark.parametrize(
    ("path", "counts", "photos"),
    [
        ("total_text/txt_format/Train", (1089, 9140, 1092), 1089),
        ("total_text/txt_format/Val", (80, 769, 121), 80),
        ("total_text/txt_format/Test", (297, 2533, 332), 297),
        ("msra_td500/train", (100, 340, 25), 100),
        ("msra_td500/test", (50, 170, 15), 50),
        ("ctw1500_sample/training_tiny.txt", (10, 92, 0), 9),
        ("ctw1500_sample/test_tiny.txt", (10, 42, 0), 10),
        ("formats/total_text_mat", (8, 87, 9), 0),
        ("formats/ctw1500_curve", (10, 42, 0), 0),
        ("formats/ctw1500_2020/0001.xml", (1, 7, 0), 0),
        ("formats/ctw1500_2020/gt_ctw1500.zip", (500, 3075, 387), 0),
        ("formats/mmocr", (1000, 7703, 0), 0),
        ("formats/adelaidet", (300, 1975, 0), 0),
        ("formats/icdar2015", (5, 27, 19), 0),
        ("formats/db", (5, 27, 3), 0),
    ],
)
def test_counts(real_data, path, counts, photos):
    images = read_labels(real_data / path).require_intact().images
    assert Counts.of(images) == Counts(*counts)
    assert sum(image.path is not None for image in images) == photos


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("formats/ctw1500_curve", "ctw1500_sample/test_tiny.txt", 10),
        ("formats/ctw1500_2020/0001.xml", "ctw1500_sample/training_tiny.txt", 1),
    ],
)
def test_two_formats_give_the_same_polygons(real_data, first, second, shared):
    pairs = pair_by_name(*(read_labels(real_data / path).images for path in (first, second))).pairs
    assert len(pairs) == shared
    for one, other in pairs:
        # The points run in opposite directions, and three boxes have theirs on other sides.
        for a, b in zip(one.labels, other.labels, strict=True):
            assert region(a.polygon).equals(region(b.polygon))


def test_matlab_files_read_as_in_scipy(real_data):
    for image in read_labels(real_data / "formats/total_text_mat").images:
        rows = [
            (r[1][0].tolist(), r[3][0].tolist(), r[4][0]) for r in loadmat(image.source)["polygt"]
        ]
        assert [(*label.polygon.T.tolist(), label.text) for label in image.labels] == rows
