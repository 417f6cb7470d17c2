"""Tables. Each cell is a line of its own."""

from dataclasses import replace

from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import Colour, random_colour
from ..text import figures
from ..text.figures import Figure
from ..text.wording import PROSE_WEIGHTS, Wording, Writer
from .pages import lay_paper
from .prose import body_em
from .sheet import WIDE_GAP, Box, Sheet, Style

Column = tuple[Figure | None, float]
"""What its cells hold, which is words if None, and the ems that most of them fit into."""

_LONE: tuple[Column, ...] = ((figures.digit, 0.8), (figures.dash, 2.5), (figures.character, 1.0))
_MIXED: tuple[Column, ...] = (
    *_LONE,
    *[(figures.price, 4.5), (figures.decimal, 4), (figures.integer, 3.5), (None, 8)] * 2,
    *[(figures.amount, 5.5), (figures.percentage, 3.5), (figures.date, 6.5), (None, 5)],
    *[(figures.identifier, 7), (figures.dash, 3), *[(figures.signed, 5.5)] * 3],
)
_ACCOUNTS: tuple[Column, ...] = (*[(figures.signed, 6)] * 5, (figures.amount, 6), (figures.dash, 3))


def draw_tables(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """One or more, down a page, some under a caption."""
    paper, ink = lay_paper(rng, sheet)
    if chance(rng, 0.1):
        paper, ink = random_colour(rng, 5, 50), random_colour(rng, 200, 255)
        sheet.rectangle(sheet.box, paper)
    page = sheet.box.inset(rng.uniform(0.02, 0.1) * min(sheet.box[2:]))
    y = page.top
    for _ in range(pick(rng, (1, 1, 2))):
        writer = wording.writer(rng, PROSE_WEIGHTS, monospaced=chance(rng, 0.25))
        style = Style(body_em(rng), ink, writer.word_gap(rng))
        if chance(rng, 0.4):
            caption = writer.fit(rng, page.width / style.em, style.gap, most=6)
            sheet.write(caption, style, page.left, y + style.em / 2)
            y += 2 * style.em
        y = draw_table(rng, sheet, writer, style, page._replace(top=y), paper) + 2 * style.em


def draw_table(
    rng: Generator, sheet: Sheet, writer: Writer, style: Style, box: Box, paper: Colour
) -> float:
    """A table at the top of the box, ruled, striped or bare. Returns where it ends."""
    em, lone = style.em, chance(rng, 0.28)
    padding = em * log_uniform(rng, WIDE_GAP + 0.1, 5)
    columns: list[tuple[Column, float, float]] = []  # with its left and right
    x, kinds = box.left, [pick(rng, _LONE)] if lone else pick(rng, (_MIXED, _ACCOUNTS))
    for index in range(rng.integers(5, 15) if lone else rng.integers(3, 9)):
        column = (None, 8) if not (lone or index) and chance(rng, 0.6) else pick(rng, kinds)
        right = x + column[1] * em + padding
        if right <= box.right:
            columns.append((column, x, right))
            x = right
    pitch = em * log_uniform(rng, 1.3, 3.2)
    rows = min(int(box.height / pitch), int(rng.integers(4, 22)))
    rows = min(rows, sheet.words_left // max(len(columns), 1))
    if not columns or rows < 1:
        return box.top

    table = Box(box.left, box.top, x, box.top + rows * pitch)
    _rule(rng, sheet, table, rows, [left for _, left, _ in columns], style.ink, paper)
    header, blanks = chance(rng, 0.3 if lone else 0.8), pick(rng, (0, 0, 0.1, 0.4))
    inset = min(padding / 2, em * log_uniform(rng, 0.12, 3))  # a form's text hugs its rules
    aligns = [pick(rng, (0.5, 1) if figure else (0, 0, 0.5)) for (figure, _), _, _ in columns]
    for row in range(rows):
        for ((figure, room), left, right), align in zip(columns, aligns, strict=True):
            if chance(rng, blanks):
                continue
            words = writer.figure(rng, figure) if figure and (row or not header) else []
            if not words and room < 2:
                words = writer.figure(rng, figures.character)
            words = words or writer.fit(rng, room, style.gap, [str.capitalize], pick(rng, (1, 2)))
            width = sum(word.width + style.gap for word in words) - style.gap
            if width < 1.3 * room + 0.3:
                own = replace(style, stretch=room / width) if width > room > 2 else style
                at = left + inset + align * (right - left - 2 * inset)
                sheet.write(words, own, at, table.top + (row + 0.5) * pitch, align)
    return table.bottom


def _rule(
    rng: Generator,
    sheet: Sheet,
    box: Box,
    rows: int,
    lefts: list[float],
    ink: Colour,
    paper: Colour,
) -> None:
    colour = ink + (paper - ink) * pick(rng, (0, 0, 0.5, 0.75))
    weight, pitch = pick(rng, (1, 1, 1, 2)), box.height / rows
    look = pick(rng, ("grid", "grid", "grid", "rows", "book", "stripes", "bare"))
    shade = 0.85 * paper + 0.15 * random_colour(rng, 60, 160)
    for row in range(0, rows if look == "stripes" else int(chance(rng, 0.3)), 2):
        top = box.top + row * pitch
        sheet.rectangle(box._replace(top=top, bottom=top + pitch), shade)
    ruled = {"grid": range(rows + 1), "rows": range(rows + 1), "book": (0, 1, rows)}
    for row in ruled.get(look, ()):
        sheet.rule(box.left, box.right, box.top + row * pitch, colour, weight)
    for x in map(round, [*lefts, box.right] if look == "grid" else ()):
        sheet.rectangle(box._replace(left=x, right=x + weight - 1), colour)
