"""Rails: the two long sides of a text, which make a frame in which it is straight.

Rails are (..., 2, M, 2): the upper and the lower side, each at even steps from the text's start to
its end. In their frame, ``u`` runs from 0 to 1 along them, and ``v`` from the upper to the lower.
That frame is never a mirror image.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .polygons import Points, as_complex, as_points, resample

Floats = NDArray[np.float64]

RAIL_POINTS = 12
"""Along a word's rail."""

_TALLEST_UPRIGHT = 1.5  # up to this height over width, it is a letter or two, not a vertical word
_DOWNWARD_BIAS = 0.2  # text within about 11 degrees of vertical is taken to run downwards


def long_sides(sides: Points, points: int | None = None) -> Points:
    """The rails of (..., 4, K, 2) sides. They run rightwards, or downwards if they are vertical."""
    sides = resample(sides, points or sides.shape[-2])
    across, down = sides[..., :2, :, :], sides[..., :1:-1, :, :]
    run = (down[..., -1, :] - down[..., 0, :]).sum(axis=-2)
    down = where(run[..., 0] + _DOWNWARD_BIAS * run[..., 1] >= 0, down, half_turned(down))
    return where(measure(down)[0] <= _TALLEST_UPRIGHT * measure(across)[0], across, down)


def to_chains(rails: Points) -> Points:
    """The (..., 4, M, 2) clockwise chains of rails whose ends are joined by straight lines."""
    upper, lower = rails[..., 0, :, :], rails[..., 1, ::-1, :]
    t = np.linspace(0, 1, rails.shape[-2])[:, None]
    end = upper[..., -1:, :] * (1 - t) + lower[..., :1, :] * t
    start = lower[..., -1:, :] * (1 - t) + upper[..., :1, :] * t
    return np.stack([upper, end, lower, start], axis=-3)


def to_rings(rails: Points) -> Points:
    """(..., 2M, 2) clockwise polygons."""
    return np.concatenate([rails[..., 0, :, :], rails[..., 1, ::-1, :]], axis=-2)


def half_turned(rails: Points) -> Points:
    """The same outlines, run from their other ends."""
    return rails[..., ::-1, ::-1, :]


def quarter_turned(rails: Points) -> Points:
    """The same outlines, run from their upper sides to their lower ones."""
    chains = to_chains(rails)
    return np.stack([chains[..., 1, :, :], chains[..., 3, ::-1, :]], axis=-3)


def where(condition: ArrayLike, these: Points, others: Points) -> Points:
    return np.where(np.asarray(condition)[..., None, None, None], these, others)


def local_heights(rails: Points) -> Floats:
    """(..., M): the distance between the rails at each of their points."""
    z = as_complex(rails)
    return np.abs(z[..., 1, :] - z[..., 0, :])


def measure(rails: Points) -> tuple[Floats, Floats]:
    """The rails' mean length, and the mean distance between them."""
    z = as_complex(rails)
    lengths = np.abs(z[..., 1:] - z[..., :-1]).sum(axis=(-2, -1)) / 2
    heights = local_heights(rails).sum(axis=-1) / z.shape[-1]
    return lengths + 1e-12, heights + 1e-12


def along(rails: Points, u: Floats) -> Points:
    """Both rails' points, (..., 2, P, 2), at (..., P) places. Past an end they go straight on."""
    z = as_complex(rails)
    steps = u[..., None, :] * (z.shape[-1] - 1)
    before = np.minimum(np.maximum(steps.astype(np.intp), 0), z.shape[-1] - 2)
    index = np.arange(0, z.size, z.shape[-1]).reshape(*z.shape[:-1], 1) + before
    first, second = z.take(index), z.take(index + 1)
    return as_points(first + (second - first) * (steps - before))


def to_photo(rails: Points, u: Floats, v: Floats) -> Points:
    """The (..., P, 2) points at (..., P) places in the rails' frame."""
    both = along(rails, u)
    upper, lower = both[..., 0, :, :], both[..., 1, :, :]
    return upper + (lower - upper) * v[..., None]


def locate(rails: Points, points: Points) -> tuple[Floats, Floats]:
    """The inverse of :func:`to_photo`, for (N, 2, M, 2) rails and (N, P, 2) points near them."""
    upper, lower = as_complex(rails).swapaxes(0, 1)
    middles, z = (upper + lower) / 2, as_complex(points)
    frames = np.stack([middles, np.gradient(middles, axis=1), lower - upper])  # (3, N, M)
    u = np.abs(z[:, :, None] - middles[:, None]).argmin(axis=2)
    for _ in range(2):  # the nearest station is not the right one where the ends slant
        station = np.clip(np.round(u), 0, middles.shape[1] - 1).astype(np.intp)
        middle, step, down = frames[:, np.arange(len(z))[:, None], station]
        area = np.maximum((step.conj() * down).imag, 1e-9)
        u = station + ((z - middle).conj() * down).imag / area
    return u / (middles.shape[1] - 1), 0.5 + (step.conj() * (z - middle)).imag / area


def widened(rails: Points, ends: ArrayLike, sides: float, points: int | None = None) -> Points:
    """Add so many pixels at each end, and this share of the height above and below."""
    extra = (np.asarray(ends) / measure(rails)[0])[..., None]
    u = np.linspace(0, 1, points or rails.shape[-2]) * (1 + 2 * extra) - extra
    longer = along(rails, u)
    return longer + sides * (longer - longer[..., ::-1, :, :])
