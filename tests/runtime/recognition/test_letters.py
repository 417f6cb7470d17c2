import numpy as np

from projects_pbformer.runtime.recognition.letters import Letters, Steps


def decoded(labels, native):
    return Letters.decode(Steps(labels, np.ones(len(labels)), np.zeros(len(labels))), native).seen


def test_a_head_that_wavers_between_two_cases_reads_one_letter():
    assert decoded(["м", "", "и", "И", ""], native=False) == "ми"
    assert decoded(["И", "", "и"], native=False) == "Ии"
    assert decoded(["L", "l", "o"], native=True) == "Llo"
