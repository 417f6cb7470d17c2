"""Voting undoes the making of targets: a network that told the truth would give the labels."""

import numpy as np
import pytest

from projects_pbformer.data.outlines import Outlines
from projects_pbformer.data.strips import true_columns
from projects_pbformer.geometry import iou
from projects_pbformer.geometry.rails import half_turned, to_chains, to_rings
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.legacy import voting as second_look
from projects_pbformer.legacy.effort import EFFORTS
from projects_pbformer.legacy.strips import Column, cut, frames_of
from projects_pbformer.legacy.words import RAIL_POINTS, Overlaps, Words, without_rivals

PHOTO = Mipmap(np.zeros((8, 8, 3), np.uint8))


def arc(start, end, inner=190, outer=210):
    angles = np.linspace(start, end, RAIL_POINTS)
    return np.array([outer, inner])[:, None, None] * np.stack([np.sin(angles), -np.cos(angles)], 1)


def outlines(*rails):
    rails = np.stack(rails)
    return Outlines(to_chains(rails), np.zeros(len(rails), bool), rails[:, 0, -1] - rails[:, 0, 0])


WORDS = arc(-0.5, -0.1), arc(-0.06, 0.3)


def truth(frames):
    columns = true_columns(frames, outlines(*WORDS), outlines(arc(-0.5, 0.3)))
    directions = np.eye(4)[columns[..., Column.DIRECTION].astype(int)]
    return np.concatenate([columns[..., : Column.DIRECTION].clip(-0.5), directions], axis=-1)


@pytest.fixture
def look(monkeypatch):
    """The second look, with the truth in place of a network's answers."""
    seen = []
    monkeypatch.setattr(second_look, "cut", lambda p, frames: seen.append(frames) or cut(p, frames))
    monkeypatch.setattr(second_look, "_ask", lambda *_: truth(seen[-1]))

    def run(*rails):
        candidates = Words.proposed(np.stack(rails), np.full(len(rails), 0.8))
        return second_look.look_again(None, PHOTO, candidates, EFFORTS["normal"])

    return run


def ious(words):
    return np.array([[iou(to_rings(a), to_rings(b)) for b in WORDS] for a in words.rails])


def test_a_loose_candidate_is_tightened(look):
    found = look(arc(-0.45, -0.12, 186, 207))
    assert ious(found).shape == (1, 2)
    assert ious(found)[0, 0] > 0.95


def test_merged_words_are_split_and_stay_linked(look):
    found = look(arc(-0.5, 0.3))
    found = found[ious(found).argmax(axis=0)]
    assert (ious(found).diagonal() > 0.95).all()
    assert found.links.round().tolist() == [[0, 1], [1, 0]]


def test_a_candidate_that_runs_backwards_is_told_so(look):
    assert look(WORDS[0]).directions.argmax() == 0
    assert look(half_turned(WORDS[0])).directions.argmax() == 2


def test_a_piece_of_a_word_grows_to_the_whole(look):
    assert ious(look(arc(-0.33, -0.28)))[:, 0].max() > 0.95


def test_overlapping_pieces_of_a_long_text_are_joined_and_rivals_are_not():
    def lengths(*spans):
        x = np.array([np.linspace(*span, RAIL_POINTS) for span in spans])[:, None]
        rails = np.stack(np.broadcast_arrays(x, np.array([[0], [10]])), axis=-1)
        words = second_look._long_words_joined(Words.proposed(rails, np.full(len(x), 0.8)))
        return sorted(np.ptp(words.rails[..., 0], axis=(1, 2)).round())

    assert lengths((0, 200), (170, 400), (350, 500), (505, 600)) == [95, 500]
    assert lengths((0, 120), (0, 55), (65, 120)) == [55, 55, 120]


def test_a_candidate_on_nothing_gives_nothing(look):
    assert len(look(arc(1.5, 2.0))) == 0


def test_the_columns_of_a_strip_upside_down_say_the_same():
    slanted = arc(-0.45, -0.12) + np.array([[[3, 0]], [[-3, 0]]])
    frames = frames_of(slanted[None])
    upright, turned = truth(frames), second_look._half_turned(truth(half_turned(frames)))
    on_text = upright[..., Column.SCORE] > 0
    np.testing.assert_allclose(turned[on_text], upright[on_text], atol=0.01)


def test_of_two_outlines_on_the_same_letters_the_better_stays():
    words = Words.proposed(np.stack([*WORDS, arc(-0.5, 0.3)]), np.array([0.5, 0.9, 0.7]))
    overlaps = Overlaps.of(words.rails)
    kept = without_rivals(words, overlaps.pairs[overlaps.covered > 0.5])
    assert kept.scores.tolist() == [0.9, 0.5]  # the merged one fell, so it takes no other with it
