"""Pages of running text."""

import math

from numpy.random import Generator

from ..chance import chance, pick
from ..colours import Colour, random_colour
from ..text.figures import integer
from ..text.scripts import LONGEST_RUN
from ..text.wording import PROSE_WEIGHTS, Wording
from .icons import draw_icon
from .prose import body_em, draw_columns, draw_paragraphs
from .sheet import Box, Sheet, Style


def lay_paper(rng: Generator, sheet: Sheet) -> tuple[Colour, Colour]:
    """Cover the sheet with paper, which may lie a little askew. Returns paper and ink."""
    paper = random_colour(rng, pick(rng, (215, 254)), 255, vivid=0.1)
    sheet.rectangle(sheet.box, paper)
    sheet.turn = pick(rng, (0, 0, rng.normal(0, 0.01), rng.normal(0, 0.03)))
    return paper, random_colour(rng, 0, pick(rng, (5, 70)), vivid=0.15)


def draw_page(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """One to three columns, or more of a script without spaces, perhaps with a drawing."""
    _, ink = lay_paper(rng, sheet)
    body = wording.writer(rng, PROSE_WEIGHTS)
    heading = body.another(rng)
    style = Style(body_em(rng), ink, body.word_gap(rng))
    page = sheet.box.inset(rng.uniform(0.02, 0.1) * min(sheet.box[2:]))
    if chance(rng, 0.3):
        align = pick(rng, (0, 0.5, 1))
        x = page.left + align * page.width
        sheet.write(body.figure(rng, integer), style, x, page.top + style.em / 2, align)
        page = page._replace(top=page.top + 2.5 * style.em)

    vertical = not body.script.spaced and chance(rng, 0.4)
    length = page.height if vertical else page.width
    count = max(min(int(length / style.em / 12), pick(rng, (1, 2, 2, 3))), 1)
    if not body.script.spaced:
        count = max(count, math.ceil(length / style.em / (LONGEST_RUN + 4)))
    gutter = style.em * rng.uniform(1.4, 3)
    pitch = (length + gutter) / count
    # Each column gets its part of the words, so that a dense page is not all in the first.
    spare, sheet.words_left = sheet.words_left, 0
    for index in range(count):
        part = spare // (count - index)
        spare, sheet.words_left = spare - part, sheet.words_left + part
        start, end = index * pitch, (index + 1) * pitch - gutter
        if vertical:
            tier = page._replace(top=page.top + start, bottom=page.top + end)
            draw_columns(rng, sheet, body, style, tier)
            continue
        column = page._replace(left=page.left + start, right=page.left + end)
        if chance(rng, 0.25):
            floor = column.top + rng.uniform(0.15, 0.5) * column.height
            _drawing(rng, sheet, column._replace(bottom=floor), ink)
            column = column._replace(top=floor + style.em)
        draw_paragraphs(rng, sheet, (body, heading), style, column)


def _drawing(rng: Generator, sheet: Sheet, box: Box, ink: Colour) -> None:
    """A framed bar chart or emblem, without a word."""
    sheet.rectangle(box, ink, 1)
    colour = random_colour(rng, 30, 190)
    if chance(rng, 0.4):
        middle = box.left + box.width / 2, box.top + box.height / 2
        draw_icon(rng, sheet.rgb, *middle, 0.7 * min(box.width, box.height), colour)
        return
    bars = int(rng.integers(4, 16))
    for bar in range(bars):
        left, top = box.left + (bar + 0.2) * box.width / bars, box.top + rng.random() * box.height
        sheet.rectangle(Box(left, top, left + 0.6 * box.width / bars, box.bottom), colour)
