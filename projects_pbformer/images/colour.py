"""From any of Pillow's modes to 8-bit RGB, a strip at a time, so that no step copies it all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image

from .ground import contrasting_ground
from .photo import Pixels

Strips = Callable[[slice], Image.Image]
"""Gives a copy of some rows of an image."""

_STRIP_PIXELS = 1 << 20
_PHOTOMETRIC = 262  # a TIFF tag
_WHITE_IS_ZERO = "white_is_zero"  # a key of a strip's info


def row_ranges(width: int, height: int) -> Iterator[slice]:
    step = max(1, _STRIP_PIXELS // width)
    return (slice(top, min(top + step, height)) for top in range(0, height, step))


def strips_of(image: Image.Image) -> Strips:
    # Pillow inverts such a TIFF only up to 8 bits.
    white_is_zero = getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == 0

    def strip(rows: slice) -> Image.Image:
        part = image.crop((0, rows.start, image.width, rows.stop))
        part.info[_WHITE_IS_ZERO] = white_is_zero
        return part

    return strip


def spare_bits(greatest: int) -> int:
    """The shift from 16 bits to 8. Scanners and cameras often fill only the lower 10, 12 or 14."""
    return next(bits for bits in (10, 12, 14, 16) if greatest < 2**bits) - 8


def fill_rgb(rgb: Pixels, strips: Strips) -> Pixels:
    """Fill ``rgb`` from the top down, writing each strip only after it was last read."""
    ranges = list(row_ranges(rgb.shape[1], rgb.shape[0]))
    convert = _conversion(strips(slice(0, 1)), map(strips, ranges))
    for rows in ranges:
        strip = convert(strips(rows))
        rgb[rows] = np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB"))
    return rgb


def _conversion(
    sample: Image.Image, whole: Iterable[Image.Image]
) -> Callable[[Image.Image], Image.Image]:
    """What each strip needs before Pillow's own conversion. It may depend on the whole image."""
    if sample.mode.startswith(("I", "F")):
        return _deep_grey_conversion(sample, whole)
    if sample.has_transparency_data:
        ground = contrasting_ground(strip.convert("RGBA") for strip in whole)
        return lambda strip: Image.alpha_composite(
            Image.new("RGBA", strip.size, (ground, ground, ground)), strip.convert("RGBA")
        )
    if sample.mode == "CMYK" and (profile := sample.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):  # a viewer ignores a profile that doesn't fit
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.buildTransform(BytesIO(profile), srgb, "CMYK", "RGB").apply
    return lambda strip: strip


def _deep_grey_conversion(
    sample: Image.Image, whole: Iterable[Image.Image]
) -> Callable[[Image.Image], Image.Image]:
    ends = np.array([(values.min(), values.max()) for values in map(_finite, whole)])
    if sample.mode.startswith("I;16"):
        least, gain = 0.0, 0.5 ** spare_bits(int(ends.max()))
    else:  # 32 bits have no agreed white, so viewers stretch them
        least, gain = ends.min(), 255.5 / (np.ptp(ends) or 1)

    def convert(strip: Image.Image) -> Image.Image:
        grey = ((_finite(strip) - least) * gain).astype(np.uint8)
        return Image.fromarray(~grey if sample.info.get(_WHITE_IS_ZERO) else grey)

    return convert


def _finite(strip: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(strip, dtype=np.float32), posinf=0, neginf=0)
