import numpy as np

from projects_pbformer.runtime.detection.suppression import overlaps, suppress_overlaps
from tests.layout.pages import rails_of
from tests.runtime.shapes import box


def test_an_outline_gives_way_only_to_a_better_one_that_stays():
    rails = rails_of([box(0, 0, 100, 20), box(40, 0, 100, 20), box(90, 0, 100, 20)])
    assert suppress_overlaps(rails, np.array([0.9, 0.8, 0.7])).tolist() == [True, False, True]
    assert suppress_overlaps(rails, np.array([0.8, 0.9, 0.7])).tolist() == [False, True, False]


def test_overlaps_are_shares_of_the_smaller_and_ious():
    whole, others = rails_of([box(0, 0, 160, 20)]), rails_of([box(0, 0, 40, 20), box(0, 50, 9, 9)])
    pairs, shared, ious = overlaps(whole, others)
    assert (pairs.tolist(), shared.tolist(), ious.round(2).tolist()) == ([[0, 0]], [1], [0.25])
