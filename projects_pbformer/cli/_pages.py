"""What ``detect`` and ``read`` share: their options, and the walk through their inputs' pages."""

import sys
from collections.abc import Callable, Iterable, Iterator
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
    Argument(metavar="INPUT...", readable=False, help="Images, PDFs, folders, or - for stdin."),
]
Model = Annotated[str, Option(help="A shipped model's name, or a model's path.")]
Threshold = Annotated[float | None, Option(help="The least score to report. Default: the model's.")]
Size = Annotated[int | None, Option(help="See each image once, at this long side, and never zoom.")]
Effort = Annotated[str, Option(help="fast, normal or best.")]
Device = Annotated[str | None, Option(help="cpu, cuda or cuda:N.")]
RecogniserFile = Annotated[
    Path | None, Option(help="Read with this PP-OCR recogniser, an ONNX file, for its scripts.")
]


def has_several(inputs: list[Path]) -> bool:
    from ..jobs.inputs import find_photos

    return len(list(islice(find_photos(inputs), 2))) > 1


def for_each_page(
    inputs: list[Path],
    detector: "TextDetector",
    take: Callable[["Source", "Photo", "Page"], None],
    summary: Callable[[], Iterable[str]] = tuple,
    pending: Callable[
        [Iterable["Source | UserError"]], Iterable["Source | UserError | None"]
    ] = iter,
    end: Callable[["Source | None"], None] = lambda source: None,
) -> None:
    """Hand over each page's result. One that can't be read gets a line, and at the end status 1.

    Args:
        pending: Puts None for each input that needn't be read.
        end: Called after each input: with it, if all its pages were read, or else with None.
    """
    from ..jobs.decoding import End, decode_ahead
    from ..jobs.detecting import detect_ahead
    from ..jobs.inputs import Skipped, find_photos
    from ..jobs.unread import Unread
    from ..runtime.backends.sessions import default_threads

    failed, whole, skipped, unread = False, True, Skipped(), Unread()

    def sources() -> Iterator["Source | UserError"]:
        for source in pending(find_photos(inputs, skipped)):
            if source is None:
                advance()
            else:
                yield source

    def fail(error: UserError) -> None:
        nonlocal failed, whole
        failed, whole = True, False
        tell(f"error: {error}")

    overlap = detector.exported and default_threads() != 1
    with photo_progress(
        lambda: sum(1 for _ in find_photos(inputs)), has_several(inputs)
    ) as advance:
        for found in detect_ahead(decode_ahead(sources()), detector.detect_rgb, overlap):
            if isinstance(found, UserError):
                fail(found)
            elif isinstance(found, End):
                try:
                    end(found.source if whole else None)
                except UserError as error:
                    fail(error)
                whole = True
                advance()
            else:
                unread.add(found[0], found[2].unread)
                take(*found)
            del found  # or its page stays in memory while the next is decoded
    for line in (*skipped.summary(), *unread.summary(), *summary()):
        tell(line)
    if failed:
        raise typer.Exit(1)


def tell(message: str) -> None:
    """One line on standard error, even if a file's name holds control characters."""
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
