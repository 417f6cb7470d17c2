"""One candidate for each text that several tiles show, in whole or in pieces."""

import numpy as np
from numpy.typing import NDArray

from ..geometry.rails import Floats, measure
from ..runtime.detection.proposals import Candidates, TileResult
from .joining import joined
from .words import Overlaps, Words, without_twins

_SLACK = 6  # view pixels, by which a text may miss an edge that cuts it
_BLURRED = 14.0  # view pixels of height; a closer view outlines such a text better
_SHARED, _LIKELY = 0.5, 0.6  # the least overlap and score of the candidate that it gives way to


def gather(results: list[TileResult], photo_size: tuple[int, int]) -> Words:
    found = Candidates.join(result.candidates for result in results)
    words = Words.proposed(found.rails, found.scores)
    if len(results) == 1:
        return words
    cut = np.concatenate([_cut(result, photo_size) for result in results])
    tiles = np.repeat(np.arange(len(results)), [len(result.candidates) for result in results])
    kept = ~_superseded(words, np.array([result.tile.view.scale for result in results])[tiles])
    words, cut, tiles = words[kept], cut[kept], tiles[kept]
    return without_twins(joined(words, cut, lambda first, second, _: tiles[first] != tiles[second]))


def _cut(result: TileResult, photo_size: tuple[int, int]) -> NDArray[np.bool_]:
    """Whether an edge of its tile cuts each. The photo's own edges hide nothing."""
    tile, outwards = result.tile, np.array([[-1], [1]])
    rails = (result.candidates.rails - tile.view.origin) * tile.view.scale
    boxes = np.stack([rails.min(axis=(1, 2)), rails.max(axis=(1, 2))], axis=1)  # (N, 2, 2)
    edges = tile.view.to_photo(tile.box + outwards)
    inner = (edges > 0) & (edges < photo_size)
    return (inner & (outwards * (boxes - tile.box) > -_SLACK)).any(axis=(1, 2))


def _superseded(words: Words, scales: Floats) -> NDArray[np.bool_]:
    """(N,): whether each was seen blurred, in a place where a closer view then found a word."""
    blurred = measure(words.rails)[1] * scales < _BLURRED
    if not blurred.any():
        return blurred
    overlaps = Overlaps.of(words.rails)
    pairs = overlaps.pairs[overlaps.covered > _SHARED]
    far, near = np.concatenate([pairs, pairs[:, ::-1]]).T
    better = (scales[near] > scales[far]) & (words.scores[near] > _LIKELY)
    return blurred & np.isin(np.arange(len(words)), far[better])
