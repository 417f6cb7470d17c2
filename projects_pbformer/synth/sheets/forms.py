"""Forms: named fields with blanks, boxes and leaders, some of them filled in."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import random_colour
from ..text import figures
from ..text.scripts import SCRIPTS
from ..text.wording import PROSE_WEIGHTS, SIGN_CASES, Wording, Writer
from .pages import lay_paper
from .prose import body_em
from .sheet import WIDE_GAP, Box, Sheet, Style

_LOOKS = ("blank", "blank", "cell", "cell", "leader", "tick", "comb")
_SPREAD_SCRIPTS = [script for script in SCRIPTS if script.upright and not script.spaced]


def draw_form(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """A spaced title over rows of fields. The answers are in another font, and off their lines."""
    _, ink = lay_paper(rng, sheet)
    printer = wording.writer(rng, PROSE_WEIGHTS, pick(rng, (None, None, *_SPREAD_SCRIPTS)))
    style = Style(body_em(rng), ink, printer.word_gap(rng))
    page = sheet.box.inset(rng.uniform(0.02, 0.08) * min(sheet.box[2:]))
    title = replace(style, em=style.em * rng.uniform(1, 2), tracking=_tracking(rng, printer))
    words = printer.fit(rng, 6, style.gap, [str.upper], most=1)
    sheet.write(words, title, page.left + page.width / 2, page.top + title.em / 2, align=0.5)

    pen = pick(rng, (ink, random_colour(rng, 10, 90)))
    answers = printer.another(rng), replace(style, em=style.em * rng.uniform(0.9, 1.4), ink=pen)
    y, is_contents = page.top + 1.5 * title.em, chance(rng, 0.2)
    while (bottom := y + style.em * log_uniform(rng, 1.3, 2 if is_contents else 3.2)) < page.bottom:
        edges = np.linspace(page.left, page.right, 2 if is_contents else pick(rng, (2, 2, 3, 3, 4)))
        for left, right in pairwise(edges):
            look = "leader" if is_contents else pick(rng, _LOOKS)
            _field(rng, sheet, Box(left, y, right, bottom), look, (printer, style), answers)
        y = bottom


def _tracking(rng: Generator, writer: Writer) -> float:
    """Chinese and Japanese spread a short name over the width of a long one."""
    return rng.uniform(0, 1.2 if writer.script.upright else 0.4) * chance(rng, 0.5)


def _field(
    rng: Generator,
    sheet: Sheet,
    box: Box,
    look: str,
    names: tuple[Writer, Style],
    answers: tuple[Writer, Style],
) -> None:
    (printer, style), (writer, filled) = names, answers
    em, ink, y = style.em, style.ink, (box.top + box.bottom) / 2
    x = box.left + 0.3 * em
    if look == "tick":
        sheet.rectangle(Box(x, y - 0.4 * em, x + 0.8 * em, y + 0.4 * em), ink, 1)
        x += em * rng.uniform(1.1, 1.8)
    measure = min(box.width / em / 2, pick(rng, (2, 2, 4, 12)) if printer.script.upright else 12)
    name = printer.fit(rng, measure, style.gap, [pick(rng, SIGN_CASES)], most=pick(rng, (1, 2, 3)))
    spread = _tracking(rng, printer) * (len(name) == 1 and printer.script.upright)
    if printer.script.upright and measure <= 2 and len(name) == 1:  # as wide as four characters
        spread = pick(rng, (0, rng.uniform(1, 2.6)))
    if look == "leader" and not printer.wording.entries and printer.face.covers("."):
        room = box.width / em - sum(word.width + style.gap for word in name) - 4
        pitch = printer.face.shape("...").width - printer.face.shape("..").width
        dots = "." * max(int(room / max(pitch, 0.1)), 2)
        name, spread = name + printer.figure(rng, lambda _: f"{dots} {figures.integer(rng)}"), 0
    written = sheet.write(name, replace(style, tracking=spread), x, y)
    if look == "cell":
        sheet.rectangle(box, ink, 1)
    if not written or look in ("leader", "tick"):
        return

    x = written.right + em * rng.uniform(0.2, 1)
    if look == "comb":
        return _comb(rng, sheet, writer, filled, box._replace(left=x + WIDE_GAP * filled.em))
    if look == "blank":
        sheet.rule(x, box.right - em, y + em * rng.uniform(0.35, 0.65), ink)
    else:
        sheet.rectangle(box._replace(left=x), ink, 1)
    x = max(x + 0.2 * em, written.right + WIDE_GAP * filled.em) + em * rng.exponential(1)
    room = (box.right - x) / filled.em - 1
    words = writer.fit(rng, room, filled.gap, [pick(rng, SIGN_CASES)], most=3)
    if chance(rng, 0.5):
        words = writer.figure(rng, pick(rng, (figures.any_figure, figures.signed, figures.dash)))
    if chance(rng, 0.8) and sum(word.width + filled.gap for word in words) < room:
        sheet.write(words, filled, x, y + em * rng.normal(0, 0.12))


def _comb(rng: Generator, sheet: Sheet, writer: Writer, style: Style, box: Box) -> None:
    """A row of small boxes, with a digit in each."""
    pitch, y = style.em * rng.uniform(1, 1.6), (box.top + box.bottom) / 2
    if (
        count := min(int(box.width / pitch), int(rng.integers(4, 18)))
    ) < 2 or writer.wording.entries:
        return
    words = writer.figure(rng, lambda _: "".join(figures.digit(rng) for _ in range(count)))
    if len(words) == 1 and len(words[0].boxes) == count:
        advance = np.diff(words[0].boxes[:, ::2].mean(axis=1)).mean()
        spread = replace(style, tracking=pitch / style.em - advance)
        sheet.write(words, spread, box.left + count * pitch / 2, y, align=0.5)
    for left in box.left + pitch * np.arange(count):
        sheet.rectangle(
            Box(left, y - 0.7 * style.em, left + pitch, y + 0.7 * style.em), style.ink, 1
        )
