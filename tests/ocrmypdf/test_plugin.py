"""OCRmyPDF itself, with no other program on its path."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from projects_pbformer import TextDetector
from projects_pbformer.images import read_pages
from tests.documents import write_pages
from tests.ocrmypdf.extracting import by_pdfium, by_pdftotext, share_found
from tests.posters import WORDS, typeset

pytest.importorskip("ocrmypdf")
from projects_pbformer import ocrmypdf as plugin

PLACES = [((80 + 190 * (i % 4), 120 + 60 * (i // 4)), WORDS[i % 9], 34) for i in range(20)]
UPRIGHT = Image.fromarray(typeset((900, 560), PLACES)[0])


def ocrmypdf(*arguments):
    command = [sys.executable, "-m", "ocrmypdf", "--plugin", "projects_pbformer.ocrmypdf"]
    bare = os.environ | {"PATH": str(Path(__file__).parent)}
    return subprocess.run([*command, *arguments], env=bare, capture_output=True, text=True)


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    tilted = UPRIGHT.rotate(6, Image.Resampling.BICUBIC, fillcolor="white")
    pages = [
        UPRIGHT,
        UPRIGHT.rotate(90, expand=True),
        tilted,
        Image.new("RGB", (900, 560), "white"),
    ]
    return write_pages(tmp_path_factory.mktemp("scan") / "scan.pdf", pages)


@pytest.fixture(scope="module")
def searchable(scan):
    run = ocrmypdf("--sidecar", scan.with_name("text.txt"), scan, scan.with_name("searchable.pdf"))
    assert run.returncode == 0, run.stderr
    return scan.with_name("searchable.pdf")


@pytest.mark.parametrize("extract", [by_pdfium, by_pdftotext])
def test_the_words_that_read_gives_are_at_their_places(scan, searchable, extract):
    for index, page in enumerate(list(TextDetector(read=True).pages(scan))[:3]):
        assert len(page) == 20 and share_found(page, extract(searchable, index), 72 / 200) == 1


def test_the_pages_look_as_they_did(scan, searchable):
    for before, after in zip(read_pages(scan), read_pages(searchable), strict=True):
        assert np.abs(before.rgb.astype(int) - after.rgb).mean() < 0.5
    assert scan.with_name("text.txt").read_text().count("Harbour") == 9


@pytest.mark.parametrize("width", range(300, 306))
def test_the_engine_is_given_a_scans_own_pixels(tmp_path, width):
    noise = np.random.default_rng(0).integers(256, size=(width + 90, width, 3), dtype=np.uint8)
    Image.fromarray(noise).save(scan := tmp_path / "scan.pdf", resolution=200)
    dpi, picture = plugin.Resolution(200, 200), tmp_path / "page.png"
    plugin.rasterize_pdf_page(scan, picture, "png16m", dpi, 1, dpi, 0, False, True, None, False)
    assert np.array_equal(Image.open(picture), next(iter(read_pages(scan))).rgb)


def test_pages_are_turned_upright_and_levelled(scan):
    options = "--rotate-pages", "--deskew", "--pbformer-effort", "fast"
    level = scan.with_name("level.pdf")
    assert ocrmypdf(*options, scan, level).returncode == 0
    for page in list(TextDetector(read=True).pages(level))[:3]:
        x, y = sum(line.rails[0, -1] - line.rails[0, 0] for line in page.lines)
        assert abs(np.degrees(np.arctan2(y, x))) < 1


def test_a_wrong_model_is_one_line(scan):
    run = ocrmypdf("--pbformer-model", "nowhere", scan, scan.with_name("none.pdf"))
    assert (
        run.returncode and "nowhere: no such file" in run.stderr and "Traceback" not in run.stderr
    )
