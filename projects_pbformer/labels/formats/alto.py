"""ALTO, of any version: ``Page``, ``TextLine`` and ``String``, each with a box or a polygon."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry import Points
from ..files import BadRecord, LabelFile
from ..records import DefectKind, Frame, Label, LabelledImage
from .base import DONT_CARE, Format, box, each_file, image_in, numbers, page_name, polygon, quote
from .documents import number, size, whole
from .elements import element_lines

_BOX = ("HPOS", "VPOS", "WIDTH", "HEIGHT")
_UNREAD = "\N{REPLACEMENT CHARACTER}"


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    places = element_lines(file.load().splitlines(keepends=True))
    root = next(iter(places))
    if root.tag != "alto":  # such as the METS file that lists an archive's pages
        file.report("passed over: not in the alto format", None, DefectKind.NOTE)
        return
    unit = root.findtext("Description/MeasurementUnit", "pixel").strip()
    stated = root.findtext("Description/sourceImageInformation/fileName", "").strip()
    photo = PurePosixPath((unquote(stated) if "://" in stated else stated).replace("\\", "/")).name
    if not (pages := root.findall("Layout/Page")):
        raise BadRecord("has no <Page>")
    for index, page in enumerate(pages, 1):
        lines, words = _labels(file, page, places)
        with file.record(places[page]):
            extent = size(page.attrib, "WIDTH", "HEIGHT")
            if unit != "pixel" and not extent:
                raise BadRecord(f"it measures in {quote(unit)}, so <Page> needs a WIDTH and HEIGHT")
            count = (whole(page.attrib, "PHYSICAL_IMG_NR") or index) if len(pages) > 1 else None
            is_pdf = photo.lower().endswith(".pdf")
            yield image_in(
                file,
                page_name(str(file.name.parent / (photo or file.name.stem)), count),
                words,
                path=file.location.with_name(photo) if photo else None,
                size=extent,
                lines=lines,
                page=count or (1 if is_pdf else None),
                in_pixels=unit == "pixel" and not is_pdf,
                original_name=str(file.name.with_suffix("")) if len(pages) == 1 else None,
            )


def _labels(
    file: LabelFile, page: Element, places: dict[Element, int]
) -> tuple[list[Label], list[Label]]:
    """A page's lines, and its words. Where a line isn't cut into words, it is its own."""
    lines, words = [], []
    for group, line in enumerate(page.iter("TextLine")):
        with file.record(places[line]):
            strings, text = line.findall("String"), " ".join(map(_content, line.iter("String")))
            hyphen = "".join(map(_content, line.iter("HYP")))
            text = text.strip()
            whole_line = Label(_outline(line), text + hyphen, text == DONT_CARE, None, places[line])
            own = []
            for string in strings if _has_words(line, strings) else ():
                with file.record(places[string]):
                    text = _content(string) + hyphen * (string is strings[-1])
                    score, ignored = number(string.attrib, "WC"), text == DONT_CARE
                    text = "" if text == _UNREAD else text
                    own.append(Label(_outline(string), text, ignored, score, places[string], group))
            scores = [word.score for word in own if word.score is not None]
            lines.append(replace(whole_line, score=float(np.mean(scores)) if scores else None))
            words += own or [replace(whole_line, group=group)]
    return lines, words


def _has_words(line: Element, strings: list[Element]) -> bool:
    """eScriptorium gives a line's text as one String, with the line's box and not its polygon."""
    if len(strings) == 1 and strings[0].find("Shape") is None and "WC" not in strings[0].attrib:
        return any(strings[0].get(key, line.get(key)) != line.get(key) for key in _BOX)
    return any("HPOS" in string.attrib or string.find("Shape") is not None for string in strings)


def _content(element: Element) -> str:
    return element.get("CONTENT", "").strip()


def _outline(element: Element) -> Points:
    if (shape := element.find("Shape/Polygon")) is not None and shape.get("POINTS", "").strip():
        return polygon(re.split(r"[\s,]+", re.sub(r"[()]", " ", shape.attrib["POINTS"]).strip()))
    if missing := [key for key in _BOX if not element.get(key, "").strip()]:
        raise BadRecord(f"<{element.tag}> has no polygon, and no {missing[0]} for a box")
    corner, extent = numbers([element.get(key) for key in _BOX]).reshape(2, 2)
    return box([corner, corner + extent])


def _recognises(file: LabelFile) -> bool:
    start = file.load()[:8192].replace(b"\0", b"")  # UTF-16 has one beside each of these letters
    return bool(re.search(rb"<(\w+:)?alto[\s>]", start))


ALTO = Format("alto", (".xml", ".alto"), _recognises, each_file(_read), Frame.VIEWED)
