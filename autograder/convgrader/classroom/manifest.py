"""`run.json`: who is in a results folder, and what its runs were given and have written."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from convgrader.classroom.class_files import Hashes
from convgrader.classroom.deadlines import TypedDeadlines
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError

Handed = tuple[str, str]
"""Digests of where a submission lay, and of what it held."""


class Listed(BaseModel):
    student: str
    score: float | None = None  # when a run last finished
    version: str = ""  # of the assignment at that time
    group: str = ""  # this and the next are as in its result
    sender: str = ""
    latest: datetime | None = None  # time of submission that any of its work has had
    holder: str = ""  # under which the ledger has its group's marks
    holders: dict[str, str] = {}  # the same for each work that it has had, by that work's digest
    came_apart: bool = False  # its work is from no LMS's download
    work: Handed | None = None
    rivals: list[Handed] = []  # all that its group handed in at that time, if there were several
    superseded: list[Handed] = []  # earlier work, from other files than the present one

    def note_work(self, work: Handed, rivals: list[Handed]) -> None:
        places, digests = zip(work, *rivals)
        replaced = [each for each in [self.work, *self.rivals] if each and each[0] not in places]
        self.superseded = [each for each in [*self.superseded, *replaced] if each[1] not in digests]
        self.work, self.rivals = work, rivals


class Manifest(BaseModel):
    format: Literal[1] = 1
    course: str
    assignment: str
    folders: dict[str, Listed] = {}
    written: Hashes | None = None  # SHA-256 of each file about the whole class
    # By a gradebook's column and a student's id there: the grades that it may have had from us.
    entered: dict[str, dict[str, list[float]]] = {}
    exports: dict[str, str] = {}  # by that column: a digest of the export that was last filled
    deadlines: TypedDeadlines = TypedDeadlines()
    groups: dict[str, str] = {}  # by student

    @classmethod
    def read(cls, file: Path, assignment: Assignment) -> Self:
        """A new one if there is no such file. Raises UsageError if it is about other grades."""
        course = assignment.course.id
        if not file.exists():
            return cls(course=course, assignment=assignment.id, written={})
        try:
            manifest = cls.model_validate_json(file.read_bytes())
        except ValidationError:
            raise UsageError("out.damaged", file) from None
        if manifest.assignment != assignment.id:
            raise UsageError("out.other-assignment", file.parent, manifest.assignment)
        if manifest.course != course:
            raise UsageError("out.other-course", file.parent, manifest.course, course)
        return manifest
