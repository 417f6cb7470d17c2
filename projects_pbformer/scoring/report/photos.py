"""The photos with the most mistakes, ready to be drawn as a viewer shows them."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, replace
from io import BytesIO

import numpy as np
from PIL import Image

from ...errors import UserError
from ...images import read_photo
from ...labels import Frame, Label, LabelledImage
from ..comparison import Comparison
from ..iou import Matching

_MOST_PHOTOS = 12
_LONG_SIDE = 800


@dataclass(frozen=True)
class Picture:
    """One photo and its outlines, in the viewed frame.

    Attributes:
        jpeg: A small copy in Base64, or None with the reason in ``trouble``.
        hits: The detections that matched.
        misses: The truths that weren't found.
        misread: Detections on a truth, each with the text that it should have had.
    """

    name: str
    size: tuple[int, int]
    jpeg: str | None
    trouble: str
    hits: list[Label]
    misses: list[Label]
    false_alarms: list[Label]
    ignored: list[Label]
    misread: list[tuple[Label, str]]


def worst_photos(comparison: Comparison, matchings: list[Matching]) -> list[Picture]:
    mistakes = [len(x.misses) + len(x.false_alarms) + len(x.misread) for x in matchings]
    worst = sorted(np.flatnonzero(mistakes), key=lambda index: -mistakes[index])[:_MOST_PHOTOS]
    return [_picture(comparison.images[i], comparison.detections[i], matchings[i]) for i in worst]


def _picture(image: LabelledImage, detections: list[Label], matching: Matching) -> Picture:
    truths = image.labels_in(Frame.VIEWED)
    detections = replace(image, labels=detections).labels_in(Frame.VIEWED)
    jpeg, trouble = None, "photo not found: see --images"
    if image.path and image.path.is_file():
        try:
            jpeg = _small_jpeg(read_photo(image.path, image.page).rgb)
        except UserError as error:
            trouble = str(error)
    return Picture(
        name=image.name,
        size=image.size or _extent([*truths, *detections]),
        jpeg=jpeg,
        trouble=trouble,
        hits=[detections[index] for index in matching.hits.values()],
        misses=[truths[index] for index in matching.misses],
        false_alarms=[detections[index] for index in matching.false_alarms],
        ignored=[truth for truth in truths if truth.ignored],
        misread=[(detections[j], truths[i].text) for i, j in matching.misread.items()],
    )


def _small_jpeg(rgb: np.ndarray) -> str:
    small, file = Image.fromarray(rgb), BytesIO()
    small.thumbnail((_LONG_SIDE, _LONG_SIDE))
    small.save(file, "JPEG", quality=80)
    return b64encode(file.getvalue()).decode()


def _extent(labels: Iterable[Label]) -> tuple[int, int]:
    """A canvas that holds these outlines, for a photo of unknown size."""
    width, height = np.concatenate([[(1, 1)], *(label.polygon for label in labels)]).max(axis=0)
    return round(1.05 * width), round(1.05 * height)
