"""What ``detect`` and ``read`` share: their options, and the walk through their inputs' pages."""

import sys
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..errors import UserError
from ._progress import photo_progress

if TYPE_CHECKING:
    from ..detector import TextDetector
    from ..images import Photo
    from ..jobs.inputs import Source
    from ..runtime.results import Page

Inputs = Annotated[
    list[Path],
    Argument(metavar="INPUT...", readable=False, help="Images, PDFs, and folders to search."),
]
Model = Annotated[str, Option(help="A shipped model's name, or a model's path.")]
Threshold = Annotated[float | None, Option(help="The least score to report. Default: the model's.")]
Size = Annotated[int | None, Option(help="See each image once, at this long side, and never zoom.")]
Effort = Annotated[str, Option(help="fast, normal or best.")]
Device = Annotated[str | None, Option(help="cpu, cuda or cuda:N.")]
RecogniserFile = Annotated[
    Path | None, Option(help="Read with this PP-OCR recogniser, an ONNX file, for its scripts.")
]


def print_each(
    inputs: list[Path],
    detector: "TextDetector",
    result: Callable[["Source", "Photo", "Page"], str],
    summary: Callable[[], Iterable[str]] = tuple,
) -> None:
    """Print each page's result. One that can't be read gets a line, and at the end status 1."""
    from ..jobs.decoding import Pages, decode_ahead
    from ..jobs.detecting import detect_ahead
    from ..jobs.inputs import Skipped, find_photos
    from ..jobs.unread import Unread
    from ..runtime.backends.sessions import default_threads

    def pages() -> Pages:
        for file in decode_ahead(find_photos(inputs, skipped)):
            yield from file
            advance()

    failed, skipped, unread = False, Skipped(), Unread()
    several = len(list(islice(find_photos(inputs), 2))) > 1
    overlap = detector.exported and default_threads() != 1
    with photo_progress(lambda: sum(1 for _ in find_photos(inputs)), several) as advance:
        for found in detect_ahead(pages(), detector.detect_rgb, overlap):
            if isinstance(found, UserError):
                failed = True
                tell(f"error: {found}")
            else:
                unread.add(found[0], found[2].unread)
                print(result(*found), end="", flush=True)
            del found  # or its page stays in memory while the next is decoded
    for line in (*skipped.summary(), *unread.summary(), *summary()):
        tell(line)
    if failed:
        raise typer.Exit(1)


def tell(message: str) -> None:
    """One line on standard error, even if a file's name holds control characters."""
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
