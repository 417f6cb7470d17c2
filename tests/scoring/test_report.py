from dataclasses import replace
from html.parser import HTMLParser

import numpy as np

from projects_pbformer.labels import LabelledImage
from projects_pbformer.scoring import compare, match, score
from projects_pbformer.scoring.report import render_report
from projects_pbformer.scoring.report.charts import curve, recall_by_curvature, recall_by_size
from tests.scoring.files import VIEWED, WORD, json_lines, photo, point_lists, record
from tests.scoring.shapes import arc, box


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def page(truths, detections):
    comparison = compare(truths, detections)
    return Page(render_report(comparison, score(comparison.pairs), "truth", "found"))


def test_the_command_draws_mistakes_on_the_photo_as_it_is_viewed(pbformer, tmp_path):
    lines = f"{WORD},word\n0,0,20,0,20,9,0,9,lost\n0,80,20,80,20,99,0,99,###"
    truth = point_lists(tmp_path / "truth", img1=lines)
    photo(truth / "img1.jpg", 6)
    stray = {"polygon": [[0, 180], [9, 180], [9, 199], [0, 199]]}
    found = json_lines(tmp_path / "found.jsonl", record("img1.jpg", {}, stray, orientation=6))
    assert pbformer("score", truth, found, "--report", tmp_path / "new/page.html").status == 0

    report = Page((tmp_path / "new/page.html").read_text(encoding="utf-8"))
    drawn = {p["class"]: np.array(p["points"].split(), dtype=float) for p in report.all("polygon")}
    assert set(drawn) == {"hit", "miss", "alarm", "ignored"}
    assert drawn["hit"].reshape(-1, 2).tolist() == VIEWED[6][1]
    assert drawn["miss"].tolist() == [100, 0, 100, 20, 91, 20, 91, 0]
    (image,) = report.all("image")
    assert (image["width"], image["height"]) == ("100", "200")
    links = [a[key] for _, a in report.elements for key in ("href", "src") if key in a]
    assert [link[:5] for link in links] == ["data:"]


def test_names_and_transcriptions_stay_text():
    name, words = '"><b onclick="x">{{ 1 }}', "</title><script>alert(1)</script> & 文字"
    truths = [LabelledImage(name, [box(0, 10, text=words)])]
    report = page(truths, [])
    assert name in report.text
    assert words in report.text
    assert not report.all("script") + report.all("b")


def test_the_worst_photos_come_first_and_perfect_ones_not_at_all():
    words = [box(20 * n, 20 * n + 10) for n in range(20)]
    truths = [LabelledImage(f"p{n}", words[:n]) for n in range(20)]
    report = page(truths, [truths[19]])
    names = [svg["aria-label"] for svg in report.all("svg")[1:]]
    assert names == [f"p{n}" for n in range(18, 6, -1)]
    assert "no scores" in report.text
    assert "No photo has a mistake" in page(truths, truths).text


def test_a_photo_that_cant_be_decoded_leaves_its_outlines(tmp_path):
    (tmp_path / "a.jpg").write_text("not a photo")
    report = page([LabelledImage("a", [box(0, 10)], tmp_path / "a.jpg")], [])
    assert "not a readable" in report.text
    assert len(report.all("polygon")) == 1


def test_the_detections_lead_to_the_photo_if_the_labels_dont(tmp_path):
    photo(tmp_path / "a.jpg")
    truths = [LabelledImage("a", [box(0, 10)])]
    assert page(truths, [LabelledImage("a", [], tmp_path / "a.jpg")]).all("image")
    assert "photo not found" in page(truths, [LabelledImage("a", [], tmp_path / "b.jpg")]).text


def test_recall_is_split_by_size_and_by_curvature():
    truths = [box(0, 50), box(0, 500, top=500, bottom=520), arc(120), box(0, 9, ignored=True)]
    image, matching = LabelledImage("a", truths, size=(1000, 600)), match(truths, truths[:2])

    def filled(chart):
        return {bar.name: (bar.found, bar.truths) for bar in chart.bars if bar.truths}

    by_share = {"up to 5%": (1, 1), "10 to 20%": (0, 1), "over 40%": (1, 1)}
    assert filled(recall_by_size([image], [matching])) == by_share
    assert "over 256 px" in filled(recall_by_size([replace(image, size=None)], [matching]))
    by_bend = {"up to 15°": (2, 2), "over 105°": (0, 1)}
    assert filled(recall_by_curvature([image], [matching])) == by_bend


def test_the_curve_has_a_point_for_each_score():
    detections = [box(0, 10, score=0.9), box(50, 60, score=0.6), box(20, 30, score=0.3)]
    pairs = [([box(0, 10), box(20, 30)], detections)]
    points = [(p.threshold, p.precision, p.recall) for p in curve(pairs, score(pairs))]
    assert points == [(0.3, 2 / 3, 1), (0.6, 0.5, 0.5), (0.9, 1, 0.5)]
