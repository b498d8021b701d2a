"""The cases of one exercise with their expected results, whether drawn now or frozen earlier."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .calling import Outcome
from .findings import Advice

ARGUMENTS_UNCHANGED = "arguments-unchanged"
"""The criterion that has no cases of its own: it looks at all the others."""

MUTATES_INPUT = "mutates-input"
"""The mistake that is observed directly instead of being inferred."""

Judge = Callable[..., "tuple[str, Mapping[str, Any]] | None"]


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    points: float
    judge: Judge | None = None


@dataclass(frozen=True)
class Pattern:
    mistake: str
    fails: Sequence[str]
    passes: Sequence[str]
    spoils: Sequence[str]
    unless: Sequence[str]
    error: str = ""  # if set, the pattern is an error message that gives the mistake away


@dataclass(eq=False)
class Case:
    criterion: str
    arguments: tuple[Any, ...]
    expected: Outcome
    simple: bool = False  # its numbers can be added up by hand, so they may also match by chance
    example: bool = False  # it is printed in the handout
    drawn: bool = False  # its shape is random
    shape: Mapping[str, Any] | None = None

    @property
    def size(self) -> int:
        return sum([value.size for value in self.arguments if isinstance(value, np.ndarray)])


@dataclass(frozen=True)
class Term:
    """A product, or a single argument, that is added into every entry of a result.

    `table[j][entry]` says how flat entry `j` of argument `last` contributes to `entry`: with
    1 + the flat index of its partner in argument `first`, or by itself where there is no `first`.
    It is 0 where there is no contribution.
    """

    first: int | None
    last: int
    table: NDArray[Any]


class Oracle(Protocol):
    """What only the solutions know. The grader computes it; the self-check looks it up."""

    def magnitudes(self, case: Case) -> Sequence[float]:
        """For each part of the result, the size of the terms behind it."""

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome | None:
        """What code that makes all these mistakes does, or None if that is not known."""

    def terms(self, case: Case, part: int) -> Sequence[Term]: ...


@dataclass
class Suite:
    name: str
    parameters: Sequence[str]
    defaults: Mapping[str, Any]
    parts: Mapping[str, float]  # the weight of each separately scored result; {"": 1} for one
    criteria: Sequence[Criterion]
    cases: Sequence[Case]
    oracle: Oracle
    variants: Sequence[str] = ()  # the mistake that each variant makes
    patterns: Sequence[Pattern] = ()
    advice: Mapping[str, Advice] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.judges = {each.name: each.judge for each in self.criteria if each.judge}
