"""Defects in records that were read: of one outline, or between images."""

from pathlib import Path

import shapely

from .records import Defect, DefectKind, Frame, Label, LabelledImage

_SLACK = 2  # pixels; tools disagree about where a photo's edge is


def repeated_images(images: list[LabelledImage]) -> list[Defect]:
    """A photo with two records: either would call the other's texts background."""
    first: dict[tuple[Path | str, int | None], LabelledImage] = {}
    defects = []
    for image in images:
        if (other := first.setdefault((image.path or image.name, image.page), image)) is not image:
            cause = f"{image.name} already has a record, in {other.source}"
            defects.append(Defect(image.source, None, cause, DefectKind.BROKEN))
    return defects


def shape_defects(images: list[LabelledImage]) -> list[Defect]:
    defects = []
    for image in images:
        for index, label in enumerate(image.labels, 1):
            if fault := _fault(label, frame_size(image)):
                kind, cause = fault
                subject = "the outline" if label.file_line else f"outline {index} of {image.name}"
                defects.append(Defect(image.source, label.file_line, f"{subject} {cause}", kind))
    return defects


def frame_size(image: LabelledImage) -> tuple[int, int] | None:
    """The width and height of the pixels that an image's labels were drawn on."""
    if image.size and image.frame_is_certain and image.orientation is None:
        return max(image.size), max(image.size)  # without the photo, either way round may be right
    if image.size and image.frame is Frame.STORED and (image.orientation or 1) >= 5:
        return image.size[1], image.size[0]
    return image.size


def _fault(label: Label, size: tuple[int, int] | None) -> tuple[DefectKind, str] | None:
    points = label.polygon
    if label.degenerate:
        shape = {1: "is one point", 2: "has only two points"}.get(len(points), "lies on one line")
        return DefectKind.NO_AREA, f"{shape}, so training ignores it"
    if size and (beyond := max(-points.min(), (points - size).max())) > _SLACK:
        return DefectKind.OUTSIDE, f"reaches {beyond:.0f} pixels outside the photo"
    if not shapely.is_valid(shapely.polygons(points)):
        return DefectKind.CROSSED, "crosses or touches itself"
    return None
