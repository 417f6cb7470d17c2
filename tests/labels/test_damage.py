"""Damaged files give a result or a clear error, and no record is dropped in silence."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.errors import UserError
from projects_pbformer.labels import files, read_detections, read_labels
from projects_pbformer.labels.summary import summarise
from tests.labels.samples import (
    SAMPLES,
    WORD,
    coco,
    commas,
    labelme,
    write,
    write_sample,
    write_zip,
)

GOOD = commas(WORD)
TOKENS = [*',[]{}"<>/#-.0 \t\n\0', "nan", "1e999", "9" * 30, "null", "\ufeff", "é", "٣", "x: ["]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 2**16),
        st.sampled_from([0, 1, 1, 2, 8, 10_000]),
        st.sampled_from(TOKENS).map(str.encode) | st.binary(max_size=2),
    ),
    min_size=1,
    max_size=4,
)
VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1, 2.5, 10**400, float("nan"), "", "a", "../\0", "\ud800"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("points"), inner),
    max_leaves=6,
)


def damage(content, edits):
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for position, length, replacement in edits:
        start = position % (len(data) + 1)
        data[start : start + length] = replacement
    return bytes(data)


def slots(node):
    """Every container and key of a JSON document."""
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [slot for key in keys for slot in [(node, key), *slots(node[key])]]


def assert_result_or_clear_error(name, content, format):
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder, name), content)
        for read, named in [(read_labels, format), (read_detections, None)]:
            try:
                found = read(path, format=named)
                summarise(found.images, queries=300, size=640, fits=0)
                found.require_intact()
            except UserError as error:
                assert str(error).startswith(str(path))
                assert str(error).isprintable()


@pytest.mark.parametrize("format", SAMPLES)
@given(edits=EDITS)
def test_damaged_bytes_never_give_a_traceback(format, edits):
    sample = SAMPLES[format]
    assert_result_or_clear_error(sample.file, damage(sample.content, edits), format)


@pytest.mark.parametrize("format", [f for f, sample in SAMPLES.items() if ".json" in sample.file])
@given(position=st.integers(0, 2**16), value=VALUES)
def test_any_value_anywhere_in_json_never_gives_a_traceback(format, position, value):
    document = json.loads(SAMPLES[format].content)
    places = slots(document)
    node, key = places[position % len(places)]
    node[key] = value
    assert_result_or_clear_error(SAMPLES[format].file, json.dumps(document), format)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    members = {f"gt_{number}.txt": SAMPLES["points"].content for number in (1, 2)}
    return write_zip(tmp_path_factory.mktemp("zip") / "gt.zip", members).read_bytes()


@given(edits=EDITS)
def test_a_damaged_archive_never_gives_a_traceback(archive, edits):
    assert_result_or_clear_error("gt.zip", damage(archive, edits), None)


@pytest.mark.parametrize(
    ("format", "bad", "line", "cause"),
    [
        ("points", "10,20,70,2O,70,40,10,40,a", 3, "field 4 is '2O'"),
        ("points", "10,20,70,20,70,40,10,a", 3, "7 coordinates"),
        ("points", "10,20,,20,70,40,10,40,a", 3, "field 3 is ''"),
        ("points", f"{GOOD},5,x,1,2,3,4,a", 3, "field 10 is 'x'"),
        ("points", "nan,20,70,20,70,40,10,40,a", 3, "field 1 is 'nan'"),
        ("points", "1e99,20,70,20,70,40,10,40,a", 3, "beyond 10,000,000"),
        ("total-text", "x: [[1 2]], y: [[1]], ornt: [], transcriptions: []", 4, "2 values of x"),
        ("total-text", "x: [[1 2 3]], y: [[1", 4, "expected x, y, ornt"),
        ("ctw1500", GOOD, 2, "expected 32 numbers, found 8"),
        ("mlt", f"{GOOD},Latin", 3, "found 9 fields"),
        ("msra-td500", "2 0 1 2 3", 3, "expected index"),
        ("paddleocr", '2.jpg\t[{"points": [[1, 2', 2, "not JSON"),
        ("paddleocr", '2.jpg\t[{"transcription": "a"}]', 2, r'texts\[0\]: "points" is missing'),
        ("pbformer", '{"image": "2.jpg", "texts": [], "orientation": 6}', 2, "needs its"),
    ],
)
def test_a_broken_record_gives_its_file_line_and_cause(tmp_path, format, bad, line, cause):
    sample = SAMPLES[format]
    found = read_labels(write(tmp_path / sample.file, sample.content + bad))
    assert sum(len(image.labels) for image in found.images) == len(sample.labels)
    with pytest.raises(UserError, match=f"{sample.file}:{line}: .*{cause}"):
        found.require_intact()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", coco({"image_id": 8}), r"annotations\[0\]: no image has the id 8"),
        ("a.json", coco({"segmentation": {"counts": "0"}, "bbox": [0, 0, 9, 9]}), "run-length"),
        ("a.json", labelme({"points": WORD, "shape_type": "mask"}), r"shapes\[0\]: a 'mask'"),
        ("a.json", '{"gt_1": [],\n"gt_1": []}', "'gt_1' occurs twice"),
        ("a.json", '{"images": [],\n"annotations": [', "a.json:2: not JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xml", '<a>\n<image file="1.jpg">\n<box/></image></a>', "a.xml:3: <box> has no <segs>"),
        ("a.txt", f"{GOOD},a\n{GOOD},é".encode("cp1252"), "a.txt:2: not UTF-8"),
        ("a.txt", "1.jpg\t[]\n1.jpg\t[]", "1.jpg already has a record"),
        ("a.txt", "0 0.5 0.5 0.2 0.1", "a.txt:1: not a known label format"),
        ("a.mat", b"MATLAB", "not a readable MATLAB file"),
        ("a.zip", b"PK", "not a readable zip"),
        ("a.tar.gz", b"", "only zip archives"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_gives_its_cause(tmp_path, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read_labels(write(tmp_path / name, content)).require_intact()


@pytest.mark.parametrize(
    ("format", "name", "content"),
    [("labelme", "shop.json", '{"sha'), ("points", "gt_2.txt", "?"), ("points", "a.txt", b"\xff")],
)
def test_a_damaged_file_among_good_ones_is_not_passed_over(tmp_path, format, name, content):
    write_sample(tmp_path, format)
    write(tmp_path / name, content)
    with pytest.raises(UserError, match=f"{name}:1: "):
        read_labels(tmp_path).require_intact()


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ARCHIVE_BYTES", "MAX_ARCHIVE_FILES"])
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, archive, limit):
    monkeypatch.setattr(files, limit, 1)
    path = (
        write(tmp_path / "gt.zip", archive)
        if "ARCHIVE" in limit
        else write_sample(tmp_path, "coco")
    )
    with pytest.raises(UserError, match="over the limit"):
        read_labels(path)
