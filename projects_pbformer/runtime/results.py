"""What a detector returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..geometry import Points


@dataclass(frozen=True, eq=False)
class Text:
    """One detected text.

    Attributes:
        score: Confidence, from 0 to 1.
        polygon: (N, 2) pixels of the image as a viewer shows it. Valid, and clockwise on screen.
        band: Eq. 3's tuple in 0..1 of that image, or None if the model predicts another shape.
        text: The transcription, once a recogniser has read it.
    """

    score: float
    polygon: Points
    band: NDArray[np.float64] | None = None
    text: str | None = None
