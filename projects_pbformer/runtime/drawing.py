"""Drawing outlines on a photo."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from ..geometry import Points, thickness
from ..images import Pixels
from .results import Page, Text

Colour = tuple[int, int, int]
GREEN, RED, BLUE = (0, 230, 118), (255, 45, 45), (41, 121, 255)
YELLOW = (255, 214, 0)

_SHIFT = 4  # OpenCV takes fractions of a pixel as this many low bits
_PIXELS_PER_LINE_WIDTH = 400
_RIM = 0.3  # the brightness of a line's rim, which keeps it visible on its own colour


def draw_outlines(
    rgb: Pixels,
    polygons: Iterable[Points],
    colour: Colour = GREEN,
    fill: float = 0.15,
    width: int | None = None,
) -> Pixels:
    """A copy of the photo with smooth outlines on it.

    Args:
        polygons: Each (N, 2) pixels.
        colour: Red, green and blue, from 0 to 255.
        fill: The opacity of the colour inside an outline.
        width: Of a line, in pixels. By default it grows with the photo, but never hides small text.
    """
    outlines = [np.asarray(polygon, dtype=np.float64) for polygon in polygons if len(polygon)]
    rings = [((outline - 0.5) * 2**_SHIFT).round().astype(np.int32) for outline in outlines]
    widths = [width or _line_width(outline, max(rgb.shape[:2])) for outline in outlines]

    picture = np.array(rgb, order="C")
    if fill:
        for ring in rings:  # one call for all would leave their overlaps empty
            cv2.fillPoly(picture, [ring], colour, cv2.LINE_AA, _SHIFT)
        cv2.addWeighted(picture, fill, rgb, 1 - fill, 0, dst=picture)
    rim = [_RIM * value for value in colour]
    for ring, line in zip(rings, widths, strict=True):
        if line > 1:
            cv2.polylines(picture, [ring], True, rim, line + max(1, line // 2), cv2.LINE_AA, _SHIFT)
        cv2.polylines(picture, [ring], True, colour, line, cv2.LINE_AA, _SHIFT)
    return picture


def draw_texts(rgb: Pixels, texts: Sequence[Text]) -> Pixels:
    """Texts in green, and a page's lines of several words in yellow.

    Of the texts' characters, root parts are red and the other parts blue.
    """
    lines = texts.lines if isinstance(texts, Page) else []
    if joined := [line.polygon for line in lines if len(line.words) > 1]:
        rgb = draw_outlines(rgb, joined, YELLOW, fill=0)
    picture = draw_outlines(rgb, [text.polygon for text in texts])
    characters = [character for text in texts for character in text.characters or ()]
    if characters:
        others = [part for character in characters for part in character.parts[1:]]
        roots = [part for character in characters for part in character.parts[:1]]
        picture = draw_outlines(draw_outlines(picture, others, BLUE, fill=0), roots, RED, fill=0)
    return picture


def _line_width(outline: Points, photo_side: int) -> int:
    return max(1, round(min(photo_side / _PIXELS_PER_LINE_WIDTH, thickness(outline) / 10)))
