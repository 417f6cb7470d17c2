"""Arrows, emblems and other glyphs that have a letter's size and ink, and aren't text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import shapely
from numpy.random import Generator

from ...geometry import Points
from ...geometry.polygons import as_points
from ...images import Pixels
from ..chance import chance, log_uniform, pick
from ..colours import LUMA, contrasting
from ..typography.lettering import Lettering
from ..typography.raster import fill
from ..typography.typeface import typeface

# Left out are the rings, crosses, circled digits and quotation marks, which pass for characters.
_RANGES = ((0x2614, 0x2625), (0x2654, 0x266C), (0x2701, 0x2714), (0x2724, 0x274B), (0x2794, 0x27BE))
_PICTURES = ((0x1F300, 0x1F51E), (0x1F525, 0x1F5FF), (0x1F680, 0x1F6FF))
_COMMON = "←↑→↓▲▶►▼◀◆★" * 6
_SYMBOLS = _COMMON + "".join(chr(c) for a, b in _RANGES + _PICTURES for c in range(a, b + 1))
_FEWEST = 100  # in a font that is used: one of a few arrows would make them most of what is drawn
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


def add_pictograms(
    rng: Generator,
    rgb: Pixels,
    fonts: tuple[Path, ...],
    lines: Sequence[Lettering],
    avoid: Sequence[Points],
    count: int,
) -> list[Points]:
    """Paint up to so many in place, half of them beside a line. Returns their (4, 2) boxes."""
    if not (symbols := _symbols(fonts)):
        return []
    size, boxes = np.array(rgb.shape[1::-1]), []
    taken = [shapely.Polygon(polygon).convex_hull for polygon in avoid if len(polygon) > 2]
    taken += [shapely.Polygon(line.line.polygon) for line in lines]
    for _ in range(count):
        font, symbol = pick(rng, symbols)
        glyph = typeface(font).shape(symbol)
        left, top, right, bottom = glyph.boxes[0]
        unit = 1 / max(right - left, bottom - top)
        if lines and chance(rng, 0.5):
            centre, axis = _beside(rng, pick(rng, lines))
        else:
            centre, axis = complex(*rng.random(2) * size), complex(log_uniform(rng, 10, 110))
        spans = (right - left + 0.15) * _CORNERS.real + 1j * (bottom - top + 0.15) * _CORNERS.imag
        box = as_points(centre + axis * unit * spans)
        if (
            box.min() < 0
            or (box > size - 1).any()
            or shapely.intersects(taken, shapely.Polygon(box)).any()
        ):
            continue
        behind = rgb[int(centre.imag), int(centre.real)] @ LUMA
        if (ink := contrasting(rng, behind, behind, 70)) is not None:
            middle = complex(left + right, top + bottom) / 2
            mask = fill(as_points(centre + axis * unit * (glyph.edges - middle)), rgb.shape, 2)
            mask.blurred(rng.uniform(0.2, 0.7)).paint(rgb, ink)
            boxes.append(box)
            taken.append(shapely.Polygon(box))
    return boxes


def _beside(rng: Generator, line: Lettering) -> tuple[complex, complex]:
    """A centre before or after a line, and a pictogram's size and direction as one number."""
    middles, end = line.line.rails.mean(axis=0) @ (1, 1j), pick(rng, (0, 0, -1))
    along = np.exp(1j * np.angle(np.diff(middles)[end]))
    side = line.em * log_uniform(rng, 0.55, 1.6)
    gap = 0.6 * side + line.em * rng.uniform(0.1, 0.7)
    return middles[end] + along * gap * (1 if end else -1), along * side


@cache
def _symbols(fonts: tuple[Path, ...]) -> list[tuple[Path, str]]:
    covered = [[(font, s) for s in _SYMBOLS if typeface(font).covers(s)] for font in fonts]
    return [pair for pairs in covered if len(pairs) >= _FEWEST for pair in pairs]
