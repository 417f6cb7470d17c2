"""The first stage: run the views of a photo, zoom where they ask for it, and gather candidates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..geometry.rails import Floats, long_sides, measure, to_chains
from ..geometry.sides import chain_areas
from ..images import Pixels
from .effort import Effort
from .joining import joined
from .mipmap import Mipmap
from .network_io import FINE_TEXT_STRIDE, Answers, Network, check_finite
from .tiles import Canvas, Pair, Tile, pack, tiles_of
from .views import View, closer_views, first_views, whole
from .words import RAIL_POINTS, Overlaps, Words, without_twins

_ZOOMS = (1.0, 0.55)  # what is still fine in each round of zooms, as shares of the effort's limit
_SLACK = 6  # view pixels, by which a text may miss its tile's core, or an edge that cuts it
_BLURRED = 14.0  # view pixels of height; a closer view outlines such a text better
_SHARED, _LIKELY = 0.5, 0.6  # the least overlap and score of the candidate that it gives way to
_HUGE = 200, 60  # view pixels of length or height; such a text is often found in pieces
_THINNEST = 2.0  # view pixels; the first stage has never learned to outline a thinner text


@dataclass(frozen=True, eq=False)
class _Sighting:
    """One tile's candidates, whether an edge of the tile cuts each, and its view's scale."""

    words: Words
    cut: NDArray[np.bool_]
    scale: float


def propose(network: Network, photo: Mipmap, effort: Effort) -> Words:
    """Candidates from the whole photo, from afar if its text is huge, and from near if fine."""
    views = first_views(photo.size, network.settings.long_side, effort)
    sightings, maps = _run(network, photo, views, effort)
    if effort.back_off and _shows_huge_text(sightings, views[0]):
        farther = whole(photo.size, effort.back_off * views[0].scale)
        sightings += _run(network, photo, [farther], effort)[0]
    views = views[-1:]  # what is fine in any other is large enough in this one
    for share in _ZOOMS:
        views = [
            near
            for view in views
            for near in closer_views(view, maps[view], share * effort.fine, effort.zoomed)
        ]
        more, maps = _run(network, photo, views, effort)
        sightings += more
    return _gather(sightings)


def propose_in(network: Network, photo: Mipmap, view: View, effort: Effort) -> Words:
    """Candidates from one view alone."""
    return _gather(_run(network, photo, [view], effort)[0])


def _shows_huge_text(sightings: list[_Sighting], view: View) -> bool:
    rails = Words.join(each.words for each in sightings if each.scale == view.scale).rails
    return bool((view.scale * np.transpose(measure(rails)) > _HUGE).any())


def _run(
    network: Network, photo: Mipmap, views: list[View], effort: Effort
) -> tuple[list[_Sighting], dict[View, NDArray[np.float32]]]:
    """What each tile of these views shows, and each view's map of fine text."""
    cell, sightings = FINE_TEXT_STRIDE, []
    maps = {v: np.zeros((2, v.size[1] // cell, v.size[0] // cell), np.float32) for v in views}
    for canvas in pack([tile for view in views for tile in tiles_of(view)]):
        answers = network(_paint(photo, canvas))
        for tile, corner, sighting in _sightings(answers, canvas, photo, effort.least_score):
            sightings.append(sighting)
            if answers.fine_text is not None:
                if len(answers.fine_text) == 4:
                    cells = answers.fine_text
                    cells = cells[:2].reshape(2, cells.shape[1] // 2, 2, -1, 2).max(axis=(2, 4))
                    answers = answers._replace(fine_text=cells * np.array([1, 0.72])[:, None, None])
                on_canvas = _cells(tile.core - tile.box[0] + corner)
                maps[tile.view][_cells(tile.core)] = answers.fine_text[on_canvas]
    return sightings, maps


def _cells(box: Pair) -> tuple[slice, ...]:
    (left, top), (right, bottom) = box // FINE_TEXT_STRIDE
    return np.s_[:, top:bottom, left:right]


def _paint(photo: Mipmap, canvas: Canvas) -> Pixels:
    def warp(tile: Tile, size: tuple[int, int]) -> Pixels:
        shift = -tile.view.origin * tile.view.scale - tile.box[0]
        return photo.warp(np.column_stack([tile.view.scale * np.eye(2), shift]), size)

    if len(canvas.tiles) == 1:
        return warp(canvas.tiles[0][0], canvas.size)
    rgb = np.empty((*canvas.size[::-1], 3), np.uint8)
    rgb[:] = np.tile(np.array(photo.ground, np.uint8), (canvas.size[0], 1))
    for tile, (x, y) in canvas.tiles:
        width, height = tile.size.tolist()
        rgb[y : y + height, x : x + width] = warp(tile, (width, height))
    return rgb


def _sightings(
    answers: Answers, canvas: Canvas, photo: Mipmap, least_score: float
) -> Iterator[tuple[Tile, Pair, _Sighting]]:
    """Share out a canvas's answers among its tiles."""
    check_finite(answers.scores, answers.sides)
    likely = answers.scores >= least_score
    rails = long_sides(answers.sides[likely].astype(np.float64), RAIL_POINTS)
    sound = (chain_areas(to_chains(rails)) > 0) & (measure(rails)[1] > _THINNEST)
    rails, scores = rails[sound], answers.scores[likely][sound].astype(np.float64)
    boxes = np.stack([rails.min(axis=(1, 2)), rails.max(axis=(1, 2))], axis=1)  # (N, 2, 2)
    outwards = np.array([[-1], [1]])
    for tile, corner in canvas.tiles:
        shift = tile.box[0] - corner  # from the canvas to the view
        centres = boxes.mean(axis=1, keepdims=True) + shift
        own = (outwards * (centres - tile.core) < _SLACK).all(axis=(1, 2))
        # The photo's own edges cut nothing that another tile could show.
        edges = tile.view.to_photo(tile.box + outwards)
        inner = (edges > 0) & (edges < photo.size)
        cut = (inner & (outwards * (boxes[own] + shift - tile.box) > -_SLACK)).any(axis=(1, 2))
        words = Words.proposed(tile.view.to_photo(rails[own] + shift), scores[own])
        yield tile, corner, _Sighting(words, cut, tile.view.scale)


def _gather(sightings: list[_Sighting]) -> Words:
    """One candidate for each text that several tiles show, in whole or in pieces."""
    words = Words.join(sighting.words for sighting in sightings)
    if len(sightings) == 1:
        return words
    cut = np.concatenate([sighting.cut for sighting in sightings])
    tiles = np.repeat(np.arange(len(sightings)), [len(sighting.cut) for sighting in sightings])
    kept = ~_superseded(words, np.array([sighting.scale for sighting in sightings])[tiles])
    words, cut, tiles = words[kept], cut[kept], tiles[kept]
    return without_twins(joined(words, cut, lambda first, second, _: tiles[first] != tiles[second]))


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
