"""A picture's labels as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points, resample
from ..geometry.rails import RAIL_POINTS, half_turned, to_chains, where
from ..geometry.sides import chain_areas, find_chains
from ..labels import Label
from ..layout import line_rails, link_words
from ..synth import Inscription

_LEVEL = np.radians(35)  # a word of a photo that is this near to level is taken as upright
_LONG = 8  # a text's length over its thickness, from which it counts as long
# The least height over width of a word that runs down, by its count of letters. 0 is unknown.
_TALL = {0: 2.0, 1: np.inf, 2: 2.2}
_TALL_WORD = 1.3


@dataclass(frozen=True, eq=False)
class Outlines:
    """T labelled texts.

    Attributes:
        chains: (T, 4, M, 2), as from :func:`~projects_pbformer.geometry.sides.find_chains`.
            The first runs along the text, and is its top if its direction is known.
        ignored: (T,) whether each is a don't-care region.
        directions: (T, 2) from each text's left to its right, as it is read. Zero if unknown.
    """

    chains: Points
    ignored: NDArray[np.bool_]
    directions: Points

    @classmethod
    def of_labels(cls, labels: Sequence[Label]) -> Self:
        polygons = [_box(x.polygon) if x.degenerate else x.polygon for x in labels]
        chains = _stack([find_chains(polygon)[None] for polygon in polygons])
        runs = (chains[:, :, -1] - chains[:, :, 0]) @ (1, 1j)
        runs = runs - np.roll(runs, 2, axis=1)  # (T, 4): from each side's start towards its end
        rows, level = np.arange(len(runs)), np.abs(np.angle(runs)).argmin(axis=1)
        tall = [_TALL.get(len(x.text.strip("#")), _TALL_WORD) for x in labels]
        runs_down = np.abs(runs[rows, (level + 1) % 4]) / tall > np.abs(runs[rows, level])
        tops = (level + runs_down) % 4
        upright = np.abs(np.angle(runs[rows, tops])) < _LEVEL
        chains = chains[rows[:, None], (tops[:, None] + np.arange(4)) % 4]
        return cls(
            chains, np.array([not x.usable for x in labels], bool), np.outer(upright, (1, 0))
        )

    @classmethod
    def of_boxes(cls, corners: Points) -> Self:
        """From (T, 4, 2) corners, clockwise from each text's top left."""
        chains = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)
        return cls(chains, np.zeros(len(corners), bool), corners[:, 1] - corners[:, 0])

    @classmethod
    def of_rendered(cls, texts: Sequence[Inscription]) -> Self:
        rails = [text.rails for text in texts]
        chains = [to_chains(pair[None]) for pair in rails]
        directions = [top[-1] - top[0] for top, _ in rails]
        return cls(_stack(chains), np.zeros(len(texts), bool), np.reshape(directions, (-1, 2)))

    def __len__(self) -> int:
        return len(self.chains)

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(self.chains[kept], self.ignored[kept], self.directions[kept])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            _stack([self.chains, other.chains]),
            np.concatenate([self.ignored, other.ignored]),
            np.concatenate([self.directions, other.directions]),
        )

    @property
    def rings(self) -> Points:
        """(T, 4M, 2) polygons, in which some points are repeated."""
        return self.chains.reshape(len(self), 4 * self.chains.shape[2], 2)

    def rails(self, points: int = RAIL_POINTS) -> Points:
        """(T, 2, points, 2)."""
        return resample(np.stack([self.chains[:, 0], self.chains[:, 2, ::-1]], axis=1), points)

    def lines(self, groups: Sequence[int | None] = ()) -> Self:
        """The lines that they make: by their ``groups`` if all have one, or else by geometry."""
        words = self[~self.ignored]
        if not len(words):
            return words
        rails, numbers = (
            words.rails(),
            [g for g, x in zip(groups, self.ignored, strict=False) if not x],
        )
        if numbers and None not in numbers:
            lines = [_in_turn(rails, np.flatnonzero(np.array(numbers) == n)) for n in set(numbers)]
        else:
            lines = link_words(rails)
        order, backwards = np.divmod(np.concatenate(lines), 2)
        rails = where(backwards, half_turned(rails[order]), rails[order])
        counts = np.array([len(line) for line in lines])
        starts = counts.cumsum() - counts
        # A line that runs against its words, or in which any has no known direction, has none.
        known = np.minimum.reduceat(words.directions[order].any(axis=1) & (backwards == 0), starts)
        directions = words.directions[order[starts]] * known[:, None]
        return type(self)(
            to_chains(line_rails(rails, counts)), np.zeros(len(lines), bool), directions
        )

    @cached_property
    def boxes(self) -> Points:
        """(T, 2, 2): the least and the greatest x and y."""
        return np.stack([self.rings.min(axis=1), self.rings.max(axis=1)], axis=1)

    @cached_property
    def thicknesses(self) -> NDArray[np.float64]:
        """As :func:`~projects_pbformer.geometry.thickness`."""
        perimeters = np.linalg.norm(np.diff(self.chains, axis=2), axis=-1).sum(axis=(1, 2))
        return 2 * chain_areas(self.chains) / perimeters

    def draw(self, count: int, rng: Generator) -> Self:
        """Some at random. Long ones are rare and hard, so they come up more often."""
        if not count:
            return self[:0]
        odds = (chain_areas(self.chains) / self.thicknesses**2 / _LONG).clip(1, 4)
        return self[rng.choice(len(self), count, p=odds / odds.sum())]

    def labels(self) -> list[Label]:
        pairs = zip(self.rings, self.ignored.tolist(), strict=True)
        return [Label(r[(r != np.roll(r, 1, axis=0)).any(axis=1)], ignored=i) for r, i in pairs]

    def moved(self, matrix: NDArray[np.float64]) -> Self:
        """After a (2, 3) affine map that doesn't mirror."""
        linear = matrix[:, :2].T
        return type(self)(
            self.chains @ linear + matrix[:, 2], self.ignored, self.directions @ linear
        )

    def within(self, size: tuple[int, int], most_cut: float) -> Self:
        """Those that show in a frame. One that it cuts by more than a share becomes ignored."""
        low, high = self.boxes.swapaxes(0, 1)
        shown = (high > 0).all(axis=1) & (low < size).all(axis=1)
        crossing = shown & ((low < 0) | (high > size)).any(axis=1)
        shapes, ignored = shapely.polygons(self.rings[crossing]), self.ignored.copy()
        inside = shapely.area(shapely.clip_by_rect(shapes, 0, 0, *size))
        ignored[crossing] |= inside < (1 - most_cut) * shapely.area(shapes)
        return replace(self, ignored=ignored)[shown]


def _in_turn(rails: Points, words: NDArray[np.intp]) -> list[int]:
    """One line's words, as :func:`~projects_pbformer.layout.link_words` gives them."""
    heading = (rails[words, :, -1] - rails[words, :, 0]).sum(axis=(0, 1))
    return (2 * words[(rails[words].mean(axis=(1, 2)) @ heading).argsort()]).tolist()


def _box(polygon: Points) -> Points:
    (left, top), (right, bottom) = polygon.min(axis=0) - 0.5, polygon.max(axis=0) + 0.5
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _stack(groups: list[Points]) -> Points:
    """Join (T, 4, M, 2) chains of several M, by repeating the last points of the shorter."""
    points = np.arange(max((group.shape[2] for group in groups), default=2))
    padded = [group[:, :, np.minimum(points, group.shape[2] - 1)] for group in groups]
    return np.concatenate([np.empty((0, 4, len(points), 2)), *padded])
