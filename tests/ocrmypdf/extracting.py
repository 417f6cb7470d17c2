"""The words of a PDF's page and their middles, in points from the top left, by two viewers."""

import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pypdfium2
import pytest


def by_pdfium(file, index):
    with pypdfium2.PdfDocument(file) as document:
        page = document[index]
        text = page.get_textpage()
        letters = "".join(
            chr(pypdfium2.raw.FPDFText_GetUnicode(text, i)) for i in range(text.count_chars())
        )
        for word in re.finditer(r"\S+", letters):
            corners = np.reshape([text.get_charbox(i) for i in range(*word.span())], (-1, 2))
            x, y = (corners.min(axis=0) + corners.max(axis=0)) / 2
            yield word[0], (x, page.get_height() - y)


def by_pdftotext(file, index):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    pages = ["-f", str(index + 1), "-l", str(index + 1)]
    found = subprocess.check_output(["pdftotext", "-bbox", *pages, file, "-"]).decode()
    for *box, word in re.findall(
        r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<', found
    ):
        yield unescape(word), np.array(box, float).reshape(2, 2).mean(axis=0)


def share_found(page, extracted, scale):
    """Of a page's words, those that a viewer has within their boxes."""
    extracted = list(extracted)

    def is_found(word):
        low, high = scale * word.polygon.min(axis=0), scale * word.polygon.max(axis=0)
        return any(word.text == text and all((low < at) & (at < high)) for text, at in extracted)

    return np.mean([is_found(word) for word in page])
