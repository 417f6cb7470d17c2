"""Reading labelled characters: crops, part centres and transcribed words."""

import json
import zipfile
from collections.abc import Container, Iterator
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..geometry import Points
from ..images import IMAGE_SUFFIXES, Pixels, as_rgb, read_photo
from ..labels import Frame, Label, read_labels
from .trees import Tree


@dataclass(frozen=True, eq=False)
class Crop:
    """A picture that one character nearly fills."""

    label: str
    rgb: Pixels


@dataclass(frozen=True, eq=False)
class Marked:
    """A character with labelled parts, in pixels of its image as a viewer shows it.

    Attributes:
        box: (2, 2), its ink's top left and bottom right.
        centres: (parts, 2), in its tree's order.
        line: The y of its type's cap line and baseline.
    """

    label: str
    image: Path
    box: Points
    centres: Points
    line: Points


def read_crops(path: Path, labels: Container[str]) -> list[Crop]:
    """The images in a folder's ``LABEL/`` subfolders. ``path`` may lead into a zip archive."""
    archive = next((p for p in (path, *path.parents) if p.is_file()), None)
    if archive is None:
        return _crops(path, path, labels)
    inner = "".join(f"{part}/" for part in path.relative_to(archive).parts)
    try:
        with zipfile.ZipFile(archive) as opened:
            return _crops(zipfile.Path(opened, inner), path, labels)
    except zipfile.BadZipFile:
        raise UserError(f"{archive}: not a folder or a readable zip archive") from None


def _crops(folder: Traversable, path: Path, labels: Container[str]) -> list[Crop]:
    crops = []
    for group in _visible(folder):
        for file in _visible(group):
            if file.name.lower().endswith(IMAGE_SUFFIXES):
                try:
                    crops.append(Crop(group.name, as_rgb(file.read_bytes())))
                except (OSError, UserError):
                    raise UserError(f"{file}: not a readable image") from None
    if not crops:
        raise UserError(f"{path}: no crops; it needs a folder for each label, like A/1.jpg")
    if unknown := [crop.label for crop in crops if crop.label not in labels]:
        raise UserError(f"{path}: no tree is labelled {unknown[0]!r}")
    return crops


def _visible(folder: Traversable) -> list[Traversable]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)


def read_centres(path: Path, trees: dict[str, Tree]) -> list[Marked]:
    """A JSON object on each line: see ``docs/characters.md``."""
    try:
        rows = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text") from None
    marked = []
    for number, row in enumerate(rows, 1):
        try:
            marked += [_marked(json.loads(row), path.parent, trees)] if row.strip() else []
        except KeyError as error:
            raise UserError(f"{path}:{number}: has no {error}") from None
        except (TypeError, ValueError) as error:
            raise UserError(f"{path}:{number}: {error}") from None
    if not marked:
        raise UserError(f"{path}: no characters")
    return marked


def _marked(record: dict, folder: Path, trees: dict[str, Tree]) -> Marked:
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    label = str(record["label"])
    if label not in trees:
        raise ValueError(f"no tree is labelled {label!r}")
    box, centres = np.array(record["box"], float), np.array(record["parts"], float)
    if box.shape != (4,) or not np.isfinite(box).all() or (box[2:] - box[:2] < 1).any():
        raise ValueError("a box is [left, top, right, bottom], in pixels")
    box, count = box.reshape(2, 2), len(trees[label].parents)
    if centres.shape != (count, 2):
        raise ValueError(f"the tree of {label!r} has {count} parts, each of which needs an [x, y]")
    if not (np.abs(centres - box.mean(axis=0)) <= (box[1] - box[0]).max()).all():
        raise ValueError("a part lies far outside the box")
    line = np.array(record.get("line", box[:, 1]), float)
    if line.shape != (2,) or not 1 <= line[1] - line[0] < np.inf:
        raise ValueError("a line is [top, baseline], in pixels")
    return Marked(label, folder / record["image"], box, centres, line)


def read_words(path: Path, images: Path | None = None) -> Iterator[tuple[Pixels, list[Label]]]:
    """Each photo of a label set, and its labels in the pixels that a viewer shows."""
    labelled = [i for i in read_labels(path, images).require_intact().images if i.path]
    if not labelled:
        raise UserError(f"{path}: found none of its photos; give their folder with --images")
    if not any(label.usable and label.text for image in labelled for label in image.labels):
        raise UserError(f"{path}: has no transcriptions")

    def photos() -> Iterator[tuple[Pixels, list[Label]]]:
        for image in labelled:
            assert image.path
            yield read_photo(image.path, image.page).rgb, image.labels_in(Frame.VIEWED)

    return photos()
