"""COCO datasets and results, with AdelaiDet's curves and the habits of CVAT and Label Studio."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...geometry import Points
from ..files import BadRecord, LabelFile
from ..records import DefectKind, Frame, Label, LabelledImage
from .base import DONT_CARE, Format, box, each_file, image_in, numbers, photo_name, polygon, quote
from .documents import each, flag, has, number, required, size, text
from .label_studio import photo_names

_POINTS_PER_CURVE = 12
_UNKNOWN, _PADDING = 95, 96  # in "rec", whose other values are ASCII less 32


def _bezier_outline(controls: Points) -> Points:
    """Two cubic curves: the top, then the bottom."""
    if len(controls) != 8:
        raise BadRecord(f'"bezier_pts" should have 8 control points, not {len(controls)}')
    t, power = np.linspace(0, 1, _POINTS_PER_CURVE)[:, None], np.arange(4)
    bernstein = np.array([1, 3, 3, 1]) * t**power * (1 - t) ** (3 - power)
    return (bernstein @ controls.reshape(2, 4, 2)).reshape(-1, 2)


def _outline(file: LabelFile, record: dict[str, Any]) -> Points:
    if record.get("polys"):
        return polygon(record["polys"])
    if record.get("bezier_pts"):
        return _bezier_outline(polygon(record["bezier_pts"]))
    pieces = record.get("segmentation")
    if isinstance(pieces, list) and pieces:
        if not isinstance(pieces[0], list) or all(np.size(numbers(p)) == 2 for p in pieces):
            return polygon(pieces)  # not wrapped in a list of pieces
        if len(pieces) == 1:
            return polygon(pieces[0])
        cause = f"an outline of image {record['image_id']} is in pieces; took their convex hull"
        file.report(cause, None, DefectKind.NOTE)
        points = np.concatenate([polygon(piece) for piece in pieces])
        return shapely.get_coordinates(shapely.MultiPoint(points).convex_hull)
    painted = has(record.get("attributes"), "occluded")  # CVAT calls every mask a crowd
    if pieces and (painted or not flag(record, "iscrowd")):
        raise BadRecord('"segmentation" is a run-length mask or the like; export polygons')
    rectangle = polygon(required(record, "bbox"))
    turned = has(record.get("attributes"), "rotation")  # CVAT's boxes
    degrees = number(record["attributes"], "rotation") if turned else None
    return box(rectangle.cumsum(axis=0), np.radians(degrees or 0))


def _transcription(record: dict[str, Any]) -> str:
    if isinstance(record.get("rec"), list):
        codes = numbers(record["rec"]).ravel().astype(int).tolist()
        return "".join(
            chr(c + 32) if 0 <= c < _UNKNOWN else "\ufffd" for c in codes if c != _PADDING
        )
    attributes = record["attributes"] if has(record.get("attributes")) else {}
    named = {key.lower(): value for key, value in attributes.items()}  # by CVAT's user
    texts = (text(each, key) for each in (record, named) for key in ("text", "transcription"))
    return text(record, "rec") or next(filter(None, texts), "")


def _label(file: LabelFile, record: dict[str, Any]) -> Label:
    words = _transcription(record)
    ignored = flag(record, "iscrowd") or flag(record, "ignore") or words == DONT_CARE
    return Label(_outline(file, record), words, ignored, number(record, "score"))


def _identifier(record: dict[str, Any], key: str) -> int | str:
    value = required(record, key)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, int | str):
        raise BadRecord(f'"{key}" should be an integer or a string, not {quote(value)}')
    return value


def listed_photo(document: Any, record: Any, source: Path) -> LabelledImage:
    """One of a dataset's ``images``, as yet without labels."""
    identifier, name = _identifier(record, "id"), photo_name(required(record, "file_name", str))
    stated = size(record, "width", "height")
    image = LabelledImage(
        name, [], frame=Frame.VIEWED, size=stated, source=str(source), coco_id=identifier
    )
    info = document.get("info")
    if has(info, "contributor") and info["contributor"] == "Label Studio":
        # It draws on the viewed photo, but states the stored size whenever it can open the file.
        name, uploaded = photo_names(name)
        return replace(image, name=name, original_name=uploaded, frame_is_certain=True)
    if source.stem.startswith("instances_"):  # CVAT has a folder of photos for each such file
        folder = source.absolute().parent.parent / "images" / source.stem.removeprefix("instances_")
        return replace(image, path=folder / name)
    return image


def _read_dataset(file: LabelFile) -> Iterator[LabelledImage]:
    images: dict[str, LabelledImage] = {}
    categories = set()

    def image(record: dict[str, Any]) -> LabelledImage:
        photo = listed_photo(file.json, record, file.location)
        if str(photo.coco_id) in images:
            raise BadRecord(f"the id {quote(photo.coco_id)} is used twice")
        return photo

    def annotation(record: dict[str, Any]) -> tuple[LabelledImage, Label]:
        identifier = _identifier(record, "image_id")
        if str(identifier) not in images:
            raise BadRecord(f"no image has the id {quote(identifier)}")
        categories.add(str(record.get("category_id")))
        return images[str(identifier)], _label(file, record)

    annotations = required(file.json, "annotations", list)
    for found in each(file, required(file.json, "images", list), image, "images"):
        images[str(found.coco_id)] = found
    for owner, label in each(file, annotations, annotation, "annotations"):
        owner.labels.append(label)
    if len(categories) > 1:
        file.report(f"read all {len(categories)} categories as text", None, DefectKind.NOTE)
    yield from images.values()


def _read_results(file: LabelFile) -> Iterator[LabelledImage]:
    def result(record: dict[str, Any]) -> tuple[int | str, Label]:
        return _identifier(record, "image_id"), _label(file, record)

    if not isinstance(file.json, list):
        raise BadRecord(f"expected a list of results, found {quote(file.json)}")
    labels: dict[int | str, list[Label]] = {}
    for identifier, label in each(file, file.json, result, "results"):
        labels.setdefault(identifier, []).append(label)
    for identifier, found in labels.items():
        yield image_in(file, str(identifier), found, coco_id=identifier, anonymous=True)


def _is_dataset(file: LabelFile) -> bool:
    return has(file.json, "images", "annotations")


def _is_results(file: LabelFile) -> bool:
    return isinstance(file.json, list) and (not file.json or has(file.json[0], "image_id"))


COCO = Format("coco", (".json",), _is_dataset, each_file(_read_dataset), Frame.VIEWED)
COCO_RESULTS = Format(
    "coco-results", (".json",), _is_results, each_file(_read_results), Frame.VIEWED
)
