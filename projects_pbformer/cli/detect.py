"""``pbformer detect``: find the text in photos."""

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
    tell,
)

if TYPE_CHECKING:
    from ..images import Photo
    from ..jobs.inputs import Source
    from ..jobs.job import Job
    from ..runtime.results import Page

DEFAULT_OUT = Path("pbformer-output")


def command(
    inputs: Inputs,
    model: Model = "mobile",
    threshold: Threshold = None,
    size: Size = None,
    effort: Effort = "normal",
    device: Device = None,
    out: Annotated[Path, Option(help="For --draw, --crops and --labelme.")] = DEFAULT_OUT,
    draw: Annotated[bool, Option("--draw", help="Save each photo with its outlines.")] = False,
    crops: Annotated[bool, Option("--crops", help="Save each text, straightened.")] = False,
    labelme: Annotated[bool, Option("--labelme", help="Save LabelMe files to correct.")] = False,
    read: Annotated[bool, Option("--read", help="Read each line. Needs the read extra.")] = False,
    recogniser: RecogniserFile = None,
    characters: Annotated[bool, Option("--characters", help="Find each character.")] = False,
    alphabet: Annotated[
        Path | None, Option(help="A character model of your own. Implies --characters.")
    ] = None,
) -> None:
    """Find the text in images and PDFs, and print one line of JSON for each page."""
    from ..detector import TextDetector
    from ..runtime.results import json_line

    if out != DEFAULT_OUT and not (draw or crops or labelme):
        tell(f"note: nothing is written in {out} without --draw, --crops or --labelme")
    job = _plan(inputs, out, draw, crops, labelme, characters or alphabet is not None, alphabet)
    detector = TextDetector(model, threshold, size, device, effort, read, recogniser)

    def show(source: "Source", photo: "Photo", found: "Page") -> None:
        page = job.finish(source, photo.rgb, found)
        height, width = photo.rgb.shape[:2]
        line = json_line(str(source.path), width, height, photo.orientation, page, source.page)
        print(line, flush=True)

    for_each_page(inputs, detector, show, job.summary)


def _plan(
    inputs: list[Path],
    out: Path,
    draw: bool,
    crops: bool,
    labelme: bool,
    characters: bool,
    alphabet: Path | None,
) -> "Job":
    from ..jobs.inputs import STANDARD_INPUT
    from ..jobs.job import Job
    from ..jobs.outputs import CropFolder, DrawingFolder

    if (draw or crops or labelme) and out.is_file():
        raise UserError(f"{out}: is a file, and --out takes a folder")
    if labelme and STANDARD_INPUT in inputs:
        raise UserError("--labelme labels files, and standard input is none; save it first")
    if characters:
        from ..characters import CharacterFinder
    if labelme:
        from ..jobs.labelme import LabelMeFolder
    return Job(
        drawn=DrawingFolder(out / "drawn", inputs) if draw else None,
        crops=CropFolder(out / "crops", inputs) if crops else None,
        labelme=LabelMeFolder(out / "labelme") if labelme else None,
        find_characters=CharacterFinder(alphabet) if characters else None,
    )
