"""``pbformer inspect``: what a label set holds, and what is wrong with it."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import UserError, needs_torch
from ..files import is_vacant, replacing

if TYPE_CHECKING:
    from ..images import Pixels
    from ..labels import Defect, Label, LabelSet
    from ..labels.summary import Counts, Summary

_SHOWN = 10  # defects of each kind; broken records are all shown


def command(
    labels: Annotated[Path, typer.Argument(help="A label file, or a folder or zip of them.")],
    images: Annotated[
        Path | None, typer.Option(help="The folder of photos, if they aren't beside the labels.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="Name the format; add :stored or :viewed for its EXIF rule.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    queries: Annotated[int, typer.Option(min=1, help="The model's number of queries.")] = 300,
    size: Annotated[int, typer.Option(min=32, help="The long side of the model's input.")] = 640,
    fit: Annotated[int, typer.Option(min=0, help="Fit bands to this many texts; 0 is all.")] = 1000,
    draw: Annotated[
        Path | None, typer.Option(help="Draw the labels and their four sides into this new folder.")
    ] = None,
    augmented: Annotated[
        int, typer.Option(min=0, help="With --draw, draw this many training samples instead.")
    ] = 0,
) -> None:
    """Count a label set's texts, list its defects, and check that a model suits it."""
    from ..labels import read_labels
    from ..labels.summary import summarise

    if augmented and not draw:
        raise UserError("--augmented needs --draw DIR, the folder for its pictures")
    # Pictures are named after their photos, which they must never replace.
    if draw and not is_vacant(draw):
        raise UserError(f"{draw}: already exists; --draw needs a new or empty folder")
    found = read_labels(labels, images, format)
    summary = summarise(found.images, queries, size, fit)
    if as_json:
        print(json.dumps(_as_json(found, summary)))
    else:
        print(*_as_text(found, summary, size), sep="\n")
    if draw:
        _draw(_augmented(labels, found, augmented) if augmented else _photos(found), draw)


def _as_json(found: "LabelSet", summary: "Summary") -> dict[str, Any]:
    figures = asdict(summary)
    defects = [asdict(defect) for defect in found.defects]
    return {"format": found.format, **figures.pop("counts"), **figures, "defects": defects}


def _as_text(found: "LabelSet", summary: "Summary", size: int) -> Iterator[str]:
    def counted(counts: "Counts") -> str:
        return f"{counts.images:,} images, {counts.texts:,} texts, {counts.ignored:,} ignored"

    with_photo = summary.with_photo
    yield f"Format        {found.format}"
    yield f"Labels        {counted(summary.counts)}"
    yield f"With a photo  {counted(with_photo) if with_photo.images else 'none: see --images'}"
    yield (
        f"Usable texts  {summary.usable:,}, at most {summary.most_texts_in_an_image:,} in an "
        f"image; {summary.images_without_text:,} images have no text"
    )
    if fit := summary.band_fit:
        drawn = ", drawn at random" if fit.texts < summary.usable else ""
        yield (
            f"Band fit      mean IoU {fit.mean_iou:.3f} on {fit.texts:,} texts{drawn}; "
            f"{fit.under_08} under 0.8, {fit.at_most_05} at or under 0.5; "
            f"worst in {fit.worst_image!r}"
        )
        yield f"\n{'Pixels':20}" + "".join(f"{rank:>7}%" for rank in summary.sizes["length"])
        for name, percentiles in summary.sizes.items():
            title = name.replace("_at_input", f" at {size}")
            yield f"  {title:18}" + "".join(f"{value:8.1f}" for value in percentiles.values())
    yield from _defects(found.defects)
    yield from (f"\nWarning: {warning}" for warning in summary.warnings)


def _defects(defects: "list[Defect]") -> Iterator[str]:
    from ..labels import DefectKind

    yield f"\nDefects       {len(defects):,}"
    counts = Counter(defect.kind for defect in defects)
    for kind in filter(counts.__contains__, DefectKind):
        broken = kind is DefectKind.BROKEN
        shown = [defect for defect in defects if defect.kind is kind][: None if broken else _SHOWN]
        yield f"  {kind}: {counts[kind]:,}" + " (scoring and training refuse this set)" * broken
        yield from (f"    {defect}" for defect in shown)
        if more := counts[kind] - len(shown):
            yield f"    and {more:,} more: --json lists them all"


Scenes = Iterator[tuple[str, "Pixels", "list[Label]"]]


def _photos(found: "LabelSet") -> Scenes:
    from ..labels.sketch import as_viewed

    for image in found.images:
        try:
            yield image.name, *as_viewed(image)
        except UserError as error:  # its header was readable, but not its pixels
            print(f"warning: {error}", file=sys.stderr)


def _augmented(path: Path, found: "LabelSet", count: int) -> Scenes:
    if not (images := [image for image in found.images if image.path]):
        raise UserError(f"{path}: found no photos to augment; give their folder with --images")
    with needs_torch("inspect --augmented"):
        from ..engine.preview import augmented_samples

    for index, (rgb, labels) in enumerate(augmented_samples(images, count)):
        yield f"sample_{index:04}", rgb, labels


def _draw(scenes: Scenes, folder: Path) -> None:
    from PIL import Image

    from ..labels.sketch import draw_sides

    drawn = 0
    for name, rgb, labels in scenes:
        # Names come from the label files: keep a drive or a control code out of the path.
        path = folder / ("".join(c if c.isprintable() and c != ":" else "_" for c in name) + ".jpg")
        with replacing(path) as file:
            Image.fromarray(draw_sides(rgb, labels)).save(file, "JPEG", quality=92, subsampling=0)
        drawn += 1
    legend = "top red, bottom blue, left green, right yellow, don't-care grey"
    print(f"Drew {drawn:,} pictures in {folder}: {legend}", file=sys.stderr)
