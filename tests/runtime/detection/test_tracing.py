"""Tracing undoes the making of targets: a tracer that told the truth would give the labels."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from projects_pbformer.data.outlines import Outlines
from projects_pbformer.data.scene import Scene
from projects_pbformer.geometry import iou, resample
from projects_pbformer.geometry.rails import RAIL_POINTS, half_turned, measure, to_chains, to_rings
from projects_pbformer.layout import upright
from projects_pbformer.runtime.detection.arcs import Arcs
from projects_pbformer.runtime.detection.proposals import Candidates
from projects_pbformer.runtime.detection.stitching import stitch
from projects_pbformer.runtime.detection.strips import CENTRES, LENGTH, Column
from projects_pbformer.runtime.detection.tracing import Stretches
from projects_pbformer.runtime.detection.words import find_words
from tests.runtime.detection.oracle import NO_CANDIDATES, Oracle

HEIGHT = 20


def rails(start, end, bend=0.0, y=0.0):
    """From so many heights along a circle to so many."""
    circle = Arcs(np.array([1j * y]), np.array([HEIGHT + 0j]), np.array([bend]))
    return circle.rails(np.linspace(start, end, 48)[None])[0]


def outlines(texts):
    texts = np.array(texts)
    return Outlines(to_chains(texts), np.zeros(len(texts), bool), texts[:, 0, 1] - texts[:, 0, 0])


def line(edges, bend=0.0, y=0.0):
    """An oracle for one line, and its words."""
    words = [rails(start, end - 0.2, bend, y) for start, end in pairwise(edges)]
    whole = rails(edges[0], edges[-1] - 0.2, bend, y)
    return Oracle(Scene("", None, outlines(words), outlines([whole]), True)), np.array(words)


def assert_found(lines, words):
    lines = upright(lines)
    assert lines.counts.tolist() == [len(words)]
    assert min(map(iou, to_rings(lines.word_rails), to_rings(words))) > 0.8


@pytest.mark.parametrize("seed", [0, 2, 5])
@pytest.mark.parametrize(
    ("edges", "bend"),
    [
        ([0, 0.6, 4, 5, 60, 63, 70], 0),  # a sign, and a hash that is longer than any strip
        ([-11, -8, -3, -2, 4, 7, 11], np.radians(300) / 22),  # a seal
        ([-6, -4, -2, 0, 2, 4, 6], -0.2),
    ],
)
def test_one_seed_gives_all_of_its_line(monkeypatch, edges, bend, seed):
    oracle, words = line(edges, bend)
    assert_found(oracle.lines(Arcs.of_rails(words[[seed]]), monkeypatch), words)


@pytest.mark.parametrize("change", [1.6, 0.6, np.exp(0.3j), -1, 1j])
def test_a_seed_of_the_wrong_size_or_direction_is_framed_anew(monkeypatch, change):
    oracle, words = line([0, 3, 8, 12])
    seed = Arcs.of_rails(words[[1]])
    seed = Arcs(seed.centres + 4j, seed.axes * change, seed.bends)
    assert_found(oracle.lines(seed, monkeypatch), words)


def test_seeds_on_every_word_see_each_letter_about_once_whichever_way_they_run(monkeypatch):
    oracle, words = line(np.arange(0, 200, 4))
    seeds = np.where(np.arange(len(words))[:, None, None, None] % 3, words, half_turned(words))
    assert_found(oracle.lines(Arcs.of_rails(seeds), monkeypatch), words)
    assert oracle.strips < 2 * 200 / LENGTH


def test_a_walk_round_a_full_circle_ends(monkeypatch):
    oracle, words = line(np.linspace(-15, 15, 7), 2 * np.pi / 30)
    lines = oracle.lines(Arcs.of_rails(words[:1]), monkeypatch)
    assert 25 < measure(lines.word_rails)[0].sum() / HEIGHT < 30
    assert oracle.strips < 8


def test_a_stretch_that_only_shows_a_line_again_starts_none_of_its_own(monkeypatch):
    oracle, words = line([0, 3, 8, 12, 20, 26])
    stretches = oracle.stretches(Arcs.of_rails(words[:1]), monkeypatch)
    inner = oracle.stretches(Arcs.of_rails(words[2:3]), monkeypatch)[:1]
    assert set(stitch(Stretches.join([stretches, inner])).line) == {0}


def test_words_that_reach_over_each_other_meet_in_their_gap(monkeypatch):
    oracle, words = line([0, 0.9, 1.8, 6])
    traces = stitch(oracle.stretches(Arcs.of_rails(words[2:]), monkeypatch))
    lines = find_words(replace(traces, reach=traces.reach + 0.7 * HEIGHT), [NO_CANDIDATES])
    starts, ends = lines.word_rails[:, 0, [0, -1], 0].T
    assert lines.counts.tolist() == [3] and (starts[1:] >= ends[:-1] - 1e-6).all()


def test_close_lines_and_far_cells_stay_apart(monkeypatch):
    texts = [rails(start, start + 5, y=y) for y in (0, 1.1 * HEIGHT) for start in (0, 6.5)]
    oracle = Oracle(Scene("", None, outlines(texts), outlines(texts), True))
    assert oracle.lines(Arcs.of_rails(np.array(texts)), monkeypatch).counts.tolist() == [1] * 4


def test_a_word_that_one_of_two_passes_misses_scores_less(monkeypatch):
    oracle, words = line([0, 3, 6])
    traces = stitch(oracle.stretches(Arcs.of_rails(words), monkeypatch))
    both, first = (Candidates(resample(words[:n], RAIL_POINTS), np.ones(n)) for n in (2, 1))
    alone, twice = (find_words(traces, passes).scores for passes in ([both], [both, first]))
    assert twice[0] == pytest.approx(alone[0]) and twice[1] < 0.9 * alone[1]


@pytest.mark.parametrize(
    ("gap", "length", "lines"), [(0.3, 0.7, 1), (0.05, 0.7, 2), (0.3, 3, 2)], ids=str
)
def test_a_doubtful_gap_is_crossed_only_to_a_lone_sign(monkeypatch, gap, length, lines):
    words = [rails(-0.6 - length, -0.6), rails(0, 3)]
    oracle = Oracle(Scene("", None, outlines(words), outlines(words), True))
    truth = oracle.trace

    def doubting(arcs):
        columns, x = truth(arcs), arcs.at(CENTRES)[0].real / HEIGHT
        columns[(x > -0.6) & (x < 0), Column.IN_LINE] = gap
        return columns

    oracle.trace = doubting
    found = oracle.lines(Arcs.of_rails(np.array(words[::-1])), monkeypatch)
    assert (len(found), len(found.scores)) == (lines, 2)
