"""Plain text: in reading order, or laid out as on the page. Each page ends with a form feed."""

import numpy as np
from rich.cells import cell_len

from ...layout.bidi import is_right_to_left
from ...layout.grid import typed_rows
from ...layout.order import level_boxes
from ..results import Page
from .base import Format


def laid_out(page: Page) -> str:
    """A page that runs leftwards starts at its right, where a viewer will start it too."""
    page.require_read()
    if not (texts := [line.text or "" for line in page.lines]):
        return ""
    cells = level_boxes(np.array([x.rails for x in page.lines]), is_right_to_left("".join(texts)))
    return "\n".join(typed_rows(cells, texts, [cell_len(text) for text in texts]))


def _ended(text: str) -> str:
    return f"{text}\n\f" if text else "\f"


TEXT = Format(".txt", lambda page, *_: _ended(page.text))
LAYOUT = Format(".txt", lambda page, *_: _ended(laid_out(page)))
