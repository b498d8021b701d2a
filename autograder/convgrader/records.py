"""Plain data that the steps of grading hand to each other: results, cases and rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Status = Literal[
    "correct", "wrong", "not-attempted", "crashed", "out-of-time", "forbidden", "grader-fault"
]
ARGUMENTS_UNCHANGED = "arguments-unchanged"
"""The criterion that has no cases of its own: it looks at all the others."""

MUTATES_INPUT = "mutates-input"
"""The mistake that is observed directly instead of being inferred."""

Judge = Callable[..., "tuple[str, Mapping[str, Any]] | None"]


Ending = Literal["returned", "raised", "out-of-time", "crashed", "skipped"]


@dataclass(frozen=True)
class Frame:
    """A line of the student's code."""

    place: str  # "cell 7", or a file name
    line: int
    function: str = ""
    code: str = ""


@dataclass(frozen=True)
class Grid:
    """One plane of an array, formatted for display."""

    label: str
    rows: tuple[tuple[str, ...], ...]
    wrong: tuple[tuple[int, int], ...] = ()
    used: tuple[tuple[int, int], ...] = ()  # the entries in the written-out sum


@dataclass(frozen=True)
class Evidence:
    """The smallest case on which a criterion failed."""

    call: str
    message: str
    inputs: tuple[Grid, ...] = ()
    outputs: tuple[Grid, ...] = ()
    working: str = ""
    traceback: tuple[Frame, ...] = ()


@dataclass(frozen=True)
class Advice:
    """What a student is told about a named mistake."""

    id: str
    title: str
    explanation: str
    hint: str


@dataclass(frozen=True)
class CriterionResult:
    name: str
    title: str
    score: float
    max_score: float
    status: Status
    summary: str = ""  # such as "3 of 7 cases fail"
    evidence: Evidence | None = None


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    score: float | None  # None after a fault of the grader's own
    max_score: float
    status: Status
    mistakes: tuple[str, ...] = ()
    advice: tuple[Advice, ...] = ()  # one for each id in `mistakes`
    observations: tuple[str, ...] = ()  # of failures that have no name
    notes: tuple[str, ...] = ()
    criteria: tuple[CriterionResult, ...] = ()
    lead: str = ""  # the criterion whose evidence is shown first
    behaviour: str = ""  # equal for unnamed failures that behave alike, else empty
    definition: Frame | None = None
    output: str = ""  # what the function printed


@dataclass
class Outcome:
    ending: Ending = "returned"
    value: Any = None
    errors: Sequence[str] = ()  # the exception's class, then its bases
    message: str = ""
    traceback: Sequence[Frame] = ()
    changed: Sequence[int] = ()  # the positions of the arguments that the call changed


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    points: float
    judge: Judge | None = None

    def result(self, score: float, status: Status, summary: str = "") -> CriterionResult:
        return CriterionResult(self.name, self.title, score, self.points, status, summary)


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
    mistake_of: Sequence[str] = ()  # for each variant
    patterns: Sequence[Pattern] = ()
    advice: Mapping[str, Advice] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.judges = {each.name: each.judge for each in self.criteria if each.judge}


@dataclass(frozen=True)
class Rules:
    course: str
    assignment: str
    exercises: Sequence[str]
    may_call: Mapping[str, Sequence[str]]  # empty for each unless a mistake is charged once
    forbidden: Sequence[str]
    packages: Sequence[str]  # that answers may import, beyond those that always work
    handout_modules: Sequence[str]
    handout_cells: Sequence[str]  # its code, without the skeletons
    cpu_seconds: float
    wall_seconds: float
    memory_mb: float
    output_kb: float
    result_mb: float
    scratch_mb: float
    submission_mb: float


def worth_naming(forbidden: Sequence[str]) -> list[str]:
    """The others are private routes to the same functions."""
    return [name for name in forbidden if "._" not in name]
