"""Listing fixed shapes, and drawing random sizes."""

from itertools import cycle
from typing import Any

from convgrader.authoring import Rng, Shape

from .windows import Pair


def between(rng: Rng, low: int, high: int) -> int:
    return low + int(rng.random() * (high - low + 1))


def unequal(rng: Rng, low: int, high: int) -> Pair:
    first, second = between(rng, low, high), between(rng, low, high - 1)
    if second >= first:
        second += 1
    return first, second


def one_of(rng: Rng, *choices: Any) -> Any:
    return choices[between(rng, 0, len(choices) - 1)]


def fixed(*shapes: Shape) -> list[Shape]:
    """Return the shapes with more channels and more filters in turn.

    Between them, any two of the batch, the channels and the filters differ. So code that takes
    one for another fails.
    """
    turns: list[Shape] = [{"channels": 3}, {"filters": 3}, {}]
    return [{**turn, **shape} for turn, shape in zip(cycle(turns), shapes)]
