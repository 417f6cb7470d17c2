"""How models that releases 0.2 to 0.4 stored find their text. No model of today's comes here.

Their networks can't trace a line, so they keep the rules with which they were trained and scored.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.rails import RAIL_POINTS, long_sides
from ..images.mipmap import Mipmap
from ..layout import Lines
from .candidates import gather
from .claims import settled
from .effort import EFFORTS
from .lines import lines_of
from .pages import run_whole
from .voting import look_again
from .words import Words

if TYPE_CHECKING:
    from ..runtime.pipeline import Pipeline

_FAINT = 0.5  # of the threshold: a word that scores this much can be part of another's line


def find_lines(pipeline: "Pipeline", photo: Mipmap) -> Lines:
    network, threshold = pipeline.network, pipeline.threshold
    if not (network.settings.zooms or network.settings.looks_again):
        sides, scores = run_whole(network, photo.rgb, threshold, pipeline.size)
        return Lines.by_geometry(long_sides(sides, RAIL_POINTS), scores, sides)
    words = candidates(pipeline, photo)
    if network.settings.looks_again:
        words = look_again(network, photo, words, EFFORTS[pipeline.effort.name])
    middles = words.rails.mean(axis=(1, 2))
    inside = ((middles > 0) & (middles < np.array(photo.size))).all(axis=1)
    words = settled(words[inside & (words.scores >= _FAINT * threshold)])
    return lines_of(words, reading=pipeline.recogniser is not None)


def candidates(pipeline: "Pipeline", photo: Mipmap) -> Words:
    tiles = replace(pipeline, effort=EFFORTS[pipeline.effort.name]).proposals(photo)
    return gather(tiles, photo.size)
