import numpy as np
import pytest

from projects_pbformer.runtime.recognition.align_letters import share
from projects_pbformer.runtime.recognition.letters import Letters, Steps


def shared(steps, outlines):
    """Both are drawn with one character for each step, which is half as wide as the text is tall.

    In ``steps``, "_" is a blank and "?" a blank that might be a space. In ``outlines``, "[" and "]"
    are a word's first and last steps, and "|" is a sliver.
    """
    labels = [x.strip("_?") for x in steps]
    spaces = np.array([{" ": 0.9, "?": 0.1}.get(x, 0.0) for x in steps])
    letters = Letters.decode(Steps(labels, np.full(len(steps), 0.9), spaces))
    ends = [index + (x == "]") for index, x in enumerate(outlines) if x in "[]"]
    ends += [index + end for index, x in enumerate(outlines) if x == "|" for end in (0, 0.5)]
    runs = share(letters, np.reshape(sorted(ends), (-1, 2)) / len(steps), 2 / len(steps))
    return [(run.stop - run.start, part.seen) for run, part in runs]


@pytest.mark.parametrize(
    ("steps", "outlines", "words"),
    [
        ("al_l weell", "[--] [---]", [(1, "all"), (1, "wel")]),
        ("TEA 12.50", "[-] [][-]", [(1, "TEA"), (2, "12.50")]),
        ("317 .14", "[-] [-]", [(2, "317.14")]),
        ("25/12/2018", "[-][-][--]", [(3, "25/12/2018")]),
        ("TOTAL 9.0", "[--][---]", [(1, "TOTAL"), (1, "9.0")]),
        ("OPEN?DAILY", "[---][---]", [(1, "OPEN"), (1, "DAILY")]),
        ("OPEN_DAILY", "[--] [---]", [(1, "OPEN"), (1, "DAILY")]),
        ("one a two", "[-]   [-]", None),
        ("a whole line", "[----------]", [(1, "a whole line")]),
        ("one______", "[-] [] []", [(1, "one"), (1, ""), (1, "")]),
        ("_________", "[--] [--]", [(1, ""), (1, "")]),
        ("安全出口", "[][]", [(2, "安全出口")]),
        ("安全__出口", "[]  []", [(1, "安全"), (1, "出口")]),
        ("Harbour", "[-][--]", [(2, "Harbour")]),
        ("one two", "[-]|[-]", [(2, "one"), (1, "two")]),
    ],
)
def test_each_letter_goes_to_one_word_and_no_token_is_cut(steps, outlines, words):
    if words:
        assert shared(steps, outlines) == words
    else:  # a word that wasn't found is read with either neighbour
        assert " ".join(text for _, text in shared(steps, outlines)) == steps


def test_an_outline_on_a_space_gets_no_reading_of_its_own():
    letters = Letters.decode(Steps(list("4 %"), np.ones(3), np.zeros(3)))
    runs = share(letters, np.array([(0, 1), (1, 2), (2, 3)]) / 3, height=0.6)
    assert [(run, part.seen) for run, part in runs] == [(slice(0, 2), "4"), (slice(2, 3), "%")]
