"""Where a PDF's page has its characters and its pictures, in the pixels that it is rendered to.

A point is the complex number ``x + iy``.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from ctypes import c_double, c_int
from dataclasses import dataclass

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

Complex = NDArray[np.complex128]

_UNDRAWN_ANNOTATIONS = raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP
_FINE = 2**20  # PDFium maps a page to whole pixels, so it is asked for so many


@dataclass(frozen=True, eq=False)
class PageText:
    """The N characters that a page draws, in the order of its contents.

    Attributes:
        size: The page's width and height.
        spaced: (N,) whether a space or a line break comes before each.
        origins: (N,) on the baseline.
        ems: (N,) one em along the baseline.
        corners: (N, 4) of an upright box around each one's ink.
        pictures: (P, 4) corners of pictures, form fields and notes, whose text isn't listed.
    """

    size: tuple[int, int]
    letters: list[str]
    spaced: NDArray[np.bool_]
    origins: Complex
    ems: Complex
    corners: Complex
    pictures: Complex


def page_text(page: pypdfium2.PdfPage, size: tuple[int, int]) -> PageText:
    with closing(page.get_textpage()) as text:
        found = list(_characters(text))
    numbers = np.reshape([row for _, row in found], (-1, 9))
    to_pixels = _to_pixels(page, size)
    origins, ems = numbers[:, 1:3] @ (1, 1j), numbers[:, 3:5] @ (1, 1j)
    return PageText(
        size,
        [letter for letter, _ in found],
        spaced=numbers[:, 0] > 0,
        origins=to_pixels(origins),
        ems=to_pixels(origins + ems) - to_pixels(origins),
        corners=to_pixels(_corners(numbers[:, 5:])),
        pictures=to_pixels(_corners(np.reshape(list(_pictures(page)), (-1, 4)))),
    )


def _characters(text: pypdfium2.PdfTextPage) -> Iterator[tuple[str, list[float]]]:
    """Each letter, with whether it is spaced, its origin, its em and its box."""
    x, y, matrix, spaced = c_double(), c_double(), raw.FS_MATRIX(), True
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        letter = "-" if raw.FPDFText_IsHyphen(text, index) == 1 else chr(min(code, 0x10FFFF))
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
        if letter.isspace() or mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:  # as a scan's OCR is
            spaced = True
            continue
        left, bottom, right, top = box = text.get_charbox(index)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetMatrix(text, index, matrix)
        em = abs(raw.FPDFText_GetFontSize(text, index)) * complex(matrix.a, matrix.b)
        if em and min(right - left, top - bottom) > abs(em) / 100:  # a joiner has no ink
            row = [spaced, x.value, y.value, em.real, em.imag, *box]
            yield letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}", row
            spaced = False


def _pictures(page: pypdfium2.PdfPage) -> Iterator[tuple[float, ...]]:
    """Left, bottom, right and top."""
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        box, form = picture.get_bounds(), picture.container
        while form:
            box, form = form.get_matrix().on_rect(*box), form.container
        yield box
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, rectangle = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        if raw.FPDFAnnot_GetSubtype(note) not in _UNDRAWN_ANNOTATIONS:
            raw.FPDFAnnot_GetRect(note, rectangle)
            yield rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
        raw.FPDFPage_CloseAnnot(note)


def _corners(boxes: NDArray[np.float64]) -> Complex:
    return boxes[:, [0, 2, 2, 0]] + 1j * boxes[:, [3, 3, 1, 1]]


def _to_pixels(page: pypdfium2.PdfPage, size: tuple[int, int]) -> Callable[[Complex], Complex]:
    """The map from the page's own coordinates, which may be cropped and turned."""

    def probe(x: float, y: float) -> complex:
        across, down = c_int(), c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _FINE, _FINE, 0, x, y, across, down)
        return complex(across.value * size[0], down.value * size[1]) / _FINE

    left, bottom, right, top = page.get_bbox()
    origin = probe(left, bottom)
    along_x = (probe(right, bottom) - origin) / (right - left)
    along_y = (probe(left, top) - origin) / (top - bottom)
    return lambda z: origin + (z.real - left) * along_x + (z.imag - bottom) * along_y
