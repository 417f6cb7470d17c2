"""Till receipts. An item and its price are two lines; rules and barcodes are not text."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import random_colour
from ..text import figures
from ..text.figures import Figure
from ..text.wording import PROSE_WEIGHTS, Case, Wording, Writer
from ..typography.typeface import Word
from .pages import lay_paper
from .sheet import WIDE_GAP, Box, Sheet, Style

_DETAILS = (figures.date, figures.date, figures.time, figures.identifier, figures.phone)
# How much of a character's width each mark fills, and the heights of its strokes in ems.
_RULES: tuple[tuple[float, list[float]], ...] = (
    (0.6, [0]),
    (0.6, [0]),
    (0.7, [-0.12, 0.12]),
    (0.12, [0]),
    (1, [0]),
    (0, []),
)


def draw_receipts(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """As many side by side as fit, up to two, on a scanner's lid or on a table."""
    paper, _ = lay_paper(rng, sheet)
    if chance(rng, 0.4):
        sheet.rectangle(sheet.box, random_colour(rng))
    sheet.wear = pick(rng, (0, rng.uniform(0.2, 0.6)))
    x = sheet.box.width * rng.uniform(0, 0.15)
    for index in range(2):
        writer = wording.writer(rng, PROSE_WEIGHTS, monospaced=chance(rng, 0.65))
        ink = random_colour(rng, 0, 50 if sheet.wear else 110, vivid=0.1)
        stretch = pick(rng, (1, rng.uniform(0.7, 1)))
        style = Style(log_uniform(rng, 13, 32), ink, writer.word_gap(rng), stretch=stretch)
        width = min(style.em * stretch * rng.uniform(20, 30), sheet.box.width - x)
        if index and width < 16 * style.em * stretch:
            return
        slip = sheet.box._replace(left=x, right=x + width)
        sheet.rectangle(slip, paper)
        case = pick(rng, (str.upper, str.upper, str.capitalize))
        pitch = style.em * (log_uniform(rng, 1.1, 1.6) + 0.3 * writer.script.joined)
        till = _Till(rng, sheet, writer, style, slip.inset(style.em), case, pitch, y=slip.top)
        till.print_all()
        x += width + rng.uniform(5, 60)


@dataclass
class _Till:
    """Prints a row at a time, at the height ``y``."""

    rng: Generator
    sheet: Sheet
    writer: Writer
    style: Style
    box: Box
    case: Case
    pitch: float
    y: float

    def print_all(self) -> None:
        self.y += self.pitch * self.rng.uniform(1, 3)
        money = pick(self.rng, (figures.price, figures.price, figures.price, figures.amount))
        while self.y < self.box.bottom and self.sheet.words_left > 0:
            self._centred(pick(self.rng, (1, 1.3, 1.6)))
            for _ in range(self.rng.integers(1, 4)):
                self._centred(1)
            self._rule()
            for _ in range(self.rng.integers(1, 5)):
                self._detail()
            self._rule()
            itemised = chance(self.rng, 0.4)
            for _ in range(self.rng.integers(3, 14)):
                self._item(money, itemised)
            self._rule()
            indent = pick(self.rng, (0, 0, 0.3))
            for _ in range(self.rng.integers(2, 6)):
                self._row((self._words(0.6 - indent, 2), indent, 0), (self._figure(money), 1, 1))
            self._rule()
            if chance(self.rng, 0.6):
                self._barcode()

    def _words(self, share: float, most: int) -> list[Word]:
        measure = share * self.box.width / self.style.em / self.style.stretch
        count = int(self.rng.integers(1, most + 1))
        return self.writer.fit(self.rng, measure, self.style.gap, [self.case], count)

    def _figure(self, figure: Figure) -> list[Word]:
        return self.writer.figure(self.rng, figure)

    def _row(self, *cells: tuple[list[Word], float, float], scale: float = 1) -> None:
        """Each cell is its words, its place as a share of the width, and its alignment."""
        style = replace(self.style, em=self.style.em * scale)
        y = self.y + self.pitch * scale / 2
        for words, at, align in cells:
            length = sum(word.width + style.gap for word in words) - style.gap
            share = length * style.em * style.stretch / max(self.box.width, 1)
            if at - align * share > -0.01 and at + (1 - align) * share < 1.01:
                self.sheet.write(words, style, self.box.left + at * self.box.width, y, align)
        self.y += self.pitch * scale

    def _centred(self, scale: float) -> None:
        self._row((self._words(1 / scale, 6), 0.5, 0.5), scale=scale)

    def _detail(self) -> None:
        label, value = self._words(0.35, 2), self._figure(pick(self.rng, _DETAILS))
        if chance(self.rng, 0.5):
            self._row((label + value, 0, 0), (self._figure(figures.time), 1, 1))
        else:
            at, align = (0.45, 0.0) if chance(self.rng, 0.5) else (1.0, 1.0)
            self._row((label, 0, 0), (value, at, align))

    def _item(self, money: Figure, itemised: bool) -> None:
        total = self._figure(money), 1, 1
        if itemised:
            self._row((self._words(0.95, 5), 0, 0))
            count, each = self._figure(figures.digit), self._figure(figures.price)
            self._row(total, (each, 0.68, 1), (count, 0.4, 1), (self._words(0.28, 1), 0, 0))
        else:
            count = self._figure(figures.digit) if chance(self.rng, 0.3) else []
            spare = (6 + WIDE_GAP) * self.style.em / max(self.box.width, 1)
            self._row(total, (count + self._words(0.95 - spare, 4), 0, 0))

    def _rule(self) -> None:
        """Dashes, double dashes, dots, a solid line or a blank row."""
        em, y = self.style.em, self.y + self.pitch / 2
        step = 0.6 * em * self.style.stretch
        filled, offsets = pick(self.rng, _RULES)
        for offset in offsets:
            for index in range(int(self.box.width / step)):
                x, weight = self.box.left + index * step, 1 + int(em / 22)
                self.sheet.rule(x, x + filled * step, y + offset * em, self.style.ink, weight)
        self.y += self.pitch

    def _barcode(self) -> None:
        module, height = pick(self.rng, (1, 2, 2, 3)), self.pitch * self.rng.uniform(1.5, 3.5)
        margin = self.box.width * self.rng.uniform(0.05, 0.3)
        x = round(self.box.left + margin)
        while x < self.box.right - margin:
            bar, space = (module * self.rng.integers(1, 4, 2)).tolist()
            self.sheet.rectangle(Box(x, self.y, x + bar - 1, self.y + height), self.style.ink)
            x += bar + space
        self.y += height + 0.2 * self.pitch
        self._row((self._figure(figures.identifier), 0.5, 0.5))
        self.y += self.pitch
