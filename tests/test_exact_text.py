"""Drawn pages through the shipped model and the recogniser. Nothing may change or vanish."""

from difflib import SequenceMatcher
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import TextDetector
from projects_pbformer.synth import bundled_fonts

pytest.importorskip("rapidocr")
EM = 22
(SANS,) = (font for font in bundled_fonts() if font.name.startswith("Arimo["))
(MONO,) = (font for font in bundled_fonts() if font.name.startswith("Inconsolata"))
TAMIL = next(Path(str(files("fontpkg_noto_sans_tamil"))).rglob("*.ttf"))


@pytest.fixture(scope="module")
def reader():
    return TextDetector(read=True)


def draw(rows, font=SANS, spacing=1.5):
    """A row is a text, or a dict of texts by the x, in ems, at which they start."""
    image = Image.new("RGB", (48 * EM, round(EM * (spacing * len(rows) + 3))), "white")
    for number, row in enumerate(rows):
        for x, text in (row if isinstance(row, dict) else {2: row}).items():
            place = x * EM, EM * (1.5 + spacing * number)
            ImageDraw.Draw(image).text(place, text, "black", ImageFont.truetype(font, EM))
    return image


def joined(rows):
    return [" ".join(row.values()) for row in rows]


@pytest.mark.parametrize("font", [SANS, MONO])
def test_repeated_digits_and_letters_are_all_read(reader, font):
    rows = [
        "Total 160,000,000",
        "Limit 999999999",
        "Vorsitz 1111000088",
        "recall 11111000 40,000,000",
    ]
    assert reader(draw(rows, font)).text.splitlines() == rows


def test_a_long_run_of_narrow_digits_is_counted_right(reader):
    (narrow,) = (font for font in bundled_fonts() if font.name.startswith("Lobster"))
    rows = [f"coffee {'1' * count} 760,000" for count in (8, 10, 13, 16)]
    assert reader(draw(rows, narrow)).text.splitlines() == rows


@pytest.mark.parametrize("font", [SANS, MONO])
def test_signs_operators_and_a_long_hash_are_all_read(reader, font):
    rows = ["Balance - 487.86", "rm -rf ./data", "if total < 0:", "9f86d081884c7d65" * 4]
    assert reader(draw(rows, font)).text.replace(" ", "") == "\n".join(rows).replace(" ", "")


@pytest.mark.parametrize(
    ("row", "first", "last"),
    [
        ("Payment வணக்கம் நண்பர்களே 300", "Payment", "300"),
        ("Invoice 42 வணக்கம் நண்பர்களே", "Invoice 42", "\ufffd"),
        ("மொத்தம் கட்டணம் 1,250.00 EUR", "\ufffd", "1,250.00 EUR"),
    ],
)
def test_a_word_in_another_script_is_marked_and_spares_its_neighbours(reader, row, first, last):
    page = reader(draw([row], TAMIL))
    assert page.text.startswith(f"{first} ") and page.text.endswith(f" {last}")
    assert page.unread == page.text.count("\ufffd") == [w.text for w in page].count("") > 0


def test_a_line_under_the_threshold_is_kept_only_if_it_is_read_surely():
    page = draw(["Paid", "", "வணக்கம்"], TAMIL)
    assert len(TextDetector()(page).lines) == 2 and not TextDetector(threshold=0.99)(page)
    assert TextDetector(threshold=0.99, read=True)(page).text == "Paid"


def test_unread_words_are_counted_on_standard_error(pbformer, tmp_path):
    draw(["வணக்கம் நண்பர்களே", "Paid"], TAMIL).save(tmp_path / "a.png")
    draw(["Paid"], TAMIL).save(tmp_path / "b.png")
    outcome = pbformer("read", tmp_path)
    count, file = outcome.out.count("\ufffd"), tmp_path / "a.png"
    assert count in (2, 3)  # a word that can't be read may be found in two pieces
    assert (outcome.status, outcome.out) == (0, " ".join("\ufffd" * count) + "\nPaid\n\fPaid\n\f")
    assert outcome.err.startswith(f"note: {count} words couldn't be read, first in {file}")
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize("gutter", [19, 26])
def test_a_payee_stays_with_the_account_number(reader, gutter):
    firms = ("Harbour Marine Insurance", "Greenfield Dairy Produce", "Castle Street Hardware")
    digits = np.random.default_rng(0).integers(1000, 9999, (6, 4)).astype(str)
    rows = [
        {2: f"{firm} Company", gutter: " ".join(["NL42", *account])}
        for firm, account in zip(firms * 2, digits, strict=True)
    ]
    read = reader(draw(rows)).text.replace(" ", "").splitlines()
    assert read == [row.replace(" ", "") for row in joined(rows)]


def test_a_footer_of_two_columns_leaves_the_table_above_it_whole(reader):
    table = []
    for number in "234":
        table.append({2: number, 14: "15", 22: "Garden chairs with green cushions", 43: "84.50"})
        table.append({22: "delivered to the northern entrance"})
    left = ["payment is due within thirty days of the", "date above and should be sent to the"] * 2
    right = [
        "goods remain our property until they have",
        "been paid for and may then be taken back",
    ]
    footer = [{2: a, 22: b} for a, b in zip(left, right * 2, strict=True)]
    read = reader(draw([*table, {}, *footer])).text.splitlines()
    assert read == joined(table) + left + right * 2


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_table_of_lone_digits_is_read_in_its_own_order(reader, angle):
    digits = np.random.default_rng(1).integers(10, size=(8, 6))
    rows = [{3 + 6 * x: str(digit) for x, digit in enumerate(row)} for row in digits]
    read = reader(draw(rows, MONO, spacing=2.4).rotate(angle, expand=True)).text
    assert SequenceMatcher(None, read.split(), " ".join(joined(rows)).split()).ratio() > 0.9
