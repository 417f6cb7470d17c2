"""Web graphics: large and small coloured text on gradients."""

import cv2
import numpy as np
from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import LUMA, contrasting, random_colour
from ..text.wording import SIGN_CASES, Wording
from .icons import draw_icon
from .sheet import Box, Sheet, Style


def draw_banners(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """Strips from top to bottom, some cut in two."""
    width, height = sheet.rgb.shape[1::-1]
    top = 0
    while top < height:
        bottom = top + int(log_uniform(rng, 70, 450))
        bottom = height if bottom > height - 40 else bottom
        cut = int(width * rng.uniform(0.3, 0.7))
        for left, right in ((0, cut), (cut, width)) if chance(rng, 0.4) else ((0, width),):
            _banner(rng, sheet, wording, Box(left, top, right, bottom))
        top = bottom


def _banner(rng: Generator, sheet: Sheet, wording: Wording, box: Box) -> None:
    luma = pick(rng, (rng.uniform(0, 255), rng.uniform(0, 90), 250))
    low, high = max(luma - 22, 0), min(luma + 22, 255)
    corners = pick(rng, ((1, 1), (2, 1), (1, 2), (2, 2)))
    colours = [random_colour(rng, low, high, vivid=0.75) for _ in range(corners[0] * corners[1])]
    area = sheet.rgb[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
    area[:] = cv2.resize(np.array(colours, np.uint8).reshape(*corners, 3), area.shape[1::-1])

    box = box.inset(rng.uniform(6, 24))
    if box.width > 2.5 * box.height > 0 and chance(rng, 0.4):
        side = box.height
        draw_icon(rng, sheet.rgb, box.left + side / 2, box.top + side / 2, side, random_colour(rng))
        box = box._replace(left=box.left + side + 10)
    writer, align, y = wording.writer(rng), pick(rng, (0, 0, 0.5, 0.5, 1)), box.top
    for _ in range(rng.integers(1, 6)):
        em = log_uniform(rng, 22, 90) if chance(rng, 0.4) else log_uniform(rng, 10, 22)
        ink = contrasting(rng, low, high, 90 if em < 22 else 65)
        if ink is None:
            continue
        tracking = log_uniform(rng, 0.03, 0.25) if chance(rng, 0.15) else 0.0
        style = Style(em, ink, writer.word_gap(rng), tracking)
        button = em < 30 and abs(ink @ LUMA - luma) > 110 and chance(rng, 0.2)
        pitch = em * (2.2 if button else log_uniform(rng, 1.1, 1.5) + 0.25 * writer.script.joined)
        case, most = pick(rng, SIGN_CASES), 2 if button else int(rng.integers(1, 9))
        for _ in range(1 if button else pick(rng, (1, 1, 2, 3))):
            if y + pitch > box.bottom:
                break
            measure = (box.width / em - 1.2 * button) / (1 + 3.5 * tracking)
            words = writer.fit(rng, measure, style.gap, [case], most)
            x = box.left + align * box.width + button * (0.5 - align) * 1.2 * em
            own = Style(em, colours[0], style.gap, tracking) if button else style
            if written := sheet.write(words, own, x, y + pitch / 2, align):
                if button:
                    sheet.rectangle(written.inset(-0.45 * em), ink)
                y += pitch
        y += rng.uniform(0, 14)
        if chance(rng, 0.4):
            writer = writer.another(rng)
