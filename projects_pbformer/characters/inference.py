"""Exact message passing (Eq. 1 and Eq. 2) for many trees at once.

The parts of all trees share one axis. A part's map is indexed from its place at rest, so a
character without deformation has all of its parts at the same index. Locations are ``(x, y)``.

Shapes: P parts, H rows, W columns, N placements of a tree, M parts of those placements.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .hog import Floats

Indices = NDArray[np.intp]

_CACHED_VALUES = 50_000  # how many scores to transform at a time


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees laid end to end. ``parents`` is (P,): an earlier part of the tree, or -1 for a root."""

    parents: Indices

    @cached_property
    def roots(self) -> Indices:
        return np.flatnonzero(self.parents < 0)

    @cached_property
    def sizes(self) -> Indices:
        return np.diff(self.roots, append=len(self.parents))

    @cached_property
    def generations(self) -> list[Indices]:
        """The roots' children, then their children, and so on."""
        found = [self.roots]
        while len(children := np.flatnonzero(np.isin(self.parents, found[-1]))):
            found.append(children)
        return found[1:]

    def take(self, trees: Indices) -> tuple["Forest", Indices]:
        """The forest of these trees, which may repeat, and the index here of each of its parts."""
        sizes = self.sizes[trees]
        moved = np.repeat(self.roots[trees] - (sizes.cumsum() - sizes), sizes)
        parts = np.arange(sizes.sum()) + moved
        return Forest(np.where(self.parents[parts] < 0, -1, self.parents[parts] - moved)), parts

    def per_part(self, values: NDArray) -> NDArray:
        """Repeat each tree's value for each of its parts."""
        return np.repeat(values, self.sizes, axis=0)

    def per_tree(self, values: NDArray) -> NDArray:
        """Sum the values of each tree's parts."""
        return np.add.reduceat(values, self.roots, axis=0)


@dataclass(frozen=True, eq=False)
class Placements:
    """N trees, with a location for each of their parts.

    Attributes:
        trees: (N,) indices of the trees.
        forest: Those trees, end to end.
        parts: (M,) each part's index in the whole forest.
        locations: (M, 2).
    """

    trees: Indices
    forest: Forest
    parts: Indices
    locations: Indices

    @property
    def displacements(self) -> Indices:
        """(M, 2): l_i - l_j of Eq. 2, and zero for a root."""
        parents = self.forest.parents
        return (self.locations - self.locations[parents]) * (parents >= 0)[:, None]


@dataclass(frozen=True, eq=False)
class Messages:
    """The outcome of :func:`pass_messages`.

    Attributes:
        scores: (P, H, W), Eq. 1: the best score of each part's subtree, with that part here.
        reach: No best child is further than this ``(x, y)`` from its parent.
    """

    forest: Forest
    springs: Floats
    scores: Floats
    reach: Indices

    def backtrack(self, trees: Indices, roots: Indices) -> Placements:
        """The best placement of (N,) trees whose roots are at (N, 2) locations.

        Eq. 2's argmax is found here, for the few that are wanted, and not stored for all.
        """
        forest, parts = self.forest.take(trees)
        locations = forest.per_part(roots)
        _, height, width = self.scores.shape
        for children in forest.generations:
            part, parent = parts[children], locations[forest.parents[children]]
            x, x_cost = self._nearby(part, parent, 0, width)
            y, y_cost = self._nearby(part, parent, 1, height)
            scores = self.scores[part[:, None, None], y[:, :, None], x[:, None]]
            scores = scores - y_cost[:, :, None] - x_cost[:, None]
            row, column = np.divmod(scores.reshape(len(part), -1).argmax(axis=1), x.shape[1])
            locations[children] = np.stack([x[:, 0] + column, y[:, 0] + row], axis=1)
        return Placements(trees, forest, parts, locations)

    def _nearby(
        self, part: Indices, parent: Indices, axis: int, size: int
    ) -> tuple[Indices, NDArray]:
        """The coordinates within reach of each parent along one axis, and the cost of each."""
        count = min(2 * self.reach[axis] + 1, size)
        here = parent[:, axis, None]
        there = (here - self.reach[axis]).clip(0, size - count) + np.arange(count)
        square, linear = self.springs[part, axis].T[..., None]
        return there, (square * (there - here) + linear) * (there - here)


def pass_messages(forest: Forest, springs: Floats, appearance: Floats) -> Messages:
    """Eq. 1 and Eq. 2, from the leaves to the roots.

    Args:
        springs: (P, xy, 2). Moving by d from the parent costs ``s[0] * d**2 + s[1] * d``, s[0] > 0.
        appearance: (P, H, W) filter responses. Overwritten with Eq. 1's scores.
    """
    reach = np.zeros(2, dtype=np.intp)
    at_once = max(1, _CACHED_VALUES // appearance[0].size)
    for generation in reversed(forest.generations):
        for start in range(0, len(generation), at_once):
            children = generation[start : start + at_once]
            messages = appearance[children]
            reach = np.maximum(reach, distance_transform(messages, springs[children]))
            for parent, message in zip(forest.parents[children], messages, strict=True):
                appearance[parent] += message
    return Messages(forest, springs, appearance, reach)


def distance_transform(scores: Floats, springs: Floats) -> tuple[int, int]:
    """Eq. 2 in place on contiguous (P, H, W) scores, by axis. Returns the longest x and y moves.

    A square is a sum of odd numbers, so a move of d is d single steps of rising cost. Each step
    is one array operation, and once a step improves nothing no later one can. The number of steps
    depends on the springs and on the range of the scores but not on H or W, so time is linear.
    Unlike a lower envelope of parabolas, this needs no loop over locations.
    """
    width = scores.shape[2]
    moved = np.empty_like(scores)
    flat, flat_moved = scores.reshape(-1), moved.reshape(-1)  # NumPy is fastest on one long run
    longest = [0, 0]
    for axis, stride in enumerate((1, width)):
        square, linear = springs[:, axis].T[..., None, None]
        edges = moved.swapaxes(0, 2 - axis)
        for sign, here, there, edge in (
            (1, flat[:-stride], flat_moved[stride:], edges[0]),
            (-1, flat[stride:], flat_moved[:-stride], edges[-1]),
        ):
            for step in range(1, len(edges)):
                np.subtract(scores, (2 * step - 1) * square + sign * linear, out=moved)
                edge[:] = -np.inf  # or it would wrap into another row or part
                if not (there > here).any():
                    break
                np.maximum(here, there, out=here)
                longest[axis] = max(longest[axis], step)
    return longest[0], longest[1]
