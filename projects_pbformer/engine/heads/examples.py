"""From lines of text, rendered or real, to the trunk's features and what should be read in them."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ...geometry import Points
from ...geometry.rails import along, locate, measure
from ...layout.bidi import arranged, clusters, seen_order
from ...runtime.recognition.lookalikes import merged
from ...runtime.recognition.ppocr import with_margins
from ...runtime.results import UNREAD


def loosened(rails: Points, rng: Generator) -> Points:
    """The (2, M, 2) rails of a strip round a label's, as a detector's outline might give them."""
    length, height = measure(rails)
    start, end = rng.uniform(-0.06, 0.2, 2) * height / length
    u = np.linspace(-start, 1 + end, max(rails.shape[1], 8))
    upper, lower = along(rails, u)
    margins = rng.normal(0.01, 0.06, (2, 1)).clip(-0.1) + rng.exponential(0.02, (2, 1))
    tilt = rng.normal(0, 0.04) * (2 * u - 1) + rng.normal(0, 0.025) * np.sin(u * rng.uniform(2, 7))
    down = (np.array([[0], [1]]) + margins * [[-1], [1]] + tilt)[..., None]  # (2, M, 1)
    return with_margins(upper + (lower - upper) * down)


def columns_of(strip: Points, points: Points, count: int) -> tuple[int, int]:
    """The first of a strip's ``count`` columns that (..., 2) points lie in, and past the last."""
    places = locate(strip[None], points.reshape(1, -1, 2))[0] * count
    return max(round(places.min()), 0), max(round(places.max()), round(places.min()) + 1)


def spelled(text: str, script: str, right_to_left: bool) -> str:
    """Typed text as a head should give it, from left to right."""
    typed = clusters(merged(text, script))
    return "".join(arranged(typed, seen_order(typed, right_to_left)))


def alphabet_of(letters: str, script: str) -> list[str]:
    """A head's labels. The first is CTC's blank, and the last is a space, as in PP-OCR."""
    return ["", UNREAD, *sorted(set(merged(" ".join(letters), script)) - {" ", UNREAD}), " "]


def labels_of(text: str, alphabet: Sequence[str]) -> Tensor:
    """What the alphabet lacks is unread, unless it is invisible."""
    indices = {label: index for index, label in enumerate(alphabet)}
    visible = [c for c in text if c in indices or unicodedata.category(c) != "Cf"]
    return torch.tensor([indices.get(c, indices[UNREAD]) for c in visible], dtype=torch.long)
