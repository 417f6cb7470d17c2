"""An engine for OCRmyPDF: ``ocrmypdf --plugin projects_pbformer.ocrmypdf scan.pdf out.pdf``."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ocrmypdf import OcrEngine, hookimpl
from ocrmypdf.builtin_plugins import pypdfium, tesseract_ocr
from ocrmypdf.exceptions import BadArgsError
from ocrmypdf.helpers import Resolution

from ..errors import UserError
from ..images.pdf_file import JUST_UNDER
from ..runtime.effort import EFFORTS
from .engine import Engine, detector_for


@hookimpl
def initialize(plugin_manager: Any) -> None:
    """Tesseract's plug-in would insist on its program."""
    plugin_manager.set_blocked(tesseract_ocr.__name__)


@hookimpl
def register_options() -> Any:
    """OCRmyPDF's core reads Tesseract's options, whatever the engine is."""
    return tesseract_ocr.register_options()


@hookimpl
def add_options(parser: ArgumentParser) -> None:
    tesseract_ocr.add_options(parser)
    group = parser.add_argument_group("PBFormer")
    group.add_argument("--pbformer-model", help="A shipped model's name, or a model's path.")
    group.add_argument("--pbformer-effort", choices=list(EFFORTS), help="The default is normal.")


@hookimpl
def check_options(options: Any) -> None:
    if options.ocr_engine == "none":
        return
    if options.pdf_renderer == "auto":  # OCRmyPDF's own text layer can't follow a tilt or a curve
        options.pdf_renderer = "sandwich"
    try:
        detector_for(options)
    except UserError as error:
        raise BadArgsError(str(error)) from None


@hookimpl
def rasterize_pdf_page(
    input_file: Path,
    output_file: Path,
    raster_device: str,
    raster_dpi: Resolution,
    pageno: int,
    page_dpi: Resolution | None,
    rotation: int | None,
    filter_vector: bool,
    stop_on_soft_error: bool,
    options: Any,
    use_cropbox: bool,
) -> Path | None:
    """OCRmyPDF's own, at a resolution that keeps a scan as sharp as it is."""
    exact = page_dpi or raster_dpi
    page_dpi = Resolution(exact.x * JUST_UNDER, exact.y * JUST_UNDER)
    page = input_file, output_file, raster_device, raster_dpi, pageno, page_dpi, rotation
    return pypdfium.rasterize_pdf_page(
        *page, filter_vector, stop_on_soft_error, options, use_cropbox
    )


@hookimpl
def get_ocr_engine(options: Any) -> OcrEngine | None:
    return None if options is not None and options.ocr_engine == "none" else Engine()
