"""Other scripts through the shipped models, in fonts that no head was trained on."""

# ruff: noqa: RUF001

import unicodedata
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont, features

from projects_pbformer import TextDetector, UserError
from projects_pbformer.layout.bidi import is_right_to_left
from projects_pbformer.runtime.recogniser import Recogniser
from projects_pbformer.runtime.recognition import heads, ppocr
from projects_pbformer.runtime.recognition.alphabets import SCRIPTS

pytest.importorskip("rapidocr")
pytestmark = pytest.mark.skipif(not features.check("raqm"), reason="Pillow can't shape text")


@pytest.fixture(scope="module")
def reader():
    return TextDetector(read=True)


def draw(family, *rows, em=34):
    fonts = Path(str(files(f"fontpkg_{family}"))).rglob("*.ttf")
    file = min(fonts, key=lambda font: ("Regular" not in font.name, len(font.name)))
    image, leftwards = (
        Image.new("RGB", (24 * em, em * (2 * len(rows) + 2)), "white"),
        is_right_to_left(rows[0]),
    )
    x, anchor, way = (22 * em, "rs", "rtl") if leftwards else (2 * em, "ls", "ltr")
    for number, row in enumerate(rows, 1):
        font = ImageFont.truetype(file, em)
        ImageDraw.Draw(image).text((x, 2 * em * number), row, "black", font, anchor, direction=way)
    return image


@pytest.mark.parametrize(
    ("family", "rows"),
    [
        ("fira_sans", ["Tổng số tiền thanh toán", "Người mua hàng"]),
        ("fira_sans", ["PŘÍLIŠ ŽLUŤOUČKÝ KŮŇ", "ZAŻÓŁĆ GĘŚLĄ JAŹŃ"]),
        ("fira_sans", ["Καλημέρα σε όλο τον κόσμο", "ΣΥΝΟΛΟ ΠΛΗΡΩΜΗΣ"]),
        ("fira_sans", ["Invoice 42 Оплачено"]),
        ("almarai", ["تاريخ الفاتورة 2024-03-12", "المجموع الكلي للطلب"]),
        ("almarai", ["این یک کتاب بزرگ است"]),
        ("assistant", ["הנחה של 25% על הכל", "תודה (שלום)"]),
        pytest.param(
            "assistant",
            ["הנחה של 25% על הכל", "תודה רבה (שלום)"],
            marks=pytest.mark.xfail(reason="a space of a fifth of an em is sometimes lost"),
        ),
        ("mukta", ["किताब की कीमत कितनी है", "कार्यालय का समय"]),
        ("hind_siliguri", ["আমি বাংলায় কথা বলি", "তোমার নাম কি"]),
        ("sarabun", ["ยินดีต้อนรับทุกท่าน"]),
        pytest.param(
            "sarabun",
            ["ยินดีต้อนรับทุกท่าน", "ราคารวมทั้งหมด"],
            marks=pytest.mark.xfail(reason="a tone mark above a vowel is sometimes lost"),
        ),
    ],
)
def test_the_script_is_found_and_read_in_logical_order(reader, family, rows):
    page = reader(draw(family, *rows))
    assert page.text == unicodedata.normalize("NFC", "\n".join(rows))
    assert "".join(word.text for word in page).replace(" ", "") == "".join(page.text.split())


def test_the_page_decides_between_look_alikes(reader):
    russian = [
        "Для входа нужен пропуск",
        "НЕ",
        "оставляйте двери открытыми",
        "Спасибо за понимание",
    ]
    english = ["A pass is needed to enter", "HE", "left the doors open", "Thank you for your help"]
    for rows in (russian, english):
        read = reader(draw("fira_sans", *rows)).text
        assert read.splitlines()[1] == rows[1] and read.lower() == "\n".join(rows).lower()


def test_a_script_without_a_head_is_never_guessed(reader):
    page = reader(draw("noto_sans_tamil", "வணக்கம் நண்பர்களே", "மொத்தம் 125.50"))
    assert set(page.text.split()) == {"\ufffd", "125.50"}


def test_english_opens_no_head(reader):
    heads.shipped.cache_clear()
    reader(draw("fira_sans", "Black coffee 12.50", "Thank you for your visit"))
    assert heads.shipped.cache_info().currsize == 1  # the router


def test_the_heads_are_all_there_and_small():
    sizes = {file.stem: file.stat().st_size for file in heads.FOLDER.glob("*.onnx")}
    assert set(sizes) == {heads.ROUTER, *SCRIPTS[1:-1]} and sum(sizes.values()) < 12e6
    assert heads.shipped(heads.ROUTER).labels[1:] == list(SCRIPTS)


def test_another_file_in_the_read_extra_is_refused_and_can_be_named(tmp_path, monkeypatch):
    (other := tmp_path / "other.onnx").write_bytes(
        ppocr._default_model().read_bytes() + b"\x32\x01x"
    )
    monkeypatch.setattr(ppocr, "_default_model", lambda: other)
    with pytest.raises(UserError, match="not the file that our heads"):
        Recogniser()
    assert TextDetector(recogniser=other)(draw("fira_sans", "Harbour")).text == "Harbour"
    with pytest.raises(UserError, match="trained on the default recogniser"):
        Recogniser(model=other, head=heads.FOLDER / "thai.onnx")
