import unicodedata

import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st

from projects_pbformer.layout.bidi import (
    arranged,
    clusters,
    is_right_to_left,
    logical_text,
    seen_order,
)

PEACE, WORLD, PRICE = "שלום", "עולם", "السعر"
QAMATS, HOLAM = "\N{HEBREW POINT QAMATS}", "\N{HEBREW POINT HOLAM}"


def shown(typed, right_to_left):
    items = clusters(typed)
    return "".join(arranged(items, seen_order(items, right_to_left)))


@pytest.mark.parametrize(
    ("seen", "typed", "right_to_left"),
    [
        (f"{WORLD[::-1]} {PEACE[::-1]}", f"{PEACE} {WORLD}", True),
        (f"1,012.50 :{PRICE[::-1]}", f"{PRICE}: 1,012.50", True),
        (f"34 12 {PRICE[::-1]}", f"{PRICE} 12 34", True),
        (f"12-03-2024 {PRICE[::-1]}", f"{PRICE} 2024-03-12", True),
        (f"2024-03-12 {PEACE[::-1]}", f"{PEACE} 2024-03-12", True),
        (f"25% {PEACE[::-1]}", f"{PEACE} 25%", True),
        (f"%25 {PRICE[::-1]}", f"{PRICE} 25%", True),
        (f"Debian 12 {PEACE[::-1]}", f"{PEACE} Debian 12", True),
        (f".f(x) ({WORLD[::-1]}) {PEACE[::-1]}", f"{PEACE} ({WORLD}) f(x).", True),
        (f"{WORLD[::-1]} (New York) {PEACE[::-1]}", f"{PEACE} (New York) {WORLD}", True),
        (f"He said {WORLD[::-1]} {PEACE[::-1]} twice", f"He said {PEACE} {WORLD} twice", False),
        ("Café no. 12 (open)", "Café no. 12 (open)", True),
    ],
)
def test_letters_come_in_the_order_of_typing(seen, typed, right_to_left):
    assert logical_text(seen, right_to_left) == typed
    assert shown(typed, right_to_left) == seen


def test_a_vowel_mark_follows_its_letter_and_the_text_is_composed():
    letters = [PEACE[0] + QAMATS, PEACE[1], PEACE[2] + HOLAM, PEACE[3]]
    assert logical_text("".join(letters[::-1]), True) == "".join(letters)
    assert logical_text(unicodedata.normalize("NFD", "Tổng 한"), False) == "Tổng 한"


WORDS = st.sampled_from([PEACE, PRICE, "abc", "12", "3.5", "25%", "2024-03-12", "-5", "a,", "-"])


@given(st.lists(WORDS, max_size=6), st.booleans())
def test_tags_change_nothing_in_the_library_s_order(words, right_to_left):
    typed = " ".join([*words, WORLD])
    assert shown(typed, right_to_left) == get_display(typed, base_dir="LR"[right_to_left])


@given(
    st.text(st.characters() | st.sampled_from(f"{PRICE}\u200c\u202e\u2067\n\t (1")), st.booleans()
)
def test_no_character_is_lost_whatever_the_text(seen, right_to_left):
    assert len(shown(seen + PEACE, right_to_left)) == len(seen + PEACE)
    assert PEACE[0] in logical_text(seen + PEACE, right_to_left)


def test_a_text_runs_the_way_of_most_of_its_letters():
    assert is_right_to_left(f"{PEACE} ok 12345") and not is_right_to_left(f"{PEACE} hello")
