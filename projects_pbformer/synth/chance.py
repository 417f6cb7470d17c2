"""Short names for the random draws that every stage makes."""

import math
from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")


def chance(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * math.exp(rng.random() * math.log(high / low))
