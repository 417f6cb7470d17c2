"""Paragraphs, level or in vertical columns."""

from dataclasses import replace

from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..text.wording import SIGN_CASES, Writer
from .sheet import Box, Sheet, Style

_WIDEST_GAP = 0.7  # ems, in justified text


def body_em(rng: Generator) -> float:
    """Pixels."""
    return log_uniform(rng, 11, 32)


def draw_paragraphs(
    rng: Generator, sheet: Sheet, writers: tuple[Writer, Writer], style: Style, box: Box
) -> None:
    """Fill the box with text in the first writer's font, under headings in the second's."""
    body, heading = writers
    leading = log_uniform(rng, 1.1, 1.7) + (0.25 if body.script.joined else 0)
    if not body.script.spaced:
        leading += 0.1
    justified = chance(rng, 0.5) and not body.face.monospaced
    align = 0.5 if chance(rng, 0.06) else float(body.script.name in ("Arabic", "Hebrew"))
    x, y = box.left + align * box.width, box.top
    indent, pause, first = pick(rng, (0, 0, 1.5)), pick(rng, (0, 0.5, 1)), True
    while sheet.words_left > 0:
        title = first and chance(rng, 0.25)
        last = title or chance(rng, 0.17)
        own = replace(style, em=style.em * rng.uniform(1.1, 1.9)) if title else style
        height = own.em * leading
        if y + height > box.bottom:
            return
        inset = indent * style.em if first and not title and not align else 0
        measure = (box.width - inset) / own.em
        if title:
            own = replace(own, gap=heading.word_gap(rng))
            words = heading.fit(rng, measure, own.gap, [pick(rng, SIGN_CASES)], most=3)
        else:
            words = body.fit(rng, measure * (rng.uniform(0.15, 1) if last else 1), own.gap)
        if len(words) > sheet.words_left:
            return
        if justified and not last and len(words) > 1:
            gap = (measure - sum(word.width for word in words)) / (len(words) - 1)
            own = replace(own, gap=min(gap, max(_WIDEST_GAP, own.gap)))
        written = sheet.write(words, own, x + inset, y + height / 2, align)
        if written and chance(rng, 0.03):
            sheet.rule(written.left, written.right, y + height / 2 + 0.48 * own.em, own.ink)
        y += height + last * pause * style.em
        first = last


def draw_columns(rng: Generator, sheet: Sheet, writer: Writer, style: Style, box: Box) -> None:
    """Vertical lines, from the right."""
    pitch = style.em * rng.uniform(1.3, 2)
    x = box.right - style.em / 2
    while x > box.left and sheet.words_left > 0:
        measure = box.height / style.em / 1.03 * (rng.uniform(0.2, 1) if chance(rng, 0.25) else 1)
        sheet.write(writer.fit(rng, measure, style.gap), style, x, box.top, vertical=True)
        x -= pitch
