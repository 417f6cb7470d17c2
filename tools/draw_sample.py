"""Draw docs/images/sample.jpg, the demo's picture: an invented shop front."""

from pathlib import Path

import cv2
import numpy as np
import shapely
import shapely.affinity
from numpy.typing import ArrayLike
from PIL import Image

from projects_pbformer.synth import bundled_fonts
from projects_pbformer.synth.typography.curves import Arc, Curve, Straight, Wave
from projects_pbformer.synth.typography.lettering import Row, similarity
from projects_pbformer.synth.typography.raster import Mask, fill, fill_polygon
from projects_pbformer.synth.typography.typeface import typeface

WIDTH, HEIGHT = 960, 640
FONTS = {font.stem.split("[")[0]: font for font in bundled_fonts()}
GREEN, DARK_GREEN, GOLD = (24, 72, 64), (14, 46, 42), (226, 182, 98)
CREAM, RED, SLATE, WOOD = (246, 236, 212), (168, 48, 40), (40, 44, 48), (150, 102, 60)

rng = np.random.default_rng(0)
picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)


def cast_shadow(mask: Mask, depth: float) -> None:
    mask.shifted(depth / 2, depth).blurred(depth * 0.7).paint(picture, (8, 8, 12), 0.55)


def paint(shape: shapely.Polygon, colour: ArrayLike, depth: float = 0, opacity: float = 1) -> None:
    """Fill a shape, lit from above, that stands ``depth`` pixels off what is behind it."""
    mask = fill_polygon(shapely.get_coordinates(shape), picture.shape, padding=4 * depth)
    if depth:
        cast_shadow(mask, depth)
    mask.paint(picture, (np.array(colour) * [[[1.05]], [[0.9]]]).clip(0, 255), opacity)


def write(
    text: str,
    font: tuple[str, int],
    em: float,
    at: complex,
    colour: ArrayLike,
    curve: Curve | None = None,
    tracking: float = 0.03,
    depth: float = 0,
) -> None:
    """Letter a line whose middle, or whose arc's centre, is ``at``. A font has a weight."""
    face = typeface(FONTS[font[0]], font[1])
    row = Row([face.shape(word) for word in text.split()], tracking, word_gap=0.3 + 4 * tracking)
    line = row.along(curve or Straight())
    mask = fill(line.moved(similarity(em, to=at)).edges, picture.shape, padding=4 * depth)
    if depth:
        cast_shadow(mask, depth)
    mask.paint(picture, colour)


def disc(x: float, y: float, radius: float) -> shapely.Polygon:
    return shapely.Point(x, y).buffer(radius, quad_segs=32)


def draw_street() -> None:
    picture[:] = (186, 168, 150)
    for row, y in enumerate(range(0, 590, 22)):
        for x in range(-30 * (row % 2), WIDTH, 60):
            brick = np.array([164, 92, 70]) * rng.uniform(0.85, 1.12) + rng.normal(0, 2, 3)
            paint(shapely.box(x, y, x + 57, y + 19), brick)
    paint(shapely.box(0, 592, WIDTH, HEIGHT), (156, 152, 146))


def draw_fascia() -> None:
    board = (disc(480, 860, 842) & shapely.box(76, 0, 884, 214)).buffer(0)
    paint(shapely.box(90, 200, 870, 600), GREEN, depth=5)
    paint(board, GREEN, depth=6)
    paint(board.buffer(-9), GOLD)
    paint(board.buffer(-12), DARK_GREEN)
    write("HARBOUR BAKERY", ("RobotoSlab", 700), 70, 480 + 860j, GOLD, Arc(11.1), 0.05, depth=2.5)
    write("BREAD AND CAKES", ("Montserrat", 600), 29, 480 + 168j, CREAM, tracking=0.08)


def draw_glass(pane: shapely.Polygon) -> None:
    left, top, _, bottom = pane.bounds
    paint(pane.buffer(5, join_style="mitre"), DARK_GREEN)
    paint(pane, (44, 58, 68))
    for x, width in ((left + 70, 70), (left + 160, 22)):
        glint = [(x, top), (x + width, top), (x + width - 130, bottom), (x - 130, bottom)]
        paint(shapely.Polygon(glint) & pane, (200, 220, 235), opacity=0.07)


def draw_badge(x: float, y: float) -> None:
    for radius, colour in ((132, CREAM), (126, RED), (123, CREAM), (72, RED)):
        paint(disc(x, y, radius), colour)
    write("STONE BAKED", ("Montserrat", 800), 32, complex(x, y), DARK_GREEN, Arc(3.03), 0.05)
    write("SINCE 1952", ("Montserrat", 800), 32, complex(x, y), DARK_GREEN, Arc(-3.03), 0.05)
    # An ear of wheat.
    paint(shapely.box(x - 1.5, y - 30, x + 1.5, y + 56), GOLD)
    grain = disc(-14, 0, 20) & disc(14, 0, 20)
    places = [(0, -44, 0)] + [(11 * s, dy, 38 * s) for dy in (-24, -6, 12, 30) for s in (-1, 1)]
    for dx, dy, degrees in places:
        turned = shapely.affinity.rotate(grain, degrees)
        paint(shapely.affinity.translate(turned, x + dx, y + dy), GOLD)


def draw_windows() -> None:
    draw_glass(shapely.box(116, 244, 412, 544))
    draw_badge(264, 394)

    paint(shapely.box(432, 236, 566, 600), DARK_GREEN)
    paint(shapely.box(438, 242, 560, 598), RED)
    draw_glass(shapely.box(454, 260, 544, 450))
    paint(shapely.box(454, 500, 544, 580), (140, 38, 32))
    paint(disc(546, 476, 6), GOLD, depth=2)
    paint(shapely.box(462, 324, 536, 352).buffer(5), CREAM, depth=2)
    write("OPEN", ("Oswald", 600), 30, 499 + 338j, RED)

    draw_glass(shapely.box(586, 244, 844, 544))
    write("Fresh every day", ("Lobster-Regular", 400), 35, 715 + 300j, CREAM, Wave(0.4, 6.5), 0)
    paint(shapely.box(630, 366, 800, 530), WOOD, depth=3)
    paint(shapely.box(638, 374, 792, 522), SLATE)
    for row, word in enumerate(("Coffee", "Pastries", "Soup")):
        write(word, ("Roboto", 500), 30, complex(715, 405 + 42 * row), CREAM)
    paint(shapely.box(104, 556, 424, 564), DARK_GREEN, depth=2)
    paint(shapely.box(574, 556, 856, 564), DARK_GREEN, depth=2)


def main() -> None:
    draw_street()
    draw_fascia()
    draw_windows()
    x, y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT))
    light = 1.06 - 0.12 * ((x + 0.2) ** 2 + (y + 0.3) ** 2)
    photo = cv2.GaussianBlur(picture, (0, 0), 0.5) * light[..., None]
    photo += rng.normal(0, 1.5, (HEIGHT, WIDTH, 1))
    path = Path(__file__).parents[1] / "docs" / "images" / "sample.jpg"
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(path, quality=88, optimize=True)


if __name__ == "__main__":
    main()
