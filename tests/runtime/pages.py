"""Pages that are made up, as if they had been read."""

import numpy as np

from projects_pbformer import Line, Page, Text
from projects_pbformer.geometry.rails import to_rings
from projects_pbformer.layout import rows_in_order
from projects_pbformer.layout.bidi import is_right_to_left

HEIGHT, PITCH, SIZE = 20, 10, (900, 900)


def turn(degrees):
    def turned(points):
        return (points - 450 - 450j) * np.exp(1j * np.radians(degrees)) + 450 + 450j

    return turned


def arch(points):
    """The row at y = 100 goes round the middle of the page."""
    return 450 + 450j - 1j * (300 - points.imag) * np.exp(1j * (points.real - 300) / 200)


def _rails(left, right, top, move):
    points = move(np.linspace(left, right, 12) + 1j * np.array([[top], [top + HEIGHT]]))
    return np.stack([points.real, points.imag], axis=-1)


def line_at(left, top, text, move, pitch):
    """Its words end at a space, or at a "|" that stands for none."""
    words, x, length = [], 0, pitch * len(text.replace("|", ""))
    for piece in text.replace(" ", " |").split("|"):
        start, end = x, x + pitch * len(piece.strip())
        if is_right_to_left(text):
            start, end = length - end, length - start
        rails, own = _rails(left + start, left + end, top, move), piece.strip(" \ufffd")
        words.append(Text(0.9, to_rings(rails), text=own, confidence=0.95 * bool(own), rails=rails))
        x += pitch * len(piece)
    rails = _rails(left, left + length, top, move)
    return Line(to_rings(rails), tuple(words), rails, text.replace("|", ""), 0.95)


def page_of(*placed, move=lambda points: points, pitch=PITCH):
    """Each is a line's left, top and text."""
    lines = [line_at(*each, move, pitch) for each in placed]
    leftwards = is_right_to_left("".join(line.text for line in lines))
    rows = rows_in_order(np.array([line.rails for line in lines]), leftwards)
    return Page(([lines[index] for index in row] for row in rows), SIZE)
