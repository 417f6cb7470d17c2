"""The one record type behind every label format."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..geometry import Points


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
    """

    polygon: Points
    text: str = ""
    ignored: bool = False
    score: float | None = None


@dataclass(frozen=True, eq=False)
class LabelledImage:
    """One photo and its texts. A photo without texts is a negative example.

    Attributes:
        name: Identifies the photo within its set.
        path: The photo's file, if it was found.
    """

    name: str
    labels: list[Label]
    path: Path | None = None
    frame: Frame = Frame.STORED


@dataclass(frozen=True)
class Defect:
    """Something wrong with a label set, and where."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{where}: {self.cause}"


@dataclass(frozen=True, eq=False)
class LabelSet:
    """All that was read from one path."""

    format: str
    images: list[LabelledImage]
    defects: list[Defect] = field(default_factory=list)
