"""Painting a sign so that it can be read: its panel, shadow, border and ink."""

import cv2
import numpy as np
from numpy.random import Generator

from ...images import Pixels
from ..chance import chance, log_uniform
from ..colours import LUMA, Colour, contrasting, gradient, random_colour
from ..typography.lettering import Lettering
from ..typography.raster import fill, fill_polygon
from .signs import Sign

_DECORATED_EM = 22  # pixels: smaller letters get neither border nor shadow
_SHADING = 10  # luma, each way, across a panel or a line


def paint_sign(rng: Generator, rgb: Pixels, sign: Sign, softness: float = 0.0) -> None:
    """Paint in place. Where the background is too busy for any ink, a panel goes under it.

    ``softness`` blurs the letters by so many pixels, or by less if they are small.
    """
    em = min(line.em for line in sign.lines)
    gap = float(np.interp(em, (10, 30), (100, 65)))  # thin strokes never reach their full colour
    behind = _luma_range(rgb, sign)
    ink = contrasting(rng, *behind, gap)
    border = None
    bold = em >= _DECORATED_EM and min(map(_stroke_width, sign.lines)) > max(3, 0.1 * em)
    if ink is None and bold and chance(rng, 0.7):
        ink, border = random_colour(rng, 200, 255), random_colour(rng, 0, 50)
        if chance(rng, 0.3):
            ink, border = border, ink
    elif ink is None or chance(rng, 0.25):
        ink, behind = _paint_panel(rng, rgb, sign, gap)
    elif bold and chance(rng, 0.35):
        border = contrasting(rng, ink @ LUMA, ink @ LUMA, 90)

    shadow = em >= _DECORATED_EM and ink @ LUMA > 110 and chance(rng, 0.35)
    for line in sign.lines:
        _paint_line(rng, rgb, line, ink, border, shadow, softness)
        if border is None and chance(rng, 0.25):
            other = contrasting(rng, *behind, gap)
            ink, shadow = (ink, shadow) if other is None else (other, False)


def blur_limit(em: float) -> float:
    """The widest Gaussian, in pixels, that leaves letters of this size readable."""
    return min(em / 22, 2.0)


def _stroke_width(line: Lettering) -> float:
    """The mean, in pixels: twice the ink's area over its perimeter."""
    (x0, y0), (x1, y1) = line.edges.transpose(1, 2, 0)
    return float(abs(x0 @ y1 - x1 @ y0) / np.hypot(x1 - x0, y1 - y0).sum())


def _luma_range(rgb: Pixels, sign: Sign) -> tuple[float, float]:
    """The range of nearly all that lies behind the contours of the letters."""
    points = np.concatenate([line.edges.mean(1) for line in sign.lines])
    x, y = points.astype(int).clip(0, (rgb.shape[1] - 1, rgb.shape[0] - 1)).T
    lumas = np.sort(rgb[y, x] @ LUMA)
    spare = len(lumas) // 200
    return float(lumas[spare]), float(lumas[-1 - spare])


def _paint_panel(
    rng: Generator, rgb: Pixels, sign: Sign, gap: float
) -> tuple[Colour, tuple[float, float]]:
    """Paint the board. Returns an ink for it, and the board's range of luma."""
    ink = None
    while ink is None:
        colour = random_colour(rng)
        behind = colour @ LUMA - _SHADING, colour @ LUMA + _SHADING
        ink = contrasting(rng, *behind, gap)
    fill_polygon(sign.panel, rgb.shape).paint(rgb, gradient(rng, colour, _SHADING))
    if chance(rng, 0.5):
        thickness = int(np.clip(sign.lines[0].em * rng.uniform(0.03, 0.1), 1, 3))
        rim = ink if chance(rng, 0.6) else random_colour(rng)
        corners = np.round((sign.panel - 0.5) * 16).astype(np.int32)
        cv2.polylines(rgb, [corners], True, rim.tolist(), thickness, cv2.LINE_AA, shift=4)
    return ink, behind


def _paint_line(
    rng: Generator,
    rgb: Pixels,
    line: Lettering,
    ink: Colour,
    border: Colour | None,
    shadow: bool,
    softness: float,
) -> None:
    layers = [(fill(line.edges, rgb.shape, padding=0.2 * line.em), gradient(rng, ink, _SHADING))]
    if border is not None:
        layers.insert(0, (layers[0][0].grown(line.em * rng.uniform(0.03, 0.06)), border))
    if shadow and chance(rng, 0.5):  # the sides of letters that stand out from a wall
        depth, side = line.em * rng.uniform(-0.1, 0.1, 2), ink * rng.uniform(0.2, 0.6)
        layers[:0] = [(layers[0][0].shifted(*depth * step / 3), side) for step in (3, 2, 1)]
    elif shadow:
        cast = layers[0][0].shifted(*line.em * rng.uniform((-0.06, 0.02), 0.06))
        if chance(rng, 0.5):
            cast = cast.blurred(min(line.em * log_uniform(rng, 0.015, 0.04), 3))
        cast.paint(rgb, random_colour(rng, 0, 30), opacity=rng.uniform(0.4, 1))
    blur = min(softness, blur_limit(line.em))
    for mask, colour in layers:
        (mask.blurred(blur) if blur else mask).paint(rgb, colour)
