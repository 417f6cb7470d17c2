import numpy as np
import pytest

from projects_pbformer.runtime.recognition.letters import Letters, Steps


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
