"""From images that are already in memory to 8-bit RGB."""

import numpy as np
from PIL import Image

from ..errors import UserError
from .colour import fill_rgb, row_ranges, spare_bits, strips_of
from .orientation import orientation_of, viewed_pixels
from .photo import Photo, Pixels, check_size


def from_rgb(array: np.ndarray) -> Pixels:
    """A grey, RGB or RGBA array as 8-bit RGB. One that already is comes back as it is."""
    pixels = _checked(array)
    if pixels.shape[2] == 3 and pixels.dtype == np.uint8:
        return pixels
    return _converted(pixels, (0, 1, 2))


def from_bgr(array: np.ndarray) -> Pixels:
    """A grey, BGR or BGRA array, as OpenCV gives them, as 8-bit RGB."""
    pixels = _checked(array)
    check_size(pixels.shape[1], pixels.shape[0])
    return _converted(pixels, (2, 1, 0))


def from_pillow(image: Image.Image) -> Photo:
    check_size(*image.size)
    orientation = orientation_of(image)
    image.load()  # here Pillow turns a TIFF by itself
    rgb = fill_rgb(np.empty((image.height, image.width, 3), np.uint8), strips_of(image))
    return Photo(rgb if image.format == "TIFF" else viewed_pixels(rgb, orientation), orientation)


def _checked(array: np.ndarray) -> np.ndarray:
    """As (H, W, 1, 3 or 4)."""
    if not isinstance(array, np.ndarray):
        raise UserError(f"an image array is a NumPy array, not {type(array).__name__}")
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise UserError(f"an image array is (H, W) or (H, W, 1, 3 or 4), not {array.shape}")
    if pixels.dtype not in (np.uint8, np.uint16):  # a float's white may be 1 or 255
        raise UserError(f"an image array holds uint8 or uint16, not {pixels.dtype}")
    if not pixels.size:
        raise UserError(f"an image array of shape {array.shape} has no pixels")
    return pixels


def _converted(pixels: np.ndarray, red_green_blue: tuple[int, int, int]) -> Pixels:
    height, width, depth = pixels.shape
    channels = {1: (0, 0, 0), 3: red_green_blue, 4: (*red_green_blue, 3)}[depth]
    shift = spare_bits(int(pixels.max())) if pixels.dtype == np.uint16 else 0

    def strip(rows: slice) -> Pixels:
        part = (pixels[rows] >> shift).astype(np.uint8) if shift else pixels[rows]
        return np.stack([part[..., channel] for channel in channels], axis=-1)

    rgb = np.empty((height, width, 3), np.uint8)
    if depth == 4:
        return fill_rgb(rgb, lambda rows: Image.fromarray(strip(rows)))
    for rows in row_ranges(width, height):
        rgb[rows] = strip(rows)
    return rgb
