"""The one record type behind every label format."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..geometry import Points, region
from ..images import to_stored, to_viewed

_LEAST_AREA = 1e-6  # square pixels; rounding leaves collinear decimals less than this


class Frame(StrEnum):
    """Which pixels a photo's labels were drawn on. They differ if it has an EXIF orientation."""

    STORED = "stored"
    VIEWED = "viewed"


@dataclass(frozen=True, eq=False)
class Label:
    """One text in a photo, as a person or a detector outlined it.

    Attributes:
        polygon: (N, 2) pixels in the image's :class:`Frame`, as the file gives them.
        text: The transcription, if there is one.
        ignored: A don't-care region: neither text nor background.
        score: A detector's confidence. Ground truth has none.
        file_line: Where the record starts, in formats that have a record on each line.
        group: Which line of text it is in. An image's words with one number make one line.
    """

    polygon: Points
    text: str = ""
    ignored: bool = False
    score: float | None = None
    file_line: int | None = None
    group: int | None = None

    @cached_property
    def degenerate(self) -> bool:
        """The polygon has no area: it is a point, or its points lie on one line."""
        return region(self.polygon).area < _LEAST_AREA

    @property
    def usable(self) -> bool:
        """Whether a model can learn from it. Training treats every other label as don't-care."""
        return not (self.ignored or self.degenerate)


@dataclass(frozen=True, eq=False)
class LabelledImage:
    """One photo and its texts. A photo without texts is a negative example.

    Attributes:
        name: Identifies the photo within its set: ``img1`` or ``test/1001``. Compare the names
            of two sets with :func:`pair_by_name`.
        path: The photo's file, if it was found.
        orientation: The photo's EXIF orientation, if it was found or a detector recorded it.
        size: Width and height as a viewer shows the photo. Without an ``orientation``, it is
            what the label file states, if anything.
        source: The label file, as messages name it.
        coco_id: Its ``id`` in a COCO file.
        anonymous: The file gives only that id, as COCO results do, and it stands in for the name.
        lines: The outlines of its lines of text, if the file has those beside its words.
        frame_is_certain: The labels are in ``frame``, whichever way round the stated size is.
        original_name: If the photo is a copy made for a label tool, the name of its original.
        page: If the photo is a page of the file at ``path``, its number, counted from 1.
        in_pixels: If not, ``size`` is in the labels' own unit, and they stretch to fit the photo.
    """

    name: str
    labels: list[Label]
    path: Path | None = None
    frame: Frame = Frame.STORED
    orientation: int | None = None
    size: tuple[int, int] | None = None
    source: str = ""
    coco_id: int | str | None = None
    anonymous: bool = False
    lines: list[Label] | None = None
    frame_is_certain: bool = False
    original_name: str | None = None
    page: int | None = None
    in_pixels: bool = True

    def on_photo(self, size: tuple[int, int] | None, orientation: int | None) -> "LabelledImage":
        """This record, on a photo with this viewed size and orientation.

        If the photo is on its side, the size that the label file states shows the labels' frame.
        """
        if size and self.size and not self.in_pixels:
            return self._stretched(size).on_photo(size, orientation)
        frame = self.frame
        on_side = size is not None and size != size[::-1] and (orientation or 1) > 4
        if on_side and self.size and not self.frame_is_certain:
            frame = Frame.VIEWED if self.size == size else Frame.STORED
        return replace(self, frame=frame, orientation=orientation, size=size)

    def _stretched(self, size: tuple[int, int]) -> "LabelledImage":
        scale = np.divide(size, self.size or size)
        labels, lines = (
            each and [replace(label, polygon=label.polygon * scale) for label in each]
            for each in (self.labels, self.lines)
        )
        return replace(self, labels=labels or [], lines=lines, size=size, in_pixels=True)

    def labels_in(self, frame: Frame) -> list[Label]:
        """The labels in a frame. A photo whose orientation isn't known is taken as upright."""
        if frame is self.frame or self.orientation is None or self.size is None:
            return self.labels
        move = to_stored if frame is Frame.STORED else to_viewed
        return [
            replace(label, polygon=move(label.polygon, self.orientation, *self.size))
            for label in self.labels
        ]


class DefectKind(StrEnum):
    """What a defect does to the labels. Only ``BROKEN`` makes a score or a training run wrong."""

    BROKEN = "broken"  # labels were lost, or can't be placed on their photo
    NO_PHOTO = "no photo"  # the photo is missing or unreadable, so the image has no path
    NO_LABELS = "no labels"  # a photo that is left out of the set: it may well show text
    NO_AREA = "no area"
    CROSSED = "crossed"
    OUTSIDE = "outside"
    NOTE = "note"  # a file that was passed over, or a line that can be read in two ways


@dataclass(frozen=True)
class Defect:
    """Something wrong with a label set, and where."""

    file: str
    line: int | None
    cause: str
    kind: DefectKind = DefectKind.NOTE

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        # A name or a quoted record may hold line breaks, or a terminal's escape codes.
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in f"{where}: {self.cause}")


@dataclass(frozen=True, eq=False)
class LabelSet:
    """All that was read from one path."""

    format: str
    images: list[LabelledImage]
    defects: list[Defect] = field(default_factory=list)

    def require_intact(self) -> "LabelSet":
        """This set, or a UserError with the file, line and cause of its first broken record."""
        broken = [defect for defect in self.defects if defect.kind is DefectKind.BROKEN]
        if len(broken) > 1:
            raise UserError(f"{broken[0]} (and {len(broken) - 1} more: see `pbformer inspect`)")
        if broken:
            raise UserError(str(broken[0]))
        return self
