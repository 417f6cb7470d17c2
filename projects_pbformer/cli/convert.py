"""``pbformer convert``: write detections as a benchmark's scorer or server takes them."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from .score import Detections, DetectionsFormat, Threshold, load_detections


def command(
    detections: Detections,
    to: Annotated[str, typer.Option(help="total-text, ctw1500, icdar, art or coco.")],
    out: Annotated[Path, typer.Option(help="A new folder or .zip; for art and coco, a JSON file.")],
    threshold: Threshold = None,
    ids: Annotated[
        Path | None, typer.Option(help="For coco: the COCO file that gives the photos' ids.")
    ] = None,
    detections_format: DetectionsFormat = None,
) -> None:
    """Write detections in a benchmark's submission format."""
    from ..scoring.submissions import write_submission

    images = load_detections(detections, detections_format, threshold).images
    if threshold is not None:
        images = [
            replace(image, labels=[d for d in image.labels if (d.score or 0) >= threshold])
            for image in images
        ]
    write_submission(images, to, out, ids)
    count = sum(len(image.labels) for image in images)
    print(f"{out}: {count} detections in {len(images)} images", file=sys.stderr)
