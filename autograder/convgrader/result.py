"""The one versioned record of a graded submission: `result.json`."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from convgrader.kit.findings import ExerciseResult

Confinement = Literal["landlock", "user", "none"]


class Lateness(BaseModel, frozen=True):
    """How late a submission was, and what that costs."""

    due: datetime | None  # this student's own, with any extension
    submitted: datetime | None
    penalty: float  # the share of the raw score that is lost, from 0 to 1
    reason: str  # one sentence for the student


class Result(BaseModel):
    format: Literal[1] = 1
    course: str
    assignment: str
    title: str
    student: str
    name: str = ""  # the student's name, where an LMS gave one
    seed: int
    score: float | None  # after any late penalty; None after a fault of the grader's own
    raw_score: float | None
    max_score: float
    late: Lateness | None = None
    problem: str | None = None  # why the submission could not be read
    fault: str | None = None  # what went wrong in the grader
    flags: list[str] = []  # why an instructor should look at it
    notes: list[str] = []  # for the student, about the file as a whole
    waits_for: dict[str, str] = {}  # exercises that fail while calling one that is not attempted
    file: str = ""  # the graded file, by its path within the submission
    commit: str = ""  # where the submission is a git checkout
    sandbox: Confinement
    fingerprint: str = ""  # of everything that the result depends on
    page_hash: str = ""  # of the feedback page as it was written
    output: str = ""  # what the top-level statements printed
    exercises: list[ExerciseResult]
