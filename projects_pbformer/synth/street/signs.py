"""Random arrangements of a few lines, as on signs, labels and seals. Lengths are in ems."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator

from ...geometry import Points
from ..chance import chance, log_uniform, pick
from ..sheets.displays import dotted
from ..text.figures import phone
from ..text.wording import SIGN_CASES, Wording, Writer
from ..typography.curves import Arc, Straight, Wave
from ..typography.lettering import Lettering, Matrix, Row, move, similarity, upended

_TIGHTEST_RADIUS = 1.7


@dataclass(frozen=True, eq=False)
class Sign:
    """Lines that belong together, and the outline of the board that they could be painted on."""

    lines: list[Lettering]
    panel: Points

    def moved(self, matrix: Matrix) -> "Sign":
        return Sign([line.moved(matrix) for line in self.lines], move(self.panel, matrix))


def random_sign(rng: Generator, wording: Wording) -> Sign:
    designs = (_stack, _arches, _waves, _seal, _column, _fascia)
    writer = wording.writer(rng)
    if writer.script.upright:
        shares = (0.48, 0.07, 0.02, 0.1, 0.16, 0.17)
    elif writer.script.joined:
        shares = (0.75, 0.1, 0.05, 0.0, 0.0, 0.1)
    else:
        shares = (0.44, 0.26, 0.08, 0.11, 0.03, 0.08)
    return designs[rng.choice(len(designs), p=shares)](rng, writer)


def lone_word(rng: Generator, wording: Wording) -> Sign:
    """One entry of the word list, straight or arched: short enough to fill a frame."""
    row = _row(rng, wording.writer(rng), 1)
    arc = Arc(pick(rng, (1, 1, -1)) * _radius(rng, row.length))
    lines = [row.along(arc if chance(rng, 0.5) else Straight())]
    return Sign(lines, _ribbon(rng, lines))


def _row(rng: Generator, writer: Writer, entries: int) -> Row:
    case = pick(rng, SIGN_CASES)
    widest = 1.4 if writer.script.upright else 0.8
    tracking = log_uniform(rng, 0.04, widest) if chance(rng, 0.33) else rng.uniform(-0.01, 0.04)
    if tracking > 0.5:  # a space would end the line
        entries = 1
    if not writer.script.spaced:
        entries = (entries + 1) // 2
    words = [word for _ in range(entries) for word in writer.write(rng, case)]
    if chance(rng, 0.07):
        words = writer.figure(rng, phone)
    if chance(rng, 0.04) and all(word.can_be_spaced for word in words):
        words = [dotted(word) for word in words]
    return Row(words, tracking, writer.word_gap(rng))


def _rows(rng: Generator, writer: Writer, count: int) -> list[Row]:
    """Rows of a few words, most in the font of the one before."""
    rows = []
    for _ in range(count):
        rows.append(_row(rng, writer, pick(rng, (1, 1, 1, 1, 1, 2, 2, 2, 3, 4))))
        if chance(rng, 0.25):
            writer = writer.another(rng)
    return rows


def _radius(rng: Generator, length: float) -> float:
    """That of an arc of up to half a circle."""
    return max(Arc.radius_for(length, rng.uniform(0.4, np.pi)), _TIGHTEST_RADIUS)


def _line_gap(rng: Generator) -> float:
    return log_uniform(rng, 0.2, 0.6)


def _stack(rng: Generator, writer: Writer) -> Sign:
    """Straight lines, centred or flush left, of one size or of several."""
    flush, mixed, gap = chance(rng, 0.3), chance(rng, 0.5), _line_gap(rng)
    lines, y = [], 0.0
    for row in _rows(rng, writer, pick(rng, (1, 1, 1, 2, 2, 3, 4))):
        size = float(np.clip(5 / row.length, 0.5, 1.2)) if mixed else 1.0
        top, bottom = row.extent
        y += size * (gap / 2 - top)
        x = size * row.length / 2 if flush else 0
        lines.append(row.along(Straight()).moved(similarity(size, to=complex(x, y))))
        y += size * (bottom + gap / 2)
    return Sign(lines, board(rng, lines))


def _fascia(rng: Generator, writer: Writer) -> Sign:
    """A shop's name, with a smaller line or two close beside it."""
    name = _row(rng, writer, pick(rng, (1, 1, 2)))
    lines = [name.along(Straight())]
    for side in pick(rng, ((-1,), (1,), (-1, 1))):
        row, size = _row(rng, writer.another(rng), 1), rng.uniform(0.35, 0.62)
        x = side * (name.length / 2 + rng.uniform(0.2, 0.8) + size * row.length / 2)
        y = (1 - size) * pick(rng, (-0.4, 0, 0.4))
        lines.append(row.along(Straight()).moved(similarity(size, to=complex(x, y))))
    return Sign(lines, board(rng, lines))


def _arches(rng: Generator, writer: Writer) -> Sign:
    """Concentric arcs, bent up or down."""
    rows = _rows(rng, writer, pick(rng, (1, 1, 1, 2)))
    side = pick(rng, (1, 1, -1))
    radius = _radius(rng, max(row.length for row in rows))
    lines: list[Lettering] = []
    for row in rows:
        inner, outer = np.abs(row.extent)[::-side]
        if lines:
            radius += inner
        lines.append(row.along(Arc(side * radius)))
        radius += outer + _line_gap(rng)
    return Sign(lines, _ribbon(rng, lines) if chance(rng, 0.5) else board(rng, lines))


def _waves(rng: Generator, writer: Writer) -> Sign:
    rows = _rows(rng, writer, pick(rng, (1, 1, 2)))
    wavelength = max(6.0, max(row.length for row in rows) * rng.uniform(0.8, 1.8))
    amplitude = wavelength * rng.uniform(0.035, 0.085)
    wave = Wave(amplitude, wavelength, rng.uniform(0, 2 * np.pi), upright=chance(rng, 0.5))
    lines, y = [], 0.0
    for row in rows:
        top, bottom = row.extent
        y -= 1.15 * top  # a slanted line takes more height
        lines.append(row.along(wave).moved(similarity(to=1j * y)))
        y += 1.15 * (bottom + _line_gap(rng))
    return Sign(lines, _ribbon(rng, lines) if chance(rng, 0.5) else board(rng, lines))


def _seal(rng: Generator, writer: Writer) -> Sign:
    """Words round the top and the bottom of a disc, and often one across its middle."""
    rows = [_row(rng, writer, pick(rng, (1, 2, 2, 3))) for _ in range(2)]
    if chance(rng, 0.35):  # one line, most of the way round
        rows = [_row(rng, writer, pick(rng, (3, 4, 5)))]
    lengths = [row.length for row in rows]
    radius = max(
        Arc.radius_for(max(lengths), rng.uniform(0.7, 1) * np.pi * (1.8 if len(rows) == 1 else 1)),
        Arc.radius_for(sum(lengths) + 3, 1.9 * np.pi),
        2.4,
    )
    lines = [row.along(Arc(side * radius)) for row, side in zip(rows, (1, -1), strict=False)]
    reach = max(np.abs(row.extent).max() for row in rows)
    if chance(rng, 0.7):
        middle = _row(rng, writer.another(rng), 1).along(Straight())
        size = (radius - reach - 0.25) / np.linalg.norm(middle.line.polygon, axis=1).max()
        if size >= 0.5:
            lines.append(middle.moved(similarity(min(size, 2.0))))
    rim = shapely.Point(0, 0).buffer(radius + reach + rng.uniform(0.35, 0.7))
    return Sign(lines, _corners(rim))


def _column(rng: Generator, writer: Writer) -> Sign:
    """Upright characters, one below the other. A script that can't stand so runs downwards."""
    lines, x = [], 0.0
    for _ in range(pick(rng, (1, 1, 2, 3)) if writer.script.upright else 1):
        words = writer.write(rng, str.upper)
        row = Row([upended(word) if word.can_be_spaced else word for word in words])
        downwards = similarity(turn=np.pi / 2, to=complex(x, row.length / 2))
        lines.append(row.along(Straight()).moved(downwards))
        x -= rng.uniform(1.3, 1.7)
    return Sign(lines, board(rng, lines))


def board(rng: Generator, lines: list[Lettering]) -> Points:
    """A rectangle around the lines, with sharp or round corners."""
    points = np.concatenate([line.line.polygon for line in lines])
    box = shapely.box(*points.min(0), *points.max(0))
    corners = pick(rng, ("mitre", "round"))
    return _corners(box.buffer(rng.uniform(0.25, 0.8), quad_segs=4, join_style=corners))


def _ribbon(rng: Generator, lines: list[Lettering]) -> Points:
    """A band that follows the lines."""
    bands = shapely.MultiPolygon([shapely.Polygon(line.line.polygon) for line in lines])
    ribbon = bands.buffer(rng.uniform(0.3, 0.5), join_style="mitre")
    return _corners(ribbon if isinstance(ribbon, shapely.Polygon) else ribbon.convex_hull)


def _corners(shape: shapely.Polygon) -> Points:
    return shapely.get_coordinates(shape.exterior)[:-1]
