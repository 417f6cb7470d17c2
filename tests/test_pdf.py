"""PDFs whose pages would come out blank, tiny or too large."""

import io
import zlib

import numpy as np
import pypdf
import pytest
from PIL import Image
from pypdf.generic import NameObject, NumberObject

from projects_pbformer import UserError
from projects_pbformer.images import pdf_file, photo, photo_header, read_pages, read_photo
from tests.documents import pdf

SCAN = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(10, 0).repeat(10, 1)


def scanned(pages=1, **options):
    file, image = io.BytesIO(), Image.fromarray(SCAN)
    image.save(file, "PDF", save_all=True, append_images=[image] * (pages - 1), **options)
    return file.getvalue()


def changed(data, change):
    """The PDF, after ``change`` is called on its first page."""
    writer, file = pypdf.PdfWriter(io.BytesIO(data)), io.BytesIO()
    change(writer.pages[0])
    writer.write(file)
    return file.getvalue()


def with_picture(change, codec="/DCTDecode"):
    def replace(page):
        picture = page["/Resources"]["/XObject"]["/image"]
        picture._data = change(picture._data)
        picture[NameObject("/Filter")] = NameObject(codec)

    return changed(scanned(2, resolution=200), replace)


def test_a_fax_coded_scan_of_200_dots_per_inch_keeps_its_pixels_and_logs_nothing(caplog):
    ink, file = np.random.default_rng(0).random((1000, 754)) > 0.5, io.BytesIO()
    Image.fromarray(ink).save(file, "PDF", resolution=200)
    assert np.array_equal(next(read_pages(file)).rgb[..., 0], 255 * ink)
    assert not caplog.records


def test_a_page_is_measured_in_its_own_user_unit():
    unit = {NameObject("/UserUnit"): NumberObject(10)}
    data = changed(scanned(2, resolution=2000), lambda page: page.update(unit))
    first, second = (page.rgb.shape[:2] for page in read_pages(data))
    assert np.allclose([first, second], [(300, 400), (30, 40)], atol=1)
    assert photo_header(data) == (*first[::-1], 1)


@pytest.mark.parametrize(
    "damage",
    [
        (lambda jpeg: jpeg[: len(jpeg) // 2],),
        (lambda jpeg: bytes(400) + jpeg[400:],),
        (lambda jpeg: jpeg[:1000] + bytes(len(jpeg) - 1002) + jpeg[-2:],),
        (lambda _: zlib.compress(SCAN.tobytes())[:200], "/FlateDecode"),
        (lambda _: zlib.compress(SCAN.tobytes()[: SCAN.size * 3 // 4]), "/FlateDecode"),
        (lambda jpeg: jpeg, "/JPXDecode"),
    ],
)
def test_a_page_with_a_damaged_picture_is_reported_and_the_next_is_read(damage):
    first, second = read_pages(with_picture(*damage))
    assert str(first) == "the image: page 1: a picture on the page is damaged or truncated"
    assert second.page == 2


@pytest.mark.parametrize(
    "flaw",
    [
        (lambda jpeg: jpeg[:-2],),
        (lambda jpeg: jpeg[:-2] + bytes(8) + jpeg[-2:],),
        (lambda _: zlib.compress(SCAN.tobytes()), "/FlateDecode"),
    ],
)
def test_a_picture_that_has_all_its_pixels_is_read(flaw):
    rgb = read_photo(with_picture(*flaw)).rgb
    assert np.abs(rgb[5:300:10, 5:400:10].astype(int) - SCAN[5::10, 5::10]).mean() < 15


@pytest.fixture
def low_limit(monkeypatch):
    for module in (pdf_file, photo):
        monkeypatch.setattr(module, "MAX_PIXELS", 200_000)


def test_a_scan_on_a_page_that_is_too_large_is_rendered_at_its_own_size(low_limit):
    assert read_photo(scanned()).rgb.shape == SCAN.shape


def test_any_other_such_page_is_rendered_smaller_only_while_its_print_would_show(low_limit):
    assert 190_000 < read_photo(pdf([(288, 288)])).rgb[..., 0].size <= 200_000
    with pytest.raises(UserError, match="over the limit"):
        read_photo(pdf([(400, 400)]))
