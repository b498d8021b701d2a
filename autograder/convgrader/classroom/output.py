"""The folder that `grade` writes to, and `run.json`, its list of who is where with what score."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from convgrader.classroom.class_files import (
    GRADES,
    REPORT,
    ClassFiles,
    Hashes,
    hashes_by_their_look,
)
from convgrader.classroom.folder_names import OUR_NAMES, FolderNames
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.reports.class_report import class_report
from convgrader.reports.grades_csv import grades_csv
from convgrader.reports.summary import Row, row_of
from convgrader.result import Result
from convgrader.wording import say


class _Listed(BaseModel):
    student: str
    score: float | None = None  # when a run last finished
    version: str = ""  # of the assignment at that time


class _Manifest(BaseModel):
    format: Literal[1] = 1
    course: str
    assignment: str
    folders: dict[str, _Listed] = {}
    written: Hashes | None = None  # SHA-256 of each file about the whole class


@dataclass(frozen=True)
class Moved:
    student: str
    before: float
    after: float | None


def read_result(folder: Path) -> Result | None:
    """None where there is none that can be read."""
    try:
        return Result.model_validate_json((folder / "result.json").read_bytes())
    except (OSError, ValidationError):
        return None


class OutputFolder:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self._file = path, path / "run.json"
        if path.exists() and not path.is_dir():
            raise UsageError("out.no-folder", path)
        course = assignment.course.id
        self._manifest = _Manifest(course=course, assignment=assignment.id, written={})
        self._assignment, self._version = assignment, assignment.version
        self.unreadable: list[str] = []  # the students of earlier runs whose result is lost
        self.removed: list[str] = []  # those whose whole folder was deleted
        self.outdated: list[str] = []  # the students of earlier runs whose rubric has changed
        if self._file.exists():
            try:
                self._manifest = _Manifest.model_validate_json(self._file.read_bytes())
            except ValidationError:
                raise UsageError("out.damaged", self._file) from None
        if self._manifest.assignment != assignment.id:
            raise UsageError("out.other-assignment", path, self._manifest.assignment)
        if self._manifest.course != course:
            raise UsageError("out.other-course", path, self._manifest.course, course)
        if self._manifest.written is None:
            self._manifest.written = hashes_by_their_look(path)
        self.files = ClassFiles(path, self._manifest.written, self._save)
        self.files.require_free(GRADES)
        self.files.require_free(REPORT)

    def owns(self, path: Path) -> bool:
        """Is `path` among the names that a run writes to here?"""
        if not path.is_relative_to(self.path):
            return False
        first, *rest = path.relative_to(self.path).parts or [GRADES]
        is_students = rest in (["result.json"], ["feedback.html"])
        return is_students or first in OUR_NAMES or first in self._manifest.folders

    def allot(self, students: Sequence[str]) -> list[str]:
        """A folder for each. A student keeps the one from an earlier run."""
        names, earlier = FolderNames(self._manifest.folders), defaultdict(list)
        for folder, entry in self._manifest.folders.items():
            earlier[entry.student].append(folder)
        folders = [earlier[each].pop(0) if earlier[each] else names.new(each) for each in students]
        for folder, student in zip(folders, students):
            target = self.path / folder
            is_taken = os.path.lexists(target) and (not target.is_dir() or any(target.iterdir()))
            if is_taken and folder not in self._manifest.folders:
                raise UsageError("out.foreign-folder", student, target)
            self._manifest.folders.setdefault(folder, _Listed(student=student))
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (NotADirectoryError, FileNotFoundError, PermissionError) as error:
            raise UsageError("about", f"--out: {self.path}", error.strerror) from None
        self._save()
        return folders

    def finish(self, rows: Sequence[Row]) -> list[Moved]:
        """Write the files about the whole class, which keep the students of earlier runs."""
        everyone = {row.folder: row for row in rows}
        for folder in sorted(self._manifest.folders.keys() - everyone.keys()):
            entry, result = self._manifest.folders[folder], read_result(self.path / folder)
            if result and result.student == entry.student:
                is_outdated = entry.version != self._version
                self.outdated += [result.student] if is_outdated else []
                flags = (*result.flags, say("outdated" if is_outdated else "carried-over"))
                everyone[folder] = row_of(result.model_copy(update={"flags": flags}), folder)
            elif entry.version and not (self.path / folder).exists():
                self.removed.append(self._manifest.folders.pop(folder).student)
            elif entry.version or (self.path / folder / "result.json").exists():
                self.unreadable.append(entry.student)
                everyone[folder] = self._row_without_result(folder)
        listed = sorted(everyone.values(), key=lambda row: (row.student, row.folder))
        self.files.write(GRADES, grades_csv(listed))
        self.files.write(REPORT, class_report(listed))
        moved = []
        for row in rows:
            entry = self._manifest.folders[row.folder]
            if entry.score is not None and entry.score != row.score:
                moved.append(Moved(row.student, entry.score, row.score))
            entry.version = self._version
            entry.score = entry.score if row.score is None else row.score
        self._save()
        return moved

    def _row_without_result(self, folder: str) -> Row:
        entry, spec = self._manifest.folders[folder], self._assignment.spec
        before = [] if entry.score is None else [say("earlier-score", entry.score)]
        return Row.model_construct(
            student=entry.student,
            folder=folder,
            title=spec.title,
            raw_score=None,
            max_score=spec.total_points,
            fault=say("result-lost"),
            flags=(" ".join([say("carried-over"), *before]),),
            exercises=(),
        )

    def _save(self) -> None:
        write_atomically(self._file, self._manifest.model_dump_json(indent=1))
