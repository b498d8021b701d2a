"""What separates the cases that fail in one way from those that do not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..records import Case, Suite
from .axes import Axes
from .observation import Observation, seen

_FEWEST_OTHERS = 3
_MOST_CONDITIONS = 3
_FEWEST_CASES = 2  # that each of several conditions must account for by itself
_MOST_EXCEPTIONS = 0.35  # the share of the other cases that may meet a lone condition
_LARGEST_CHANCE = 0.01  # that cases picked at random would all meet it


def separating(suite: Suite, failing: Sequence[Case], others: Sequence[Case]) -> list[Observation]:
    """Every failing case meets one of these, and few or none of the others do."""
    if len(others) < _FEWEST_OTHERS or len(failing) < _FEWEST_CASES:
        return []
    met: dict[Observation, set[Case]] = defaultdict(set)
    for case in [*failing, *others]:
        for condition in conditions_of(suite, case):
            met[condition].add(case)
    # The course's own conditions know the subject, so they win a tie.
    ordered = sorted(met, key=lambda condition: condition.key != "when")
    if len(failing) == _FEWEST_CASES:  # too few to choose among the many general conditions
        ordered = [each for each in ordered if each.key == "when"]
    decisive = [each for each in ordered if met[each].isdisjoint(others)]
    chosen: list[Observation] = []
    left = set(failing)
    while left and decisive and len(chosen) < _MOST_CONDITIONS:
        best = max(decisive, key=lambda each: len(met[each] & left))
        if len(met[best] & left) < _FEWEST_CASES:
            break
        chosen.append(best)
        left -= met[best]
    is_explained = not left and all(each.key == "when" for each in chosen[1:])
    if is_explained and len(chosen) == 1:
        return chosen
    for each in sorted([c for c in ordered if met[c] >= set(failing)], key=lambda c: len(met[c])):
        exceptions = (len(met[each]) - len(failing)) / len(others)
        chance = (len(met[each]) / (len(failing) + len(others))) ** len(failing)
        if exceptions <= _MOST_EXCEPTIONS and chance <= _LARGEST_CHANCE and not is_explained:
            return [each]
    return chosen if is_explained else []


def conditions_of(suite: Suite, case: Case) -> Iterator[Observation]:
    yield from (seen("when", each) for each in suite.oracle.conditions(case))
    for name, value in {**suite.defaults, **dict(zip(suite.parameters, case.arguments))}.items():
        if isinstance(value, np.ndarray):
            yield from _of_array(name, value, Axes.of(suite, name, value.ndim))
        elif type(value) is int:
            yield from (seen("when.equal" if value == n else "when.not", name, n) for n in (0, 1))
            yield seen("when.odd" if value % 2 else "when.even", name)
        elif isinstance(value, tuple) and len(value) == 2 and value[0] != value[1]:
            yield seen("when.entries-differ", name)
        elif isinstance(value, list):
            yield seen("when.one-entry" if len(value) == 1 else "when.several-entries", name)


def _of_array(name: str, array: np.ndarray[Any, Any], axes: Axes) -> Iterator[Observation]:
    yield seen("when.floats" if array.dtype.kind == "f" else "when.integers", name)
    if not array.flags.c_contiguous:
        yield seen("when.view", name)
    if array.ndim >= 2:
        rows, columns = (array.shape[axis] for axis in axes.plane)
        yield seen("when.square" if rows == columns else "when.not-square", name)
        if rows != columns:
            yield seen("when.tall" if rows > columns else "when.wide", name)
    for axis, length in zip(axes.names, array.shape):
        yield seen("when.single" if length == 1 else "when.several", name, axis)
