"""Reading an image in whatever form it comes. Whatever is wrong with it is a UserError."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from io import BytesIO, TextIOBase
from os import PathLike, fspath
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..errors import UserError
from .arrays import from_bgr, from_pillow
from .photo import MAX_PIXELS, Photo, Pixels, Unreadable
from .pillow_file import DAMAGE, BorrowedTiff, PillowFile

ImageFile = str | PathLike[str] | bytes | bytearray | memoryview | BinaryIO
"""A file's path, its bytes, or the file open in binary mode. An open file is left open."""

ImageLike = ImageFile | Image.Image | np.ndarray

_HEAD = 1024  # a PDF's signature may stand anywhere in this many bytes
_KINDS = "JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC, AVIF, JPEG 2000, PPM or PDF"


class _Document(Protocol):
    @property
    def page_count(self) -> int: ...
    def header(self, index: int) -> tuple[int, int, int]: ...
    def decode(self, index: int) -> Photo: ...


def read_photo(path: ImageFile, page: int | None = None) -> Photo:
    """Decode a file. Of several pages, take this one, counted from 1, or else the first."""
    with _opened(path) as document:
        return document.decode(_index(document, page))


def photo_header(path: ImageFile, page: int | None = None) -> tuple[int, int, int]:
    """The viewed width, viewed height and orientation of that photo, without decoding it."""
    with _opened(path) as document:
        return document.header(_index(document, page))


def as_rgb(image: ImageLike) -> Pixels:
    """The viewed pixels of a file of one page, a PIL image, or a grey, BGR or BGRA array."""
    if isinstance(image, Image.Image | np.ndarray):
        return _in_memory(image).rgb
    with _opened(image) as document:
        if (pages := document.page_count) > 1:
            raise Unreadable(f"has {pages:,} pages; loop over detector.pages(file) to read them")
        return document.decode(0).rgb


def read_pages(image: ImageLike) -> Iterator[Photo | UserError]:
    """Each page, decoded only when it is asked for.

    What can't be read is yielded as an error, so that the pages after it can go on.
    """
    try:
        if isinstance(image, Image.Image | np.ndarray) and not _is_open_tiff(image):
            yield _in_memory(image)
            return
        with _opened(image) as document:
            if document.page_count == 1:
                yield document.decode(0)
            else:
                for page in range(1, document.page_count + 1):
                    yield _page(document, page, _name(image))
    except UserError as error:
        yield error


def _index(document: _Document, page: int | None) -> int:
    if page not in (None, 1) and page not in range(1, document.page_count + 1):
        raise Unreadable(f"has no page {page}")
    return (page or 1) - 1


def _page(document: _Document, page: int, name: str) -> Photo | UserError:
    try:
        with _blaming(f"{name}: page {page}"):
            return replace(document.decode(page - 1), page=page)
    except UserError as error:
        return error


def _in_memory(image: Image.Image | np.ndarray) -> Photo:
    with _blaming("the image"):
        return from_pillow(image) if isinstance(image, Image.Image) else Photo(from_bgr(image), 1)


def _is_open_tiff(image: Image.Image | np.ndarray) -> bool:
    """Whether it has other pages than the one that it shows."""
    return getattr(image, "format", None) == "TIFF" and getattr(image, "is_animated", False)


@contextmanager
def _opened(source: Any) -> Iterator[_Document]:
    with _blaming(_name(source)), ExitStack() as stack:
        if isinstance(source, Image.Image):
            stack.callback(source.seek, source.tell())
            yield BorrowedTiff(source)
            return
        if isinstance(source, str | PathLike):
            source = stack.enter_context(Path(source).open("rb"))
        yield _document(_seekable(source))


def _seekable(source: Any) -> BinaryIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return BytesIO(source)
    if isinstance(source, TextIOBase):
        raise Unreadable('is open as text; open it with "rb"')
    if not hasattr(source, "read"):
        forms = "a path, bytes, an open file, a PIL image or an array"
        raise UserError(f"an image is {forms}, not {type(source).__name__}")
    return source if hasattr(source, "readinto") and source.seekable() else BytesIO(source.read())


def _document(file: BinaryIO) -> _Document:
    file.seek(0)
    head = file.read(_HEAD)
    file.seek(0)
    try:
        return PillowFile.open(file, head)
    except UnidentifiedImageError:
        if b"%PDF-" not in head:
            raise Unreadable(f"not a readable {_KINDS} file") from None
    from .pdf_file import PdfFile

    return PdfFile(file)


def _name(source: ImageLike) -> str:
    name = source if isinstance(source, str | PathLike) else getattr(source, "name", None)
    return fspath(name) if isinstance(name, str | PathLike) else "the image"


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise UserError(f"{name}: {error}") from None
    except Image.DecompressionBombError:
        raise UserError(f"{name}: over the limit of {MAX_PIXELS:,} pixels") from None
    except DAMAGE as error:
        detail = " ".join(str(error).split())
        cause = getattr(error, "strerror", None) or f"damaged or truncated image: {detail}"
        raise UserError(f"{name}: {cause}") from None
