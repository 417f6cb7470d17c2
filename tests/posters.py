"""Typeset pictures with their labels, in a font that no shipped model was trained on."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.labels import Label
from projects_pbformer.synth import bundled_fonts
from tests.runtime.shapes import box

WORDS = ("Harbour", "bread", "every", "morning", "Stone", "baked", "since", "coffee", "pastries")


def _font(em):
    return ImageFont.truetype(bundled_fonts(held_out=True)[0], em)


def typeset(size, places, paper="white", ink="black"):
    """``places`` are a corner, a word and a font size each."""
    image, labels = Image.new("RGB", size, paper), []
    pen = ImageDraw.Draw(image)
    for corner, word, em in places:
        pen.text(corner, word, ink, _font(em))
        x0, y0, x1, y1 = pen.textbbox(corner, word, _font(em))
        labels.append(Label(box(x0 - em / 12, y0 - em / 12, x1 - x0 + em / 6, y1 - y0 + em / 6)))
    return np.asarray(image), labels


def poster(paper="white", ink="black"):
    """A screen with one word that is 900 pixels long, and 90 that are 16 pixels high."""
    places = [((60 + 100 * (i % 10), 400 + 40 * (i // 10)), WORDS[i % 9], 16) for i in range(90)]
    return typeset((1600, 900), [((60, 40), "BAKERY", 220), *places], paper, ink)


def tight_crop(word, em):
    left, top, right, bottom = _font(em).getbbox(word)
    return typeset((right - left + 4, bottom - top + 4), [((2 - left, 2 - top), word, em)])
