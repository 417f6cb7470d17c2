"""Writing a picture, and marking the folders that hold only ours."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from ..files import replacing
from ..images import Pixels
from .inputs import OUTPUT_MARK

FORMATS = {
    **dict.fromkeys((".jpg", ".jpeg", ".jpe", ".jfif"), "JPEG"),
    **{".png": "PNG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP"},
}
"""Those that we write, by suffix. Every viewer opens them, and so does LabelMe."""

_OPTIONS = {
    "JPEG": {"quality": 92, "subsampling": 0},
    "WEBP": {"quality": 92, "method": 0},  # a third of the default's time, for a tenth more bytes
    "PNG": {"compress_level": 3},
}
_MARK_TEXT = b"pbformer detect wrote the pictures here, and doesn't take them for photos.\n"


def write_picture(path: Path, rgb: Pixels) -> None:
    """In the format of the suffix, or as a JPEG if that tells none."""
    format = FORMATS.get(path.suffix.lower(), "JPEG")
    encoded = BytesIO()  # writing to a file itself, Pillow can miss that the disk is full
    with replacing(path) as file:
        Image.fromarray(rgb).save(encoded, format, **_OPTIONS.get(format, {}))
        file.write(encoded.getbuffer())


def mark(folder: Path) -> None:
    if not (folder / OUTPUT_MARK).exists():
        with replacing(folder / OUTPUT_MARK) as file:
            file.write(_MARK_TEXT)
