"""The one kind of training example: a line of features, and the characters on it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...geometry import Points
from ..inference import Indices


@dataclass(frozen=True, eq=False)
class Line:
    """A level of ``LINE_ROWS`` rows, with dark ink. Where it has no character it is background.

    Attributes:
        features: The level's, in half precision.
        trees: (N,) each character's tree.
        columns: (N,) the grid column of each one's root, if its parts are latent.
        centres: (M, 2) grid coordinates of all their parts, if those are labelled.
        boxes: (N, 2, 2) grid coordinates of the glyphs' corners, along with ``centres``.
    """

    features: NDArray[np.float16]
    trees: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    columns: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    centres: Points | None = None
    boxes: Points | None = None
