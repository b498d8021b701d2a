"""What a platform can do: recognise a download, fill a gradebook, return feedback.

A module in this folder that sets `PLATFORM` is found by `registry.py`, with no other edit.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.exports import ClassRun
from convgrader.classroom.groups.members import Member
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.people.person import Person
from convgrader.classroom.standings import Standing
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.intake.folders import Download, Found
from convgrader.intake.submission import Submission


class Receipt(NamedTuple):
    """What a platform has been given, or is to be given."""

    line: str  # empty if there is nothing to upload
    warnings: Sequence[str] = ()


class Gradebook(Protocol):
    upload: str  # the file in the output folder that it is written to, if any

    def fill(self, run: ClassRun, replace_grades: bool) -> Receipt:
        """Enter the grades."""


@runtime_checkable
class ClassList(Protocol):
    """A gradebook that lists the whole class."""

    people: Sequence[Person]

    def ids(self) -> set[str]:
        """Return the students' ids, of the kind that the platform's download uses."""

    def lookalikes(self, submissions: Sequence[Submission]) -> dict[str, str]:
        """Map each id that has no row, but resembles another submission's id, to that id."""

    def listed_as(self, submissions: Sequence[Submission]) -> dict[str, str]:
        """Return the id of each student's row, for those who have exactly one."""

    def excused(self) -> list[str]:
        """Return the ids of the rows that say so in place of a grade."""

    def handed_in(self) -> list[str]:
        """Return the ids of the rows that show a submission."""

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Return the submissions with the times, and the doubts, that the gradebook has."""

    def groups(self, submissions: Sequence[Submission], earlier: Collection[str]) -> dict[str, str]:
        """Return each student's group, if it lists them. `earlier` are known names of groups."""

    def names_groups(self, submissions: Sequence[Submission]) -> bool:
        """Return True if the ids in the submissions' download are those of groups."""

    def identify(
        self, students: Sequence[str], submissions: Sequence[Submission], are_ours: bool
    ) -> list[Member]:
        """Return the students as members, with ids of the kind that `submissions` have.

        Unless `are_ours`, `students` may be ids from any column.
        """


class Register(Protocol):
    """A platform whose own commands grade too, so that it and `grade` share one store."""

    place: str  # by which a results folder finds it again

    def opened(self, tell: Callable[[str], None]) -> AbstractContextManager[ClassRecords]:
        """Lock the shared store, and take in the due date that staff set on the platform."""

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]: ...

    def take_collected(self, records: ClassRecords, given: Sequence[Path] = ()) -> None:
        """Store the work that the platform has collected, unless it is among the `given` paths."""

    def entries(self, records: ClassRecords, standings: Sequence[Standing]) -> list[MarkEntry]:
        """Return the marks that staff have typed there since they were last taken."""


def take_news(register: Register, records: ClassRecords) -> None:
    """Add what was collected or typed on the platform since its last command."""
    register.take_collected(records)
    records.take_marks(register.entries(records, records.standings()))


@dataclass(frozen=True)
class CiOutputs:
    junit: Path | None = None
    summary: Path | None = None
    annotations: bool = False
    gradescope: Path | None = None


class Destinations:
    """Where one run's feedback goes. No file may spoil an input or another output."""

    def __init__(
        self, options: CiOutputs, output: OutputFolder, inputs: Sequence[Path], count: int
    ) -> None:
        """Start with no file claimed. `count` is the number of students whom the run is about."""
        self.options, self.output, self._inputs, self.count = options, output, inputs, count
        self._taken: dict[Path, str] = {}

    def claim(self, option: str, given: Path, is_ours: Callable[[bytes], bool] | None) -> None:
        """Reserve the file that an option names.

        Raises UsageError if it cannot be written safely. Without `is_ours`, it is a Markdown file
        that is appended to.
        """
        path = given.resolve()
        if path.is_dir():
            raise UsageError("file.is-folder", option, given)
        if any(parent.is_file() for parent in path.parents):
            raise UsageError("file.blocked", option, given)
        if any(path.is_relative_to(each) for each in self._inputs):
            raise UsageError("file.is-input", option, given)
        if not is_ours and path.exists() and path.suffix.lower() not in ("", ".md", ".txt"):
            raise UsageError("file.no-markdown", option, given)
        if other := self._taken.get(path, "--out" if self.output.owns(path) else ""):
            raise UsageError("file.taken", option, given, other)
        if is_ours and path.is_file() and (old := path.read_bytes()) and not is_ours(old):
            raise UsageError("file.not-ours", option, given)
        self._taken[path] = option


class Platform:
    """The base class of every platform. A subclass overrides what its platform has."""

    name = ""
    rank = 0  # downloads are offered to the lowest first; raise it where the signs are weak
    gradebook_name = ""  # what its users call that file
    gradebook_suffix = ""  # where it is no CSV file
    has_times_in_its_gradebook = False  # and not in its download
    starter_workflow = staff_workflow = ""  # the paths of its CI files

    def recognise(self, download: Download) -> Found | None:
        return None

    def open_gradebook(
        self, path: Path, assignment: Assignment, column: str | None
    ) -> Gradebook | None:
        """Return the gradebook at `path`, or None if the file is not this platform's."""
        return None

    def read_class_list(self, path: Path) -> list[Person] | None:
        """Return the students in an export, or None if the file is not this platform's."""
        return None

    def open_register(
        self,
        paths: Sequence[Path],
        assignment: Assignment,
        gradebook: Gradebook | None,
        place: str | None,
    ) -> Register | None:
        """Return the platform's register if this run is to share it, or else None.

        `place` is that of the register which the results folder has used before.
        """
        return None

    def claim_feedback(self, submissions: Sequence[Submission], to: Destinations) -> None:
        """Raise UsageError if the feedback could not be returned. This runs before any grading."""

    def return_feedback(self, run: ClassRun, to: Destinations) -> Receipt | None:
        """Write the feedback for this platform. Return a receipt if there is a file to upload."""
        return None
