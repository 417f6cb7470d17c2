"""Labels on which users of other text detectors report crashes or wrong results."""

import numpy as np
import pytest

from projects_pbformer.geometry import four_sides, region
from projects_pbformer.labels import pair_by_name, read_detections, read_labels
from projects_pbformer.labels.sketch import as_viewed
from tests.labels.samples import (
    CORNER,
    WORD,
    coco,
    commas,
    dumps,
    kinds,
    labelme,
    write,
    write_photo,
)

# Where the white box is seen, once a viewer has turned the 80 x 60 photo.
SEEN = {6: [[36, 8], [52, 8], [52, 40], [36, 40]], 3: [[40, 36], [72, 36], [72, 52], [40, 52]]}


def labels_of(tmp_path, text):
    found = read_labels(write(tmp_path / "1.txt", text)).require_intact()
    return found.images[0].labels, kinds(found)


def test_own_labels_with_4_points_need_no_dataset_name(tmp_path):
    write(tmp_path / "my signs/shop.txt", commas(WORD))
    photo = write_photo(tmp_path / "my signs/shop.png")
    (image,) = read_labels(tmp_path / "my signs").images
    assert (image.path, image.labels[0].usable) == (photo, True)


def test_points_in_either_direction_give_the_same_sides(tmp_path):
    lines = "42,31,182,31,182,60,42,60\n42,60,182,60,182,31,42,31"
    (forward, backward), defects = labels_of(tmp_path, lines)
    assert not defects
    assert four_sides(forward.polygon) == pytest.approx(four_sides(backward.polygon))


def test_the_bow_tie_is_kept_and_reported(tmp_path):
    (label,), defects = labels_of(tmp_path, "0,0,10,10,10,0,0,10")
    assert (label.usable, region(label.polygon).area, defects) == (True, 50, ["crossed"])


@pytest.mark.parametrize("points", ["5,5", "5,5,9,9", "0.1,0.3,0.2,0.6,0.7,2.1"])
def test_a_label_with_2_points_or_no_area_is_kept_as_dont_care(tmp_path, points):
    labels, defects = labels_of(tmp_path, f"{commas(WORD)},a\n{points},b")
    assert ([label.usable for label in labels], defects) == ([True, False], ["no area"])


def test_an_image_with_no_text_is_kept(tmp_path):
    assert labels_of(tmp_path, "") == ([], [])


def test_images_whose_label_files_are_missing_are_named_and_left_out(tmp_path):
    write(tmp_path / "gt_img_1.txt", commas(WORD))
    write_photo(tmp_path / "img_1.jpg")
    unlabelled = write_photo(tmp_path / "img_2.jpg")
    found = read_labels(tmp_path)
    assert [image.name for image in found.images] == ["img_1"]
    assert [(d.kind, d.file) for d in found.defects] == [("no labels", str(unlabelled))]


def test_backslashes_in_image_paths(tmp_path):
    photo = write_photo(tmp_path / "test/img_1.jpg")
    truth = read_labels(write(tmp_path / "gt.txt", "test\\img_1.jpg\t[]"))
    line = dumps({"image": "D:\\signs\\test\\img_1.jpg", "texts": []})
    found = read_detections(write(tmp_path / "found.jsonl", line))
    assert [image.path for image, _ in pair_by_name(truth.images, found.images).pairs] == [photo]


@pytest.mark.parametrize("orientation", [6, 3])
@pytest.mark.parametrize("case", ["points", "points:viewed", "labelme", "coco", "coco stored"])
def test_exif_orientation_6_or_3_puts_labels_on_their_text(tmp_path, orientation, case):
    write_photo(tmp_path / "img_1.jpg", orientation)
    seen = SEEN[orientation]
    name, content, format = {
        "points": ("img_1.txt", commas(CORNER), None),
        "points:viewed": ("img_1.txt", commas(seen), "points:viewed"),
        "labelme": ("img_1.json", labelme({"points": seen}), None),
        "coco": ("a.json", coco({"polys": seen}), None),
        # A quarter turn shows in the stated size. A half turn must be named.
        "coco stored": (
            "a.json",
            coco({"polys": CORNER}, width=80, height=60),
            "coco:stored" if orientation == 3 else None,
        ),
    }[case]
    found = read_labels(write(tmp_path / name, content), format=format)
    rgb, (label,) = as_viewed(found.images[0])
    white = np.argwhere(rgb[..., 0] > 128)[:, ::-1]
    assert not found.defects
    assert label.polygon.min(axis=0).tolist() == white.min(axis=0).tolist()
    assert label.polygon.max(axis=0).tolist() == (white.max(axis=0) + 1).tolist()
