"""Decoding photos to what a viewer shows, and mapping points across an EXIF orientation.

The *stored* frame is the pixels as the file holds them. The *viewed* frame is those pixels turned
or mirrored as the file's orientation asks.
"""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, UnidentifiedImageError

from .errors import UserError

Pixels = NDArray[np.uint8]
"""An image, (H, W, 3) unless its name or docstring says otherwise."""

ImageLike = str | PathLike[str] | Image.Image | np.ndarray

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp")
MAX_PIXELS = 120_000_000

_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF")
_WIDTH, _HEIGHT, _ORIENTATION = 256, 257, 274  # TIFF and EXIF tags
_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# From stored to viewed: swap the axes if the orientation is over 4, then mirror these of (x, y).
_MIRRORED = [(False, False), (True, False), (True, True), (False, True)]
_WARNING_FILTERS = Lock()  # they are global, and photos are decoded on other threads


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded image.

    Attributes:
        rgb: (H, W, 3), as a viewer shows it. Transparent parts are white.
        orientation: The EXIF value that was applied, 1 to 8. A missing or invalid one is 1.
    """

    rgb: Pixels
    orientation: int


def read_photo(path: str | PathLike[str]) -> Photo:
    """Decode a JPEG, PNG, WebP, TIFF or BMP file. Of several pages or frames, take the first."""
    with _opened(path) as (image, orientation):
        return Photo(_viewed_rgb(image, orientation), orientation)


def photo_header(path: str | PathLike[str]) -> tuple[int, int, int]:
    """A photo's viewed width, viewed height and orientation, without decoding it."""
    with _opened(path) as (image, orientation):
        tags = getattr(image, "tag_v2", None)  # Pillow may report a TIFF's size already turned
        width, height = (tags[_WIDTH], tags[_HEIGHT]) if tags else image.size
    return (height, width, orientation) if orientation > 4 else (width, height, orientation)


def as_rgb(image: ImageLike) -> Pixels:
    """The viewed pixels of a file, a PIL image, or a grey, BGR or BGRA array from OpenCV."""
    if isinstance(image, str | PathLike):
        return read_photo(image).rgb
    if isinstance(image, Image.Image):
        _check_size("the image", *image.size)
        return _viewed_rgb(image, _orientation(image))
    if not isinstance(image, np.ndarray):
        raise UserError(f"an image is a path, a PIL image or an array, not {type(image).__name__}")

    pixels = image[..., None] if image.ndim == 2 else image
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise UserError(f"an image array is (H, W) or (H, W, 1, 3 or 4), not {image.shape}")
    if pixels.dtype not in (np.uint8, np.uint16):
        raise UserError(f"an image array holds uint8 or uint16, not {pixels.dtype}")
    _check_size("the image", pixels.shape[1], pixels.shape[0])
    if pixels.dtype == np.uint16:
        pixels = (pixels >> 8).astype(np.uint8)
    channels = {1: (0, 0, 0), 3: (2, 1, 0), 4: (2, 1, 0, 3)}[pixels.shape[2]]
    pixels = np.stack([pixels[..., channel] for channel in channels], axis=-1)
    return pixels if len(channels) == 3 else _viewed_rgb(Image.fromarray(pixels), 1)


def to_viewed(
    points: ArrayLike, orientation: int, viewed_width: float, viewed_height: float
) -> NDArray[np.float64]:
    """Map (..., 2) stored points to viewed ones. A mirroring reverses a polygon's direction."""
    points = np.asarray(points, dtype=np.float64)
    points = points[..., ::-1] if orientation > 4 else points
    return _mirror(points, orientation, viewed_width, viewed_height)


def to_stored(
    points: ArrayLike, orientation: int, viewed_width: float, viewed_height: float
) -> NDArray[np.float64]:
    """The inverse of :func:`to_viewed`, with the same arguments."""
    points = _mirror(np.asarray(points, dtype=np.float64), orientation, viewed_width, viewed_height)
    return points[..., ::-1].copy() if orientation > 4 else points


def _mirror(
    points: NDArray[np.float64], orientation: int, width: float, height: float
) -> NDArray[np.float64]:
    return np.where(_MIRRORED[(orientation - 1) % 4], np.array([width, height]) - points, points)


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[tuple[Image.Image, int]]:
    """An image not yet decoded, and its orientation. Whatever is wrong with it is a UserError."""
    try:
        with Path(path).open("rb") as file:
            with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
                image = Image.open(file, formats=_FORMATS)
                _check_size(str(path), *image.size)
                orientation = _orientation(image)
            yield image, orientation
    except UnidentifiedImageError:
        raise UserError(f"{path}: not a readable JPEG, PNG, WebP, TIFF or BMP image") from None
    except Image.DecompressionBombError:
        raise UserError(f"{path}: over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = getattr(error, "strerror", None) or f"damaged or truncated image: {error}"
        raise UserError(f"{path}: {cause}") from None


def _check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UserError(f"{name}: {width} x {height} is over the limit of {MAX_PIXELS:,} pixels")
    if width * height == 0:
        raise UserError(f"{name}: has no pixels")


def _orientation(image: Image.Image) -> int:
    if "xmp" in image.info and "exif" not in image.info and image.format != "TIFF":
        return 1  # Pillow would take XMP's copy of the value, which viewers ignore
    try:
        value = Image.Image.getexif(image).get(_ORIENTATION)  # PNG's own method decodes the image
    except (SyntaxError, ValueError, struct.error):  # a viewer shows a photo whose EXIF is damaged
        return 1
    return int(value) if value is not None and value in _TRANSPOSES else 1


def _viewed_rgb(image: Image.Image, orientation: int) -> Pixels:
    image.load()
    turned_by_pillow = image.format == "TIFF"
    image = _flatten(image)
    if orientation != 1 and not turned_by_pillow:
        image = image.transpose(_TRANSPOSES[orientation])
    return np.array(image)


def _flatten(image: Image.Image) -> Image.Image:
    """Any mode as 8-bit RGB, on white."""
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode in ("I", "F"):  # these have no agreed white, so viewers stretch them
        values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
        values = (values - values.min()) * (255 / (np.ptp(values) or 1))
        image = Image.fromarray(values.round().astype(np.uint8))
    elif image.mode == "CMYK" and image.info.get("icc_profile"):
        image = _apply_profile(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _apply_profile(image: Image.Image) -> Image.Image:
    from PIL import ImageCms

    profile, srgb = BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
    try:
        return ImageCms.profileToProfile(image, profile, srgb, outputMode="RGB") or image
    except ImageCms.PyCMSError:  # a viewer ignores a profile that doesn't fit
        return image
