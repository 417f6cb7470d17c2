import numpy as np
import pytest

from projects_pbformer.runtime.recognition.alphabets import NATIVE, SCRIPTS, UNKNOWN
from projects_pbformer.runtime.recognition.heads import read_scripts
from projects_pbformer.runtime.recognition.letters import Letters, Steps
from projects_pbformer.runtime.recognition.routing import TRAINING_SHARES, Routing, page_shares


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
def test_an_unknown_script_is_marked_but_not_a_sign_or_a_sliver(guess, probability, columns, text):
    labels = ["", *guess, ""]
    native = Letters.decode(Steps(labels, np.full(len(labels), probability), np.zeros(len(labels))))
    unknown = np.array([[script == UNKNOWN for script in SCRIPTS]], float)
    routing = Routing(np.array([0.0, 1.0]), unknown, np.array([columns]))
    assert read_scripts(native, np.empty(0), routing, TRAINING_SHARES, None).seen == text


def line(cyrillic):
    """Words that are each so many times likelier in Cyrillic than in the recogniser's Latin."""
    likelihoods = np.zeros((len(cyrillic), len(SCRIPTS)))
    likelihoods[:, SCRIPTS.index(NATIVE)], likelihoods[:, SCRIPTS.index("cyrillic")] = 1, cyrillic
    return Routing(np.linspace(0, 1, len(cyrillic) + 1), likelihoods, np.full(len(cyrillic), 40))


@pytest.mark.parametrize(
    ("odds", "others", "script"),
    [
        pytest.param(40, [0] * 100 + [3] * 20, NATIVE, id="among blurred English"),
        pytest.param(1e4, [0] * 100 + [3] * 20, "cyrillic", id="a plain stamp on it"),
        pytest.param(1, [1e4] * 20, "cyrillic", id="look-alikes among Russian"),
    ],
)
def test_the_page_decides_a_doubtful_word(odds, others, script):
    word = line([odds])
    assert SCRIPTS[word.choices(page_shares([word, line(others)]))[0]] == script
