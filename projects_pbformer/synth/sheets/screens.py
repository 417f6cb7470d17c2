"""Screens: windows that are cut into panes, each with one kind of content."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import LUMA, random_colour
from ..street.backgrounds import generated_background
from ..text.wording import PROSE_WEIGHTS, Wording
from .sheet import Box, Sheet, Style
from .widgets import CONTENTS, Pane, buttons, menu


def draw_screen(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """One application that fills the frame, or a window or dialog on a desktop."""
    writer = wording.writer(rng, PROSE_WEIGHTS)
    em, gap, dark = log_uniform(rng, 11, 24), writer.word_gap(rng), chance(rng, 0.4)

    def pane(box: Box, accented: bool = False) -> Pane:
        low, high = (10, 60) if dark != (accented and chance(rng, 0.3)) else (225, 255)
        ground = random_colour(rng, low, high, vivid=0.5 if accented else 0.1)
        sheet.rectangle(box, ground)
        low, high = (170, 255) if ground @ LUMA < 128 else (0, 95)
        style = Style(em, random_colour(rng, low, high, vivid=0.1), gap)
        return Pane(sheet, box, writer, style, ground, random_colour(rng, low, high, vivid=1))

    window = sheet.box
    if dialog := chance(rng, 0.4):
        if chance(rng, 0.3):
            sheet.rgb[:] = generated_background(rng, sheet.rgb.shape[1::-1])
        else:
            sheet.rectangle(sheet.box, random_colour(rng))
        size = np.array(sheet.box[2:])
        extent = size * rng.uniform((0.4, 0.25), 0.95)
        corner = rng.random(2) * (size - extent)
        window = Box(*corner, *(corner + extent))
    frame, edge = window, random_colour(rng, 90, 190, vivid=0)
    for _ in range(pick(rng, (0, 1, 1, 2))):
        bar = window._replace(bottom=window.top + em * rng.uniform(1.8, 3))
        menu(rng, pane(bar, accented=True))
        window = window._replace(top=bar.bottom)
    if window.height > 8 * em and chance(rng, 0.5):
        bar = window._replace(top=window.bottom - em * rng.uniform(2.6, 3.5))
        (buttons if dialog else menu)(rng, pane(bar))
        window = window._replace(bottom=bar.top)
    blank = pick(rng, (0.05, 0.05, 0.6))
    for box in _panes(rng, window, em, pick(rng, (0, 1) if dialog else (1, 2, 2))):
        area = pane(box)
        if chance(rng, 0.6):
            sheet.rectangle(box, edge, 1)
        if not chance(rng, blank):
            pick(rng, CONTENTS)(rng, area)
    if dialog:
        sheet.rectangle(frame, edge, 1)


def _panes(rng: Generator, box: Box, em: float, depth: int) -> Iterator[Box]:
    if box.height < 2 * em:
        return
    if not depth or max(box.width, box.height) < 20 * em:
        yield box
        return
    cut = rng.uniform(0.3, 0.7)
    if box.width > box.height * rng.uniform(0.6, 1.2):
        x = box.left + cut * box.width
        halves = box._replace(right=x), box._replace(left=x)
    else:
        y = box.top + cut * box.height
        halves = box._replace(bottom=y), box._replace(top=y)
    for half in halves:
        yield from _panes(rng, half, em, depth - 1)
