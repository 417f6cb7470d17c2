"""What the benchmarks share."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from resource import struct_rusage

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.geometry import Points
from projects_pbformer.images import Pixels, read_photo
from projects_pbformer.labels import Frame, Label, LabelledImage, read_labels
from projects_pbformer.runtime.results import Text
from projects_pbformer.scoring import curvature, relative_size
from projects_pbformer.scoring.transcriptions import ONE_KIND
from projects_pbformer.synth import bundled_fonts

Sample = tuple[Pixels, list[Label]]

LARGE, SMALL = 0.4, 0.05  # shares of the photo's long side
CURVED = 20  # degrees
VERTICAL = 1.5  # times as tall as wide


def photos(labels: str) -> Iterator[Sample]:
    """Each photo, with its labels in the viewed frame."""
    for image in read_labels(labels).require_intact().images:
        if image.path is None:
            raise SystemExit(f"{labels}: found no photo for {image.name}")
        yield read_photo(image.path, image.page).rgb, image.labels_in(Frame.VIEWED)


def spread_pages(labels: str | Path, count: int) -> list[LabelledImage]:
    """All of a set's photos, or so many of a PDF's pages, evenly spread."""
    images = read_labels(labels).require_intact().images
    if not images[0].page:
        return images
    return [images[(2 * index + 1) * len(images) // (2 * count)] for index in range(count)]


def typeset(
    words: list[str], size: tuple[int, int], em: int, margin: int, leading: float = 1.5
) -> Sample:
    """Black words on white, in a font that no shipped model was trained on."""
    font = ImageFont.truetype(bundled_fonts(held_out=True)[0], em)
    page = Image.new("RGB", size, "white")
    labels: list[Label] = []
    pen, x, y = ImageDraw.Draw(page), float(margin), float(margin)
    for word in words:
        if labels and x + font.getlength(word) > size[0] - margin:
            x, y = margin, y + leading * em
        pen.text((x, y), word, "black", font)
        x0, y0, x1, y1 = pen.textbbox((x, y), word, font)
        labels.append(Label(np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], dtype=float)))
        x += font.getlength(f"{word} ")
    return np.asarray(page), labels


def as_labels(texts: Iterable[Text]) -> list[Label]:
    return [Label(text.polygon, score=text.score) for text in texts]


def kinds(polygon: Points, rgb: Pixels) -> list[str]:
    """Which of small, large, curved, straight and vertical a word is."""
    size, (width, height) = relative_size(polygon, *rgb.shape[1::-1]), np.ptp(polygon, axis=0)
    tests = {"small": size < SMALL, "large": size > LARGE, "vertical": height > VERTICAL * width}
    bend = "curved" if curvature(polygon) >= CURVED else "straight"
    return [bend, *(kind for kind, holds in tests.items() if holds)]


def character_f(
    pairs: Iterable[tuple[str, str]],
    units: Callable[[str], Iterable[str]] = lambda x: "".join(x.split()),
) -> float:
    """Of each image's true and read text, as multisets of characters or of other units, pooled."""
    shared = total = 0
    for pair in pairs:
        plain = (unicodedata.normalize("NFKC", text).translate(ONE_KIND) for text in pair)
        true, read = (Counter(units(text)) for text in plain)
        shared, total = shared + (true & read).total(), total + true.total() + read.total()
    return 2 * shared / max(total, 1)


def megabytes(usage: struct_rusage) -> float:
    """A process's peak memory, which macOS counts in bytes and Linux in kilobytes."""
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
