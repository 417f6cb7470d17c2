import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image

from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.layout import Lines
from projects_pbformer.runtime.backends.network import Settings
from projects_pbformer.runtime.pipeline import Pipeline
from projects_pbformer.runtime.recogniser import Recogniser
from tests.documents import write_pages
from tests.layout.pages import rails_of
from tests.runtime.shapes import box

WORD = box(20, 10, 80, 20)


def photo(path, orientation=1, paper="white", word=True):
    """120 x 60 as viewed, with a black WORD."""
    image = Image.new("RGB", (120, 60), paper)
    if word:
        image.paste("black", (20, 10, 100, 30))
    exif = Image.Exif()
    exif[274] = orientation
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    (image.rotate(90, expand=True) if orientation == 6 else image).save(path, exif=exif)


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("[!.]*.*"))


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files(folder)}


def document(path):
    """Two pages: a blank one, and one like photo()'s."""
    pages = [Image.new("RGB", (120, 60), "white") for _ in range(2)]
    pages[1].paste("black", (20, 10, 100, 30))
    write_pages(path, pages)


class DarkPixels:
    """Stands in for the network: all that is dark is one text."""

    exported = True

    def __init__(self, *given):
        self.recogniser = Recogniser(1, given[6]) if any(given[5:]) else None

    def detect_rgb(self, rgb):
        ys, xs = np.nonzero(rgb.max(axis=2) < 100)
        boxes = [box(xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)] if len(xs) else []
        words = Lines.by_geometry(rails_of(boxes or [WORD]), np.array([0.9 * len(boxes)]))
        network = SimpleNamespace(settings=Settings(0.5, 0, 640, False, None))
        return Pipeline(network, 0.5, recogniser=self.recogniser).page(Mipmap(rgb), words)
