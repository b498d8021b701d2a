"""What is known about a class. No grade is among it: `grades.py` derives those."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.people.person import Person
from convgrader.holds import Hold, HoldKind
from convgrader.intake.submission import Submission
from convgrader.marks import Mark


@dataclass(frozen=True, slots=True)
class Attempt:
    """Who handed in which work, when, and by which route."""

    id: int
    run: int  # in which it was first seen
    submission: Submission  # without its locations
    work: str  # this and the next are the `id` and the `digest` of a Work
    digest: str
    answers: int = 0  # how many exercises it seems to answer
    has_code: bool = True
    follows: tuple[int, ...] = ()  # the attempts that counted when it came; it inherits their marks
    came_after: tuple[int, ...] = ()  # the attempts of those who were its teammates when it came
    is_put_back: bool = False  # it was seen before, and is back in the place of newer work
    is_provisional: bool = False  # it could not be fetched or read, so the next try replaces it
    is_gone: bool = False  # its source has been given again without it
    lms_doubts: tuple[Hold, ...] = ()  # from the gradebook, such as that it is a draft
    later_in_lms: datetime | None = None  # when the gradebook says that something newer came
    # What staff decided about it:
    given_time: datetime | None = None
    accepted: tuple[HoldKind, ...] = ()
    chosen_in: int = 0  # staff prefer it to all that came up to this run
    is_removed: bool = False
    # For `migrations/` alone: its digests as an earlier release computed them.
    earlier_digests: Mapping[str, str] | None = None

    @property
    def time(self) -> datetime | None:
        return self.given_time or self.submission.submitted


@dataclass(frozen=True, slots=True)
class GivenMark:
    """One that has neither points nor a comment takes the earlier mark away."""

    id: int
    run: int
    attempt: int
    student: str  # for one person's adjustment or quiz; empty for a mark that goes with the work
    item: str
    mark: Mark
    replaces: str  # the identity of the mark that it replaced
    source: str  # a digest of the path of its file, or a state of nbgrader's gradebook
    place: str  # for people


@dataclass(frozen=True, slots=True)
class MarkFile:
    """The rows that a file of marks had, so that giving them again changes nothing."""

    id: int
    source: str
    name: str
    rows: tuple[tuple[str, str, str], ...]  # the student, the item, and a digest of the rest
    digest: str = ""  # of its bytes


@dataclass(frozen=True)
class ClassTerms:
    """What staff have set for the whole class."""

    deadlines: Deadlines = field(default_factory=Deadlines)
    groups: Mapping[str, str] = field(default_factory=dict)  # by student
    names: Mapping[str, str] = field(default_factory=dict)  # of the groups' members
    ids_are_groups: bool = False  # the LMS's download is of a group assignment
    in_course: Deadlines = field(default_factory=Deadlines)  # as `course.yaml` last had them
    counts_best: bool = False  # of each student's attempts, and not the latest
    roster: tuple[Person, ...] = ()
    class_list: tuple[Person, ...] = ()  # the rows of the LMS's gradebook
    listed_as: Mapping[str, str] = field(default_factory=dict)  # the id of each student's row
    excused: tuple[str, ...] = ()  # the ids of the rows that say so in place of a grade
    handed_in: tuple[str, ...] = ()  # and of those that show a submission


@dataclass
class Facts:
    attempts: dict[int, Attempt] = field(default_factory=dict)  # each by its id, in order
    marks: dict[int, GivenMark] = field(default_factory=dict)
    mark_files: dict[int, MarkFile] = field(default_factory=dict)
    terms: ClassTerms = field(default_factory=ClassTerms)

    def copy(self) -> "Facts":
        return Facts(dict(self.attempts), dict(self.marks), dict(self.mark_files), self.terms)

    def next_run(self) -> int:
        runs = [each.run for each in self.attempts.values()]
        return 1 + max([0, *runs, *(each.run for each in self.marks.values())])

    def add_attempt(self, **fields: Any) -> Attempt:
        attempt = Attempt(id=len(self.attempts) + 1, **fields)
        self.attempts[attempt.id] = attempt
        return attempt

    def amend(self, attempt_id: int, **fields: Any) -> None:
        self.attempts[attempt_id] = replace(self.attempts[attempt_id], **fields)

    def add_mark(self, **fields: Any) -> None:
        given = GivenMark(id=len(self.marks) + 1, **fields)
        self.marks[given.id] = given

    def rename_students(self, new_ids: Mapping[str, str]) -> None:
        """Let their own marks follow the members whose ids change once they hand in work."""
        for given in list(self.marks.values()):
            self.marks[given.id] = replace(given, student=new_ids.get(given.student, given.student))

    def add_mark_file(self, **fields: Any) -> None:
        file = MarkFile(id=len(self.mark_files) + 1, **fields)
        self.mark_files[file.id] = file
