"""Laying a set of detections over its ground truth: the same photos, on the same pixels."""

from dataclasses import dataclass, replace

from ..errors import UserError
from ..labels import Label, LabelledImage, pair_by_name
from .protocols import Pair


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every labelled image, with its detections in its own frame.

    Attributes:
        images: The ground truth, with whatever only the detections knew about each photo.
        absent: The images that the detections don't mention. All their texts count as missed.
    """

    images: list[LabelledImage]
    detections: list[list[Label]]
    absent: list[str]

    @property
    def pairs(self) -> list[Pair]:
        return [(i.labels, found) for i, found in zip(self.images, self.detections, strict=True)]


def compare(truths: list[LabelledImage], detections: list[LabelledImage]) -> Comparison:
    """Pair images by name. Detections that belong to no labelled image are a UserError."""
    pairs, absent, unknown = pair_by_name(truths, detections)
    if unknown and not pairs:
        example = f", such as {truths[0].name!r}" if truths else ""
        raise UserError(
            f"{unknown[0].source}: no image of the detections, such as {unknown[0].name!r}, "
            f"pairs with one of the labels{example}"
        )
    if unknown:
        more = f" and {len(unknown) - 1} more" if len(unknown) > 1 else ""
        raise UserError(
            f"{unknown[0].source}: there are detections, but no labels, "
            f"for {unknown[0].name!r}{more}"
        )
    laid = {truth: _overlay(truth, found) for truth, found in pairs}
    rows = [laid.get(truth, (truth, [])) for truth in truths]
    return Comparison([r[0] for r in rows], [r[1] for r in rows], [i.name for i in absent])


def _overlay(truth: LabelledImage, found: LabelledImage) -> tuple[LabelledImage, list[Label]]:
    if found.size and not truth.in_pixels:
        truth = truth.on_photo(found.size, found.orientation)
    if truth.size and not found.in_pixels:
        found = found.on_photo(truth.size, truth.orientation)
    if truth.size and found.size:
        # A label file may state the size of either frame. A photo's header gives the viewed one.
        may_be_turned = truth.orientation is None or found.orientation is None
        if found.size != truth.size and not (may_be_turned and found.size == truth.size[::-1]):
            raise UserError(
                f"{found.source}: {found.name!r} is {found.size[0]} x {found.size[1]} here, "
                f"but {truth.size[0]} x {truth.size[1]} for its labels"
            )
    if truth.orientation is None and found.size:
        truth = truth.on_photo(found.size, found.orientation)
    elif found.orientation is None:
        found = found.on_photo(truth.size, truth.orientation)
    return replace(truth, path=truth.path or found.path), found.labels_in(truth.frame)
