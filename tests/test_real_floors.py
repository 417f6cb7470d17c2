"""Floors under the shipped models' accuracy on real photos and pages, a little below the docs'."""

import re
from collections import Counter
from functools import cache

import pytest

from projects_pbformer import TextDetector
from projects_pbformer.labels import Frame, Label, read_labels
from projects_pbformer.scoring import score

TOTAL_TEXT = "total_text/txt_format/Val"


@cache
def detector(model, read=False):
    return TextDetector(model, read=read)


def results(folder, count, *options):
    for image in read_labels(folder).images[:count]:
        yield image.labels_in(Frame.VIEWED), detector(*options)(image.path)


@pytest.mark.parametrize(
    ("model", "labels", "count", "level", "floor"),
    [
        ("mobile", TOTAL_TEXT, 80, "words", 0.845),
        ("mobile", "icdar2015/val", 100, "words", 0.75),
        ("mobile", "born_digital/val", 60, "words", 0.845),
        ("mobile", "au_mstr/val", 59, "words", 0.855),
        ("mobile", "korean_streets/val", 50, "words", 0.68),
        ("mobile", "docbank/val", 4, "words", 0.935),
        ("mobile", "funsd/val", 10, "words", 0.85),
        ("mobile", "sroie/val", 15, "lines", 0.895),
        ("resnet18", TOTAL_TEXT, 40, "words", 0.795),
        ("resnet50", TOTAL_TEXT, 20, "words", 0.765),
    ],
)
def test_text_is_found(real_data, model, labels, count, level, floor):
    pairs = [
        (truths, [Label(found.polygon) for found in (page.lines if level == "lines" else page)])
        for truths, page in results(real_data / labels, count, model)
    ]
    assert score(pairs).f_measure >= floor


@pytest.mark.parametrize(
    ("labels", "count", "floor"),
    [("sroie/val", 6, 0.98), ("funsd/val", 4, 0.965), ("xfund_zh/val", 2, 0.935)],
)
def test_characters_are_read(real_data, labels, count, floor):
    def characters(text):
        return Counter(re.sub(r"\s", "", text).upper())

    shared = total = 0
    for truths, page in results(real_data / labels, count, "mobile", True):
        true = characters("".join(label.text for label in truths if not label.ignored))
        read = characters(page.text)
        shared, total = shared + 2 * (true & read).total(), total + (true + read).total()
    assert shared / total >= floor
