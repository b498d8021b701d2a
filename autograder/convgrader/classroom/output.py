"""The folder that `grade` writes to, and `run.json`, its list of who is where with what score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from convgrader.classroom.folders import FolderNames
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.reports.class_report import class_report
from convgrader.reports.grades_csv import grades_csv
from convgrader.reports.summary import Row
from convgrader.result import Result

_CARRIED_OVER = "From an earlier run: it was not among the latest run's submissions."
_OUTDATED = "From an earlier run, and the assignment has changed since: grade it again."


class _Entry(BaseModel):
    student: str
    score: float | None = None  # when a run last finished
    version: str = ""  # of the assignment at that time


class _Manifest(BaseModel):
    format: Literal[1] = 1
    course: str
    assignment: str
    folders: dict[str, _Entry] = {}


@dataclass(frozen=True)
class Moved:
    student: str
    before: float
    after: float | None


def read_result(folder: Path) -> Result | None:
    """None where there is no whole result yet."""
    try:
        return Result.model_validate_json((folder / "result.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


class OutputFolder:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self._file = path, path / "run.json"
        if path.exists() and not path.is_dir():
            raise UsageError(f"--out: {path} is not a folder")
        self._manifest = _Manifest(course=assignment.course.id, assignment=assignment.id)
        self._version = assignment.version
        self.outdated: list[str] = []  # the students of earlier runs whose rubric has changed
        if self._file.exists():
            try:
                self._manifest = _Manifest.model_validate_json(self._file.read_bytes())
            except ValidationError:
                raise UsageError(
                    f"{self._file}: not written by this version; delete it, or use another --out"
                ) from None
        if self._manifest.assignment != assignment.id:
            raise UsageError(
                f"--out: {path} holds the grades of {self._manifest.assignment}; use another folder"
            )
        if self._manifest.course != assignment.course.id:
            raise UsageError(
                f"--out: {path} was graded by the course {self._manifest.course}, not "
                f"{assignment.course.id}; name that one with --course, or use another folder"
            )

    def allot(self, students: Sequence[str]) -> list[str]:
        """A folder for each. A student keeps the one from an earlier run."""
        names, earlier = FolderNames(self._manifest.folders), defaultdict(list)
        for folder, entry in self._manifest.folders.items():
            earlier[entry.student].append(folder)
        folders = [earlier[each].pop(0) if earlier[each] else names.new(each) for each in students]
        for folder, student in zip(folders, students):
            self._manifest.folders.setdefault(folder, _Entry(student=student))
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (NotADirectoryError, FileNotFoundError, PermissionError) as error:
            raise UsageError(f"--out: {self.path}: {error.strerror}") from None
        self._save()
        return folders

    def results(self, rows: Sequence[Row]) -> Iterator[Result]:
        """One at a time, since a large class's results do not fit in memory."""
        return filter(None, (read_result(self.path / row.folder) for row in rows))

    def finish(self, rows: Sequence[Row]) -> list[Moved]:
        """Write the files about the whole class, which keep the students of earlier runs."""
        everyone = {row.folder: row for row in rows}
        for folder in sorted(self._manifest.folders.keys() - everyone.keys()):
            if result := read_result(self.path / folder):
                row, flag = Row.of(result, folder), _CARRIED_OVER
                if self._manifest.folders[folder].version != self._version:
                    self.outdated.append(row.student)
                    flag = _OUTDATED
                everyone[folder] = replace(row, flags=(*row.flags, flag))
        listed = sorted(everyone.values(), key=lambda row: (row.student, row.folder))
        write_atomically(self.path / "grades.csv", grades_csv(listed))
        write_atomically(self.path / "index.html", class_report(listed))
        moved = []
        for row in rows:
            entry = self._manifest.folders[row.folder]
            if entry.score is not None and entry.score != row.score:
                moved.append(Moved(row.student, entry.score, row.score))
            entry.version = self._version
            entry.score = entry.score if row.score is None else row.score
        self._save()
        return moved

    def _save(self) -> None:
        write_atomically(self._file, self._manifest.model_dump_json(indent=1))
