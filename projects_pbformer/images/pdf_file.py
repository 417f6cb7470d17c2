"""Rendering a PDF's pages with PDFium."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from math import ceil, hypot, sqrt
from typing import BinaryIO

import pypdf
import pypdfium2
from pypdfium2 import raw

from .locks import fork_safe_lock
from .pdf_damage import check_picture
from .pdf_text import PageText, page_text
from .photo import MAX_PIXELS, Photo, Unreadable, check_size

DOTS_PER_INCH = 200  # 6-point print is then 17 pixels tall
JUST_UNDER = 1 - 1e-5
"""A factor on a resolution. Sizes are rounded up, and one pixel too many would blur a scan."""
_FEWEST_DOTS_PER_INCH = 100  # for a page that is too large for more

_PDFIUM = fork_safe_lock()  # it is not thread-safe, even across documents

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it tells of each thing that it mends


class PdfFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with self._document() as document:
            self.page_count = len(document)

    def header(self, index: int) -> tuple[int, int, int]:
        """A page's width and height as rendered, and its orientation, which is always 1."""
        unit = self._user_units.get(index, 1)
        with self._document() as document:
            page = document[index]
            return *_size(page, _scale(page, unit)), 1

    def decode(self, index: int) -> Photo:
        unit = self._user_units.get(index, 1)
        with self._document() as document:
            document.init_forms()  # or what was typed into a form isn't drawn
            page = document[index]
            scale = _scale(page, unit)
            for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
                check_picture(picture)
            bitmap = page.render(scale, force_bitmap_format=raw.FPDFBitmap_BGR, rev_byteorder=True)
            with closing(bitmap):  # the pixels are Python's, and outlive it
                return Photo(bitmap.to_numpy(), 1)

    def text(self, index: int) -> PageText:
        unit = self._user_units.get(index, 1)
        with self._document() as document:
            page = document[index]
            return page_text(page, _size(page, _scale(page, unit)))

    @cached_property
    def _user_units(self) -> dict[int, float]:
        """The points in each page's unit of length, which PDFium always takes for 1."""
        try:
            units = (float(page.user_unit) for page in pypdf.PdfReader(self._file).pages)
            return {index: unit for index, unit in enumerate(units) if unit > 0}
        except Exception:  # PDFium opens some damaged files that pypdf can't, in any way
            return {}

    @contextmanager
    def _document(self) -> Iterator[pypdfium2.PdfDocument]:
        """Opened anew for each page, because an open document keeps every scan that it has read."""
        try:
            with _PDFIUM, closing(pypdfium2.PdfDocument(self._file)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable("the PDF is encrypted; save a copy without its password") from None
            raise Unreadable("damaged or truncated PDF") from None


def _scale(page: pypdfium2.PdfPage, unit: float) -> float:
    """Pixels for each of the page's units. A page that is too large gets fewer, if its text can."""
    scale = unit * DOTS_PER_INCH / 72 * JUST_UNDER
    width, height = _size(page, scale)
    if width * height > MAX_PIXELS:
        largest = scale * sqrt(0.99 * MAX_PIXELS / (width * height))
        scanned, least = _scanned_scale(page), unit * _FEWEST_DOTS_PER_INCH / 72
        if min(scanned, least) <= largest:
            scale = min(scanned, largest)
    check_size(*_size(page, scale))
    return scale


def _scanned_scale(page: pypdfium2.PdfPage) -> float:
    """The scale of a page's sharpest picture, or infinity if it shows more than pictures."""
    scales = []
    for part in page.get_objects(max_depth=1):
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            a, b, *_ = part.get_matrix().get()
            scales.append(part.get_px_size()[0] / max(hypot(a, b), 1e-6))
        elif raw.FPDFTextObj_GetTextRenderMode(part) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return float("inf")
    return max(scales, default=float("inf"))


def _size(page: pypdfium2.PdfPage, scale: float) -> tuple[int, int]:
    width, height = (ceil(length * scale) for length in page.get_size())
    return width, height
