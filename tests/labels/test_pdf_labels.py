"""A born-digital PDF's own text as its labels."""

import json

import numpy as np
import pytest

from projects_pbformer import UserError
from projects_pbformer.images import read_photo
from projects_pbformer.labels import read_labels
from tests.documents import typeset_pdf

FIRST = """BT /F 12 Tf 20 150 Td (Total due - 487.86) Tj 180 0 Td (EUR) Tj ET
BT /F 12 Tf 20 120 Td (Contents . . . . . . 12) Tj ET
BT /F 12 Tf 0 1 -1 0 280 20 Tm (Side note) Tj ET
BT /F 12 Tf 3 Tr 20 60 Td (hidden) Tj ET"""
SECOND = "BT /F 1 Tf 14 0 0 14 58.2 90 Tm (page) Tj ET BT /F 14 Tf 20 90 Td (Next) Tj ET"


@pytest.mark.parametrize("entries", ["", "/Rotate 90", "/CropBox [10 10 290 190]", "/UserUnit 2"])
def test_words_and_lines_lie_on_their_ink(tmp_path, entries):
    (tmp_path / "a.pdf").write_bytes(typeset_pdf([FIRST, SECOND], entries))
    first, second = read_labels(tmp_path).require_intact().images
    lines = [line.text for line in first.lines]
    assert lines == ["Total due - 487.86", "EUR", "Contents ...... 12", "Side note"]
    assert [word.group for word in first.labels] == [0, 0, 0, 0, 1, 2, 2, 2, 3, 3]
    assert (second.name, second.page, len(second.lines)) == ("a.pdf#2", 2, 1)

    ink = read_photo(first.path, first.page).rgb[..., 0] < 128
    assert ink.shape[::-1] == first.size
    for word in first.labels:
        (left, top), (right, bottom) = np.sort(word.polygon.round().astype(int), axis=0)[[0, -1]]
        assert ink[top:bottom, left:right].any()
        ink[top:bottom, left:right] = False
    assert not ink.any()


def test_detections_on_a_pdf_are_scored_against_its_text(pbformer, tmp_path):
    (file := tmp_path / "a.pdf").write_bytes(typeset_pdf([SECOND, SECOND]))
    (tmp_path / "found.jsonl").write_text(pbformer("detect", file).out)
    report = tmp_path / "report.html"
    scored = pbformer("score", file, tmp_path / "found.jsonl", "--json", "--report", report)
    assert (json.loads(scored.out)["matched"], json.loads(scored.out)["truths"]) == (4, 4)
    assert pbformer("inspect", file, "--draw", tmp_path / "drawn").status == 0
    assert len(list((tmp_path / "drawn").iterdir())) == 2


def test_a_pdf_beside_other_labels_is_passed_over(tmp_path):
    (tmp_path / "paper.pdf").write_bytes(typeset_pdf([SECOND]))
    (tmp_path / "gt_1.txt").write_text("1,1,9,1,9,5,1,5,word")
    assert read_labels(tmp_path).format == "points"


def test_a_damaged_pdf_is_a_broken_record(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4 and no more")
    with pytest.raises(UserError, match=r"a\.pdf: damaged"):
        read_labels(tmp_path).require_intact()
