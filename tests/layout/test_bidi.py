import pytest

from projects_pbformer.layout.bidi import is_right_to_left, logical_order, logical_text

PEACE, WORLD, PRICE = "שלום", "עולם", "السعر"


@pytest.mark.parametrize(
    ("seen", "typed", "right_to_left"),
    [
        (f"{WORLD[::-1]} {PEACE[::-1]}", f"{PEACE} {WORLD}", True),
        (f"1,012.50 :{PRICE[::-1]}", f"{PRICE}: 1,012.50", True),
        (f"34 12 {PRICE[::-1]}", f"{PRICE} 12 34", True),
        (f"{WORLD[::-1]} (New York) {PEACE[::-1]}", f"{PEACE} (New York) {WORLD}", True),
        (f"He said {WORLD[::-1]} {PEACE[::-1]} twice", f"He said {PEACE} {WORLD} twice", False),
        ("Café no. 12 (open)", "Café no. 12 (open)", True),
    ],
)
def test_letters_come_in_the_order_of_typing(seen, typed, right_to_left):
    assert logical_text(seen, right_to_left) == typed


def test_words_come_in_the_order_of_reading():
    assert logical_order([WORLD, "New", "York", "", PEACE], True) == [4, 3, 1, 2, 0]
    assert is_right_to_left(f"{PEACE} ok 12345") and not is_right_to_left(f"{PEACE} hello")
