"""The paper's way: the network sees the whole image once, and its answers are the results."""

import numpy as np

from ...geometry import Points
from ...geometry.rails import Floats
from ...images import Pixels
from ..backends.network import Network, check_finite, resize


def see_whole(
    network: Network, rgb: Pixels, size: int | None, least: float
) -> tuple[Points, Floats]:
    """The (N, 4, K, 2) sides and scores from ``least`` up, at the model's size or a long side."""
    settings = network.settings
    resized = resize(rgb, *((size, size) if size else (settings.short_side, settings.long_side)))
    scores, sides, _ = network(resized)
    check_finite(scores, sides)
    kept, stretch = scores >= least, np.divide(rgb.shape[1::-1], resized.shape[1::-1])
    return sides[kept].astype(np.float64) * stretch, scores[kept].astype(np.float64)
