"""Plain data that the steps of grading hand to each other: results, cases and rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

Status = Literal[
    "correct", "wrong", "not-attempted", "crashed", "out-of-time", "forbidden", "grader-fault"
]
ARGUMENTS_UNCHANGED = "arguments-unchanged"
"""The criterion that has no cases of its own: it looks at all the others."""

MUTATES_INPUT = "mutates-input"
"""The mistake that is observed directly instead of being inferred."""

SCENARIOS = "scenarios.py"
"""The public file whose functions drive a student's class or functions."""

Judge = Callable[..., "tuple[str, Mapping[str, Any]] | None"]
Index = tuple[int, ...]
Margins = tuple[tuple[int, int], tuple[int, int]]
"""The padding of a plane: (above, below), (left, right)."""

Harm = Literal["none", "values", "form"]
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
    used: tuple[tuple[int, int], ...] = ()  # the entries that the right sum reads
    read: tuple[tuple[int, int], ...] = ()  # those that the student's reads
    padding: Margins = ((0, 0), (0, 0))
    is_beside: bool = False  # it belongs next to the grid before it


@dataclass(frozen=True)
class Evidence:
    """The smallest case on which a criterion failed."""

    call: str
    message: str
    inputs: tuple[Grid, ...] = ()
    outputs: tuple[Grid, ...] = ()
    working: str = ""  # one wrong entry, where it is not given in `terms`
    traceback: tuple[Frame, ...] = ()
    sizes: tuple[str, ...] = ()  # of each array argument, in words
    remarks: tuple[str, ...] = ()  # on the result as a whole
    variables: tuple[str, ...] = ()  # what the names in the line that raised held
    entry: str = ""  # the one that `terms` is about, such as "dx[0, 1]"
    terms: tuple[tuple[str, ...], ...] = ()  # the right sum, and any of the student's; totals last
    differences: tuple[str, ...] = ()  # between the two, in words


@dataclass(frozen=True)
class Computed:
    """The student's own sum for one wrong entry, as a Python expression in the arguments."""

    shapes: Mapping[str, Index] = field(hash=False)
    settings: Mapping[str, Any] = field(hash=False)
    part: str
    entry: Index
    sum: str


@dataclass(frozen=True)
class Advice:
    """What a student is told about a named mistake."""

    id: str
    title: str
    explanation: str
    hint: str
    instruction: str = ""  # what to do about it, in the imperative


@dataclass(frozen=True)
class CriterionResult:
    name: str
    title: str
    score: float
    max_score: float
    status: Status
    summary: str = ""  # such as "3 of 7 cases fail"
    evidence: Evidence | None = None
    credit: float = 0  # how much of the score is a slip's share
    same_as: str = ""  # the criterion that shows the cause of this one's failure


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
    behaviour: str = ""  # equal for wrong functions that compute the same; may be empty
    definition: Frame | None = None
    has_syntax_error: bool = False  # so it could not be run
    output: str = ""  # what the function printed
    instruction: str = ""  # that of the mistake which the leading case shows, if it is named
    source: tuple[tuple[int, str], ...] = ()  # its numbered lines, where it lost points
    computed: Computed | None = None


VARIABLE_KINDS = ("array", "int", "tuple", "list", "float", "none")


class Variable(NamedTuple):
    """What a local name held when an error was raised."""

    name: str
    kind: str  # one of `VARIABLE_KINDS`
    numbers: Index  # an array's shape, a list's length, or the value


@dataclass
class Outcome:
    ending: Ending = "returned"
    value: Any = None
    errors: Sequence[str] = ()  # the exception's class, then its bases
    message: str = ""
    traceback: Sequence[Frame] = ()
    changed: Sequence[int] = ()  # the positions of the arguments that the call changed
    variables: Sequence[Variable] = ()  # of the student's function that raised
    arrays: Sequence[Variable] = ()  # of the exercise's own function, at that moment
    # How often each line of the student's ran, where that was asked. Empty if counting was stopped.
    line_counts: Mapping[Frame, int] | None = None


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    points: float
    judge: Judge | None = None
    all_parts: bool = False  # one wrong part loses all of it
    counts_lines: bool = False  # its first case is small, and the others must take no more Python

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
    finding: str = ""  # if set, it is something that step 5 finds, and it moves no points
    is_whole: bool = False  # its wrong results have lost their fractions


@dataclass(eq=False)
class Case:
    criterion: str
    arguments: tuple[Any, ...]
    expected: Outcome
    simple: bool = False  # its numbers can be added up by hand, so they may also match by chance
    example: bool = False  # it is printed in the handout
    drawn: bool = False  # its shape is random
    shape: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        self.size = sum([value.size for value in self.arguments if isinstance(value, np.ndarray)])


class Term(NamedTuple):
    """A product. Its factors count through the entries of all a call's arrays, in order."""

    coefficient: float
    factors: Index = ()
    # If there is a winner, the term counts only where that entry wins against these others.
    winner: int | None = None
    beats: Index = ()
    ties: Index = ()  # it may also equal these


class Formula(NamedTuple):
    """How one entry of a result follows from the arguments."""

    terms: tuple[Term, ...]
    combine: str = "sum"  # or "max", or "min"
    ending: str = ""  # what is done to it afterwards: a key of `ENDINGS`
    truncated: Index = ()  # the entries that lose their fractions before they are used


class Oracle(Protocol):
    """What only the solutions know. The grader computes it; the self-check looks it up."""

    def magnitudes(self, case: Case) -> Sequence[float]:
        """For each part of the result, the size of the terms behind it."""

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome | None:
        """What code that makes all these mistakes does, or None if that is not known."""

    def formula(self, case: Case, part: int, entry: Index) -> Formula | None:
        """How the reference computes one entry, or None if that is not known."""

    def conditions(self, case: Case) -> Sequence[str]:
        """Those that the course names and the case meets, such as "the padding is 0"."""

    def padding(self, case: Case) -> Mapping[str, Margins]:
        """For each argument that is padded."""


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
    axes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of arguments and parts
    simpler: Callable[[Case], Sequence[Case]] = lambda case: ()  # to show a failure on
    by_value: Collection[int] = ()  # the variants whose numbers give them away, wherever they land
    shares: Sequence[float] = ()  # of the points, kept with one slip, with two, and so on
    unshared: Collection[int] = ()  # the variants that skip the exercise's point
    # How a variant spoils each part on other cases of this one's shape, where that is known.
    usual_harm: Callable[[int, Case], Sequence[Harm] | None] = lambda variant, case: None
    scenario: str = ""  # the function that the cases are given to, if not the student's own

    def __post_init__(self) -> None:
        self.judges = {each.name: each.judge for each in self.criteria if each.judge}


class Driver(NamedTuple):
    """How an exercise's answer is called, and its result taken apart."""

    scenario: str = ""  # a function in `SCENARIOS`
    uses: Sequence[str] = ()  # the exercises that it is given before a case's arguments
    keys: Sequence[str] = ()  # of the parts, where they come in a dict
    counted: Sequence[str] = ()  # the criteria on whose cases lines are counted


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
    given_cells: Sequence[str] = ()  # code that answers may call
    scenarios: str = ""  # the text of that file
    drivers: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def driver(self, exercise: str) -> Driver:
        return Driver(*self.drivers.get(exercise, ()))


def worth_naming(forbidden: Sequence[str]) -> list[str]:
    """The others are private routes to the same functions."""
    return [name for name in forbidden if "._" not in name]
