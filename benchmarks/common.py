"""What the benchmarks share."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from resource import struct_rusage

import numpy as np

from projects_pbformer.geometry import Points
from projects_pbformer.images import Pixels, read_photo, to_viewed
from projects_pbformer.labels import Frame, Label, read_labels
from projects_pbformer.runtime.results import Text
from projects_pbformer.scoring import curvature, relative_size

LARGE, SMALL = 0.4, 0.05  # shares of the photo's long side
CURVED = 20  # degrees
VERTICAL = 1.5  # times as tall as wide


def photos(labels: str) -> Iterator[tuple[Pixels, list[Label]]]:
    """Each photo, with its labels in the viewed frame."""
    for image in read_labels(labels).require_intact().images:
        if image.path is None:
            raise SystemExit(f"{labels}: found no photo for {image.name}")
        photo = read_photo(image.path)
        orientation = photo.orientation if image.frame is Frame.STORED else 1
        frame = (orientation, photo.rgb.shape[1], photo.rgb.shape[0])
        yield photo.rgb, [replace(t, polygon=to_viewed(t.polygon, *frame)) for t in image.labels]


def as_labels(texts: Iterable[Text]) -> list[Label]:
    return [Label(text.polygon, score=text.score) for text in texts]


def kinds(polygon: Points, rgb: Pixels) -> list[str]:
    """Which of small, large, curved, straight and vertical a word is."""
    size, (width, height) = relative_size(polygon, *rgb.shape[1::-1]), np.ptp(polygon, axis=0)
    tests = {"small": size < SMALL, "large": size > LARGE, "vertical": height > VERTICAL * width}
    bend = "curved" if curvature(polygon) >= CURVED else "straight"
    return [bend, *(kind for kind, holds in tests.items() if holds)]


def megabytes(usage: struct_rusage) -> float:
    """A process's peak memory, which macOS counts in bytes and Linux in kilobytes."""
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
