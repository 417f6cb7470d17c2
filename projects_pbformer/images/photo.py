"""A decoded image, and the limit on its size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""An image, (H, W, 3) unless its name or docstring says otherwise."""

MAX_PIXELS = 120_000_000


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded image or page.

    Attributes:
        rgb: (H, W, 3), as a viewer shows it, on a ground that contrasts if it is transparent.
        orientation: The EXIF value that was applied, 1 to 8. A missing or invalid one is 1.
        page: Counted from 1, if it is one of several that are read from a file.
    """

    rgb: Pixels
    orientation: int
    page: int | None = None


class Unreadable(Exception):
    """Why an image can't be decoded. The caller, who knows its name, makes a UserError of it."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(f"{width} x {height} is over the limit of {MAX_PIXELS:,} pixels")
    if width * height == 0:
        raise Unreadable("has no pixels")
