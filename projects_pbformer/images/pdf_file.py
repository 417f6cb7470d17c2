"""Rendering a PDF's pages with PDFium."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import ceil
from threading import Lock
from typing import BinaryIO

import pypdfium2
from pypdfium2 import raw

from .photo import Photo, Unreadable, check_size

DOTS_PER_INCH = 200  # 6-point print is then 17 pixels tall

_SCALE = DOTS_PER_INCH / 72
_PDFIUM = Lock()  # it is not thread-safe, even across documents


class PdfFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with self._document() as document:
            self.page_count = len(document)

    def header(self, index: int) -> tuple[int, int, int]:
        """A page's width and height as rendered, and its orientation, which is always 1."""
        with self._document() as document:
            return *_size(document[index]), 1

    def decode(self, index: int) -> Photo:
        with self._document() as document:
            document.init_forms()  # or what was typed into a form isn't drawn
            page = document[index]
            _size(page)
            bitmap = page.render(_SCALE, force_bitmap_format=raw.FPDFBitmap_BGR, rev_byteorder=True)
            with closing(bitmap):  # the pixels are Python's, and outlive it
                return Photo(bitmap.to_numpy(), 1)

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


def _size(page: pypdfium2.PdfPage) -> tuple[int, int]:
    width, height = (ceil(points * _SCALE) for points in page.get_size())
    check_size(width, height)
    return width, height
