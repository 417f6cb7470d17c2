import numpy as np
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer.synth import bundled_fonts

FONT = next(path for path in bundled_fonts() if path.name.startswith("PT_Serif-Web-Bold."))


def corners(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def written(text, ink="black", ground="white"):
    """A picture of a word, the word's outline, and each letter's."""
    font, page = ImageFont.truetype(FONT, 48), Image.new("RGB", (360, 120), ground)
    boxes = []
    for index, letter in enumerate(text):
        mask = Image.new("L", page.size)
        ImageDraw.Draw(mask).text((40 + font.getlength(text[:index]), 30), letter, 255, font)
        page.paste(ink, mask=mask)
        boxes.append(mask.getbbox())
    outline = corners(*np.min(boxes, axis=0)[:2] - 5, *np.max(boxes, axis=0)[2:] + 5)
    return np.asarray(page), outline, [corners(*box) for box in boxes]
