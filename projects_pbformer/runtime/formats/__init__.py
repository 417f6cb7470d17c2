"""The forms in which ``read`` gives a file's text."""

from collections.abc import Iterable

from ...errors import UserError
from ..results import Page
from .alto import ALTO
from .base import Format
from .hocr import HOCR
from .plain import LAYOUT, TEXT

FORMATS = {"text": TEXT, "layout": LAYOUT, "hocr": HOCR, "alto": ALTO}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UserError(f"the format is {name!r}, not one of {', '.join(FORMATS)}")
    return FORMATS[name]


def document(pages: Iterable[Page], format: str = "text", name: str = "") -> str:
    """All of a file's pages, as ``pbformer read --format`` gives them. ``name`` is the file's."""
    chosen = format_named(format)
    parts = [chosen.page(page, name, number, number) for number, page in enumerate(pages, 1)]
    return chosen.head(name) + "".join(parts) + chosen.tail
