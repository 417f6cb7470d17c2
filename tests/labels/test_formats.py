import re

import numpy as np
import pytest

from projects_pbformer.errors import UserError
from projects_pbformer.labels import FORMATS, read_detections, read_labels
from tests.labels.samples import (
    BLUR,
    LINE,
    SAMPLES,
    TEXT_FORMATS,
    WORD,
    coco,
    commas,
    contents,
    dumps,
    flat,
    kinds,
    labelme,
    matlab,
    write,
    write_sample,
    write_zip,
)

SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "spaces after commas": lambda text: re.sub(r"(?<=\d),", ", ", text),
    "decimals": lambda text: re.sub(r"\b(\d0)\b", r"\1.0", text),
}


def read_one(path, content, **options):
    (image,) = read_labels(write(path, content), **options).require_intact().images
    return image


def test_every_format_has_a_sample():
    assert set(FORMATS) - set(SAMPLES) == {
        "alto",
        "points-yx",
        "pdf",
    }  # a PDF has test_pdf_labels.py


@pytest.mark.parametrize("format", SAMPLES)
def test_a_format_is_recognised_as_a_file_a_folder_and_an_archive(tmp_path, format):
    sample = SAMPLES[format]
    file = write_sample(tmp_path / "loose", format)
    stem, suffix = sample.file.split(".")
    members = {
        f"all\\{stem}.{suffix.upper()}": sample.content,
        f"__MACOSX/._{sample.file}": b"\xff",
    }
    for path in (file, file.parent, write_zip(tmp_path / "gt.ZIP", members)):
        found = read_labels(path)
        assert (found.format, found.defects) == (format, [])
        assert [(i.name, contents(i)) for i in found.images] == [(sample.name, sample.labels)]


@pytest.mark.parametrize("change", SAVED_AS)
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, format, change):
    sample = SAMPLES[format]
    image = read_one(tmp_path / sample.file, SAVED_AS[change](sample.content))
    assert contents(image) == sample.labels


@pytest.mark.parametrize(
    ("spelt", "text", "ignored"),
    [
        ('u"it\'s"', "it's", False),
        (r"u'caf\xe9 [1], x: ['", "café [1], x: [", False),
        ("u'#1'", "#1", False),
        ("u'##'", "##", True),
        ("", "", True),
    ],
)
def test_total_text_transcriptions(tmp_path, spelt, text, ignored):
    record = f"x: [[10 70 70 10]], y: [[20 20 40 40]], ornt: [], transcriptions: [{spelt}]"
    assert contents(read_one(tmp_path / "img1.txt", record)) == [(WORD, text, ignored)]


def test_matlab_files_may_be_compressed_and_have_either_key(tmp_path):
    image = read_one(tmp_path / "gt_img1.mat", matlab("gt", do_compression=True))
    assert contents(image) == SAMPLES["total-text-mat"].labels


@pytest.mark.parametrize("text", ["1996", "1,000", "1,250,000", "12,50", "3,Main St", "0.5", ","])
def test_a_point_lists_text_can_be_a_number_or_hold_commas(tmp_path, text):
    image = read_one(tmp_path / "1.txt", f"{commas(BLUR)},sale\n{commas(WORD)},{text}")
    assert contents(image)[1] == (WORD, text, False)


def test_a_polygon_with_a_number_for_its_text_keeps_its_points(tmp_path):
    image = read_one(tmp_path / "1.txt", f"{commas(BLUR)},sale\n{commas(LINE)},055")
    assert contents(image)[1] == (LINE, "055", False)


def test_a_line_that_can_be_read_in_two_ways_is_reported(tmp_path):
    found = read_labels(write(tmp_path / "1.txt", f"{commas(BLUR)},a\n{commas(WORD)},12,50"))
    assert [(d.kind, d.line) for d in found.defects] == [("note", 2)]


def test_sixteen_points_are_not_taken_for_ctw1500(tmp_path):
    points = [[0, 21], *LINE, [0, 39]]
    assert contents(read_one(tmp_path / "1.txt", commas(points))) == [(points, "", False)]


def test_four_hashes_come_before_a_text(tmp_path):
    image = read_one(tmp_path / "1.txt", f"{commas(WORD)},####1,2,3,4,5\n{commas(BLUR)},#######")
    assert contents(image) == [(WORD, "1,2,3,4,5", False), (BLUR, "###", True)]


@pytest.mark.parametrize(
    ("tail", "score", "text"),
    [
        ("", None, ""),
        (",0.25", 0.25, ""),
        (",1", 1, ""),
        (",1e-05", 1e-5, ""),
        (",0.5,a", 0.5, "a"),
    ],
)
def test_a_detection_may_end_in_a_confidence(tmp_path, tail, score, text):
    (image,) = read_detections(write(tmp_path / "res_img_1.txt", commas(WORD) + tail)).images
    assert (contents(image), image.labels[0].score) == ([(WORD, text, False)], score)


def test_y_first_results_are_read_when_named(tmp_path):
    image = read_one(tmp_path / "1.txt", commas(np.flip(WORD, 1)), format="points-yx")
    assert contents(image) == [(WORD, "", False)]


def test_art_results_have_scores(tmp_path):
    results = dumps({"res_1": [], "res_2": [{"points": WORD, "confidence": 0.5}]})
    images = read_detections(write(tmp_path / "art.json", results)).images
    assert [[label.score for label in image.labels] for image in images] == [[], [0.5]]


def test_an_msra_box_turns_clockwise_about_its_centre(tmp_path):
    image = read_one(tmp_path / "1.gt", f"0 0 10 20 50 10 {np.arctan2(3, 4)}")
    assert image.labels[0].polygon == pytest.approx(
        np.array([[18, 6], [58, 36], [52, 44], [12, 14]])
    )


def test_bezier_curves_and_coded_text(tmp_path):
    controls = [0, 30, 10, 0, 20, 0, 30, 30, 30, 50, 20, 50, 10, 50, 0, 50]
    record = {"bezier_pts": controls, "bbox": [0, 0, 1, 1], "rec": [40, 73, 0, 95, 96, 96]}
    (label,) = read_one(tmp_path / "a.json", coco(record)).labels
    top, bottom = np.split(label.polygon, 2)
    assert top[:, 1] == pytest.approx(30 - 90 * (top[:, 0] / 30) * (1 - top[:, 0] / 30))
    assert bottom[[0, -1]].tolist() == [[30, 50], [0, 50]]
    assert label.text == "Hi \ufffd"


@pytest.mark.parametrize(
    "record",
    [
        {"polys": flat(WORD)},
        {"segmentation": flat(WORD)},
        {"segmentation": WORD},
        {"segmentation": [], "bbox": [10, 20, 60, 20]},
        {"bbox": [30, 0, 20, 60], "attributes": {"rotation": 90}},
        {"segmentation": {"counts": [1], "size": [1, 1]}, "bbox": [10, 20, 60, 20], "iscrowd": 1},
        {"segmentation": [[10, 20, 30, 20, 10, 40], [50, 20, 70, 20, 70, 40, 50, 40]]},
    ],
)
def test_coco_outlines(tmp_path, record):
    ((points, _, _),) = contents(read_one(tmp_path / "a.json", coco(record)))
    assert set(map(tuple, points)) == set(map(tuple, WORD))


def test_paddleocr_takes_a_number_for_a_text_and_spaces_in_a_path(tmp_path):
    image = read_one(tmp_path / "a.txt", f'my [1].jpg\t[{{"transcription": 0, "points": {WORD}}}]')
    assert (image.name, contents(image)) == ("my [1]", [(WORD, "0", False)])


def test_a_labelme_circle(tmp_path):
    shape = {"label": "o", "shape_type": "circle", "points": [[30, 30], [33, 34]]}
    (label,) = read_one(tmp_path / "1.json", labelme(shape)).labels
    assert np.linalg.norm(label.polygon - 30, axis=1) == pytest.approx(5)


def test_our_detections_keep_their_orientation_and_size(tmp_path):
    line = SAMPLES["pbformer"].content.replace('"orientation": 1', '"orientation": 6')
    (image,) = read_detections(write(tmp_path / "out", line)).images
    assert (image.frame, image.orientation, image.size) == ("viewed", 6, (80, 60))
    assert image.labels[0].score == 0.75


def test_other_files_in_a_folder_get_a_note(tmp_path):
    write_sample(tmp_path, "points")
    write(tmp_path / "README.txt", "Labels for our shop signs")
    write_zip(tmp_path / "backup.zip", {})
    found = read_labels(tmp_path)
    assert (len(found.images), kinds(found)) == (1, ["note", "note"])


def test_a_folder_of_two_formats_needs_one_to_be_named(tmp_path):
    write_sample(tmp_path, "coco")
    write_sample(tmp_path, "points")
    with pytest.raises(UserError, match=r"several formats: points .* coco .*--format"):
        read_labels(tmp_path)
    assert kinds(read_labels(tmp_path, format="coco")) == ["note"]
    with pytest.raises(UserError, match="no format is called 'yolo'"):
        read_labels(tmp_path, format="yolo")
