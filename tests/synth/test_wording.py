import re
import shutil
import unicodedata
from collections import Counter
from datetime import datetime

import numpy as np
import pytest

from projects_pbformer.errors import UserError
from projects_pbformer.synth import bundled_fonts, find_fonts
from projects_pbformer.synth.text import figures
from projects_pbformer.synth.text.casting import cast
from projects_pbformer.synth.text.scripts import LATIN, SCRIPTS
from projects_pbformer.synth.text.wording import Wording
from projects_pbformer.synth.typography.typeface import directions, typeface

FONTS = {font.name: font for font in bundled_fonts()}
ARIMO = FONTS["Arimo[wght].ttf"]
BLOCKS = {
    "Vietnamese": "LATIN",
    "Chinese": "CJK",
    "Japanese": "(CJK|HIRAGANA|KATAKANA)",
    "Korean": "HANGUL",
}


def copies(folder, *names):
    return [shutil.copyfile(ARIMO, folder / name) for name in names]


def test_figures_are_fresh_single_words():
    rng = np.random.default_rng(0)
    words = [figures.any_figure(rng) for _ in range(2000)]
    assert all(word.split() == [word] for word in words) and len(set(words)) > 1500
    for form in (r"\d,\d{3}\.\d\d", r"RM\d+\.\d\d", r"-0\.\d\d", r"€\d+,\d\d", r"\d+%", "[A-Z]"):
        assert any(re.fullmatch(form, word) for word in words), form


def test_times_exist():
    rng = np.random.default_rng(0)
    for _ in range(100):
        datetime.strptime(figures.time(rng)[:5], "%H:%M")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_made_up_words_are_in_their_script(script):
    rng = np.random.default_rng(0)
    words = [script.word(rng, running) for running in (False, True) * 150]
    assert all(word.split() == [word] and len(directions(word)) < 2 for word in words)
    assert len(set(words)) > 200
    names = [unicodedata.name(c) for word in words for c in word if c.isalpha()]
    block = BLOCKS.get(script.name, script.name.upper())
    assert sum(bool(re.match(block, name)) for name in names) > 0.95 * len(names)
    if not script.spaced:
        assert (min(map(len, words)), max(map(len, words))) == (2, 45)


def test_other_scripts_need_a_font_that_is_not_bundled(tmp_path):
    assert list(cast(bundled_fonts())) == ["Latin"]
    wording, rng = Wording(None, copies(tmp_path, "Own.ttf")), np.random.default_rng(0)
    counts = Counter(wording.writer(rng).script.name for _ in range(2000))
    assert set(counts) == {"Latin", "Cyrillic", "Greek", "Hebrew", "Vietnamese"}
    assert counts["Latin"] > 1750
    assert not wording.undrawable and not wording.unused_fonts()


def test_symbol_fonts_and_noto_script_fonts_do_not_count_as_latin(tmp_path):
    fonts = copies(tmp_path, "NotoSans-Bold.ttf", "NotoSansHebrew-Bold.ttf", "XMath.ttf")
    assert set(cast(fonts)["Latin"]) == {fonts[0]}
    assert set(cast(fonts)["Hebrew"]) == set(fonts[:2])
    assert Wording(None, fonts).unused_fonts() == fonts[2:]
    with pytest.raises(UserError, match="none of the default scripts"):
        Wording(None, fonts[2:])


def test_a_monospaced_font_is_found_and_has_wide_spaces():
    rng = np.random.default_rng(0)
    writer = Wording(None, bundled_fonts()).writer(rng, script=LATIN, monospaced=True)
    assert writer.face.monospaced and writer.word_gap(rng) >= 0.6
    assert not typeface(ARIMO).monospaced


def test_fonts_are_found_in_folders(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "licence.txt").touch()
    with pytest.raises(UserError, match="holds no"):
        find_fonts([tmp_path])
    fonts = copies(tmp_path, "a.TTF", "deep/b.otf")
    assert find_fonts([str(tmp_path), ARIMO]) == [*fonts, ARIMO]


def test_a_figure_may_be_two_words():
    writer = Wording(None, bundled_fonts()).writer(rng := np.random.default_rng(0))
    assert [word.text for word in writer.figure(rng, lambda _: "- 4.50")] == ["-", "4.50"]
