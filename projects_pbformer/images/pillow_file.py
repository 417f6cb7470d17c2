"""The files that Pillow and its plug-ins decode."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from typing import Any, BinaryIO, Self

import numpy as np
from PIL import Image, features

from .arrays import from_pillow
from .colour import fill_rgb, strips_of
from .locks import fork_safe_lock
from .orientation import orientation_of, viewed_pixels
from .photo import Photo, Pixels, Unreadable, check_size

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif"),
    *(".heic", ".heif", ".hif", ".avif", ".jp2", ".j2k", ".jpf", ".jpx"),
    *(".ppm", ".pgm", ".pbm", ".pnm"),
)

DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)
"""What the decoders raise on a broken file."""

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "JPEG2000")
_DECODED_IN_PLACE = ("JPEG", "MPO", "PNG", "BMP", "PPM", "TIFF")
_SUBFILE_TYPE, _WIDTH, _HEIGHT = 254, 256, 257  # TIFF tags
_THUMBNAIL_OR_MASK = 0b101  # bits of the subfile type
_WARNING_FILTERS = fork_safe_lock()  # they are global, and photos are decoded on other threads


class PillowFile:
    """An image file. Only a TIFF has several pages: an animation's is its first frame."""

    def __init__(self, image: Image.Image) -> None:
        self._image: Any = image

    @classmethod
    def open(cls, file: BinaryIO, head: bytes) -> Self:
        with _no_warnings():
            return cls(_open(file, head))

    @property
    def page_count(self) -> int:
        return len(self._frames)

    def header(self, index: int) -> tuple[int, int, int]:
        """A page's viewed width, viewed height and orientation."""
        frame = self._frames[index] if index else 0
        if frame is None:
            raise Unreadable("damaged or truncated, and no later page can be read")
        image = self._image
        with _no_warnings():
            if image.format == "TIFF":  # Pillow may report its size already turned
                image.seek(frame)
                if image.mode not in ("P", "PA"):  # Pillow keeps another page's, and trips on it
                    image.palette = None
                width, height = image.tag_v2[_WIDTH], image.tag_v2[_HEIGHT]
            else:
                width, height = image.size
            check_size(width, height)
            orientation = orientation_of(image)
        return (height, width, orientation) if orientation > 4 else (width, height, orientation)

    def decode(self, index: int) -> Photo:
        """Each page can be decoded once."""
        *_, orientation = self.header(index)
        image = self._image
        if image.format == "TIFF" and orientation != 1:
            photo = from_pillow(image)
            _release(image)
            return photo
        return Photo(viewed_pixels(_take_pixels(image), orientation), orientation)

    @cached_property
    def _frames(self) -> list[int | None]:
        """The frame of each page. None stands for where a TIFF's list of them breaks off."""
        frames: list[int | None] = [0]
        if self._image.format == "TIFF":
            with _no_warnings():
                for frame in count(1):
                    try:
                        self._image.seek(frame)
                        if not self._image.tag_v2.get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                            frames.append(frame)
                    except EOFError:
                        break
                    except (*DAMAGE, TypeError, KeyError):
                        return [*frames, None]
        return frames


class BorrowedTiff(PillowFile):
    """A TIFF that the caller opened, whose pixels aren't ours to take."""

    def decode(self, index: int) -> Photo:
        self.header(index)
        return from_pillow(self._image)


def _open(file: BinaryIO, head: bytes) -> Image.Image:
    if head[4:8] != b"ftyp":
        return Image.open(file, formats=_FORMATS)
    brands = head[8 : int.from_bytes(head[:4])]
    if b"avif" in brands or b"avis" in brands:
        return _open_avif(file)
    if any(brand in brands for brand in (b"hei", b"hev", b"mif1", b"msf1")):
        if not find_spec("pillow_heif"):
            raise Unreadable("HEIC needs the 'heic' extra: pip install pillow-heif")
        from pillow_heif import HeifImageFile

        return HeifImageFile(file)
    raise Image.UnidentifiedImageError  # a video


def _open_avif(file: BinaryIO) -> Image.Image:
    """PyPI's Pillow decodes AVIF. conda-forge's needs a plug-in, which is 13 MB."""
    package = "PIL" if features.check("avif") else "pillow_avif"
    if not find_spec(package):
        raise Unreadable("this Pillow is built without AVIF: pip install pillow-avif-plugin")
    return import_module(f"{package}.AvifImagePlugin").AvifImageFile(file)


def _take_pixels(image: Image.Image) -> Pixels:
    """Decode an image in its stored frame, and leave it empty.

    Pillow holds a colour pixel in four bytes, so its copy and ours would need seven together.
    Where it can, it decodes into our memory, and the pixels are then packed towards the front.
    """
    in_place = image.format in _DECODED_IN_PLACE and image.mode in ("RGB", "RGBA", "CMYK")
    in_place = in_place and bool(getattr(image, "tile", None))  # finding EXIF may have loaded it
    if in_place:
        memory = np.zeros(image.width * image.height * 4, np.uint8)
        image.im = Image.core.map_buffer(memory, image.size, "raw", 0, (image.mode, 0, 1))
    image.load()
    shape, length = (image.height, image.width, 3), image.height * image.width * 3
    if not in_place:
        memory = np.empty(length, np.uint8)
    fill_rgb(memory[:length].reshape(shape), strips_of(image))
    _release(image)  # the last thing that points into the memory, which may now move
    memory.resize(shape, refcheck=False)
    return memory


def _release(image: Image.Image) -> None:
    """Free the pixels. Closing the image would close its file too."""
    image.im = Image.new(image.mode, (0, 0)).im


@contextmanager
def _no_warnings() -> Iterator[None]:
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        yield
