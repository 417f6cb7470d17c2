"""From arrays of words and lines to results, with valid polygons inside the photo."""

import numpy as np
from numpy.typing import NDArray

from ...geometry import Band, Points, join_sides
from ...geometry.rails import measure, to_chains, to_rings, widened
from ...geometry.sides import name_chains
from ...layout import Lines
from ..chunks import chunks
from ..results import Line, Text, valid_outlines

_TOLERANCE = 0.008  # heights, by which a simplified outline may stray
_BAND_POINTS = 16
_END_MARGIN, _SIDE_MARGIN = 0.3, 0.04  # heights; blacking a line out must leave none of its ink


def as_results(lines: Lines, photo_size: tuple[int, int], band_order: int | None) -> list[Line]:
    """What lies outside the photo has an empty polygon."""
    words: list[Text] = []
    for part in chunks(len(lines.scores)):
        rails, own = lines.word_rails[part], None if lines.sides is None else lines.sides[part]
        sides = name_chains(to_chains(rails), _BAND_POINTS)[:, 0] if own is None else own
        polygons = _polygons(to_rings(rails) if own is None else join_sides(own), rails, photo_size)
        bands = _unit_bands(sides / photo_size, band_order) if band_order else [None] * len(rails)
        parts = zip(lines.scores[part].tolist(), polygons, bands, rails, strict=True)
        words += [Text(score, polygon, band, rails=pair) for score, polygon, band, pair in parts]

    around = lines.rails
    if lines.traced:
        lengths, heights = measure(around)
        around = widened(around, _END_MARGIN * np.minimum(heights, lengths / 3), _SIDE_MARGIN)
    outlines = _polygons(to_rings(around), around, photo_size)
    rows = zip(outlines, lines.starts.tolist(), lines.counts.tolist(), lines.rails, strict=True)
    return [Line(outline, tuple(words[i : i + n]), rails) for outline, i, n, rails in rows]


def _polygons(rings: Points, rails: Points, photo_size: tuple[int, int]) -> list[Points]:
    return valid_outlines(rings.clip(0, photo_size), _TOLERANCE * measure(rails)[1])


def _unit_bands(sides: Points, order: int) -> NDArray[np.float64]:
    curves = Band.fit(sides, order).curves
    curves[..., :4] = curves[..., :4].clip(0, 1)  # Eq. 3's domains lie within the image
    return Band(curves).coefficients()
