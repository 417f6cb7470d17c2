"""Cutting a long axis into parts."""

import numpy as np
from numpy.typing import NDArray


def chunks(count: int, size: int = 512) -> list[slice]:
    """For working on a large page a part at a time, so that memory doesn't grow with the page."""
    return [slice(start, start + size) for start in range(0, count, size)]


def runs(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(R, 2): where each run of true flags starts, and the index past its end."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
