"""Detections as LabelMe files, for a person to correct."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from ..files import replacing
from ..geometry import Points, thickness, valid_outline
from ..images import Pixels
from ..labels.formats.labelme import ORIGIN, labelme_document, labelme_shape, photo_of
from ..runtime.results import Page, rounded_outline
from .inputs import INPUT_SUFFIXES, Source
from .locking import locked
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
        suffix, folder, name = source.name.suffix.lower(), source.name.parent, source.name
        # LabelMe can't show a page or some formats, so the labels are then for a picture of it.
        pictured = bool(source.page) or (suffix in INPUT_SUFFIXES and suffix not in FORMATS)
        if pictured:
            folder, name = Path(f"{source.name}_pages"), Path(f"{source.page or 1:03}.png")
        with locked(self.path):
            for path in _names(self.path / folder, name):
                if identity in self._labelled:
                    self.kept += 1
                    return
                if not os.path.lexists(path):
                    break
                self._labelled.update(_photos_of(path))  # another run may have just written it
            self._write(path, source, rgb, page, pictured)
        self._labelled.add(identity)
        self.latest = path
        self.saved += 1

    def _write(self, path: Path, source: Source, rgb: Pixels, page: Page, pictured: bool) -> None:
        photo, origin = source.path, {}
        if pictured:
            photo = path.with_suffix(".png")
            origin = {ORIGIN: {"path": path_from(path.parent, source.path), "page": source.page}}
            mark(path.parent)
            write_picture(photo, rgb)
        shapes = [
            labelme_shape(word.text or "text", editable_outline(word.polygon), number)
            for number, line in enumerate(page.lines)
            for word in line.words
        ]
        document = labelme_document(shapes, path_from(path.parent, photo), rgb)
        with replacing(path) as file:
            file.write(json.dumps(document | origin, indent=2).encode())


def editable_outline(polygon: Points) -> Points:
    """The outline in few points: four for a straight word, and at most ``MOST_POINTS``."""
    coarsest = thickness(polygon)
    tolerance = _TOLERANCE * coarsest
    while len(outline := valid_outline(polygon, tolerance)) > MOST_POINTS and tolerance < coarsest:
        tolerance *= 1.25
    return rounded_outline(outline, decimals=1)


def _names(folder: Path, photo: Path) -> Iterator[Path]:
    """The two names that LabelMe looks for, and then numbered ones."""
    numbered = (f"{photo.name}.{number}" for number in count(2))
    return (folder / f"{stem}.json" for stem in chain([photo.stem, photo.name], numbered))


def _photos_of(file: Path) -> Iterator[_Identity]:
    """The photo that a file labels, and the page that this is a picture of, if they exist."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        document = json.loads(file.read_bytes())
        yield _identity(photo_of(file, document["imagePath"]), None)
        yield _identity(file.parent / document[ORIGIN]["path"], document[ORIGIN]["page"])


def _identity(path: Path, page: int | None) -> _Identity:
    status = path.stat()
    return status.st_dev, status.st_ino, page or 1
