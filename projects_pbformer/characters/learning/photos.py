"""Lines cut from photos: around labelled part centres, along words, and away from any text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from ...geometry import Points, region
from ...images import Pixels, read_photo
from ...labels import Label
from ..hog import Floats, to_grey
from ..model import CharacterModel
from ..pyramid import Level
from ..regions import Region, band_strip
from ..samples import Marked
from .alignment import word_lines
from .lines import Line

_THINNEST = 9  # a word's area over its length plus height, in pixels
_BACKGROUND_LENGTH = 6  # heights


def marked_lines(
    marked: Sequence[Marked], labels: list[str], copies: int, random: Generator
) -> Iterator[Line]:
    """Each character so many times, with its centres and its picture distorted together."""
    for path, group in groupby(marked, key=lambda character: character.image):
        rgb = read_photo(path).rgb
        for character in group:
            size, width = float(np.diff(character.line)[0]), np.ptp(character.box[:, 0])
            corner = (character.box[0] - 2 * size).clip(0, np.subtract(rgb.shape[1::-1], 1))
            (left, top), (right, bottom) = corner.astype(int), character.box[1] + 2 * size
            grey = to_grey(rgb[top : max(top + 1, int(bottom)), left : max(left + 1, int(right))])
            box, centres = character.box - (left, top), character.centres - (left, top)
            middle = np.array([box[:, 0].mean(), character.line.mean() - top])
            grey = _dark_ink(grey, box)
            for _ in range(copies):
                warp = np.eye(2) + random.normal(0, [[0.09, 0.08], [0.04, 0.06]])
                shift = middle - warp @ middle + random.normal(0, 0.06 * size, 2)
                moved = cv2.warpAffine(
                    grey, np.c_[warp, shift], grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE
                )
                level = Level.of(np.asarray(moved), middle, (width, 0), size)
                corners = box[[[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1]] @ warp.T + shift
                bounds = np.array([[corners.min(axis=0), corners.max(axis=0)]])
                yield Line(
                    level.features.astype(np.float16),
                    np.array([labels.index(character.label)]),
                    centres=(centres @ warp.T + shift - level.origin) / level.step,
                    boxes=(bounds - level.origin) / level.step,
                )


def photo_lines(
    model: CharacterModel, photos: Iterable[tuple[Pixels, list[Label]]], random: Generator
) -> Iterator[Line]:
    """The words that are spelled with the model's labels, and a line of each photo's background."""
    trees = {label: index for index, label in enumerate(model.labels)}
    for rgb, labels in photos:
        for label in labels:
            if label.usable and label.text and trees.keys() >= set(label.text):
                shape = region(label.polygon)
                if shape.area / (shape.length / 2) >= _THINNEST:
                    band = Region.of_strip(band_strip(rgb, label.polygon))
                    yield from word_lines(model, band, np.array([trees[c] for c in label.text]))
        yield from _background(rgb, [region(label.polygon) for label in labels], random)


def _dark_ink(grey: Floats, box: Points) -> Floats:
    """The picture or its negative, whichever is darker inside the box than on its rim."""
    (left, top), (right, bottom) = (box + np.array([[-1], [2]])).clip(0).astype(int)
    inside = grey[min(top, len(grey) - 1) : bottom + 1, min(left, grey.shape[1] - 1) : right + 1]
    rim = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]])
    return grey if inside.mean() <= np.median(rim) else -grey


def _background(rgb: Pixels, texts: list[shapely.Geometry], random: Generator) -> Iterator[Line]:
    """The busiest of a few random bands that touch no text, if there is one."""
    bands = []
    for _ in range(6):
        height = random.integers(24, 64)
        shape = np.array([(_BACKGROUND_LENGTH + 2) * height, 2 * height])
        if (shape < rgb.shape[1::-1]).all():
            left, top = corner = random.integers(rgb.shape[1::-1] - shape)
            right, bottom = corner + shape
            if not shapely.intersects(shapely.box(left, top, right, bottom), texts).any():
                bands.append(rgb[top:bottom, left:right])
    if bands:
        band = max(bands, key=lambda band: np.abs(np.diff(band[::4, ::4, 1].astype(int))).mean())
        level = Region(to_grey(band), len(band) / 2, _BACKGROUND_LENGTH * len(band) / 2).level(1, 1)
        yield Line(level.features.astype(np.float16))
