"""What happens just before and after the network, in the same way for torch and for ONNX."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import UserError
from ..geometry import Band, Points, join_sides
from ..geometry.rails import long_sides, to_chains
from ..geometry.sides import name_chains
from ..images import Pixels
from .results import Text, valid_outlines
from .words import RAIL_POINTS, chunks

SIZE_DIVISIBILITY = 32
LARGEST_SIZE = 8192
FINE_TEXT_STRIDE, LINE_MAP_STRIDE = 8, 4
_OUTLINE_TOLERANCE = 0.1  # in network pixels
_BAND_POINTS = 16


class Answers(NamedTuple):
    """What the first stage gives for one image, in network pixels.

    Attributes:
        scores: (N,).
        sides: (N, 4, K, 2).
        fine_text: (2, H / 8, W / 8): each cell's probability of text, and that text's thickness.
    """

    scores: NDArray[np.float32]
    sides: NDArray[np.float32]
    fine_text: NDArray[np.float32] | None = None


@dataclass(frozen=True)
class Settings:
    """All that running a network takes beside its weights. An ONNX file holds it as metadata."""

    threshold: float
    short_side: int
    long_side: int
    square: bool
    band_order: int | None
    page_side: int = 0
    zooms: bool = False
    looks_again: bool = False


class Network(Protocol):
    settings: Settings

    def __call__(self, rgb: Pixels) -> Answers:
        """Pad a resized image, and run the first stage on it."""

    def look(self, strips: Pixels, aspects: NDArray[np.float32]) -> NDArray[np.float32]:
        """Run the second look: see :mod:`projects_pbformer.runtime.strips`."""


def fitting_scale(height: int, width: int, short_side: int, long_side: int) -> float:
    """The largest scale at which an image's sides stay within both limits. 0 is no limit."""
    return min((short_side or long_side) / min(height, width), long_side / max(height, width))


def resize(rgb: Pixels, short_side: int, long_side: int) -> Pixels:
    """The largest copy within both limits, by the filter that ``DefaultPredictor`` uses."""
    height, width = rgb.shape[:2]
    scale = fitting_scale(height, width, short_side, long_side)
    size = max(1, int(width * scale + 0.5)), max(1, int(height * scale + 0.5))
    return np.asarray(Image.fromarray(rgb).resize(size, Image.Resampling.BILINEAR))


def canvas_size(height: int, width: int, square: bool) -> tuple[int, int]:
    """The height and width that an image is padded to, at its bottom and right."""
    if square:
        height = width = max(height, width)
    return height + -height % SIZE_DIVISIBILITY, width + -width % SIZE_DIVISIBILITY


def to_texts(
    scores: NDArray[np.floating],
    sides: NDArray[np.floating],
    threshold: float,
    network_size: tuple[int, int],
    photo_size: tuple[int, int],
    band_order: int | None,
) -> list[Text]:
    """Turn the network's answers into texts inside the photo, best first.

    Args:
        scores, sides: The network's :class:`Answers`.
        network_size, photo_size: Width and height of the resized image and of the photo.
        band_order: The order of the polynomials that the sides lie on, if they do.
    """
    check_finite(scores, sides)
    kept = scores >= threshold
    scores, sides = scores[kept], sides[kept].astype(np.float64) / network_size * photo_size
    tolerance = _OUTLINE_TOLERANCE * photo_size[0] / network_size[0]
    texts = _texts(scores, sides, long_sides(sides, RAIL_POINTS), photo_size, band_order, tolerance)
    return sorted((text for text in texts if len(text.polygon)), key=lambda text: -text.score)


def texts_along(
    scores: NDArray[np.floating], rails: Points, photo_size: tuple[int, int], band_order: int | None
) -> list[Text]:
    """A text for each of (N, 2, M, 2) rails. One that lies outside the photo has no polygon."""
    texts = []
    for part in chunks(len(rails)):
        sides = name_chains(to_chains(rails[part]), _BAND_POINTS)[:, 0]
        if band_order:
            sides = Band.fit(sides, band_order).sample(_BAND_POINTS)
        texts += _texts(
            scores[part], sides, rails[part], photo_size, band_order, _OUTLINE_TOLERANCE
        )
    return texts


def _texts(
    scores: NDArray[np.floating],
    sides: Points,
    rails: Points,
    photo_size: tuple[int, int],
    band_order: int | None,
    tolerance: float,
) -> list[Text]:
    polygons = valid_outlines(join_sides(sides).clip(0, photo_size), tolerance)
    bands = _unit_bands(sides / photo_size, band_order) if band_order else [None] * len(scores)
    parts = zip(scores.tolist(), polygons, bands, rails, strict=True)
    return [Text(score, polygon, band, rails=pair) for score, polygon, band, pair in parts]


def check_finite(*outputs: NDArray[np.floating]) -> None:
    if not all(np.isfinite(output).all() for output in outputs):
        raise UserError("the model's output isn't finite: its weights are damaged")


def _unit_bands(sides: Points, order: int) -> NDArray[np.float64]:
    curves = Band.fit(sides, order).curves
    curves[..., :4] = curves[..., :4].clip(0, 1)  # Eq. 3's domains lie within the image
    return Band(curves).coefficients()
