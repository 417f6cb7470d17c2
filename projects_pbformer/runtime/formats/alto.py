"""ALTO 4, in pixels."""

from collections.abc import Iterator
from pathlib import PurePath

import shapely

from ...geometry import Points, thickness
from ...layout.bidi import is_right_to_left
from ..results import Line, Page, Text, rounded_outline
from .base import Format, as_text, baseline, blocks, box_of, needs_polygon, software, spaced_words

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_THIN = 8  # pixels; a whole number, which some readers insist on, would be too coarse below this


def _head(name: str) -> str:
    program, version = software()
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="{_NAMESPACE}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
      xsi:schemaLocation="{_NAMESPACE} http://www.loc.gov/standards/alto/v4/alto-4-3.xsd">
<Description>
 <MeasurementUnit>pixel</MeasurementUnit>
 <sourceImageInformation><fileName>{as_text(PurePath(name).name)}</fileName></sourceImageInformation>
 <Processing ID="processing_1">
  <processingSoftware>
   <softwareName>{program}</softwareName>
   <softwareVersion>{version}</softwareVersion>
  </processingSoftware>
 </Processing>
</Description>
<Layout>
"""


def _page(page: Page, name: str, number: int, count: int) -> str:
    size = 'WIDTH="{}" HEIGHT="{}"'.format(*page.size)
    parts = [f'<Page ID="page_{count}" PHYSICAL_IMG_NR="{number}" {size}>']
    parts.append(f' <PrintSpace HPOS="0" VPOS="0" {size}>')
    for index, lines in enumerate(blocks(page), 1):
        parts.append(f'  <TextBlock ID="block_{count}_{index}" {_box(*lines)}>')
        for place, line in enumerate(lines, 1):
            parts += _line(line, f"{count}_{index}_{place}")
        parts.append("  </TextBlock>")
    return "\n".join([*parts, " </PrintSpace>", "</Page>", ""])


def _line(line: Line, key: str) -> Iterator[str]:
    """It always has a polygon, without which eScriptorium can't correct it."""
    base = shapely.simplify(shapely.LineString(baseline(line)), 0.05 * thickness(line.polygon))
    points = _points(shapely.get_coordinates(base).round())
    way = ' BASEDIRECTION="rtl"' * is_right_to_left(line.text or "")
    yield f'   <TextLine ID="line_{key}" {_box(line)} BASELINE="{points}"{way}>'
    yield f"    {_shape(line)}"
    for index, (spaced, word, text) in enumerate(spaced_words(line), 1):
        read = f'CONTENT="{as_text(text)}" WC="{word.confidence or 0:.3f}"'
        end = f">{_shape(word)}</String>" if needs_polygon(word) else "/>"
        yield f'    {"<SP/>" * spaced}<String ID="word_{key}_{index}" {_box(word)} {read}{end}'
    yield "   </TextLine>"


def _box(*outlined: Text | Line) -> str:
    corners = box_of(*outlined)
    low, high = corners.round(_decimals((corners[1] - corners[0]).min()))
    return 'HPOS="{:g}" VPOS="{:g}" WIDTH="{:g}" HEIGHT="{:g}"'.format(*low, *(high - low))


def _shape(outlined: Text | Line) -> str:
    polygon = rounded_outline(outlined.polygon, _decimals(thickness(outlined.polygon)))
    return f'<Shape><Polygon POINTS="{_points(polygon)}"/></Shape>'


def _points(points: Points) -> str:
    return " ".join(f"{value + 0.0:g}" for value in points.ravel().tolist())


def _decimals(size: float) -> int:
    return 0 if size >= _THIN else 1


ALTO = Format(".xml", _page, _head, "</Layout>\n</alto>\n", one_file=True)
