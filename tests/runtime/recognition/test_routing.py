"""What becomes of a word that the router gives to no script that we can read."""

import numpy as np
import pytest

from projects_pbformer.runtime.recognition.alphabets import SCRIPTS, UNKNOWN
from projects_pbformer.runtime.recognition.heads import read_scripts
from projects_pbformer.runtime.recognition.letters import Letters, Steps
from projects_pbformer.runtime.recognition.routing import TRAINING_SHARES, Routing


@pytest.mark.parametrize(
    ("guess", "probability", "columns", "text"),
    [
        ("ab", 0.99, 12, "\ufffd"),
        ("&|", 0.99, 12, "&|"),
        ("&|", 0.6, 12, "\ufffd"),
        ("l", 0.99, 2, "l"),
        ("", 0.99, 2, ""),
    ],
)
def test_it_is_marked_unless_it_is_a_clear_sign_or_a_sliver(guess, probability, columns, text):
    labels = ["", *guess, ""]
    native = Letters.decode(Steps(labels, np.full(len(labels), probability), np.zeros(len(labels))))
    unknown = np.array([[script == UNKNOWN for script in SCRIPTS]], float)
    routing = Routing(np.array([0.0, 1.0]), unknown, np.array([columns]))
    assert read_scripts(native, np.empty(0), routing, TRAINING_SHARES, None).seen == text
