"""Label Studio's own JSON: tasks, whose regions are in percent of the viewed photo."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import numpy as np

from ...geometry import Points
from ..files import BadRecord, LabelFile
from ..pairing import without_suffix
from ..records import DefectKind, Frame, Label, LabelledImage
from .base import DONT_CARE, Format, each_file, image_in, polygon, quote
from .documents import each, flag, has, number, required, size

_UPLOAD = re.compile(r"(?:.*/)?(?:upload(?:/\d+)?|images)/([0-9a-f]{8}(?:-|__)([^/]+))")
_LOCAL_FILE = re.compile(r".*/data/local-files/?\?d=([^&]*).*")
_URL = re.compile(r"\w+://[^/]*/([^?]*).*")


def photo_names(address: str) -> tuple[str, str | None]:
    """A photo's name from its address and, for an upload, that name without its random prefix."""
    if link := _LOCAL_FILE.fullmatch(address) or _URL.fullmatch(address):
        address = unquote(link[1])
    if upload := _UPLOAD.fullmatch(unquote(address)):
        return upload[1], upload[2]
    return address, None


def _photo(data: Any) -> tuple[str, str | None]:
    """The project's template chooses the photo's key: ``image`` or ``ocr``, as a rule."""
    for key in ("image", "ocr"):
        if has(data, key):
            return photo_names(required(data, key, str))
    values = data.values() if has(data) else ()
    names = [photo_names(value) for value in values if isinstance(value, str)]
    photos = [each for each in names if without_suffix(each[0]) != each[0]]
    if len(photos) != 1:
        raise BadRecord(f'expected one photo in "data", found {quote(data)}')
    return photos[0]


def _outline(result: dict[str, Any]) -> Points:
    value, viewed = result["value"], size(result, "original_width", "original_height")
    if viewed is None:
        raise BadRecord('a region needs its photo\'s "original_width" and "original_height"')
    percent = np.divide(viewed, 100)
    if "points" in value:
        return polygon(value["points"]) * percent
    if has(value, "x", "y", "width", "height"):  # x and y are its first corner
        unit, extent = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), ("width", "height")
    elif has(value, "x", "y", "radiusX", "radiusY"):  # x and y are its centre
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        unit, extent = np.stack([np.cos(angles), np.sin(angles)], axis=1), ("radiusX", "radiusY")
    else:
        raise BadRecord(f"a {quote(result.get('type'))} region is no outline; draw a polygon")
    anchor, sides = polygon([value[key] for key in ("x", "y", *extent)]) * percent
    angle = np.radians(number(value, "rotation") or 0)
    cos, sin = np.cos(angle), np.sin(angle)
    return anchor + (unit * sides) @ [[cos, sin], [-sin, cos]]


def _strings(results: list[dict[str, Any]], *keys: str) -> list[str]:
    found = [result["value"].get(key) or [] for result in results for key in keys]
    return [str(s).strip() for some in found for s in (some if isinstance(some, list) else [some])]


def _label(results: list[dict[str, Any]]) -> Label:
    words = " ".join(_strings(results, "text"))
    classes = _strings(results, "labels", "rectanglelabels", "polygonlabels", "ellipselabels")
    return Label(_outline(results[0]), words, DONT_CARE in (words, *classes))


def _regions(annotation: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """A region's shape, class and text are separate results with one id, each with the shape."""
    regions: dict[str | int, list[dict[str, Any]]] = {}
    for index, result in enumerate(required(annotation, "result", list)):
        value = result.get("value") if has(result) else None
        if any(has(value, key) for key in ("points", "x", "rle", "vertices", "imageDataURL")):
            regions.setdefault(str(result.get("id") or "") or index, []).append(result)
    return list(regions.values())


def _task(file: LabelFile, task: dict[str, Any]) -> LabelledImage | None:
    name, uploaded = _photo(required(task, "data"))
    listed = required(task, "annotations", list) if "annotations" in task else []
    annotations = list(each(file, listed, dict, f"{name}: annotations"))
    if not (done := [one for one in annotations if not flag(one, "was_cancelled")]):
        file.report(f"{name} was skipped or isn't labelled; left it out", None, DefectKind.NOTE)
        return None
    if len(done) > 1:
        cause = f"{name} has {len(done)} annotations; took the ground truth, or else the latest"
        file.report(cause, None, DefectKind.NOTE)
    chosen = max(done[::-1], key=lambda a: (flag(a, "ground_truth"), str(a.get("updated_at"))))
    regions = _regions(chosen)
    labels = []
    for index, results in enumerate(regions):
        with file.record(None, f"{name}: region {index + 1}"):
            labels.append(_label(results))
    viewed = size(regions[0][0], "original_width", "original_height") if regions else None
    return image_in(file, name, labels, size=viewed, original_name=uploaded)


def _tasks(file: LabelFile) -> list[Any]:
    return file.json if isinstance(file.json, list) else [file.json]


def _is_minimal(task: Any) -> bool:
    return has(task, "annotation_id", "annotator")


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    if any(map(_is_minimal, _tasks(file))):
        raise BadRecord("Label Studio's JSON-MIN doesn't tie texts to regions; export as JSON")
    return filter(None, each(file, _tasks(file), lambda task: _task(file, task), "tasks"))


def _recognises(file: LabelFile) -> bool:
    return any(has(task, "data", "annotations") or _is_minimal(task) for task in _tasks(file))


LABEL_STUDIO = Format("label-studio", (".json",), _recognises, each_file(_read), Frame.VIEWED)
