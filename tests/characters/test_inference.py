from itertools import product

import numpy as np
import pytest

from projects_pbformer.characters.inference import Forest, distance_transform, pass_messages


def random_springs(random, parts):
    """From nearly slack to stiff, and at rest up to several cells away."""
    square = np.exp(random.uniform(-5, 0, (parts, 2)))
    linear = square * random.uniform(-6, 6, (parts, 2))
    return np.stack([square, linear], axis=-1).astype(np.float32)


def cost(spring, moves):
    return (spring[:, 0] * moves**2 + spring[:, 1] * moves).sum(axis=-1)


def all_placements(parents, springs, appearance):
    """Every way to place one tree, (ways, parts, xy), and the score of each."""
    parts, height, width = appearance.shape
    grid = np.array(list(product(range(width), range(height))))
    ways = grid[np.indices([len(grid)] * parts).reshape(parts, -1).T]
    scores = appearance[np.arange(parts), ways[..., 1], ways[..., 0]].sum(axis=1, dtype=float)
    for part in range(1, parts):
        scores -= cost(springs[part], ways[:, part] - ways[:, parents[part]])
    return ways, scores


@pytest.mark.parametrize("seed", range(40))
def test_scores_and_part_positions_equal_brute_force(seed):
    random = np.random.default_rng(seed)
    height, width = random.permutation([random.integers(1, 4), random.integers(1, 5)])
    trees = [[-1, *(random.integers(i) for i in range(1, n))] for n in random.integers(1, 5, 3)]
    starts = np.cumsum([0, *map(len, trees)])
    parents = [p if p < 0 else p + s for tree, s in zip(trees, starts, strict=False) for p in tree]
    springs = random_springs(random, len(parents))
    appearance = random.standard_normal((len(parents), height, width), np.float32)

    messages = pass_messages(Forest(np.array(parents)), springs, appearance.copy())

    for index, tree in enumerate(trees):
        own = slice(starts[index], starts[index + 1])
        ways, scores = all_placements(tree, springs[own], appearance[own])
        for x, y in product(range(width), range(height)):
            best = np.where((ways[:, 0] == (x, y)).all(axis=1), scores, -np.inf).argmax()
            assert messages.scores[own.start, y, x] == pytest.approx(scores[best], abs=1e-4)
            placed = messages.backtrack(np.array([index]), np.array([[x, y]]))
            assert np.array_equal(placed.locations, ways[best])


@pytest.mark.parametrize("seed", range(5))
def test_the_distance_transform_is_exact_over_long_moves(seed):
    random = np.random.default_rng(seed)
    scores = random.standard_normal((4, 13, 31), np.float32) ** 3
    springs = random_springs(random, 4)
    grid = np.indices((13, 31))[::-1].reshape(2, -1).T
    moves = grid - grid[:, None]
    expected = [(s.ravel() - cost(w, moves)).max(1) for s, w in zip(scores, springs, strict=True)]

    assert max(distance_transform(scores, springs)) > 10
    assert np.allclose(scores.reshape(4, -1), expected, atol=1e-4)


def test_the_number_of_passes_does_not_grow_with_the_grid():
    random = np.random.default_rng(0)
    springs = np.tile(np.float32([0.1, 0]), (2, 2, 1))
    for side in (20, 200):
        assert max(distance_transform(random.random((2, side, side), np.float32), springs)) <= 3


def test_taking_trees_renumbers_their_parents():
    forest, parts = Forest(np.array([-1, 0, -1, 2, 3])).take(np.array([1, 0, 1]))
    assert parts.tolist() == [2, 3, 4, 0, 1, 2, 3, 4]
    assert forest.parents.tolist() == [-1, 0, 1, -1, 3, -1, 5, 6]
