"""The first stage: run the views of a photo, and zoom where they ask for it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry import Points
from ...geometry.polygons import as_complex
from ...geometry.rails import (
    RAIL_POINTS,
    Floats,
    long_sides,
    measure,
    quarter_turned,
    to_chains,
    where,
)
from ...geometry.sides import chain_areas
from ...images import Pixels
from ...images.mipmap import Mipmap
from ...tables import Table
from ..backends.network import FINE_TEXT_STRIDE, LINE_MAP_STRIDE, Answers, Network, check_finite
from ..effort import Effort
from .arcs import Arcs
from .tiles import Canvas, Pair, Tile, pack, tiles_of
from .tracing import Seeds
from .views import View, closer_views, first_views, whole

_ZOOMS = (1.0, 0.55)  # what is still fine in each round of zooms, as shares of the effort's limit
_SLACK = 6  # view pixels, by which a text may miss its tile's core
_HUGE = 200, 60  # view pixels of length or height; such a text is often found in pieces
_THINNEST, _THINNEST_SEED = 2.0, 5.0  # view pixels of height


@dataclass(frozen=True, eq=False)
class Candidates(Table):
    """The first stage's words, as (N, 2, M, 2) rails in photo pixels."""

    rails: Points
    scores: Floats

    def sound(self) -> "Candidates":
        """Without those that are inside out, or too thin to be text."""
        return self[(chain_areas(to_chains(self.rails)) > 0) & (measure(self.rails)[1] > _THINNEST)]


@dataclass(frozen=True, eq=False)
class TileResult:
    """What one tile shows: its words, and the peaks of its line map if the model has one."""

    tile: Tile
    candidates: Candidates
    peaks: Seeds


def propose(
    network: Network, photo: Mipmap, effort: Effort, only: View | None = None
) -> list[TileResult]:
    """The whole photo, and then closer where its text is fine. Or ``only`` one view."""
    views = [only] if only else first_views(photo.size, network.settings.long_side, effort)
    results, maps = _run(network, photo, views, effort)
    if only:
        return results
    if effort.back_off and _shows_huge_text(results, views[0]):
        farther = whole(photo.size, effort.back_off * views[0].scale)
        results += _run(network, photo, [farther], effort)[0]
    views = views[-1:]  # what is fine in any other is large enough in this one
    for share in _ZOOMS:
        limits = share * effort.fine, effort.zoomed
        views = [near for view in views for near in closer_views(view, maps[view], *limits)]
        more, maps = _run(network, photo, views, effort)
        results += more
    return results


def _shows_huge_text(results: list[TileResult], view: View) -> bool:
    rails = Candidates.join(each.candidates for each in results if each.tile.view is view).rails
    return bool((view.scale * np.transpose(measure(rails)) > _HUGE).any())


def _run(
    network: Network, photo: Mipmap, views: list[View], effort: Effort
) -> tuple[list[TileResult], dict[View, NDArray[np.float32]]]:
    """What each tile of these views shows, and each view's map of fine text."""
    cell, results = FINE_TEXT_STRIDE, []
    maps = {v: np.zeros((2, v.size[1] // cell, v.size[0] // cell), np.float32) for v in views}
    for canvas in pack([tile for view in views for tile in tiles_of(view)]):
        answers = network(_paint(photo, canvas))
        check_finite(answers.scores, answers.sides)
        candidates, peaks = _candidates(answers, effort), _peaks(answers, effort)
        for tile, corner in canvas.tiles:
            results.append(_in_photo(tile, tile.box[0] - corner, candidates, peaks))
            if answers.fine_text is not None:
                step = 2 if answers.maps_lines else 1
                cells = answers.fine_text[:2, *_cells(step * (tile.core - tile.box[0] + corner))]
                maps[tile.view][:, *_cells(tile.core)] = _pooled(cells, step)
    return results, maps


def _cells(box: Pair) -> tuple[slice, slice]:
    (left, top), (right, bottom) = box // FINE_TEXT_STRIDE
    return np.s_[top:bottom, left:right]


def _pooled(cells: np.ndarray, step: int) -> np.ndarray:
    return np.max([cells[:, y::step, x::step] for y in range(step) for x in range(step)], axis=0)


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


def _candidates(answers: Answers, effort: Effort) -> Candidates:
    """In canvas pixels. Their rails run as the line map says, or else along their long sides."""
    likely = answers.scores >= effort.least_score
    rails = long_sides(answers.sides[likely].astype(np.float64), RAIL_POINTS)
    if answers.fine_text is not None and answers.maps_lines:
        spines, (_, height, width) = as_complex(rails).mean(axis=1), answers.fine_text.shape
        middles = spines[:, RAIL_POINTS // 2] / LINE_MAP_STRIDE
        y, x = (
            middles.imag.clip(0, height - 1).astype(int),
            middles.real.clip(0, width - 1).astype(int),
        )
        doubled = (1, 1j) @ answers.fine_text[2:, y, x]
        across = ((spines[:, -1] - spines[:, 0]) ** 2 * doubled.conj()).real < 0
        rails = where(across & (np.divide(*measure(rails)) < 4), quarter_turned(rails), rails)
    return Candidates(rails, answers.scores[likely].astype(np.float64)).sound()


def _peaks(answers: Answers, effort: Effort) -> Seeds:
    """In canvas pixels: the cells of the line map that are likelier than any beside them."""
    cells = answers.fine_text if answers.maps_lines else None
    cells = np.zeros((4, 1, 1), np.float32) if cells is None else cells
    likely = (cells[0] > effort.least_peak) & (cells[1] > _THINNEST_SEED)
    y, x = np.nonzero(likely & (cells[0] == cv2.dilate(cells[0], np.ones((3, 3), np.uint8))))
    scores, heights, cos, sin = cells[:, y, x].astype(np.float64)
    axes = heights * np.exp(0.5j * np.arctan2(sin, cos))
    return Seeds.at(Arcs(LINE_MAP_STRIDE * (x + 0.5 + 1j * (y + 0.5)), axes, 0 * heights), scores)


def _in_photo(tile: Tile, shift: Pair, candidates: Candidates, peaks: Seeds) -> TileResult:
    """Those that lie in a tile's core. ``shift`` leads from the canvas to the tile's view."""

    def own(centres: Points) -> NDArray[np.bool_]:
        return (np.array([[-1], [1]]) * (centres[:, None] + shift - tile.core) < _SLACK).all((1, 2))

    view, rails = tile.view, candidates.rails
    words = candidates[own((rails.min(axis=(1, 2)) + rails.max(axis=(1, 2))) / 2)]
    places = np.stack([peaks.arcs.centres.real, peaks.arcs.centres.imag], axis=1)
    places, peaks = places[kept := own(places)], peaks[kept]
    arcs = Arcs(
        as_complex(view.to_photo(places + shift)), peaks.arcs.axes / view.scale, peaks.arcs.bends
    )
    return TileResult(
        tile,
        Candidates(view.to_photo(words.rails + shift), words.scores),
        Seeds.at(arcs, peaks.scores),
    )
