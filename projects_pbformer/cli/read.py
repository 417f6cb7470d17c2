"""``pbformer read``: the text of images and PDFs."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..errors import UserError
from ._pages import (
    Device,
    Effort,
    Inputs,
    Model,
    RecogniserFile,
    Size,
    Threshold,
    for_each_page,
    has_several,
)

if TYPE_CHECKING:
    from ..detector import TextDetector
    from ..images import Photo
    from ..jobs.inputs import Source
    from ..runtime.formats import Format
    from ..runtime.results import Page


def command(
    inputs: Inputs,
    format: Annotated[str, Option(help="text, layout, hocr or alto.")] = "text",
    out: Annotated[
        Path | None, Option(help="Write a file for each input in this folder. Skip those done.")
    ] = None,
    model: Model = "mobile",
    threshold: Threshold = None,
    size: Size = None,
    effort: Effort = "normal",
    device: Device = None,
    recogniser: RecogniserFile = None,
) -> None:
    """Read the text of images and PDFs, and print it or write it to files."""
    from ..detector import TextDetector
    from ..runtime.formats import format_named

    chosen = format_named(format)
    if chosen.one_file and not out and has_several(inputs):
        raise UserError(f"an {format.upper()} file describes one input; give --out DIR for several")
    detector = TextDetector(model, threshold, size, device, effort, True, recogniser)
    if out:
        _write(inputs, detector, chosen, out, format)
    else:
        _print(inputs, detector, chosen)


def _print(inputs: list[Path], detector: "TextDetector", format: "Format") -> None:
    """All the pages as one document, each as soon as it is read."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale's encoding may lack the text's script
        sys.stdout.reconfigure(encoding="utf-8")
    count = 0

    def show(source: "Source", photo: "Photo", page: "Page") -> None:
        nonlocal count
        name, count = str(source.path), count + 1
        head = format.head(name) if count == 1 else ""
        print(head + format.page(page, name, source.page or 1, count), end="", flush=True)

    try:
        for_each_page(inputs, detector, show)
    finally:
        print(format.tail * bool(count), end="", flush=True)


def _write(
    inputs: list[Path], detector: "TextDetector", format: "Format", out: Path, format_name: str
) -> None:
    from ..jobs.texts import TextFolder

    folder = TextFolder(out, format.suffix, [format_name, *detector.fingerprint()])
    pages: list[str] = []

    def keep(source: "Source", photo: "Photo", page: "Page") -> None:
        number = source.page or 1
        pages.append(format.page(page, source.name.name, number, number))

    def save(source: "Source | None") -> None:
        text = "".join(pages)
        pages.clear()
        if source:
            folder.save(source, format.head(source.name.name) + text + format.tail)

    for_each_page(inputs, detector, keep, folder.summary, folder.pending, save)
