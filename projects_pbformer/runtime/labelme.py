"""Detections as LabelMe files, for a person to correct."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from ..geometry import Points, thickness, valid_outline
from .inputs import Source
from .results import Text, rounded_outline

MOST_POINTS = 16
_TOLERANCE = 0.06  # how far an edge may stray from the outline, as a share of its thickness


class LabelMeFolder:
    """A folder of LabelMe files. None is ever replaced, since it may have been corrected."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = 0
        self.kept = 0
        self.latest = path

    def save(self, source: Source, width: int, height: int, texts: Sequence[Text]) -> None:
        """Write a photo's file, unless it has one. LabelMe, like us, works in the viewed frame."""
        folder = self.path / source.name.parent
        folder.mkdir(parents=True, exist_ok=True)
        for name in _names(source.name):
            if not (folder / name).exists():
                break
            if _is_for(folder / name, source.path):
                self.kept += 1
                return
        document: dict[str, Any] = {
            "version": "5.0.1",
            "flags": {},
            "shapes": [_shape(text) for text in texts],
            "imagePath": _path_from(folder, source.path),
            "imageData": None,
            "imageHeight": height,
            "imageWidth": width,
        }
        self.latest = folder / name
        with self.latest.open("x", encoding="utf-8") as file:
            file.write(json.dumps(document, indent=2))
        self.saved += 1


def editable_outline(polygon: Points) -> Points:
    """The outline in few points: four for a straight word, and at most ``MOST_POINTS``."""
    coarsest = thickness(polygon)
    tolerance = _TOLERANCE * coarsest
    while len(outline := valid_outline(polygon, tolerance)) > MOST_POINTS and tolerance < coarsest:
        tolerance *= 1.25
    return rounded_outline(outline, decimals=1)


def _shape(text: Text) -> dict[str, Any]:
    return {
        "label": text.text or "text",
        "points": editable_outline(text.polygon).tolist(),
        "group_id": None,
        "shape_type": "polygon",
        "flags": {},
    }


def _names(photo: Path) -> Iterator[str]:
    """The two names that LabelMe looks for, and then numbered ones."""
    yield f"{photo.stem}.json"
    yield f"{photo.name}.json"
    yield from (f"{photo.name}.{number}.json" for number in count(2))


def _is_for(file: Path, photo: Path) -> bool:
    try:
        stated = PureWindowsPath(json.loads(file.read_bytes())["imagePath"]).as_posix()
        return (file.parent / stated).samefile(photo)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _path_from(folder: Path, photo: Path) -> str:
    """Relative, so that the labels and the photos can be moved together."""
    photo, folder = photo.parent.resolve() / photo.name, folder.resolve()
    same_drive = photo.drive == folder.drive
    return Path(os.path.relpath(photo, folder) if same_drive else photo).as_posix()
