import json

import pytest
from pytest import approx

from tests.scoring.files import CORNERS, VIEWED, WORD, json_lines, photo, point_lists, record

STRAY = {"score": 0.35, "polygon": [[0, 70], [30, 70], [30, 90], [0, 90]]}


@pytest.fixture
def truth(tmp_path):
    return point_lists(tmp_path / "truth", img1=f"{WORD},word")


@pytest.fixture
def detect(tmp_path):
    return lambda *records: json_lines(tmp_path / "found.jsonl", *records)


@pytest.fixture
def scored(pbformer):
    def run(*arguments):
        outcome = pbformer("score", *arguments, "--json")
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return run


@pytest.fixture
def refused(pbformer):
    def run(*arguments):
        outcome = pbformer("score", *arguments)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
        return outcome.err

    return run


def test_json_has_the_figures_and_their_conditions(scored, truth, detect):
    assert scored(truth, detect(record("photos/img1.jpg", {}, STRAY)), "--threshold", 0.3) == {
        "precision": 0.5,
        "recall": 1,
        "f_measure": approx(2 / 3),
        "matched": 1,
        "truths": 1,
        "detections": 2,
        "protocol": "iou",
        "threshold": 0.3,
        "best_threshold": False,
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "F 0.6667  (iou protocol, no threshold;"),
        (["--protocol=deteval", "--threshold=0.5"], "F 1.0000  (deteval protocol, threshold 0.5;"),
        (["--protocol=mmocr"], "F 1.0000  (mmocr protocol, best threshold 0.4 "),
    ],
)
def test_a_printed_score_names_protocol_and_threshold(pbformer, truth, detect, options, expected):
    assert expected in pbformer("score", truth, detect(record("img1", {}, STRAY)), *options).out


def test_reversed_points_match_and_a_bow_tie_is_a_false_alarm(scored, truth, tmp_path):
    found = point_lists(tmp_path / "found", img1="42,60,182,60,182,31,42,31\n0,0,10,10,10,0,0,10")
    result = scored(truth, found)
    assert (result["matched"], result["detections"]) == (1, 2)


def test_backslashes_in_image_paths_change_nothing(scored, truth, detect):
    assert scored(truth, detect(record("C:\\data\\test\\img1.JPG")))["f_measure"] == 1


@pytest.mark.parametrize("with_photo", [False, True])
@pytest.mark.parametrize("orientation", [3, 6])
def test_detections_are_mapped_to_labels_on_stored_pixels(
    scored, truth, detect, orientation, with_photo
):
    if with_photo:
        photo(truth / "img1.jpg", orientation)
    found = detect(record("img1.jpg", orientation=orientation))
    assert scored(truth, found, "--protocol", "tiou")["f_measure"] == approx(1)


def test_the_photo_gives_the_orientation_if_the_detections_dont(scored, truth, tmp_path):
    photo(truth / "img1.jpg", 6)
    found = point_lists(tmp_path / "found", img1="69,42,69,182,40,182,40,42")
    assert scored(truth, found, "--detections-format", "points:viewed")["f_measure"] == 1


def test_an_image_without_an_entry_is_missed_and_reported(pbformer, truth, detect):
    (truth / "img2.txt").write_text(f"{WORD},word")
    outcome = pbformer("score", truth, detect(record("img1.jpg")))
    assert "recall 0.5000" in outcome.out
    assert "1 of 2 labelled images have no entry, such as 'img2'" in outcome.err


def test_detections_that_belong_to_no_labels_are_refused(refused, truth, detect):
    assert "no labels, for 'img9'" in refused(truth, detect(record("img1"), record("img9")))
    message = refused(truth, detect(record("other.jpg")))
    assert all(part in message for part in ("found.jsonl", "'other'", "'img1'"))


def test_detections_on_a_resized_photo_are_refused(refused, truth, detect):
    photo(truth / "img1.jpg")
    found = detect(record("img1.jpg") | {"width": 400, "height": 200})
    assert "400 x 200 here, but 200 x 100" in refused(truth, found)


def test_a_broken_record_on_either_side_is_refused(refused, truth, tmp_path):
    broken = point_lists(tmp_path / "broken", img1=f"{WORD}\n1,2,x,4,5,6,7,8")
    assert "img1.txt:2" in refused(truth, broken)
    assert "img1.txt:2" in refused(broken, truth)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--protocol", "voc"], "choose from iou"),
        (["--threshold", "50"], "from 0 to 1"),
        (["--threshold", "0.5"], "without a score"),
        (["--protocol", "mmocr"], "without a score"),
        (["--protocol", "mmocr", "--threshold", "0.5"], "its own threshold"),
    ],
)
def test_options_that_cant_be_honoured_are_refused(refused, truth, options, cause):
    assert cause in refused(truth, truth, *options)


def test_a_report_is_never_written_over_labels(refused, truth):
    assert "not a score's report" in refused(truth, truth, "--report", truth / "img1.txt")
    assert (truth / "img1.txt").read_text() == f"{WORD},word"


# Two words that span CORNERS.
HALVES = [[[x, 31], [x + 60, 31], [x + 60, 60], [x, 60]] for x in (42, 122)]


def with_line(image, orientation=1):
    found = record(image, *({"polygon": half} for half in HALVES), orientation=orientation)
    return found | {"lines": [{"polygon": VIEWED[orientation][1], "score": 0.8, "words": [0, 1]}]}


@pytest.mark.parametrize("orientation", [1, 6])
def test_lines_are_scored_against_labels_as_they_stand(scored, truth, detect, orientation):
    found = detect(with_line("img1.jpg", orientation))
    assert scored(truth, found)["f_measure"] == 0
    result = scored(truth, found, "--level", "lines")
    assert (result["f_measure"], result["level"]) == (1, "lines")
    assert scored(truth, found, "--level", "lines", "--threshold", 0.85)["detections"] == 0


def test_a_groups_words_are_one_line_of_truth(scored, detect, tmp_path):
    shapes = [{"points": half, "group_id": 0} for half in HALVES]
    truth = tmp_path / "img1.json"
    truth.write_text(json.dumps({"imagePath": "img1.jpg", "shapes": shapes}))
    found = detect(with_line("img1.jpg"))
    assert scored(truth, found)["matched"] == 2
    result = scored(truth, found, "--level", "lines", "--protocol", "tiou")
    assert (result["truths"], result["f_measure"]) == (1, approx(1))


def test_only_our_own_detections_must_have_lines(refused, scored, truth, detect):
    assert 'has no "lines"' in refused(truth, detect(record("img1.jpg")), "--level", "lines")
    assert scored(truth, truth, "--level", "lines")["f_measure"] == 1


def test_y_first_points_are_noticed(refused, scored, truth, tmp_path):
    found = point_lists(tmp_path / "found", img1=",".join(f"{y},{x}" for x, y in CORNERS))
    assert "points-yx" in refused(truth, found)
    assert scored(truth, found, "--detections-format", "points-yx")["f_measure"] == 1
    assert scored(truth, found, "--detections-format", "points")["f_measure"] == 0


@pytest.mark.parametrize(
    ("files", "counts", "tiou"),
    [
        (("ctw1500-gt", "det_ctw1500"), [2504, 3068, 3340], [0.572, 0.520, 0.545]),
        (("total-text-gt", "total-text_baseline"), [1553, 2214, 1932], [0.619, 0.479, 0.540]),
    ],
)
def test_published_scores(scored, real_data, files, counts, tiou):
    paths = [real_data / "scoring" / f"{name}.zip" for name in files]
    result = scored(*paths)
    assert [result[key] for key in ("matched", "truths", "detections")] == counts
    result = scored(*paths, "--protocol", "tiou")
    assert [result[key] for key in ("precision", "recall", "f_measure")] == approx(tiou, abs=0.001)


@pytest.mark.parametrize(
    ("label", "read", "right"),
    [
        ("Word", "WORD.", True),
        ("it's", "(It\N{RIGHT SINGLE QUOTATION MARK}s)", True),
        ("Tổng", "To\u0302\u0309ng", True),
        ("Shakeys", "Shakey's", True),
        ("Tổng", "Tng", False),
        ("(.5)", "5", False),
        ("(.5)", "5", False),
        ("12.50", "1250", False),
        ("?", "!", False),
        ("word", "", False),
    ],
)
def test_with_read_a_match_must_have_the_right_text(scored, detect, tmp_path, label, read, right):
    truth = point_lists(tmp_path / "truth", img1=f"{WORD},{label}")
    found = detect(record("img1.jpg", {"text": read}, STRAY | {"text": "x"}))
    result = scored(truth, found, "--read")
    assert (result["matched"], result["truths"], result["detections"]) == (right, 1, 2)
    assert result["read"] and scored(truth, found)["matched"] == 1


def test_the_report_shows_what_was_misread(scored, truth, detect, tmp_path):
    found, report = detect(record("img1.jpg", {"text": "<b>ward"})), tmp_path / "report.html"
    scored(truth, found, "--read", "--report", report)
    page = report.read_text("utf-8")
    assert page.count("<bdi>word</bdi> → <bdi>&lt;b&gt;ward</bdi>") == 2 and "deteval" not in page


def test_read_needs_texts_on_both_sides(refused, truth, detect, tmp_path):
    assert "detect --read" in refused(truth, detect(record("img1.jpg", {})), "--read")
    found = detect(record("img1.jpg", {"text": "word"}))
    assert "no transcriptions" in refused(point_lists(tmp_path / "x", img1=WORD), found, "--read")
    assert "deteval" in refused(truth, found, "--read", "--protocol", "deteval")
