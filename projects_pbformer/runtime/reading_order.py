"""Reading order: lines from top to bottom, and the words of a line from left to right.

Words are chained end to end, which follows a line round an arch. Chains at one height then make a
row. Points are complex numbers here, so that a rotation is a product. Shapes: N words.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from ..geometry import Points
from .results import Text

Complex = NDArray[np.complex128]

_RIM_POINTS = 48
_SPINE_POINTS = 9
_LEAST_ELONGATION = 0.3  # a box of 3 by 2. A rounder word has no direction of its own.
_TALLEST_LETTER = 0.79  # a box of 1 by 4. Upright and rounder, it is an "I" or a "1".
_DOWNWARD_BIAS = 0.2  # text within about 11 degrees of vertical is taken to run downwards
_SAME_SLANT = np.radians(15)
_SHARPEST_BEND = np.radians(60)
_MOST_SIZE_RATIO = 2.5
_WIDEST_GAP, _DEEPEST_OVERLAP, _LARGEST_STEP = 2.5, 1.0, 0.6  # in text heights


@dataclass(frozen=True)
class _Words:
    """Words as curves, in a frame where the page is level."""

    spines: Complex  # (N, _SPINE_POINTS) along the middle, in reading direction
    heights: NDArray[np.float64]  # across the spine
    rises: NDArray[np.float64]  # down the page, which for a vertical word is its length
    elongations: NDArray[np.float64]  # 0 for a square, 1 for a line


def in_reading_order(texts: list[Text]) -> list[Text]:
    """The same texts, sorted for a left-to-right script. Columns are not told apart."""
    if len(texts) < 2:
        return list(texts)
    words = _describe([text.polygon for text in texts])
    progress = _progress(words.spines[:, _SPINE_POINTS // 2])
    rows = _rows(words, _chains(words, progress))
    return [texts[index] for row in rows for index in sorted(row, key=progress.item)]


def _progress(points: Complex) -> NDArray[np.float64]:
    return points.real + _DOWNWARD_BIAS * points.imag


def _rim(polygon: Points) -> Complex:
    """Points at even steps round a polygon."""
    ring = np.concatenate([polygon, polygon[:1]]) @ [1, 1j]
    walked = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
    return np.interp(np.arange(_RIM_POINTS) * walked[-1] / _RIM_POINTS, walked, ring)


def _describe(polygons: list[Points]) -> _Words:
    rims = np.stack([_rim(polygon) for polygon in polygons])
    centres = rims.mean(axis=1, keepdims=True)
    offsets = rims - centres
    moments = (offsets**2).sum(axis=1)  # its angle is twice that of the long axis
    elongations = np.abs(moments) / ((np.abs(offsets) ** 2).sum(axis=1) + 1e-12)
    elongations[elongations < _LEAST_ELONGATION] = 0
    axes = np.exp(0.5j * np.angle(moments))
    page = _page_direction(axes, elongations**2)
    upright = np.abs((axes / page).real) < np.sin(_SAME_SLANT)
    elongations[upright & (elongations < _TALLEST_LETTER)] = 0
    axes = _forwards(np.where(elongations > 0, axes / page, 1))[:, None]

    # A word's spine is the parabola through its rim, over its long axis.
    local = offsets / page / axes
    start, span = local.real.min(1, keepdims=True), np.ptp(local.real, axis=1, keepdims=True)
    powers = ((local.real - start) / (span + 1e-12))[..., None] ** np.arange(3)
    parabolas = (np.linalg.pinv(powers) @ local.imag[..., None])[..., 0]
    t = np.linspace(0, 1, _SPINE_POINTS)
    spines = start + span * t + 1j * parabolas @ np.vander(t, 3, increasing=True).T

    areas = np.abs((offsets.conj() * np.roll(offsets, 1, axis=1)).imag.sum(axis=1)) / 2
    heights = areas / (np.abs(np.diff(spines)).sum(axis=1) + 1e-12)
    rises = areas / (np.ptp((offsets / page).real, axis=1) + 1e-12)
    return _Words(centres / page + spines * axes, heights + 1e-12, rises, elongations)


def _forwards(axes: Complex) -> Complex:
    return np.where(_progress(axes) < 0, -axes, axes)


def _page_direction(axes: Complex, weights: NDArray[np.float64]) -> Complex:
    """The direction that most words share, or the horizontal if they share none."""
    mean = np.exp(0.5j * np.angle(weights @ axes**2))
    agreeing = weights * (np.abs(np.angle((axes / mean) ** 2)) < 2 * _SAME_SLANT)
    if agreeing.sum() <= 2 / 3 * weights.sum():
        return np.array(1 + 0j)
    return _forwards(np.exp(0.5j * np.angle(agreeing @ axes**2)))


def _chains(words: _Words, progress: NDArray[np.float64]) -> list[list[int]]:
    """Join each word to the nearest one that carries on where it ends."""
    spines, heights = words.spines, words.heights
    heads, tails = (shapely.points(spines[:, end].real, spines[:, end].imag) for end in (0, -1))
    a, b = shapely.STRtree(heads).query(tails, "dwithin", _WIDEST_GAP * heights)

    leaving = np.exp(1j * np.angle(spines[a, -1] - spines[a, -2]))
    entering = np.exp(1j * np.angle(spines[b, 1] - spines[b, 0]))
    heading = leaving * (words.elongations[a] + 1e-3) + entering * (words.elongations[b] + 1e-3)
    gaps = (spines[b, 0] - spines[a, -1]) * np.exp(-1j * np.angle(heading))
    gaps /= (heights[a] + heights[b]) / 2
    fits = (
        (progress[a] < progress[b])  # so no chain is a loop
        & (gaps.real > -_DEEPEST_OVERLAP)
        & (np.abs(gaps.imag) < _LARGEST_STEP)
        & (np.abs(np.angle(entering / leaving)) < _SHARPEST_BEND)
        & (np.abs(np.log(heights[a] / heights[b])) < np.log(_MOST_SIZE_RATIO))
    )
    costs = np.abs(gaps.real) + 3 * np.abs(gaps.imag)

    following: dict[int, int] = {}
    joined = set()
    for first, second in np.stack([a, b], axis=1)[fits][costs[fits].argsort()].tolist():
        if first not in following and second not in joined:
            following[first] = second
            joined.add(second)
    chains = [[index] for index in range(len(spines)) if index not in joined]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains


def _rows(words: _Words, chains: list[list[int]]) -> list[list[int]]:
    """Merge chains whose middles are level. An arch's middle is its top, above what it spans."""
    levels = []
    for chain in chains:
        spine = words.spines[chain].ravel()
        progress = np.maximum.accumulate(_progress(spine))
        levels.append(np.interp((progress[0] + progress[-1]) / 2, progress, spine.imag))

    rows: list[list[int]] = []
    row_level, row_rise = -np.inf, 0.0
    for level, chain in sorted(zip(levels, chains, strict=True)):
        rise = float(words.rises[chain].mean())
        if level - row_level > min(rise, row_rise) / 2:
            rows.append([])
            row_level, row_rise = level, rise
        rows[-1] += chain
    return rows
