import numpy as np

from projects_pbformer.geometry import four_sides
from projects_pbformer.geometry.rails import long_sides
from projects_pbformer.legacy.claims import settled
from projects_pbformer.legacy.words import RAIL_POINTS, Words
from tests.runtime.shapes import box


def stretches(*words):
    """Each is a start, an end and a score, on one line that is 20 pixels high."""
    rails = [long_sides(four_sides(box(a, 0, b - a, 20)), RAIL_POINTS) for a, b, _ in words]
    kept = settled(Words.proposed(np.array(rails), np.array([word[2] for word in words])))
    return sorted((round(r[..., 0].min()), round(r[..., 0].max())) for r in kept.rails)


def test_a_long_run_keeps_what_better_words_leave_of_it():
    words = (0, 900, 0.7), (0, 60, 0.9), (400, 450, 0.9), (600, 700, 0.4)
    assert stretches(*words) == [(0, 60), (63, 397), (400, 450), (453, 900)]


def test_merged_words_and_doubtful_runs_just_lose():
    assert stretches((0, 400, 0.7), (0, 190, 0.9), (210, 400, 0.8)) == [(0, 190), (210, 400)]
    assert stretches((0, 900, 0.4), (0, 60, 0.9)) == [(0, 60)]
    assert stretches((0, 160, 0.7), (0, 60, 0.9)) == [(0, 60)]
