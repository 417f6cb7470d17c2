"""``pbformer detect``: find the text in photos."""

import sys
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
    from ..jobs.job import Job

DEFAULT_OUT = Path("pbformer-output")


def command(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", readable=False, help="Images, PDFs, and folders to search."),
    ],
    model: Annotated[str, Option(help="A shipped model's name, or a model's path.")] = "mobile",
    threshold: Annotated[
        float | None, Option(help="The least score to report. Default: the model's.")
    ] = None,
    size: Annotated[
        int | None,
        Option(help="See each image once, at this long side, and never zoom."),
    ] = None,
    effort: Annotated[str, Option(help="fast, normal or best.")] = "normal",
    device: Annotated[str | None, Option(help="cpu, cuda or cuda:N.")] = None,
    out: Annotated[Path, Option(help="For --draw, --crops and --labelme.")] = DEFAULT_OUT,
    draw: Annotated[bool, Option("--draw", help="Save each photo with its outlines.")] = False,
    crops: Annotated[bool, Option("--crops", help="Save each text, straightened.")] = False,
    labelme: Annotated[bool, Option("--labelme", help="Save LabelMe files to correct.")] = False,
    read: Annotated[bool, Option("--read", help="Read each text. Needs the read extra.")] = False,
    characters: Annotated[bool, Option("--characters", help="Find each character.")] = False,
    alphabet: Annotated[
        Path | None, Option(help="A character model of your own. Implies --characters.")
    ] = None,
) -> None:
    """Find the text in images and PDFs, and print one line of JSON for each page."""
    from ..detector import TextDetector
    from ..jobs.decoding import decode_ahead
    from ..jobs.inputs import Skipped, find_photos

    if out != DEFAULT_OUT and not (draw or crops or labelme):
        _tell(f"note: nothing is written in {out} without --draw, --crops or --labelme")
    characters = characters or alphabet is not None
    job = _plan(inputs, out, draw, crops, labelme, read, characters, alphabet)
    detector = TextDetector(model, threshold, size, device, effort)

    failed, skipped = False, Skipped()
    several = len(list(islice(find_photos(inputs), 2))) > 1
    with photo_progress(lambda: sum(1 for _ in find_photos(inputs)), several) as advance:
        for pages in decode_ahead(find_photos(inputs, skipped)):
            for page in pages:
                if isinstance(page, UserError):
                    failed = True
                    _tell(f"error: {page}")
                else:
                    print(_process(detector, job, *page), flush=True)
                del page  # or it stays in memory while the next is decoded
            advance()
    for line in (*skipped.summary(), *job.summary()):
        _tell(line)
    if failed:
        raise typer.Exit(1)


def _process(detector: "TextDetector", job: "Job", source: "Source", photo: "Photo") -> str:
    """Write a page's files, and give its line of JSON."""
    from ..runtime.results import json_line

    texts = job.finish(source, photo.rgb, detector.detect_rgb(photo.rgb))
    height, width = photo.rgb.shape[:2]
    return json_line(str(source.path), width, height, photo.orientation, texts, source.page)


def _plan(
    inputs: list[Path],
    out: Path,
    draw: bool,
    crops: bool,
    labelme: bool,
    read: bool,
    characters: bool,
    alphabet: Path | None,
) -> "Job":
    from ..jobs.job import Job
    from ..jobs.labelme import LabelMeFolder
    from ..jobs.outputs import CropFolder, DrawingFolder

    if (draw or crops or labelme) and out.is_file():
        raise UserError(f"{out}: is a file, and --out takes a folder")
    if read:
        from ..runtime.recogniser import Recogniser
    if characters:
        from ..characters import CharacterFinder
    return Job(
        drawn=DrawingFolder(out / "drawn", inputs) if draw else None,
        crops=CropFolder(out / "crops", inputs) if crops else None,
        labelme=LabelMeFolder(out / "labelme") if labelme else None,
        read=Recogniser() if read else None,
        find_characters=CharacterFinder(alphabet) if characters else None,
    )


def _tell(message: str) -> None:
    """One line on standard error, even if a file's name holds control characters."""
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
