"""The pictures on which each release's answers were recorded."""

import numpy as np


def photo():
    rgb = np.full((72, 96, 3), 40, np.uint8)
    rgb[14:30, 10:62], rgb[44:60, 30:84] = (230, 200, 150), (150, 240, 200)
    return rgb


def page():
    """Rows of small marks on one tone, which the rules of 0.2 and 0.3 take for fine print."""
    rgb = np.full((200, 288, 3), 40, np.uint8)
    for top in range(10, 190, 48):
        for left in (8, 110, 212):
            for x in range(left, left + 56, 8):
                rgb[top : top + 15, x : x + 7] = 220
    return rgb
