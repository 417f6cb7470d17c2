"""Detections as LabelMe files, for a person to correct."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PureWindowsPath

from ..files import replacing
from ..geometry import Points, thickness, valid_outline
from ..images import Pixels
from ..labels.formats.labelme import ORIGIN, labelme_document, labelme_shape
from ..runtime.results import Page, rounded_outline
from .inputs import INPUT_SUFFIXES, Source
from .owners import path_from
from .pictures import FORMATS, mark, write_picture

MOST_POINTS = 16
_TOLERANCE = 0.06  # how far an edge may stray from the outline, as a share of its thickness

_Identity = tuple[int, int, int]  # a file's device and inode, and a page


class LabelMeFolder:
    """A folder of LabelMe files, one for each photo however it is named.

    None is ever replaced or given a rival, since it may have been corrected.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = 0
        self.kept = 0
        self.latest = path
        self._labelled = {photo for file in path.rglob("*.json") for photo in _photos_of(file)}

    def save(self, source: Source, rgb: Pixels, page: Page) -> None:
        """Write a photo's file, unless it has one. LabelMe, like us, works in the viewed frame."""
        identity = _identity(source.path, source.page)
        if identity in self._labelled:
            self.kept += 1
            return
        suffix, origin = source.name.suffix.lower(), {}
        if source.page or (suffix in INPUT_SUFFIXES and suffix not in FORMATS):
            # LabelMe can't show this, so the labels are for a picture of it.
            folder = self.path / f"{source.name}_pages"
            path = _free(folder, Path(f"{source.page or 1:03}.png"))
            photo = path.with_suffix(".png")
            origin = {ORIGIN: {"path": path_from(folder, source.path), "page": source.page}}
            mark(folder)
            write_picture(photo, rgb)
        else:
            path, photo = _free(self.path / source.name.parent, source.name), source.path
        shapes = [
            labelme_shape(word.text or "text", editable_outline(word.polygon), number)
            for number, line in enumerate(page.lines)
            for word in line.words
        ]
        document = labelme_document(shapes, path_from(path.parent, photo), rgb)
        with replacing(path) as file:
            file.write(json.dumps(document | origin, indent=2).encode())
        self._labelled.add(identity)
        self.latest = path
        self.saved += 1


def editable_outline(polygon: Points) -> Points:
    """The outline in few points: four for a straight word, and at most ``MOST_POINTS``."""
    coarsest = thickness(polygon)
    tolerance = _TOLERANCE * coarsest
    while len(outline := valid_outline(polygon, tolerance)) > MOST_POINTS and tolerance < coarsest:
        tolerance *= 1.25
    return rounded_outline(outline, decimals=1)


def _free(folder: Path, photo: Path) -> Path:
    """One of the two names that LabelMe looks for, or else a numbered one."""
    numbered = (f"{photo.name}.{number}" for number in count(2))
    paths = (folder / f"{stem}.json" for stem in chain([photo.stem, photo.name], numbered))
    return next(path for path in paths if not os.path.lexists(path))


def _photos_of(file: Path) -> Iterator[_Identity]:
    """The photo that a file labels, and the page that this is a picture of, if they exist."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        document = json.loads(file.read_bytes())
        yield _identity(file.parent / PureWindowsPath(document["imagePath"]).as_posix(), None)
        yield _identity(file.parent / document[ORIGIN]["path"], document[ORIGIN]["page"])


def _identity(path: Path, page: int | None) -> _Identity:
    status = path.stat()
    return status.st_dev, status.st_ino, page or 1
