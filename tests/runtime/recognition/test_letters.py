import numpy as np
import pytest

from projects_pbformer.runtime.recognition.letters import Letters, Steps
from projects_pbformer.runtime.recognition.ppocr import _pooled, _twins


def decoded(labels, native):
    return Letters.decode(Steps(labels, np.ones(len(labels)), np.zeros(len(labels))), native).seen


def test_a_head_that_wavers_between_two_cases_reads_one_letter():
    assert decoded(["м", "", "и", "И", ""], native=False) == "ми"
    assert decoded(["И", "", "и"], native=False) == "Ии"
    assert decoded(["L", "l", "o"], native=True) == "Llo"


@pytest.mark.parametrize(
    ("around", "point", "text"), [("71", 0.1, "7.1"), ("71", 0.001, "71"), ("a1", 0.1, "a1")]
)
def test_a_faint_point_counts_only_between_digits(around, point, text):
    alphabet = ["", ".", *around]
    gap = [(1 - point, point, 0, 0), (1 - point / 2, point / 2, 0, 0)]
    letters = Letters.decode(Steps.of(np.array([(0, 0, 1, 0), *gap, (0, 0, 0, 1)]), alphabet))
    assert (letters.seen, letters.weakest) == (text, 1)


def test_a_sign_is_sure_if_only_its_width_is_in_doubt():
    alphabet = ["", "?", "\N{FULLWIDTH QUESTION MARK}", "7"]
    steps = Steps.of(_pooled(np.array([(0.4, 0.25, 0.35, 0)]), _twins(alphabet)), alphabet)
    assert (steps.labels, steps.probabilities[0]) == ([alphabet[2]], pytest.approx(0.6))
