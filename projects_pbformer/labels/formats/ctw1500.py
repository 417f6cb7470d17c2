"""CTW1500's two formats of its own. Neither has don't-care regions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry import Points
from ..files import BadRecord, LabelFile
from ..records import Label, LabelledImage
from .base import Format, each_file, image_in, line_per_label, polygon
from .elements import element_lines
from .tables import TABLE_SUFFIXES, points, rows


def _box_and_offsets(cells: list[str]) -> tuple[Points, Points]:
    """The original format: ``xmin, ymin, xmax, ymax``, then 14 offsets from the first corner."""
    values = cells[:32] + [cell for cell in cells[32:] if cell.strip()]
    if len(values) != 32:
        raise BadRecord(f"expected 32 numbers, found {len(values)}")
    pairs = points(values)
    return pairs[:2], pairs[2:]


def _parse(cells: list[str], number: int) -> Label:
    corners, offsets = _box_and_offsets(cells)
    return Label(corners[0] + offsets, file_line=number)


def _recognises(file: LabelFile) -> bool:
    """A list of 16 points also has 32 numbers, but its last 14 don't span its first two."""
    for _, cells in rows(file)[:3]:
        with suppress(BadRecord):
            (low, high), offsets = _box_and_offsets(cells)
            gaps = np.abs([offsets.min(axis=0), offsets.max(axis=0) - (high - low)])
            if (gaps < 0.2 * (high - low)).all():
                return True
    return False


def _read_xml(file: LabelFile) -> Iterator[LabelledImage]:
    """The 2020 training format: ``image[file]/box``, with ``label`` and ``segs``."""
    lines = element_lines(f"{line}\n" for line in file.text.split("\n"))

    def labels(image: Element) -> Iterator[Label]:
        for box in image:
            with file.record(lines[box]):
                if not (segs := box.findtext("segs", "").strip()):
                    raise BadRecord(f"<{box.tag}> has no <segs>")
                text = box.findtext("label", "").strip()
                yield Label(polygon(segs.split(",")), text, file_line=lines[box])

    images = [element for element in lines if element.tag == "image"]
    if not images:
        raise BadRecord("has no <image>")
    for image in images:
        name = file.name.parent / (image.get("file") or file.name.stem)
        yield image_in(file, str(name), labels(image))


def _recognises_xml(file: LabelFile) -> bool:
    return file.text.lstrip().startswith("<") and bool(re.search(r"<image\s+file\b", file.text))


CTW1500 = Format(
    "ctw1500", TABLE_SUFFIXES, _recognises, line_per_label(rows, _parse), refines="points"
)
CTW1500_XML = Format("ctw1500-xml", (".xml",), _recognises_xml, each_file(_read_xml))
