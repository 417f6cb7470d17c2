"""LabelMe and X-AnyLabeling: a JSON file for each photo, with ``imagePath`` and ``shapes``."""

import os
import posixpath
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from ...geometry import Points
from ...images import Pixels
from ..files import BadRecord, LabelFile
from ..records import Frame, Label, LabelledImage
from .base import DONT_CARE, Format, box, each_file, image_in, page_name, polygon, quote
from .documents import each, flag, has, number, required, size, text, whole

ORIGIN = "pbformerSource"
"""Our key for the file and page that a picture shows. LabelMe keeps keys that it doesn't know."""

_AS_DRAWN = (
    *("polygon", "quadrilateral", "line", "point"),
    *("rectangle", "oriented_rectangle", "rotation"),
)


def _label(shape: dict[str, Any]) -> Label:
    points, kind = polygon(required(shape, "points")), shape.get("shape_type") or "polygon"
    if kind == "rectangle" and len(points) == 2:
        points = box(points)
    elif kind == "circle" and len(points) == 2:  # the centre, and a point on the rim
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        radius = np.linalg.norm(points[1] - points[0])
        points = points[0] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    elif kind not in _AS_DRAWN:
        raise BadRecord(f"a {quote(kind)} shape is no outline; draw a polygon or a rectangle")
    label = words = text(shape, "label")
    if "difficult" in shape or label == "text":  # the label is a class, as in X-AnyLabeling
        words = text(shape, "description") or label
    ignored = flag(shape, "difficult") or DONT_CARE in (label, words)
    return Label(points, words, ignored, number(shape, "score"), group=whole(shape, "group_id"))


def _original_name(file: LabelFile) -> str | None:
    """``detect --labelme`` labels a picture of a page, in a folder named after the page's file."""
    if not has(origin := file.json.get(ORIGIN), "path"):
        return None
    name = file.name.parent.parent / PurePosixPath(text(origin, "path")).name
    return page_name(str(name), whole(origin, "page"))


def photo_of(file: Path, image_path: str) -> Path:
    """A backslash is Windows's separator, unless a photo here has it in its name."""
    literal = file.parent / image_path
    return literal if os.path.lexists(literal) else file.parent / image_path.replace("\\", "/")


def _read(file: LabelFile) -> list[LabelledImage]:
    labels = each(file, required(file.json, "shapes", list), _label, "shapes")
    written = required(file.json, "imagePath", str)
    stated = PurePosixPath(written.replace("\\", "/"))
    # The way from the labels to the photos is no part of a name, if the file is the photo's twin.
    twin = file.name.stem in (stated.stem, stated.name)
    name = file.name.parent / (stated.name if twin else stated)
    known = {
        "path": photo_of(file.location, written),
        "size": size(file.json, "imageWidth", "imageHeight"),
        "original_name": _original_name(file),
    }
    return [image_in(file, posixpath.normpath(name), labels, **known)]


def _recognises(file: LabelFile) -> bool:
    return has(file.json, "shapes")


def labelme_shape(label: str, points: Points, line: int | None) -> dict[str, Any]:
    own = {"label": label, "points": points.tolist(), "group_id": line}
    return own | {"shape_type": "polygon", "flags": {}}


def labelme_document(shapes: list[dict[str, Any]], photo: str, rgb: Pixels) -> dict[str, Any]:
    """A file's contents. ``photo`` is the path from its folder to the picture."""
    return {
        "version": "5.0.1",
        "flags": {},
        "shapes": shapes,
        "imagePath": photo,
        "imageData": None,
        "imageHeight": rgb.shape[0],
        "imageWidth": rgb.shape[1],
    }


LABELME = Format("labelme", (".json",), _recognises, each_file(_read), Frame.VIEWED)
