"""Lone characters and single words of any size, on a plain ground."""

from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from ..colours import LUMA, contrasting, random_colour
from ..text.figures import any_figure, character, signed
from ..text.wording import SIGN_CASES, Wording, Writer
from ..typography.typeface import Word
from .sheet import Sheet, Style

_TRIES = 4


def draw_lone_words(rng: Generator, sheet: Sheet, wording: Wording) -> None:
    """From one to a few dozen, each far from the rest, some in a frame like a key's."""
    ground = random_colour(rng, *pick(rng, ((235, 255), (254, 255), (0, 50), (0, 255))))
    sheet.rectangle(sheet.box, ground)
    characters, varied, framed = pick(rng, (1, 1, 0.5, 0)), chance(rng, 0.6), chance(rng, 0.15)
    writer, style = wording.writer(rng), None
    for _ in range(int(log_uniform(rng, 2, 40))):
        if style is None or varied:
            writer = writer.another(rng)
            ink = contrasting(rng, ground @ LUMA, ground @ LUMA, 100)
            assert ink is not None  # black or white is 127 from any grey
            em = min(log_uniform(rng, 12, 150), 0.6 * min(sheet.box[2:]))
            style = Style(em, ink, writer.word_gap(rng))
        words = _item(rng, writer, chance(rng, characters))
        for _ in range(_TRIES):
            x, y = rng.random(2) * sheet.box[2:]
            if box := sheet.write(words, style, x, y, align=0.5, clearance=1.5):
                if framed and not varied:
                    sheet.rectangle(box.inset(-0.5 * style.em), style.ink, 1)
                break


def _item(rng: Generator, writer: Writer, lone: bool) -> list[Word]:
    if not lone:
        if chance(rng, 0.5):
            return writer.figure(rng, pick(rng, (any_figure, signed)))
        return writer.write(rng, pick(rng, SIGN_CASES))
    if writer.script.upright:
        first = writer.script.word(rng, False)[0]
        if first.isalnum() and first != "ー":
            return writer.figure(rng, lambda _: first)
    return writer.figure(rng, character)
