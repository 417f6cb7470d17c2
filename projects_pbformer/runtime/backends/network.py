"""What happens just before and after the network, in the same way for torch and for ONNX."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import UserError
from ...images import Pixels

SIZE_DIVISIBILITY = 32
LARGEST_SIZE = 8192
FINE_TEXT_STRIDE, LINE_MAP_STRIDE = 8, 4


class Answers(NamedTuple):
    """What the first stage gives for one image, in network pixels.

    Attributes:
        scores: (N,).
        sides: (N, 4, K, 2).
        fine_text: (2, H / 8, W / 8): each cell's probability of text, and that text's thickness.
            Or a line map, (4, H / 4, W / 4): the probability of a line's middle, that line's
            height, and the cosine and sine of twice its angle.
    """

    scores: NDArray[np.float32]
    sides: NDArray[np.float32]
    fine_text: NDArray[np.float32] | None = None

    @property
    def maps_lines(self) -> bool:
        return self.fine_text is not None and len(self.fine_text) == 4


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
    maps_lines: bool = False
    traces: bool = False

    @property
    def is_legacy(self) -> bool:
        """Whether it has a part that only releases 0.2 to 0.4 trained."""
        old_zoom = self.zooms and not (self.maps_lines or self.traces)
        return bool(self.page_side) or old_zoom or (self.looks_again and not self.traces)


class Network(Protocol):
    settings: Settings

    def __call__(self, rgb: Pixels) -> Answers:
        """Pad a resized image, and run the first stage on it."""

    def trace(self, strips: Pixels) -> NDArray[np.float32]:
        """Run the tracer: see :mod:`projects_pbformer.runtime.detection.strips`."""

    def look(self, strips: Pixels, aspects: NDArray[np.float32]) -> NDArray[np.float32]:
        """Run version 0.4's second look: see :mod:`projects_pbformer.legacy.strips`."""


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


def check_finite(*outputs: NDArray[np.floating]) -> None:
    if not all(np.isfinite(output).all() for output in outputs):
        raise UserError("the model's output isn't finite: its weights are damaged")
