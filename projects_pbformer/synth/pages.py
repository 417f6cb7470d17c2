"""Dense, small, straight text, as on a scan or a screen."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..images import Pixels
from .chance import chance, log_uniform, pick
from .colours import gradient, random_colour
from .curves import Straight
from .lettering import WORD_GAP, Lettering, Row, similarity
from .placing import SMALLEST_EM
from .raster import fill
from .typeface import Word
from .wording import PROSE_CASES, PROSE_WEIGHTS, Wording, Writer


def draw_page(
    rng: Generator, wording: Wording, size: tuple[int, int], max_words: int, screen: bool
) -> tuple[Pixels, list[Lettering]]:
    """Columns of paragraphs. Paper lies a little askew; a screen has bars, and may be dark."""
    width, height = size
    paper, ink = random_colour(rng, 220, 255, vivid=0.1), random_colour(rng, 0, 70, vivid=0.2)
    if screen and chance(rng, 0.35):
        paper, ink = random_colour(rng, 5, 50), random_colour(rng, 195, 255)
    rgb = np.empty((height, width, 3), np.uint8)
    rgb[:] = np.tile(paper, (width, 1)).astype(np.uint8)

    centre = complex(width, height) / 2
    turn = 0 if screen else rng.normal(0, 0.015)
    askew = similarity(turn=turn, to=centre) @ similarity(to=-centre)
    lines = []
    for line in _lines(rng, wording, size, sparse=screen):
        line = line.moved(askew)
        outline = line.line.polygon
        if len(line.words) > max_words:
            break
        if outline.min() < 0 or (outline.max(0) > size).any():
            continue
        if chance(rng, 0.3 if screen else 0.04):  # a button, or a rule
            (left, top), (right, bottom) = outline.min(0).astype(int), outline.max(0).astype(int)
            if screen:
                bar = 0.75 * paper + 0.25 * random_colour(rng)
                rgb[top : bottom + 1, max(left - 5, 0) : right + 5] = bar
            else:
                rgb[bottom : bottom + 1, left:right] = ink
        fill(line.edges, rgb.shape).paint(rgb, gradient(rng, ink, 15))
        lines.append(line)
        max_words -= len(line.words)
    return rgb, lines


def _lines(
    rng: Generator, wording: Wording, size: tuple[int, int], sparse: bool
) -> Iterator[Lettering]:
    """Lines in pixels, column by column. A ``sparse`` page has short lines, well apart."""
    width, height = size
    body, heading = wording.writer(rng, PROSE_WEIGHTS), wording.writer(rng)
    body_em = SMALLEST_EM * log_uniform(rng, 1.15, 2.8)
    leading = rng.uniform(1.15, 1.7)
    margin = rng.uniform(0.02, 0.1) * min(size)
    columns = int(np.clip(width / body_em / 14, 1, pick(rng, (1, 2, 3))))
    pitch = (width - 2 * margin + 2 * body_em) / columns
    for column in range(columns):
        y, floor = margin + pick(rng, (0, rng.uniform(0, 0.6) * height)), 0.0
        while y < height - margin:
            title = chance(rng, 0.1)
            em = body_em * (rng.uniform(1.2, 2) if title else 1)
            last = title or chance(rng, 0.6 if sparse else 0.15)
            measure = (pitch - 2 * body_em) / em
            words = _words(rng, heading if title else body, measure, ragged=last)
            y += em * leading
            if words:
                row = Row(words)
                top, bottom = row.extent
                y = max(y, floor + em * (0.2 - top))
                floor = y + em * bottom
                x = margin + column * pitch + em * row.length / 2
                yield row.along(Straight()).moved(similarity(em, to=complex(x, y)))
            if last:
                y += body_em * rng.uniform(0.3, 3 if sparse else 1.2)


def _words(rng: Generator, writer: Writer, measure: float, ragged: bool) -> list[Word]:
    """Words that fit into so many ems. A ``ragged`` line stops early."""
    words: list[Word] = []
    spare = measure * rng.uniform(0, 0.8) if ragged else 0
    while measure > spare:
        for word in writer.write(rng, pick(rng, PROSE_CASES)):
            measure -= word.boxes[:, 2].max() - word.boxes[:, 0].min() + WORD_GAP
            if measure < 0:
                return words
            words.append(word)
    return words
