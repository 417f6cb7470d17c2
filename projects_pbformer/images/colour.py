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


def row_ranges(width: int, height: int) -> Iterator[slice]:
    step = max(1, _STRIP_PIXELS // width)
    return (slice(top, min(top + step, height)) for top in range(0, height, step))


def strips_of(image: Image.Image) -> Strips:
    return lambda rows: image.crop((0, rows.start, image.width, rows.stop))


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
    if sample.mode.startswith("I;16"):
        return lambda strip: Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    if sample.mode in ("I", "F"):  # these have no agreed white, so viewers stretch them
        ends = np.array([(values.min(), values.max()) for values in map(_finite, whole)])
        least, gain = ends.min(), 255 / (np.ptp(ends) or 1)
        return lambda strip: Image.fromarray(
            ((_finite(strip) - least) * gain).round().astype(np.uint8)
        )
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


def _finite(strip: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(strip, dtype=np.float32), posinf=0, neginf=0)
