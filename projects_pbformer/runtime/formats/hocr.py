"""hOCR 1.2, as XHTML."""

import re
from collections.abc import Iterator
from urllib.parse import quote

import numpy as np

from ...geometry.polygons import as_complex
from ...layout.bidi import is_right_to_left
from ..results import Line, Page, Text
from .base import Format, as_text, baseline, blocks, box_of, needs_polygon, software, spaced_words

_CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_dir ocrp_poly ocrp_wconf"


def _head(name: str) -> str:
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
 <meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
 <title>{as_text(name)}</title>
 <meta name="ocr-system" content="{" ".join(software())}"/>
 <meta name="ocr-capabilities" content="{_CAPABILITIES}"/>
</head>
<body>
"""


def _page(page: Page, name: str, number: int, count: int) -> str:
    image = re.sub(r'[;"\\%]', lambda sign: quote(sign[0]), name)  # readers split a title at these
    title = f'image "{image}"; ' * bool(name) + "bbox 0 0 {} {}".format(*page.size)
    title += f"; ppageno {number - 1}"
    parts = [f'<div class="ocr_page" id="page_{count}" title="{as_text(title)}">']
    for index, lines in enumerate(blocks(page), 1):
        key, box = f"{count}_{index}", _bbox(*lines)
        parts.append(f' <div class="ocr_carea" id="block_{key}" title="{box}">')
        parts.append(f'  <p class="ocr_par" id="par_{key}" title="{box}">')
        parts += [_line(line, f"{key}_{place}") for place, line in enumerate(lines, 1)]
        parts += ["  </p>", " </div>"]
    return "\n".join([*parts, "</div>", ""])


def _line(line: Line, key: str) -> str:
    words = "".join(
        f'{" " * spaced}<span class="ocrx_word" id="word_{key}_{index}" '
        f'title="{"; ".join(_properties(word))}">{as_text(text)}</span>'
        for index, (spaced, word, text) in enumerate(spaced_words(line), 1)
    )
    title = "; ".join([*_properties(line), *_direction(line)])
    way = "rtl" if is_right_to_left(line.text or "") else "ltr"
    return f'   <span class="ocr_line" id="line_{key}" dir="{way}" title="{title}">{words}</span>'


def _properties(outlined: Text | Line) -> Iterator[str]:
    yield _bbox(outlined)
    if needs_polygon(outlined):
        yield "poly " + " ".join(map(str, outlined.polygon.round().astype(int).ravel()))
    yield f"x_wconf {round(100 * (outlined.confidence or 0))}"


def _direction(line: Line) -> Iterator[str]:
    """The baseline is measured from the box's bottom left corner, with the line turned upright."""
    points = as_complex(baseline(line))
    quarters = round(-np.angle(points[-1] - points[0]) / (np.pi / 2)) % 4
    points, corners = points * 1j**quarters, as_complex(box_of(line)) * 1j**quarters
    points -= complex(corners.real.min(), corners.imag.max())
    offset, slope = np.polynomial.polynomial.polyfit(points.real, points.imag, 1)
    if quarters:
        yield f"textangle {90 * quarters}"
    yield f"baseline {round(slope, 4) + 0.0:g} {round(offset)}"


def _bbox(*outlined: Text | Line) -> str:
    low, high = box_of(*outlined).round().astype(int)
    return "bbox {} {} {} {}".format(*np.minimum(low, high - 1).clip(0), *high.clip(1))


HOCR = Format(".hocr", _page, _head, "</body>\n</html>\n")
