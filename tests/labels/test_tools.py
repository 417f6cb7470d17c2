"""Files as label tools and spreadsheets write them."""

import csv
import json
from io import StringIO

import numpy as np
import pytest

from projects_pbformer.errors import UserError
from projects_pbformer.labels import Frame, pair_by_name, read_detections, read_labels
from tests.labels.samples import (
    BLUR,
    CORNER,
    LINE,
    SAMPLES,
    WORD,
    coco,
    commas,
    contents,
    dumps,
    flat,
    kinds,
    labelme,
    region,
    task,
    write,
    write_photo,
)

TURNED = [[52, 8], [52, 40], [36, 40], [36, 8]]  # CORNER as it is viewed, with orientation 6


def only(path, content, read=read_labels, **options):
    (image,) = read(write(path, content), **options).require_intact().images
    return image


def label_studio_coco(*annotations, **image):
    document = json.loads(coco(*annotations, **image))
    return dumps(document | {"info": {"contributor": "Label Studio"}})


@pytest.mark.parametrize("stated", [(80, 60), (60, 80)])
def test_label_studios_coco_is_on_the_viewed_photo_whatever_size_it_states(tmp_path, stated):
    write_photo(tmp_path / "images/0a1b2c3d-1.jpg", 6)
    photo = {"file_name": "images/0a1b2c3d-1.jpg", "width": stated[0], "height": stated[1]}
    image = only(tmp_path / "result.json", label_studio_coco({"polys": TURNED}, **photo))
    assert image.labels_in(Frame.STORED)[0].polygon.tolist() == CORNER


def test_label_studios_coco_is_scored_and_converted_to_without_its_photos(pbformer, tmp_path):
    low = [[5, 62], [50, 62], [50, 78], [5, 78]]  # below the height that the file states
    photo = {"file_name": "images/0a1b2c3d-1.jpg", "width": 80, "height": 60}
    truth = write(tmp_path / "result.json", label_studio_coco({"polys": low}, **photo))
    record = {"image": "mine/1.jpg", "width": 60, "height": 80, "orientation": 6}
    found = write(tmp_path / "found.jsonl", dumps(record | {"texts": [{"polygon": low}]}))
    assert read_labels(truth).defects == []
    assert "F 1.0000" in pbformer("score", truth, found).out
    pbformer("convert", found, "--to", "coco", "--ids", truth, "--out", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())[0]["segmentation"] == [flat(low)]


def test_a_label_studio_box_turns_about_its_first_corner(tmp_path):
    shape = {"x": 50, "y": 10, "width": 25, "height": 10, "rotation": 90}
    parts = [{}, {"labels": ["Text"]}, {"text": ["two", "rows"]}]
    others = [{"type": "relation"}, {"id": "c", "value": {"choices": ["night"]}}]
    content = dumps([task(*(region("a", None, **shape, **part) for part in parts), *others)])
    expected = [([[40, 6], [40, 26], [34, 26], [34, 6]], "two rows", False)]
    assert contents(only(tmp_path / "a.json", content)) == expected


@pytest.mark.parametrize(
    ("address", "photo"),
    [
        ("/data/upload/3/0a1b2c3d-my_sign_2.jpg", "my sign (2).jpg"),
        ("/data/upload/3/0a1b2c3d-my_sign_2.jpg", "0a1b2c3d-my_sign_2.jpg"),
        ("/data/local-files/?d=signs/my%20sign.jpg", "my sign.jpg"),
        ("https://example.com/signs/1.jpg?signature=a.b", "signs/1.jpg"),
        ("s3://bucket/1.jpg", "1.jpg"),
    ],
)
def test_label_studios_addresses_lead_to_the_photo(tmp_path, address, photo):
    path = write_photo(tmp_path / "photos" / photo, 6)
    content = dumps([task(region("a", TURNED, (60, 80)), photo=address)])
    image = only(tmp_path / "a.json", content, images=tmp_path / "photos")
    assert image.path == path
    assert image.labels_in(Frame.STORED)[0].polygon == pytest.approx(np.array(CORNER))
    found = only(tmp_path / "b.jsonl", dumps({"image": photo, "texts": []}), read_detections)
    assert pair_by_name([image], [found]).pairs


def test_an_unlabelled_task_is_no_example_without_text(tmp_path):
    old = {"result": [region("a", BLUR)], "updated_at": "2024-01-01"}
    recent = {"result": [region("a", WORD)], "updated_at": "2025-01-01"}
    tasks = [
        task(photo="skipped.jpg", annotations=[{"result": [], "was_cancelled": True}]),
        task(photo="waiting.jpg", annotations=[], predictions=[old]),
        task(photo="blank.jpg"),
        task(photo="twice.jpg", annotations=[recent, old]),
    ]
    found = read_labels(write(tmp_path / "a.json", dumps(tasks)))
    expected = {"blank": [], "twice": [(WORD, "", False)]}
    assert {image.name: contents(image) for image in found.images} == expected
    assert kinds(found) == ["note"] * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dumps([{"ocr": "1.jpg", "annotator": 1, "annotation_id": 1}]), "JSON-MIN"),
        (dumps([task(region("a", None, rle=[0]) | {"type": "brushlabels"})]), "'brushlabels'"),
        (
            coco({"segmentation": {"counts": [1]}, "iscrowd": 1, "attributes": {"occluded": 0}}),
            "run-length",
        ),
        (json.dumps(json.loads(SAMPLES["pbformer"].content), indent=2), "on one line"),
    ],
    ids=["json-min", "brush", "cvat mask", "jq"],
)
def test_exports_that_cant_be_read_name_the_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        only(tmp_path / "a.json", content)


def test_cvat_has_texts_in_attributes_and_photos_in_a_folder_for_each_subset(tmp_path):
    shapes = [{"polys": p, "attributes": {"text": t}} for p, t in [(WORD, "a"), (BLUR, "###")]]
    photos = [write_photo(tmp_path / f"images/{each}/img_1.jpg") for each in ("Test", "default")]
    for photo in photos:
        write(tmp_path / f"annotations/instances_{photo.parent.name}.json", coco(*shapes))
    found = read_labels(tmp_path)
    assert ([image.path for image in found.images], found.defects) == (photos, [])
    assert contents(found.images[0]) == [(WORD, "a", False), (BLUR, "###", True)]


def test_x_anylabeling_has_texts_in_descriptions_and_a_difficult_flag(tmp_path):
    expected = [(WORD, "SALE", False), (BLUR, "hm", True)]
    shapes = [{"points": p, "description": t, "difficult": i} for p, t, i in expected]
    own = labelme(*(shape | {"label": "sign", "shape_type": "quadrilateral"} for shape in shapes))
    assert contents(only(tmp_path / "1.json", own)) == expected
    exported = "1.jpg\t" + dumps(shapes).replace("description", "transcription")
    assert contents(only(tmp_path / "Label.txt", exported)) == expected


def sheet(rows, delimiter, quoting):
    """Rows as a spreadsheet saves them: all as wide as the widest, here with one to spare."""
    width, stream = max(map(len, rows)) + 1, StringIO()
    writer = csv.writer(stream, delimiter=delimiter, quoting=quoting)
    writer.writerows([*row, *[""] * (width - len(row))] for row in [*rows, []])
    return stream.getvalue()


TEXTS = [(WORD, 'a; "b", c,', False), (LINE, "1996", False), (BLUR, "###", True)]
QUADRILATERALS = [TEXTS[0], (CORNER, "12,50", False), TEXTS[2]]
TABLES = {
    "points": ([[*flat(p), t] for p, t, _ in TEXTS + QUADRILATERALS], TEXTS + QUADRILATERALS),
    "mlt": ([[*flat(p), "Latin", t] for p, t, _ in QUADRILATERALS], QUADRILATERALS),
    "ctw1500": ([[10, 20, 70, 46, *flat(np.subtract(LINE, [10, 20]))]], [(LINE, "", False)]),
}


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize(("delimiter", "suffix"), [(",", "csv"), (";", "txt"), ("\t", "tsv")])
@pytest.mark.parametrize("format", TABLES)
def test_a_table_saved_by_a_spreadsheet(tmp_path, format, delimiter, suffix, quoting):
    rows, expected = TABLES[format]
    content = sheet([["x1", "y1", "x2", "y2"], *rows], delimiter, quoting)
    write(tmp_path / f"1.{suffix}", f"sep={delimiter}\n{content}")
    found = read_labels(tmp_path)
    assert (found.format, contents(found.images[0]), found.defects) == (format, expected, [])


def test_decimal_commas_are_read_unless_they_may_mark_thousands(tmp_path):
    (label,) = only(tmp_path / "1.txt", "10,5;20;70;20;70;40;10;40;0,75", read_detections).labels
    assert (label.polygon[0, 0], label.score) == (10.5, 0.75)
    with pytest.raises(UserError, match=r"1.txt:1: the comma in '1,250' may mark thousands"):
        only(tmp_path / "1.txt", "10;20;1,250;20;1,250;40;10;40;a")


@pytest.mark.parametrize("text", ['"SCAN"', '"Open', '5" nail', '"a" or "b"', "a;b;c;d", "road,"])
def test_a_plain_list_keeps_its_quotation_marks_and_separators(tmp_path, text):
    image = only(tmp_path / "1.txt", f"{commas(BLUR)},sale\n{commas(WORD)},{text}")
    assert image.labels[1].text == text


def test_a_spreadsheet_beside_the_labels_is_passed_over(tmp_path):
    write(tmp_path / "1.txt", f"{commas(WORD)},sale")
    write(tmp_path / "split_2024.csv", "photo,split\n1.jpg,train")
    assert kinds(read_labels(tmp_path)) == ["note"]


@pytest.mark.parametrize(
    ("name", "heading", "tails"),
    [
        ("a.csv", "", ['"Yes, no",en,ok', "125,en,ok"]),
        ("a.csv", "", ['"Yes, no",1', "125,2"]),
        ("a.csv", "x1,y1,x2,y2,x3,y3,x4,y4,id,Text,note", ['1,"Yes, no",', "2,125,blurred"]),
        ("a.txt", "x1,y1,x2,y2,x3,y3,x4,y4,sign,note", ['"Yes, no",new', "125,"]),
        ("a.tsv", "", ["Yes, no\tblurred", "125\t"]),
    ],
)
def test_a_spreadsheets_other_columns_are_no_part_of_the_text(tmp_path, name, heading, tails):
    separator = "\t" if name.endswith("tsv") else ","
    corners = separator.join(map(str, [10, 10, 130, 10, 130, 30, 10, 30]))
    table = [heading, *(corners + separator + tail for tail in tails)]
    labels = only(tmp_path / name, "\n".join(table)).labels
    assert [(label.text, len(label.polygon)) for label in labels] == [("Yes, no", 4), ("125", 4)]
