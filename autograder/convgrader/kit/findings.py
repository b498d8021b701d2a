"""What the grader found in one exercise, as plain data that every output renders."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Status = Literal[
    "correct", "wrong", "not-attempted", "crashed", "out-of-time", "forbidden", "grader-fault"
]


@dataclass
class Frame:
    """A line of the student's code."""

    place: str  # "cell 7", or a file name
    line: int
    function: str = ""
    code: str = ""


@dataclass
class Grid:
    """One plane of an array, formatted for display."""

    label: str
    rows: list[list[str]]
    wrong: list[tuple[int, int]] = field(default_factory=list)
    used: list[tuple[int, int]] = field(default_factory=list)  # the entries in the written-out sum


@dataclass
class Evidence:
    """The smallest case on which a criterion failed."""

    call: str
    message: str
    inputs: list[Grid] = field(default_factory=list)
    outputs: list[Grid] = field(default_factory=list)
    working: str = ""
    traceback: list[Frame] = field(default_factory=list)


@dataclass
class Advice:
    """What a student is told about a named mistake."""

    id: str
    title: str
    explanation: str
    hint: str


@dataclass
class CriterionResult:
    name: str
    title: str
    score: float
    max_score: float
    status: Status
    summary: str = ""  # such as "3 of 7 cases fail"
    evidence: Evidence | None = None


@dataclass
class ExerciseResult:
    name: str
    score: float | None  # None after a fault of the grader's own
    max_score: float
    status: Status
    mistakes: list[str] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)  # one for each id in `mistakes`
    observations: list[str] = field(default_factory=list)  # of failures that have no name
    notes: list[str] = field(default_factory=list)
    criteria: list[CriterionResult] = field(default_factory=list)
    lead: str = ""  # the criterion whose evidence is shown first
    behaviour: str = ""  # equal for unnamed failures that behave alike, else empty
    definition: Frame | None = None
    output: str = ""  # what the function printed
