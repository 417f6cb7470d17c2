from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from projects_pbformer.errors import UserError
from projects_pbformer.geometry import iou
from projects_pbformer.scoring import PROTOCOLS, Matching, match, score, sweep
from tests.scoring.shapes import box, polygon


def figures(truths, detections, protocol="iou", threshold=None):
    result = score([(truths, detections)], protocol, threshold)
    return result.precision, result.recall


def test_iou_must_be_above_a_half():
    assert figures([box(0, 100)], [box(0, 51)]) == (1, 1)
    assert figures([box(0, 100)], [box(0, 50)]) == (0, 0)


def test_a_truth_takes_the_first_free_detection_not_the_best():
    # The first truth takes the only detection that would have suited the second.
    truths, detections = [box(0, 100), box(40, 140)], [box(25, 125), box(0, 100)]
    assert match(truths, detections) == Matching({0: 0}, misses=[1], false_alarms=[1], dropped=[])
    assert match(truths, detections[::-1]).hits == {0: 0, 1: 1}


def test_a_detection_is_dropped_when_most_of_it_is_in_one_ignored_region():
    truths = [box(0, 100, ignored=True), box(100, 200, ignored=True)]
    detections = [box(49, 149), box(50, 150), box(10, 20, score=0.1)]
    assert match(truths, detections, 0.5) == Matching({}, misses=[], false_alarms=[1], dropped=[0])
    result = score([(truths, detections)])
    assert (result.truths, result.detections) == (0, 1)


def test_counts_are_pooled_over_images():
    words = [box(0, 10), box(20, 30), box(40, 50)]
    result = score([(words, words), (words[:1], []), ([], words[:2]), ([], [])])
    assert (result.matched, result.truths, result.detections) == (3, 4, 5)
    assert (result.precision, result.recall, result.f_measure) == approx((3 / 5, 3 / 4, 2 / 3))


def test_a_score_at_the_threshold_counts():
    detections = [box(0, 10, score=0.5), box(20, 30, score=0.49)]
    assert figures([box(0, 10)], detections, threshold=0.5) == (1, 1)


@pytest.mark.parametrize(
    ("others", "detection", "expected"),
    [
        ([], box(0, 80), (0.8, 0.8 * 0.8)),
        ([], box(0, 99.5), (0.995, 0.995)),  # a cut of under 1% is forgiven
        ([], box(0, 125), (0.8, 0.8)),
        ([box(110, 200, ignored=True)], box(0, 125), (0.8 * (1 - 15 / 125), 0.8)),
        # Only 100..125 is astray, and it counts once though two labels cover part of it.
        ([box(90, 200), box(110, 200)], box(0, 125), (0.8 * (1 - 25 / 125), 0.8 / 3)),
    ],
)
def test_tiou(others, detection, expected):
    assert figures([box(0, 100), *others], [detection], "tiou") == approx(expected)


@pytest.mark.parametrize(
    ("truths", "detections", "expected"),
    [
        pytest.param([(0, 100)], [(0, 71)], (1, 1), id="covers enough"),
        pytest.param([(0, 100)], [(0, 70.4)], (0, 0), id="rounds down to the threshold"),
        pytest.param([(0, 61)], [(0, 100)], (1, 1), id="tight enough"),
        pytest.param([(0, 59)], [(0, 100)], (0, 0), id="too loose"),
        pytest.param([(0, 100)], [(0, 35), (50, 85)], (0.8, 0.8), id="split"),
        pytest.param([(0, 100)], [(0, 35), (50, 84)], (0, 0), id="split covers too little"),
        pytest.param([(0, 100)], [(0, 40), (40, 80), (80, 200)], (1.6 / 3, 0.8), id="stray part"),
        pytest.param([(0, 100)], [(0, 100), (0, 100)], (0.8, 0.8), id="duplicates are a split"),
        pytest.param([(0, 30), (70, 100)], [(0, 100)], (0.8, 0.8), id="merge"),
        pytest.param([(0, 30), (71, 100)], [(0, 100)], (0, 0), id="merge too loose"),
        pytest.param([(0, 50), (70, 120)], [(0, 100)], (0.8, 0.8), id="merge takes 0.6 of a word"),
        pytest.param([(0, 65), (70, 100)], [(0, 100)], (0.8, 0.8), id="merge with a main word"),
        pytest.param([(0, 100), (100, 200)], [(0, 110)], (1, 0.5), id="grazes a neighbour"),
        pytest.param([(0, 100), (100, 200)], [(35, 105)], (0, 0), id="one word is no merge"),
    ],
)
def test_deteval(truths, detections, expected):
    truths, detections = ([box(*span) for span in spans] for spans in (truths, detections))
    assert figures(truths, detections, "deteval") == approx(expected)


def test_mmocr_reports_its_best_threshold_and_says_so():
    truths = [box(20 * n, 20 * n + 10) for n in range(4)]
    hits = [replace(t, score=s) for t, s in zip(truths, (0.95, 0.75, 0.6, 0.2), strict=True)]
    pairs = [(truths, hits + [box(200, 210, score=s) for s in (0.55, 0.45, 0.35)])]
    by_hand = [6 / 10, 6 / 9, 6 / 8, 6 / 7, 4 / 6, 2 / 5, 2 / 5]  # 2 matched / (4 + detections)
    assert [s.f_measure for s in sweep(pairs, PROTOCOLS["mmocr"].thresholds)] == approx(by_hand)
    best = score(pairs, "mmocr")
    assert (best.threshold, best.f_measure) == (0.6, approx(6 / 7))
    assert "mmocr protocol, best threshold 0.6" in str(best)
    assert "iou protocol, threshold 0.6" in str(score(pairs, threshold=0.6))


def test_an_unknown_protocol_is_a_users_mistake():
    with pytest.raises(UserError, match="iou, tiou, deteval, mmocr"):
        score([], "voc")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_both_directions_of_points_match(protocol):
    one_way = polygon(42, 31, 182, 31, 182, 60, 42, 60)
    other_way = replace(one_way, polygon=one_way.polygon[::-1])
    assert figures([one_way], [other_way], protocol) == (1, 1)
    assert figures([other_way], [one_way], protocol) == (1, 1)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_bow_tie_is_scored_as_both_of_its_lobes(protocol):
    bow_tie = polygon(0, 0, 10, 10, 10, 0, 0, 10)
    assert figures([bow_tie], [bow_tie], protocol) == (1, 1)
    assert figures([box(50, 60)], [bow_tie, box(50, 60)], protocol) == (0.5, 1)


@pytest.mark.parametrize("flat", [polygon(), polygon(1, 1, 5, 5), polygon(0, 0, 2, 2, 4, 4)])
def test_an_outline_without_area_counts_and_matches_nothing(flat):
    assert figures([flat, box(0, 10)], [flat, box(0, 10)]) == (0.5, 0.5)


scribbles = st.builds(
    lambda points, **fields: polygon(*points, **fields),
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=2, max_size=6),
    score=st.sampled_from([0.2, 0.5, 0.8]),
)
boxes = st.builds(box, st.integers(0, 4), st.integers(5, 9), score=st.floats(0, 1))
images = st.lists(scribbles | boxes, max_size=5)


@given(images, images)
def test_the_tree_finds_what_trying_every_pair_finds(truths, detections):
    hits = {}
    for row, truth in enumerate(truths):
        for column, detection in enumerate(detections):
            if column not in hits.values() and iou(truth.polygon, detection.polygon) > 0.5:
                hits.setdefault(row, column)
    assert match(truths, detections).hits == hits


@given(images, images, st.sampled_from(["iou", "tiou", "deteval"]))
def test_a_sweep_equals_scoring_what_each_threshold_leaves(truths, detections, protocol):
    for result in sweep([(truths, detections)], [0.5, 0.1, 0.15, 0.9], protocol):
        left = [detection for detection in detections if detection.score >= result.threshold]
        assert replace(result, threshold=None) == score([(truths, left)], protocol)
        assert 0 <= result.f_measure <= 1 + 1e-9
