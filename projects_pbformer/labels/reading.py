"""From a path to a label set."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..errors import UserError
from .checks import repeated_images, shape_defects
from .files import LabelFile, open_files
from .formats import DETECTION_FORMATS, FORMATS, Format
from .pairing import name_parts, without_suffix
from .photos import find_photos
from .recognition import recognise, select
from .records import Frame, LabelledImage, LabelSet

_SUFFIXES = frozenset({".zip"}.union(*(each.suffixes for each in FORMATS.values())))


def read_labels(
    path: str | Path, images: str | Path | None = None, format: str | None = None
) -> LabelSet:
    """Read ground truth, and find its photos.

    Broken records become defects: call :meth:`LabelSet.require_intact` before relying on the set.

    Args:
        path: A label file, or a folder or zip archive of them.
        images: The folder of photos. By default, where the dataset's own layout has them.
        format: A key of ``FORMATS``; by default it is recognised. Add ``:stored`` or ``:viewed``
            to overrule the format's EXIF rule.

    Raises:
        UserError: The path is missing, over a limit, or not in one known format.
    """
    found = _read(Path(path), format, FORMATS)
    placed, unpaired = find_photos(found.images, None if images is None else Path(images))
    defects = found.defects + repeated_images(placed) + unpaired + shape_defects(placed)
    return LabelSet(found.format, _shorten_names(placed), defects)


def read_detections(path: str | Path, format: str | None = None) -> LabelSet:
    """Read a detector's results: a number after a point list is its score, and no photo is read."""
    found = _read(Path(path), format, DETECTION_FORMATS)
    images = [replace(image, path=None) for image in found.images]
    defects = found.defects + repeated_images(images)
    return LabelSet(found.format, _shorten_names(images), defects)


def _read(path: Path, format: str | None, formats: dict[str, Format]) -> LabelSet:
    name, _, frame = (format or "").lower().partition(":")
    if name not in ("", *formats) or frame not in ("", *Frame):
        raise UserError(
            f"{path}: no format is called {format!r}; choose from {', '.join(formats)}, "
            "with :stored or :viewed if need be"
        )
    with open_files(path, _SUFFIXES) as files:
        chosen = formats[name] if name else recognise(path, files, formats)
        selected = select(path, files, chosen, list(formats.values()))
        _drop_common_folder(selected)
        images = [replace(i, frame=Frame(frame or chosen.frame)) for i in chosen.read(selected)]
    return LabelSet(chosen.name, images, [defect for file in files for defect in file.defects])


def _drop_common_folder(files: list[LabelFile]) -> None:
    """A folder around all the files, as archives have, says nothing about the photos."""
    depth = len(Path(os.path.commonpath([file.name.parent for file in files])).parts)
    for file in files:
        file.name = PurePosixPath(*file.name.parts[depth:])


def _shorten_names(images: list[LabelledImage]) -> list[LabelledImage]:
    """Make each name a relative path. Drop its suffix, unless that tells two photos apart."""
    names = ["/".join(name_parts(image.name)) for image in images]
    uses = Counter(map(without_suffix, names))
    return [
        replace(image, name=stem if uses[stem := without_suffix(name)] == 1 else name)
        for image, name in zip(images, names, strict=True)
    ]
