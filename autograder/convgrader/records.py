"""Plain data that the steps of grading hand to each other: cases, outcomes and rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from .wording import Message, Text

Status = Literal[
    "correct", "wrong", "not-attempted", "crashed", "out-of-time", "forbidden", "grader-fault"
]
ARGUMENTS_UNCHANGED = "arguments-unchanged"
"""The criterion that has no cases of its own: it looks at all the others."""

MUTATES_INPUT = "mutates-input"
"""The mistake that is observed directly instead of being inferred."""

SCENARIOS = "scenarios.py"
"""The public file whose functions drive a student's class or functions."""

Arrays = Literal["numpy", "torch"]
"""The library whose arrays an answer is given."""

TORCH, AUTOGRAD = "torch", "torch.autograd"
"""Under `forbidden`, where PyTorch may be imported: its ready-made layers, and its gradients."""

Judge = Callable[..., "tuple[Any, ...] | None"]
Index = tuple[int, ...]
Margins = tuple[tuple[int, int], tuple[int, int]]
"""The padding of a plane: (above, below), (left, right)."""

Ending = Literal["returned", "raised", "out-of-time", "crashed", "skipped"]


@dataclass(frozen=True)
class Frame:
    """A line of the student's code."""

    place: str  # "cell 7", or a file name
    line: int
    function: str = ""
    code: str = ""


@dataclass(frozen=True)
class Advice:
    """What a student is told about a named mistake, in the course's own words."""

    id: str
    title: str
    explanation: str
    hint: str
    instruction: str = ""  # what to do about it, in the imperative


@dataclass
class Outcome:
    ending: Ending = "returned"
    value: Any = None
    errors: Sequence[str] = ()  # the exception's class, then its bases
    message: Text = ""  # Python's own words, or our reason for refusing or stopping the call
    traceback: Sequence[Frame] = ()
    changed: Sequence[int] = ()  # the positions of the arguments that the call changed
    # How often each line of the student's ran, where that was asked. Empty if counting was stopped.
    line_counts: Mapping[Frame, int] | None = None

    @property
    def error_text(self) -> str:
        """The message of its error, unless that is one of ours."""
        return "" if isinstance(self.message, Message) else self.message


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    points: float
    judge: Judge | None = None
    all_parts: bool = False  # one wrong part loses all of it
    counts_lines: bool = False  # its first case is small, and the others must take no more Python


@dataclass(frozen=True)
class Pattern:
    """A mistake that is known by which criteria fail, or by its error's message."""

    mistake: str
    fails: Sequence[str] = ()
    passes: Sequence[str] = ()
    spoils: Sequence[str] = ()
    unless: Sequence[str] = ()
    error: str = ""  # a regular expression
    loses_fractions: bool = False  # its wrong results must be whole numbers


Wanted = tuple[str, Mapping[str, Sequence[Any]]]
"""The id of a finding, and what some of its values may be."""


@dataclass(frozen=True)
class NamingRule:
    """A mistake that is known by what is found about one kind of failure."""

    mistake: str
    when: Sequence[Wanted] = ()  # all of these
    unless: Sequence[str] = ()  # mistakes beside which it is not named
    like: str = ""  # in place of `when`, in a course of format 1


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
        """Return, for each part of the result, the size of the terms behind it."""

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome | None:
        """Return what code that makes all these mistakes does, or None if that is not known."""

    def formula(self, case: Case, part: int, entry: Index) -> Formula | None:
        """Return how the reference computes one entry, or None if that is not known."""

    def conditions(self, case: Case) -> Sequence[str]:
        """Return the ids of the course's conditions that the case meets."""

    def padding(self, case: Case) -> Mapping[str, Margins]:
        """Return the margins of each argument that is padded, by its name."""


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
    rules: Sequence[NamingRule] = ()
    conditions: Mapping[str, str] = field(default_factory=dict)  # a sentence for each id
    shares: Sequence[float] = ()  # of the points, kept with one slip, with two, and so on
    named_share: float = 0  # kept by any other real attempt whose mistake has a name
    unshared: Collection[int] = ()  # the variants that skip the exercise's point
    unshared_names: Collection[str] = ()  # and their mistakes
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
    arrays: Arrays = "numpy"

    def driver(self, exercise: str) -> Driver:
        return Driver(*self.drivers.get(exercise, ()))


def worth_naming(forbidden: Sequence[str]) -> list[str]:
    """Return the names but for private routes to the same functions, which versions differ in."""
    return [name for name in forbidden if "._" not in name]
