"""Decoding images and documents to the pixels that a viewer shows."""

from .arrays import from_rgb
from .orientation import to_stored, to_viewed
from .photo import MAX_PIXELS, Photo, Pixels
from .pillow_file import IMAGE_SUFFIXES
from .reading import ImageFile, ImageLike, as_rgb, photo_header, read_pages, read_photo

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "ImageFile",
    "ImageLike",
    "Photo",
    "Pixels",
    "as_rgb",
    "from_rgb",
    "photo_header",
    "read_pages",
    "read_photo",
    "to_stored",
    "to_viewed",
]
