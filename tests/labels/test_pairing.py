import pytest

from projects_pbformer.errors import UserError
from projects_pbformer.labels import LabelledImage, pair_by_name, read_detections, read_labels
from tests.labels.samples import (
    SAMPLES,
    WORD,
    coco,
    commas,
    dumps,
    kinds,
    labelme,
    write,
    write_photo,
    write_sample,
)


def paired(first, second):
    pairs, *rest = pair_by_name(*([LabelledImage(n, []) for n in side] for side in (first, second)))
    return [(a.name, b.name) for a, b in pairs], *([image.name for image in side] for side in rest)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("gt_12", "res_12"),
        ("0001001", "test_images/1001.jpg"),
        ("img61", "img61.JPG"),
        ("test/1", "C:\\data\\test\\1"),
        ("caf\u00e9", "./cafe\u0301"),
    ],
)
def test_two_spellings_of_a_name_pair(first, second):
    assert paired([first, "x"], ["y", second]) == ([(first, second)], ["x"], ["y"])


def test_folders_keep_photos_apart():
    assert paired(["a/1"], ["b/1"]) == ([], ["a/1"], ["b/1"])
    assert paired(["a/1", "b/1"], ["1"]) == ([], ["a/1", "b/1"], ["1"])
    assert paired(["1", "a/1"], ["x/a/1", "x/1"])[0] == [("1", "x/1"), ("a/1", "x/a/1")]


def test_the_closest_spelling_wins():
    names = ["1.jpg", "1.png", "01", "gt_1", "v1.2", "v1.3"]
    assert paired(names, names[::-1])[0] == [(name, name) for name in names]


def test_coco_results_pair_by_id_and_not_by_name(tmp_path):
    images = [{"id": 7, "file_name": "8.jpg"}, {"id": 8, "file_name": "7.jpg"}]
    truth = read_labels(write(tmp_path / "gt.json", dumps({"images": images, "annotations": []})))
    found = read_detections(write_sample(tmp_path, "coco-results"))
    assert [image.name for image, _ in pair_by_name(truth.images, found.images).pairs] == ["8"]


@pytest.mark.parametrize(
    ("format", "labels", "photo"),
    [
        ("total-text", "txt_format/Train/poly_gt_img1.txt", "Images/Train/img1.JPG"),
        ("ctw1500", "train/text_label_curve/0001.txt", "train/text_image/0001.jpg"),
        ("ctw1500-xml", "ctw1500_train_labels/img_1.xml", "train_images/img_1.jpg"),
        ("points", "gt_ctw1500/0001001.txt", "test_images/1001.jpg"),
        ("points", "train_gts/img1.jpg.txt", "train_images/img1.jpg"),
        ("points", "train_image_and_gt/gt/1.txt", "train_image_and_gt/image/1.JPG"),
        ("msra-td500", "train/IMG_1.gt", "train/IMG_1.JPG"),
        ("coco", "train.json", "train_images/img_1.jpg"),
        ("coco", "annotations/instances.json", "images/img_1.jpg"),
        ("art", "train_labels.json", "train_images/img_1.jpg"),
    ],
)
def test_photos_are_found_in_each_datasets_layout(tmp_path, format, labels, photo):
    path = write(tmp_path / labels, SAMPLES[format].content)
    write_photo(tmp_path / photo)
    for given in (path, path.parent, tmp_path):
        found = read_labels(given)
        assert ([i.path for i in found.images], found.defects) == ([tmp_path / photo], [])


def test_labelme_follows_its_path_to_the_photo(tmp_path):
    write(tmp_path / "out/1.json", labelme(photo="..\\raw\\1.png"))
    photo = write_photo(tmp_path / "raw/1.png")
    (image,) = read_labels(tmp_path / "out").images
    assert (image.name, image.path.resolve()) == ("1", photo.resolve())


def test_photos_of_one_name_in_two_folders(tmp_path):
    for folder in "ab":
        write(tmp_path / f"gt/{folder}/1.txt", commas(WORD))
        write_photo(tmp_path / f"raw/{folder}/1.jpg")
    found = read_labels(tmp_path / "gt", images=tmp_path / "raw")
    assert [(i.name, i.path.parent.name) for i in found.images] == [("a/1", "a"), ("b/1", "b")]


def test_missing_and_unreadable_photos_are_reported(tmp_path):
    for number in "123":
        write(tmp_path / f"{number}.txt", commas(WORD))
    write_photo(tmp_path / "1.jpg")
    write(tmp_path / "2.jpg", "<html>")
    found = read_labels(tmp_path)
    assert [image.path for image in found.images] == [tmp_path / "1.jpg", None, None]
    assert kinds(found) == ["no photo", "no photo"]


def test_labels_for_a_photo_of_another_size_are_refused(tmp_path):
    write_photo(tmp_path / "img_1.jpg")
    found = read_labels(write(tmp_path / "a.json", coco(width=160, height=120)))
    with pytest.raises(UserError, match=r"160 x 120, but .*img_1.jpg is 80 x 60"):
        found.require_intact()
