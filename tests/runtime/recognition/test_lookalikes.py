# ruff: noqa: RUF001

import unicodedata

import numpy as np
import pytest

from projects_pbformer.engine.heads.examples import spelled
from projects_pbformer.runtime.recognition.hangul import whole_syllables
from projects_pbformer.runtime.recognition.languages import in_their_languages
from projects_pbformer.runtime.recognition.letters import Letters, Steps
from projects_pbformer.runtime.recognition.lookalikes import merged, restored


def letters(seen, native=False, chances=None):
    labels = [x for letter in seen for x in (letter, "")]
    chances = np.repeat(chances or [0.9] * len(seen), 2)
    return Letters.decode(Steps(labels, chances, np.zeros(len(labels))), native)


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("cyrillic", "Оплачено НЕ ещё сор і Україна"),
        ("cyrillic", "Debian-пакет «app.quit» 0x42 CSS-правило 5А"),
        ("greek", "ΚΑΙ το ΤΟΝ κόσμο USB"),
    ],
)
def test_each_run_of_letters_comes_back_in_its_own_alphabet(script, text):
    assert merged(text, script) != unicodedata.normalize("NFD", text)
    assert unicodedata.normalize("NFC", restored(merged(text, script), script)) == text


def test_a_stray_letter_follows_its_word():
    assert restored("nриmер XIпput", "cyrillic") == "притер XInput"


def test_a_persian_page_gets_persian_code_points_and_an_arabic_one_keeps_its_own():
    for rows in (["این کتاب ۱۲", "پایین بزرگ"], ["كتاب ١٢", "في المدينة"]):
        lines = [[letters(merged(word, "arabic")[::-1]) for word in row.split()] for row in rows]
        read = [[word.seen[::-1] for word in line] for line in in_their_languages(lines)]
        assert read == [row.split() for row in rows]


@pytest.mark.parametrize(
    ("typed", "read"),
    [("می\u200cگوید", "می\u200cگوید"), ("چه\u200c", "چه"), ("في\u200cالمدينة", "في المدينة")],
)
def test_only_the_inside_of_a_persian_word_keeps_a_non_joiner(typed, read):
    ((word,),) = in_their_languages([[letters(spelled(typed, "arabic", True))]])
    assert word.text == read


def test_a_hook_is_an_acute_accent_on_a_czech_line_and_not_on_a_vietnamese_one():
    rows = ["přỉliš žluťoučkỷ kůň", "nenỉ", "Tổng số tiền phải trả được"]
    lines = [[letters(merged(word, "latin")) for word in row.split()] for row in rows]

    def read(page):
        texts = (" ".join(word.text for word in line) for line in in_their_languages(page))
        return [unicodedata.normalize("NFC", text) for text in texts]

    assert read(lines[:2]) == ["příliš žluťoučký kůň", "není"]
    assert read(lines)[::2] == ["příliš žluťoučký kůň", rows[2]]


@pytest.mark.parametrize(("other", "dash"), [("Total amount", "–"), ("合计金额人民币整", "一")])
def test_a_dash_is_chinese_only_on_a_chinese_page(other, dash):
    (first,), _ = in_their_languages([[letters("一", True)], [letters(other, True)]])
    assert first.text == dash


@pytest.mark.parametrize(("other", "plus"), [("Total amount", "+"), ("合计金额人民币整", "十")])
def test_a_plus_is_chinese_only_on_a_chinese_page(other, plus):
    (first,), _ = in_their_languages([[letters("十", True)], [letters(other, True)]])
    assert first.text == plus


@pytest.mark.parametrize(
    ("english", "chances", "text"),
    [(40, [0.9, 0.7, 1], ""), (40, [0.99, 0.7, 1], "家冰家"), (5, [0.9, 0.7, 1], "家冰家")],
)
def test_doubtful_chinese_is_unread_only_among_many_other_words(english, chances, text):
    page = [[letters("家冰家", True, chances)], [letters("Total", True) for _ in range(english)]]
    (first,), others = in_their_languages(page)
    assert first.text == text
    assert [word.text for word in others] == ["Total"] * english


def test_korean_letters_make_whole_syllables_or_are_unread():
    seen = (
        unicodedata.normalize("NFD", "가")
        + "\u1162\u1112"
        + " 1"
        + unicodedata.normalize("NFD", "한")
    )
    chances = [0.9, 0.6, 0.8, *[0.9] * (len(seen) - 3)]
    assert whole_syllables(letters(seen, chances=chances)).text == "개\ufffd 1한"


@pytest.mark.parametrize(
    ("seen", "text"),
    [
        ("sha1:64b8l1b7db9497b4fff637caO3f819celb", "sha1:64b811b7db9497b4fff637ca03f819ce1b"),
        ("9F86DO8I884C7D65", "9F86D081884C7D65"),
        ("cafebabedeadbell0", "cafebabedeadbell0"),  # too few digits to be one
        ("ID2027l", "ID2027l"),
        ("Ol2345678901234567x", "Ol2345678901234567x"),
    ],
)
def test_only_a_long_hexadecimal_number_takes_digits_for_their_look_alikes(seen, text):
    assert in_their_languages([[letters(seen, native=True)]])[0][0].seen == text
