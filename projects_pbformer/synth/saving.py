"""A rendered picture as a JPEG file, with a LabelMe file beside it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from ..labels.formats.labelme import labelme_document, labelme_shape
from .synthesizer import Sample
from .typography.lettering import Inscription

CHARACTERS_VERSION = 1
"""Of the ``characters`` key, which is ours and not LabelMe's."""


def save_sample(sample: Sample, folder: Path, name: str) -> None:
    """Write NAME.jpg and NAME.json, or raise FileExistsError: nothing is written over."""
    shapes = [_shape(*pair) for pair in zip(sample.texts, _groups(sample), strict=True)]
    document = labelme_document(shapes, f"{name}.jpg", sample.rgb)
    document["charactersVersion"] = CHARACTERS_VERSION
    with (folder / f"{name}.jpg").open("xb") as file:
        Image.fromarray(sample.rgb).save(file, "JPEG", quality=95, subsampling=0)
    with (folder / f"{name}.json").open("x", encoding="utf-8") as file:
        file.write(json.dumps(document, ensure_ascii=False))


def _groups(sample: Sample) -> Iterator[int | None]:
    """The line that each text is in. Texts come line by line, and a line has all their letters."""
    owners = [index for index, line in enumerate(sample.lines) for _ in line.letters]
    start = 0
    for text in sample.texts:
        yield owners[start] if owners else None
        start += len(text.letters)


def _shape(text: Inscription, line: int | None) -> dict[str, Any]:
    characters = zip(text.letters, text.boxes.round(2).tolist(), strict=True)
    own = {"characters": [{"label": label, "points": points} for label, points in characters]}
    return labelme_shape(text.text, text.polygon.round(2), line) | own
