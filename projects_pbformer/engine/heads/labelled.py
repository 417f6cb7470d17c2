"""A user's transcribed photos, as small straight pictures of their lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ...data.datasets import Record, read_record, to_labels
from ...data.outlines import Outlines
from ...geometry import Points
from ...geometry.rails import locate, measure, widened
from ...geometry.strip import unrolled
from ...images import Pixels
from ...images.mipmap import Mipmap
from ...layout import line_rails, link_words
from ...layout.bidi import is_right_to_left
from ...runtime.results import UNREAD
from ...synth.chance import chance, log_uniform
from ...synth.wear.camera import photograph

_ROWS, _MARGIN = 96, 0.5  # a picture's height, and the heights of photo around its line
_MOST_WORDS, _LONGEST = 4, 60  # in one picture, and a label's length in heights
_MOST_PICTURES = 4000


@dataclass(frozen=True, eq=False)
class Crop:
    """A few words of one line.

    Attributes:
        rails: (N, 2, M, 2), each word's in the picture, from left to right.
        texts: As they are typed.
    """

    rgb: Pixels
    rails: Points
    texts: list[str]

    @property
    def right_to_left(self) -> bool:
        return is_right_to_left("".join(self.texts))

    def rails_of(self, words: slice) -> Points:
        return line_rails(self.rails[words], np.array([len(self.rails[words])]))[0]


def crops_of(records: Sequence[Record]) -> list[Crop]:
    """Of each photo in turn, until there are as many as a few minutes can use."""
    crops: list[Crop] = []
    for record in records:
        if len(crops) < _MOST_PICTURES:
            crops += _cut(record)
    return crops


def _cut(record: Record) -> Iterator[Crop]:
    labels = [x for x in to_labels(record) if x.usable and x.text and UNREAD not in x.text]
    if not labels:
        return
    photo, rails = Mipmap(read_record(record).rgb), Outlines.of_labels(labels).rails()
    for line in link_words(rails):
        words, backwards = np.divmod(line, 2)
        for part in np.array_split(
            words, len(words) if any(backwards) else -(-len(words) // _MOST_WORDS)
        ):
            whole = line_rails(rails[part], np.array([len(part)]))[0]
            around = widened(whole, _MARGIN * measure(whole)[1], _MARGIN)
            if (width := round(_ROWS * float(np.divide(*measure(around))))) < _ROWS * _LONGEST:
                rgb = unrolled(photo, around, width, _ROWS)
                places = np.stack(locate(around[None], rails[part].reshape(1, -1, 2)), axis=-1)
                inside = places.reshape(rails[part].shape) * (width, _ROWS)
                yield Crop(rgb, inside, [" ".join(labels[word].text.split()) for word in part])


def varied(crop: Crop, rng: Generator) -> Crop:
    """The same lettering in other light, at another width and slant, and less sharp."""
    if chance(rng, 0.15):
        return crop
    stretch, slant, shrink = (
        np.exp(rng.normal(0, 0.12)),
        rng.normal(0, 0.08),
        log_uniform(rng, 0.4, 1),
    )
    matrix = shrink * np.array([[stretch, slant, -slant * _ROWS / 2], [0, 1, 0]])
    size = max(round(shrink * stretch * crop.rgb.shape[1]), 2), round(shrink * _ROWS)
    rgb: np.ndarray = cv2.warpAffine(crop.rgb, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    if chance(rng, 0.4):  # bolder or lighter
        rgb = (cv2.erode if chance(rng, 0.5) else cv2.dilate)(rgb, np.ones((2, 2), np.uint8))
    rgb = np.ascontiguousarray(rgb[..., rng.permutation(3)])
    rgb = photograph(rng, 255 - rgb if chance(rng, 0.3) else rgb, 1.2 * shrink)
    return Crop(rgb, crop.rails @ matrix[:, :2].T + matrix[:, 2], crop.texts)
