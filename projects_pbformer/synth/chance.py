"""Short names for the random draws that every stage makes."""

import math
from collections.abc import Sequence

from numpy.random import Generator


def chance(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def pick[T](rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * math.exp(rng.random() * math.log(high / low))
