"""What a pane of a screen can hold."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import Colour, random_colour
from ..text.figures import any_figure
from ..text.wording import PROSE_WEIGHTS, Writer
from .icons import draw_icon
from .prose import draw_paragraphs
from .sheet import WIDE_GAP, Box, Sheet, Style
from .tables import draw_table


@dataclass(frozen=True, eq=False)
class Pane:
    """A box that is filled with ``ground``. The style's ink and ``accent`` both stand out on it."""

    sheet: Sheet
    box: Box
    writer: Writer
    style: Style
    ground: Colour
    accent: Colour

    @property
    def inner(self) -> Box:
        return self.box.inset(0.8 * self.style.em)

    def tint(self, share: float) -> Colour:
        return self.ground + share * (self.accent - self.ground)

    def rows(self, rng: Generator, low: float, high: float) -> list[float]:
        """The middles of some rows, ``low`` to ``high`` ems apart."""
        pitch = self.style.em * rng.uniform(low, high)
        middles = np.arange(self.inner.top + pitch / 2, self.inner.bottom - pitch / 3, pitch)
        return middles.tolist()[: int(log_uniform(rng, 3, 40))]

    def label(
        self, rng: Generator, x: float, y: float, room: float, most: int, align: float = 0
    ) -> Box | None:
        """Up to ``most`` words in ``room`` pixels."""
        style, count = self.style, int(rng.integers(1, most + 1))
        cases = pick(rng, ([str.capitalize], [str.capitalize, str.lower]))
        words = self.writer.fit(rng, room / style.em, style.gap, cases, count)
        return self.sheet.write(words, style, x, y, align)

    def inked(self, ink: Colour) -> "Pane":
        return replace(self, style=replace(self.style, ink=ink))


def menu(rng: Generator, pane: Pane) -> None:
    """A menu bar, a tool bar or a title bar."""
    em, x, y = pane.style.em, pane.inner.left, pane.box.top + pane.box.height / 2
    gap, icons = em * rng.uniform(WIDE_GAP + 0.05, 2.5), pick(rng, (0, 0, 0.4, 0.9))
    end = pane.inner.right
    for _ in range(pick(rng, (0, 0, 3))):
        draw_icon(rng, pane.sheet.rgb, end - em / 2, y, 0.9 * em, pane.style.ink)
        end -= 2 * em
    for _ in range(rng.integers(1, 10)):
        if x + 2 * em > end:
            return
        if chance(rng, icons):
            draw_icon(rng, pane.sheet.rgb, x + em / 2, y, 1.1 * em, pane.style.ink)
            x += 1.7 * em
        elif box := pane.label(rng, x, y, end - x, pick(rng, (1, 1, 1, 3))):
            x = box.right + gap


def buttons(rng: Generator, pane: Pane) -> None:
    """A row of them, from the right."""
    em, x, y = pane.style.em, pane.inner.right, pane.box.top + pane.box.height / 2
    for _ in range(rng.integers(1, 4)):
        solid, padding = chance(rng, 0.4), em * rng.uniform(0.6, 1.5)
        face = pane.inked(pane.ground) if solid else pane
        if box := face.label(rng, x - padding, y, x - pane.inner.left - 2 * padding, 2, align=1):
            button = Box(box.left - padding, y - 0.95 * em, x, y + 0.95 * em)
            pane.sheet.rectangle(button, pane.tint(1 if solid else 0.12))
            pane.sheet.rectangle(button, pane.tint(0.6), 1)
            x = button.left - 0.7 * em


def _list(rng: Generator, pane: Pane) -> None:
    """Files, settings or a menu's items, with icons on the left and values on the right."""
    em, box = pane.style.em, pane.inner
    icons, ruled = chance(rng, 0.6), chance(rng, 0.3)
    values = box.width > 20 * em and chance(rng, 0.5)
    for y in pane.rows(rng, 1.5, 2.8):
        if chance(rng, 0.1):
            row = pane.box._replace(top=y - 0.75 * em, bottom=y + 0.75 * em)
            pane.sheet.rectangle(row, pane.tint(0.15))
        if ruled:
            pane.sheet.rule(box.left, box.right, y + 0.75 * em, pane.tint(0.25))
        if icons:
            colour = pick(rng, (pane.accent, pane.style.ink, random_colour(rng, 80, 180)))
            draw_icon(rng, pane.sheet.rgb, box.left + em / 2, y, em, colour)
        x = box.left + 1.6 * em * icons
        pane.label(rng, x, y, box.right - x - 9 * em * values, 4)
        if values:
            words = pane.writer.figure(rng, any_figure)
            if sum(word.width for word in words) < 12:
                pane.sheet.write(words, pane.style, box.right, y, align=1)


def _form(rng: Generator, pane: Pane) -> None:
    em, box = pane.style.em, pane.inner
    x = box.left + 0.4 * box.width
    for y in pane.rows(rng, 2.2, 3.2):
        pane.label(rng, box.left, y, x - box.left - em, 2)
        field = Box(x, y - 0.85 * em, box.right, y + 0.85 * em)
        pane.sheet.rectangle(field, pane.tint(0.5), 1)
        if chance(rng, 0.7):
            pane.label(rng, x + em / 2, y, field.width - em, 3)


def _tiles(rng: Generator, pane: Pane) -> None:
    """Large icons, each over its name."""
    em, box = pane.style.em, pane.inner
    pitch = em * rng.uniform(6, 9)
    for y in np.arange(box.top, box.bottom - 5 * em, pitch):
        for x in np.arange(box.left + pitch / 2, box.right - pitch / 2, pitch):
            if chance(rng, 0.75):
                colour = random_colour(rng, 70, 190, vivid=0.9)
                draw_icon(rng, pane.sheet.rgb, x, y + 1.6 * em, 2.8 * em, colour)
                pane.label(rng, x, y + 4 * em, pitch - 1.3 * em, 2, align=0.5)


def _code(rng: Generator, pane: Pane) -> None:
    """An editor or a terminal."""
    writer = pane.writer.wording.writer(rng, PROSE_WEIGHTS, pane.writer.script, monospaced=True)
    style, box = replace(pane.style, gap=writer.word_gap(rng)), pane.inner
    for y in pane.rows(rng, 1.2, 1.6):
        x = box.left + 2.4 * style.em * pick(rng, (0, 0, 1, 1, 2))
        measure = (box.right - x) / style.em * rng.uniform(0.2, 1)
        own = replace(style, ink=pane.accent) if chance(rng, 0.3) else style
        pane.sheet.write(writer.fit(rng, measure, style.gap), own, x, y)


def _article(rng: Generator, pane: Pane) -> None:
    box = pane.inner._replace(bottom=pane.inner.top + pane.inner.height * rng.uniform(0.4, 1))
    draw_paragraphs(rng, pane.sheet, (pane.writer, pane.writer.another(rng)), pane.style, box)


def _grid(rng: Generator, pane: Pane) -> None:
    draw_table(rng, pane.sheet, pane.writer, pane.style, pane.inner, pane.ground)


def _notice(rng: Generator, pane: Pane) -> None:
    """A few words, alone in a large area."""
    box = pane.inner
    if box.height > pane.style.em:
        y = rng.uniform(box.top + pane.style.em / 2, box.bottom - pane.style.em / 2)
        align = rng.random()
        pane.label(rng, box.left + align * box.width, y, box.width, 5, align)


CONTENTS = (_list, _list, _list, _form, _tiles, _code, _article, _article, _grid, _notice)
