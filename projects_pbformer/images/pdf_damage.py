"""Finding a PDF's damaged pictures. PDFium leaves them out, or part of them, in silence."""

import re

import pypdfium2
import simplejpeg

from .photo import Unreadable

# libjpeg's warnings that pixels were lost. Many sound files have a few bytes too many.
_LOST_PIXELS = re.compile(r"premature end|bad Huffman|instead of RST|\d{3,} extraneous bytes", re.I)
_END_OF_JPEG = b"\xff\xd9"  # some scanners leave it out


def check_picture(picture: pypdfium2.PdfImage) -> None:
    if not _is_whole(picture):
        raise Unreadable("a picture on the page is damaged or truncated")


def _is_whole(picture: pypdfium2.PdfImage) -> bool:
    codecs = picture.get_filters(skip_simple=True)
    if not codecs:
        width, height = picture.get_px_size()
        return len(picture.get_data(decode_simple=True)) >= width * height * _bits(picture) // 8
    if codecs == ["DCTDecode"]:
        try:
            data = bytes(picture.get_data(decode_simple=True)) + _END_OF_JPEG
            simplejpeg.decode_jpeg(data, "GRAY", min_height=1, min_width=1)  # at an eighth
            return True
        except ValueError as error:  # PDFium mends some headers that libjpeg refuses
            if _LOST_PIXELS.search(str(error)):
                return False
    try:
        picture.get_bitmap()
    except pypdfium2.PdfiumError:
        return False
    return True


def _bits(picture: pypdfium2.PdfImage) -> int:
    """The fewest bits that a pixel can take. PDFium tells only what it would widen them to."""
    return 24 if picture.get_metadata().colorspace == pypdfium2.raw.FPDF_COLORSPACE_DEVICERGB else 1
