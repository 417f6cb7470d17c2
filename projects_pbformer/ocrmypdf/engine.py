"""What OCRmyPDF asks of an engine, for the picture of one page."""

import logging
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from ocrmypdf import OcrEngine, OrientationConfidence
from ocrmypdf.exceptions import InputFileError
from PIL import Image

from ..detector import TextDetector
from ..errors import UserError
from ..layout.order import page_heading
from ..layout.spines import Spines
from ..runtime.results import UNREAD, Page
from .text_layer import write_text_layer

_SURE = 20.0  # OCRmyPDF turns a page from a confidence of 14
_ENOUGH = 20  # characters, without which a page's direction isn't sure

logger = logging.getLogger("ocrmypdf.pbformer")


class Engine(OcrEngine):
    @staticmethod
    def version() -> str:
        return version("pbformer")

    @staticmethod
    def creator_tag(options: Any) -> str:
        return str(Engine())

    def __str__(self) -> str:
        return f"PBFormer {self.version()}"

    @staticmethod
    def languages(options: Any) -> set[str]:
        """Any that is asked for, since the script is found."""
        return set(options.languages)

    @staticmethod
    def get_orientation(input_file: Path, options: Any) -> OrientationConfidence:
        """By how many degrees most of the letters are turned clockwise."""
        page = _read(input_file, options)
        if not page:
            return OrientationConfidence(0, 0.0)
        turns = np.round(np.angle(_spines(page).headings) / (np.pi / 2)).astype(int) % 4
        texts = [line.text or "" for line in page.lines]
        votes = np.bincount(turns, list(map(_votes, texts, turns)), minlength=4)
        total = max(sum(map(len, texts)), _ENOUGH)
        return OrientationConfidence(90 * int(votes.argmax()), _SURE * float(votes.max()) / total)

    @staticmethod
    def get_deskew(input_file: Path, options: Any) -> float:
        """The degrees anticlockwise that would square the page's lines with its edges."""
        page = _read(input_file, options)
        angle = float(np.degrees(np.angle(page_heading(_spines(page))))) if page else 0.0
        return (angle + 45) % 90 - 45

    @staticmethod
    def generate_hocr(input_file: Path, output_hocr: Path, output_text: Path, options: Any) -> None:
        page = _transcribed(input_file, output_text, options)
        output_hocr.write_text(page.to_hocr(input_file.name), "utf-8")

    @staticmethod
    def generate_pdf(input_file: Path, output_pdf: Path, output_text: Path, options: Any) -> None:
        with Image.open(input_file) as picture:
            dots_per_inch = picture.info["dpi"]
        write_text_layer(_transcribed(input_file, output_text, options), dots_per_inch, output_pdf)


def detector_for(options: Any) -> TextDetector:
    model, effort = (getattr(options, f"pbformer_{name}", None) for name in ("model", "effort"))
    return _detector(model or "mobile", effort or "normal")


@lru_cache(maxsize=1)
def _detector(model: str, effort: str) -> TextDetector:
    return TextDetector(model, effort=effort, read=True)


def _read(picture: Path, options: Any) -> Page:
    try:
        return detector_for(options)(picture)
    except UserError as error:
        raise InputFileError(str(error)) from None


def _transcribed(picture: Path, sidecar: Path, options: Any) -> Page:
    page = _read(picture, options)
    if page.unread:
        logger.warning("%d of its words couldn't be read; U+FFFD marks each", page.unread)
    sidecar.write_text(f"{page.text}\n" if page else "", "utf-8")
    return page


def _spines(page: Page) -> Spines:
    return Spines.of(np.array([line.rails for line in page.lines]))


def _votes(text: str, turns: int) -> int:
    """Chinese or Japanese that runs downwards may be in upright columns, so it says nothing."""
    return sum(c != UNREAD and not (turns % 2 and east_asian_width(c) in "WF") for c in text)
