import shutil
import subprocess

import pypdfium2
import pytest

from tests.ocrmypdf.extracting import by_pdfium, by_pdftotext, share_found
from tests.runtime.pages import arch, page_of, turn

pytest.importorskip("ocrmypdf")
from projects_pbformer.ocrmypdf.text_layer import write_text_layer

LINES = (200, 100, "Tổng 1,000.00 (fill) a\\b)Tj"), (200, 130, "Оплачено 安全出口 किताब")


@pytest.mark.parametrize("extract", [by_pdfium, by_pdftotext])
@pytest.mark.parametrize("move", [*map(turn, (0, 1, 4, -12, 40, 90, 93, 180, 270)), arch])
def test_each_word_is_found_at_its_place(tmp_path, extract, move):
    page = page_of(*LINES, move=move)
    write_text_layer(page, (144, 144), file := tmp_path / "layer.pdf")
    assert share_found(page, extract(file, 0), 0.5) == 1


@pytest.mark.parametrize("degrees", [0, 4])
@pytest.mark.parametrize("text", ["السعر الكامل هنا", "שלום לכל העולם", "请把|行李|放在座位上方"])
def test_a_phrase_can_be_searched_for(tmp_path, text, degrees):
    page = page_of((200, 100, text), move=turn(degrees))
    write_text_layer(page, (144, 144), file := tmp_path / "layer.pdf")
    with pypdfium2.PdfDocument(file) as document:
        assert document[0].render().to_numpy().min() == 255
        found = [document[0].get_textpage().get_text_range()]
    if shutil.which("pdftotext"):
        found.append(subprocess.check_output(["pdftotext", file, "-"]).decode())
    assert all(word.text in each for word in page for each in found)
    assert degrees or all(page.text in each for each in found)


def test_the_words_of_a_long_tilted_line_without_spaces_stay_at_their_heights(tmp_path):
    page = page_of((200, 100, "请把行李|放在座位|上方不要|堵住安全|出口谢谢"), move=turn(8))
    write_text_layer(page, (144, 144), file := tmp_path / "layer.pdf")
    for word in page:
        (y,) = (y for run, (_, y) in by_pdftotext(file, 0) if word.text in run)
        assert word.polygon[:, 1].min() < 2 * y < word.polygon[:, 1].max()
