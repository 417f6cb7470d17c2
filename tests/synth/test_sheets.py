"""Documents and screens."""

import re
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely

from projects_pbformer.synth import bundled_fonts
from projects_pbformer.synth.colours import LUMA
from projects_pbformer.synth.sheets.banners import draw_banners
from projects_pbformer.synth.sheets.lone import draw_lone_words
from projects_pbformer.synth.sheets.pages import draw_page
from projects_pbformer.synth.sheets.receipts import draw_receipts
from projects_pbformer.synth.sheets.screens import draw_screen
from projects_pbformer.synth.sheets.sheet import Sheet, Style
from projects_pbformer.synth.sheets.tables import draw_tables
from projects_pbformer.synth.text.wording import Wording
from projects_pbformer.synth.typography.typeface import typeface

KINDS = [draw_banners, draw_lone_words, draw_page, draw_receipts, draw_screen, draw_tables]
WORDING = Wording(None, bundled_fonts())
ARIMO = typeface(next(font for font in bundled_fonts() if font.name == "Arimo[wght].ttf"))
WHITE = Style(20, np.full(3, 255.0))


def drawn(kind, count=6, size=(512, 384), max_words=120, wording=WORDING):
    for seed in range(count):
        rng, sheet = np.random.default_rng(seed), Sheet(size, max_words)
        kind(rng, sheet, wording)
        sheet.turn = 0
        yield sheet.finish(rng)


@pytest.mark.parametrize("kind", KINDS)
def test_words_can_be_seen_and_lines_keep_apart(kind):
    pictures = list(drawn(kind))
    assert sum(len(lines) for _, lines in pictures) > 15
    for rgb, lines in pictures:
        for word in (word for line in lines for word in line.words):
            (left, top), (right, bottom) = word.polygon[[0, 2]].astype(int)
            assert np.ptp(rgb[top:bottom, left:right] @ LUMA) > 40, word.text
        inks = [shapely.multipoints(line.edges[:, 0]).envelope for line in lines]
        assert not any(a.intersects(b) for a, b in combinations(inks, 2))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [(64, 64), (64, 700), (700, 64)])
def test_a_small_sheet_keeps_to_its_edges_and_its_words(kind, size):
    for _, lines in drawn(kind, size=size, max_words=5):
        assert sum(len(line.words) for line in lines) <= 5
        assert all(
            shapely.box(0, 0, *size).contains(shapely.Polygon(x.line.polygon)) for x in lines
        )


@pytest.mark.parametrize("kind", KINDS)
def test_a_word_list_is_all_that_is_written(kind):
    pictures = drawn(kind, count=4, wording=Wording(["Up", "Left Right"], bundled_fonts()))
    seen = {word.text.upper() for _, lines in pictures for line in lines for word in line.words}
    assert seen == {"UP", "LEFT", "RIGHT"}


@pytest.mark.parametrize("kind", [draw_page, draw_receipts, draw_screen, draw_tables])
def test_no_line_crosses_a_wide_gap(kind):
    for _, lines in drawn(kind):
        for line in lines:
            for word, following in pairwise(line.words):
                assert 0 < following.polygon[0, 0] - word.polygon[1, 0] < 0.65 * line.em


def test_a_receipt_has_whole_amounts_and_a_table_lone_digits():
    def lines(kind):
        return [line.line.text for _, found in drawn(kind, size=(512, 768)) for line in found]

    assert sum(bool(re.fullmatch(r"[\d,]+\.\d\d", text)) for text in lines(draw_receipts)) > 15
    assert sum(bool(re.fullmatch(r"\d", text)) for text in lines(draw_tables)) > 30


def test_a_line_is_refused_close_beside_another_or_over_the_edge():
    sheet, words = Sheet((300, 100), 10), [ARIMO.shape("Tea")]
    first = sheet.write(words, WHITE, 10, 50)
    assert sheet.write(words, WHITE, first.right + 20, 50) is None
    assert sheet.write(words, WHITE, 290, 50) is None
    assert sheet.write(words, WHITE, 290, 50, align=1).right == pytest.approx(290)


def test_a_column_has_upright_letters_and_an_outline_that_runs_down():
    sheet = Sheet((100, 200), 10)
    sheet.write([ARIMO.shape("III")], WHITE, 50, 20, vertical=True)
    rgb, (line,) = sheet.finish(np.random.default_rng(0))
    assert rgb.any((0, 2)).sum() <= 4 and rgb.any((1, 2)).sum() > 40
    across, down = line.line.polygon[1] - line.line.polygon[0]
    assert abs(across) < 1e-6 and down > 45
