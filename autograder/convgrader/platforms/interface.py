"""What a platform can do: recognise a download, fill a gradebook, return feedback.

A module in this folder that sets `PLATFORM` is found by `registry.py`, with no other edit.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.groups.members import Member
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.marking.ledger import Ledger
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.intake.folders import Download, Found
from convgrader.intake.submission import Submission
from convgrader.result import Lateness


class Receipt(NamedTuple):
    """What a platform has been given, or is to be given."""

    line: str  # empty if there is nothing to upload
    warnings: Sequence[str] = ()


class Gradebook(Protocol):
    upload: str  # the file in the output folder that it is written to, if any

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        """The submissions, with the times that the gradebook has for them."""

    def fill(self, run: ClassRun, replace_grades: bool) -> Receipt:
        """Enter the grades."""


@runtime_checkable
class ClassList(Protocol):
    """A gradebook that lists the whole class."""

    def ids(self) -> set[str]:
        """Those that the platform's download uses."""

    def groups(self, submissions: Sequence[Submission], earlier: Collection[str]) -> dict[str, str]:
        """Each student's group, if it lists them. `earlier` are names known to be groups'."""

    def names_groups(self, submissions: Sequence[Submission]) -> bool:
        """Whether the ids of their download are those of groups."""

    def identify(
        self, students: Sequence[str], submissions: Sequence[Submission], are_ours: bool
    ) -> list[Member]:
        """With ids of the kind that `submissions` have. Unless `are_ours`, any column's will do."""


class Register(Protocol):
    """A platform's own record of due dates and marks, with which every output must agree."""

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]: ...

    def adopt(self, due: str | None, penalty: str | None, extensions: Path | None) -> Deadlines:
        """Those on record, with what the command gives in their place."""

    def lateness(self, submission: Submission, points: float) -> Lateness | None: ...

    def entries(
        self, students: Mapping[str, str], submissions: Sequence[Submission], ledger: Ledger
    ) -> list[MarkEntry]:
        """Its marks for the student of each folder. `submissions` are those of this run."""

    def warnings(self, run: ClassRun) -> list[str]: ...


@dataclass(frozen=True)
class CiOutputs:
    junit: Path | None = None
    summary: Path | None = None
    annotations: bool = False
    gradescope: Path | None = None


class Destinations:
    """Where one run's feedback goes. No file may spoil an input or another output."""

    def __init__(self, options: CiOutputs, output: OutputFolder, inputs: Sequence[Path]) -> None:
        self.options, self.output, self._inputs = options, output, inputs
        self._taken: dict[Path, str] = {}

    def claim(self, option: str, given: Path, is_ours: Callable[[bytes], bool] | None) -> None:
        """Raises UsageError. Without `is_ours`, it is a Markdown file that is appended to."""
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
    """Each overrides what it has."""

    name = ""
    rank = 0  # downloads are offered to the lowest first; raise it where the signs are weak
    gradebook_name = ""  # what its users call that file
    gradebook_suffix = ""  # where it is no CSV file
    starter_workflow = staff_workflow = ""  # the paths of its CI files

    def recognise(self, download: Download) -> Found | None:
        return None

    def open_gradebook(
        self, path: Path, assignment: Assignment, column: str | None
    ) -> Gradebook | None:
        """None if the file is not this platform's."""
        return None

    def open_register(
        self, paths: Sequence[Path], assignment: Assignment, gradebook: Gradebook | None
    ) -> Register | None:
        return None

    def claim_feedback(self, submissions: Sequence[Submission], to: Destinations) -> None:
        """Before anyone is graded, raise UsageError if their feedback could not be returned."""

    def return_feedback(self, run: ClassRun, to: Destinations) -> Receipt | None:
        """Gives a receipt where there is a file to upload."""
        return None
