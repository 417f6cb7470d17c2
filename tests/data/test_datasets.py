import numpy as np
import pytest
import scipy.io
from detectron2.data import DatasetCatalog
from PIL import Image

from projects_pbformer import UserError
from projects_pbformer.data import load_dataset, register_labels, to_labels, training_splits
from tests.models import tiny_config, write_dataset

BOX = [[2, 3], [30, 3], [30, 12], [2, 12]]
LINE = [[2 + 4 * i, 3] for i in range(7)] + [[26 - 4 * i, 12] for i in range(7)]


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("DETECTRON2_DATASETS", str(tmp_path))
    return tmp_path


def put(path, text=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (40, 20)).save(path) if text is None else path.write_text(text)


def polygons_of(name):
    return [label.polygon.tolist() for record in load_dataset(name) for label in to_labels(record)]


def numbers(points):
    return ",".join(map(str, np.ravel(points)))


def test_total_text_without_a_val_folder_holds_one_out_of_train(root):
    line = "x: [[2 30 30 2]], y: [[3 3 12 12]], ornt: [u'h'], transcriptions: [u'A']"
    for index in range(30):
        put(root / f"total_text/Images/Train/img{index}.jpg")
        put(root / f"total_text/txt_format/Train/poly_gt_img{index}.txt", line)
    train, val = (
        {r["image_id"] for r in load_dataset(f"total_text_{s}")} for s in ("train", "val")
    )
    assert (len(train), len(val), len(train | val)) == (28, 2, 30)
    assert polygons_of("total_text_val") == [BOX] * 2


def test_total_text_in_matlab_files(root):
    put(root / "total_text/Images/Test/img1.jpg")
    (root / "total_text/Groundtruth/Polygon/Test").mkdir(parents=True)
    row = np.empty((1, 6), object)
    row[0] = ["x:", np.array([[2, 30, 30, 2]]), "y:", np.array([[3, 3, 12, 12]]), "A", "h"]
    scipy.io.savemat(root / "total_text/Groundtruth/Polygon/Test/poly_gt_img1.mat", {"polygt": row})
    assert polygons_of("total_text_test") == [BOX]


def test_both_versions_of_ctw1500(root):
    for folder in ("train/text_image", "test/text_image", "train_images", "test_images"):
        put(root / "ctw1500" / folder / "1001.jpg")
    for split in ("train", "test"):
        offsets = numbers(np.subtract(LINE, (2, 3)))
        put(root / f"ctw1500/{split}/text_label_curve/1001.txt", f"2,3,26,12,{offsets}")
    box = f"<box><label>A</label><segs>{numbers(LINE)}</segs></box>"
    xml = f'<Annotataions><image file="1001.jpg">{box}</image></Annotataions>'
    put(root / "ctw1500/ctw1500_train_labels/1001.xml", xml)
    put(root / "ctw1500/gt_ctw1500/0001001.txt", f"{numbers(LINE)},####A")
    for name in ("train", "test", "2020_train", "2020_test"):
        assert polygons_of(f"ctw1500_{name}") == [LINE]


def test_mlt_is_split_in_halves(root):
    for index in range(6):
        put(root / f"mlt2019/train_images/tr_img_{index}.jpg")
        put(root / f"mlt2019/train_gt_t13/tr_img_{index}.txt", f"{numbers(BOX)},Latin,A")
    train, test = ({r["image_id"] for r in load_dataset(f"mlt2019_{s}")} for s in ("train", "test"))
    assert (len(train), len(test), len(train | test)) == (3, 3, 6)


@pytest.mark.parametrize("orientation, first", [(6, [17, 2]), (3, [38, 17])])
def test_reported_labels_on_stored_pixels_follow_the_exif_turn(tmp_path, orientation, first):
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", (40, 20)).save(tmp_path / "img_1.jpg", exif=exif)
    put(tmp_path / "gt_img_1.txt", f"{numbers(BOX)},A")
    assert polygons_of(str(tmp_path))[0][0] == first


def test_a_dataset_is_a_name_a_path_or_labels_with_images(tmp_path):
    put(tmp_path / "here/gt_img_1.txt", f"{numbers(BOX)},A")
    put(tmp_path / "there/over/img_1.jpg")
    pair = str(tmp_path / "here"), str(tmp_path / "there/over")
    register_labels("my_own_name", *pair)
    assert polygons_of("my_own_name") == polygons_of(pair) == [BOX]
    DatasetCatalog.remove("my_own_name")


def test_photos_are_held_out_by_name_and_never_from_the_test_set(tmp_path):
    def held_out(folder):
        cfg = tiny_config(DATASETS__TRAIN=(str(write_dataset(folder, 8)),))
        train, val = training_splits(cfg)
        assert (len(train), len(val)) == (6, 2)
        return [record["image_id"] for record in val]

    assert held_out(tmp_path / "a") == held_out(tmp_path / "b")
    both, other = (str(tmp_path / "a"),), (str(tmp_path / "b"),)
    with pytest.raises(UserError, match=r"DATASETS\.VAL has no photos of its own"):
        training_splits(tiny_config(DATASETS__TRAIN=other, DATASETS__VAL=both, DATASETS__TEST=both))


def test_real_total_text_registers_itself(real_data):
    assert [len(load_dataset(f"total_text_{s}")) for s in ("val", "test")] == [80, 297]
