"""A line's outline: a band around its words where one fits, or else their own rails, joined.

A band keeps one height along the line, so that "on" isn't seen as large as "Typing" beside it.

Shapes: N words, L lines, M points along a word's rail.
"""

import numpy as np
from numpy.typing import NDArray

from ..geometry import Points, resample
from ..geometry.polygons import as_complex, as_points
from .spines import Complex, Indices, Spines, unit

LINE_POINTS = 23
"""Along a line's rail. A lone word's 12 points are among them."""

_LOOSEST = 1.4  # a band's height over its tallest word's
_STEEPEST = 0.3  # a band's slope against its chord, beyond which it would shear the letters
_STIFFNESS = np.diag([0, 1e-3, 4e-3])  # a few words' ascenders and descenders aren't a bend
_T = np.linspace(-1, 1, LINE_POINTS)


def line_rails(rails: Points, counts: Indices) -> Points:
    """(L, 2, LINE_POINTS, 2) from the (N, 2, M, 2) rails of ``counts`` words in each line."""
    starts = counts.cumsum() - counts
    lines = _through(as_complex(rails[starts]), np.linspace(0, rails.shape[2] - 1, LINE_POINTS))
    if len(several := np.flatnonzero(counts > 1)):
        lines[several], fits = _bands(rails[(counts > 1).repeat(counts)], counts[several])
        for line in several[~fits]:
            lines[line] = _joined(rails[starts[line] : starts[line] + counts[line]])
    return as_points(lines)


def _through(sides: Complex, places: NDArray[np.float64]) -> Complex:
    """(..., P) points of (..., M) polylines, at fractional indices."""
    before = np.minimum(places.astype(np.intp), sides.shape[-1] - 2)
    return sides[..., before] + (sides[..., before + 1] - sides[..., before]) * (places - before)


def _bands(rails: Points, counts: Indices) -> tuple[Complex, NDArray[np.bool_]]:
    """Each line's (2, LINE_POINTS) parabolas, and whether they fit it."""
    words, starts = Spines.of(rails), counts.cumsum() - counts
    line = np.arange(len(counts)).repeat(counts)
    first, last = words.points[starts, 0], words.points[starts + counts - 1, -1]
    centres, halves = (first + last) / 2, (last - first) / 2 + 1e-6
    # In each line's frame, it runs from -1 to 1.
    local = (as_complex(rails) - centres[line, None, None]) / halves[line, None, None]  # (N, 2, M)
    spines = local.mean(axis=1)
    powers = spines.real[..., None] ** np.arange(3)  # (N, M, 3)
    shares = words.lengths / np.add.reduceat(words.lengths, starts)[line] / spines.shape[1]
    weighted = powers.swapaxes(1, 2) * shares[:, None, None]
    parabolas = np.linalg.solve(
        np.add.reduceat(np.einsum("npm,nmq->npq", weighted, powers), starts) + _STIFFNESS,
        np.add.reduceat(weighted @ spines.imag[..., None], starts),
    )  # (L, 3, 1)
    offsets = local.imag - (powers @ parabolas[line]).swapaxes(1, 2)
    sides = offsets.mean(axis=2)  # (N, 2): how far each word's top and bottom lie from the middle
    top, bottom = np.minimum.reduceat(sides[:, 0], starts), np.maximum.reduceat(sides[:, 1], starts)

    constant, slope, bend = parabolas.swapaxes(0, 1)  # (L, 1) each
    middles = _T + 1j * (constant + slope * _T + bend * _T**2)
    downwards = 1j * unit(1 + 1j * (slope + 2 * bend * _T))
    bands = middles[:, None] + np.stack([top, bottom], axis=1)[..., None] * downwards[:, None]
    needed = np.maximum.reduceat(offsets.max(axis=(1, 2)), starts)
    needed -= np.minimum.reduceat(offsets.min(axis=(1, 2)), starts)
    fits = needed * np.abs(halves) < _LOOSEST * np.maximum.reduceat(words.heights, starts)
    fits &= (np.abs(slope) + 2 * np.abs(bend))[:, 0] < _STEEPEST
    return centres[:, None, None] + halves[:, None, None] * bands, fits


def _joined(rails: Points) -> Complex:
    """One line's (2, LINE_POINTS) rails through its words', which may bend as far as they like."""
    sides = as_complex(rails)  # (N, 2, M)
    middles = sides.mean(axis=1)
    # Where a word starts before the last has ended, the rails mustn't double back.
    tips, headings = middles[:-1, -1:], middles[:-1, -1:] - middles[:-1, -2:-1]
    ahead = np.ones(middles.shape, bool)
    ahead[1:, :-1] = ((middles[1:, :-1] - tips) * headings.conj()).real > 0
    ahead = np.logical_or.accumulate(ahead, axis=1)
    kept = sides.swapaxes(0, 1)[:, ahead]  # (2, points)
    steps = np.abs(np.diff(middles[ahead]))
    return as_complex(resample(as_points(kept), LINE_POINTS, np.stack([steps, steps])))
