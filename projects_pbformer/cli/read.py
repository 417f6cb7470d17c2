"""``pbformer read``: the plain text of images and PDFs."""

import io
import sys
from typing import TYPE_CHECKING

from ._pages import Device, Effort, Inputs, Model, RecogniserFile, Size, Threshold, print_each

if TYPE_CHECKING:
    from ..images import Photo
    from ..jobs.inputs import Source
    from ..runtime.results import Page


def command(
    inputs: Inputs,
    model: Model = "mobile",
    threshold: Threshold = None,
    size: Size = None,
    effort: Effort = "normal",
    device: Device = None,
    recogniser: RecogniserFile = None,
) -> None:
    """Print the text of images and PDFs in reading order. Each page ends with a form feed."""
    from ..detector import TextDetector

    detector = TextDetector(model, threshold, size, device, effort, True, recogniser)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale's encoding may lack the text's script
        sys.stdout.reconfigure(encoding="utf-8")

    def result(source: "Source", photo: "Photo", page: "Page") -> str:
        return f"{text}\n\f" if (text := page.text) else "\f"

    print_each(inputs, detector, result)
