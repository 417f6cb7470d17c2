"""Detections in the forms that the benchmarks' own scorers and servers take."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import numpy as np
import shapely

from ..errors import UserError
from ..files import filling, is_vacant, replacing
from ..geometry import Points, clockwise, region, valid_outline
from ..labels import Frame, Label, LabelledImage
from ..labels.files import BadRecord
from ..labels.formats.coco import listed_photo
from ..labels.pairing import LABEL_PREFIX, match_images, without_suffix

SUBMISSIONS = ("total-text", "ctw1500", "icdar", "art", "coco")


def write_submission(
    images: list[LabelledImage], format: str, out: Path, coco_ids: Path | None = None
) -> None:
    """Write detections to a new JSON file (``art``, ``coco``), or a new folder or zip archive.

    Args:
        coco_ids: For ``coco``, a COCO file that lists the photos, and so gives them their ids.
    """
    if format not in SUBMISSIONS:
        raise UserError(f"no submission is called {format!r}: choose from {', '.join(SUBMISSIONS)}")
    # A submission's files are named as ground truth's are, so nothing is ever written over.
    if not is_vacant(out):
        raise UserError(f"{out}: already exists")
    if format == "coco":
        if coco_ids is None:
            raise UserError("COCO results name photos by id: give --ids, a file that lists them")
        _write_json(out, _coco(images, coco_ids))
    elif format == "art":
        _write_json(out, _art(images))
    else:
        _write_files(out, _POINT_LISTS[format](images))


def _total_text(images: list[LabelledImage]) -> dict[str, str]:
    """The official script reads y before x."""
    return {
        f"{stem}.txt": _lines([_whole_pixels(label.polygon)[:, ::-1] for label in image.labels])
        for stem, image in _stored_by_stem(images).items()
    }


def _ctw1500(images: list[LabelledImage]) -> dict[str, str]:
    return {
        f"{stem}.txt": _lines([_whole_pixels(label.polygon) for label in image.labels])
        for stem, image in _stored_by_stem(images).items()
    }


def _icdar(images: list[LabelledImage]) -> dict[str, str]:
    """The server takes only four clockwise corners inside the photo, on lines that end in CRLF."""
    files = {}
    for stem, image in _stored_by_stem(images).items():
        quadrilaterals = [_quadrilateral(label.polygon, image.size) for label in image.labels]
        files[f"res_{stem}.txt"] = _lines(quadrilaterals, "\r\n")
    return files


_POINT_LISTS: dict[str, Callable[[list[LabelledImage]], dict[str, str]]] = {
    "total-text": _total_text,
    "ctw1500": _ctw1500,
    "icdar": _icdar,
}


def _art(images: list[LabelledImage]) -> dict[str, list[dict]]:
    return {
        f"res_{stem}": [
            {"points": _whole_pixels(label.polygon).tolist(), "confidence": _confidence(label)}
            for label in image.labels
        ]
        for stem, image in _stored_by_stem(images).items()
    }


def _coco(images: list[LabelledImage], listing: Path) -> list[dict]:
    try:
        document = json.loads(listing.read_bytes())
        listed = [listed_photo(document, entry, listing) for entry in document["images"]]
        category = (document.get("categories") or [{"id": 1}])[0]["id"]
    except (BadRecord, ValueError, LookupError, TypeError, RecursionError):
        raise UserError(f"{listing}: not COCO JSON with each image's id and file_name") from None
    places = {j: listed[i] for i, j in match_images(listed, [i.name for i in images]).items()}
    results = []
    for index, image in enumerate(images):
        if index not in places:
            raise UserError(f"{listing}: doesn't list {image.name!r}")
        entry = places[index].on_photo(image.size, image.orientation)
        for label in image.labels_in(entry.frame):
            points = label.polygon if len(label.polygon) > 2 else _box(label.polygon)
            results.append(
                {
                    "image_id": entry.coco_id,
                    "category_id": category,
                    "segmentation": [points.round(2).ravel().tolist()],
                    "bbox": np.round([*points.min(axis=0), *np.ptp(points, axis=0)], 2).tolist(),
                    "score": _confidence(label),
                }
            )
    return results


def _stored_by_stem(images: list[LabelledImage]) -> dict[str, LabelledImage]:
    """Images on their stored pixels, by a name without folders or a prefix such as ``gt_``."""
    stored: dict[str, LabelledImage] = {}
    for image in images:
        stem = LABEL_PREFIX.sub("", without_suffix(PureWindowsPath(image.name).name))
        if stem in stored:
            raise UserError(
                f"{image.source}: {stored[stem].name!r} and {image.name!r} "
                "would have the same name in a submission"
            )
        size = image.size[::-1] if image.size and (image.orientation or 1) > 4 else image.size
        stored[stem] = LabelledImage(image.name, image.labels_in(Frame.STORED), size=size)
    return stored


def _confidence(label: Label) -> float:
    return 1.0 if label.score is None else label.score


def _whole_pixels(polygon: Points) -> np.ndarray:
    """A simple clockwise outline of four points or more, as scorers refuse any other."""
    outline = valid_outline(polygon.round())
    if (outline != outline.round()).any():  # rounding made it cross itself
        snapped = shapely.set_precision(region(polygon), 1)
        largest = max(shapely.get_parts(snapped), key=shapely.area, default=shapely.Polygon())
        outline = valid_outline(shapely.get_coordinates(largest.exterior))
    return (outline if len(outline) >= 4 else _box(polygon)).astype(int)


def _quadrilateral(polygon: Points, size: tuple[int, int] | None) -> np.ndarray:
    """The polygon's own four corners, or else those of the least rectangle around it."""
    limits = (0, np.subtract(size, 1)) if size else (-np.inf, np.inf)
    corners = polygon
    if len(corners) != 4:
        corners = shapely.get_coordinates(shapely.oriented_envelope(shapely.MultiPoint(polygon)))
    corners = corners[:4].round().clip(*limits)
    if len(corners) < 4 or not shapely.Polygon(corners).is_valid:
        corners = _box(polygon).clip(*limits)
    corners = clockwise(corners)
    return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0).astype(int)


def _box(polygon: Points) -> Points:
    """The whole pixels that a polygon's bounding box touches."""
    left, top = low = np.floor(polygon.min(axis=0))
    right, bottom = np.maximum(np.ceil(polygon.max(axis=0)), low + 1)
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _lines(outlines: list[np.ndarray], end: str = "\n") -> str:
    return "".join(",".join(map(str, outline.ravel())) + end for outline in outlines)


def _write_json(out: Path, document: object) -> None:
    with replacing(out) as file:
        file.write(json.dumps(document).encode())


def _write_files(out: Path, files: dict[str, str]) -> None:
    if out.suffix.lower() == ".zip":
        with replacing(out) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                try:
                    archive.writestr(name, text)
                except UnicodeEncodeError:
                    cause = "isn't UTF-8, as a zip archive needs; rename it, or write a folder"
                    raise UserError(f"{out}: the name {name!a} {cause}") from None
    else:
        with filling(out) as folder:
            for name, text in files.items():
                (folder / name).write_bytes(text.encode())
