"""The folder that `grade` writes to, and `run.json`, its list of who is where with what score."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from convgrader.classroom.folders import OUR_NAMES, FolderNames
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.reports.class_report import class_report
from convgrader.reports.grades_csv import grades_csv
from convgrader.reports.summary import Row
from convgrader.result import Result

_CARRIED_OVER = "From an earlier run: it was not among the latest run's submissions."
_OUTDATED = "From an earlier run, and the assignment has changed since: grade it again."
_UNREADABLE = "its stored result.json is missing or cannot be read; grade this submission again"
_UNVERIFIED = "?"  # before the hash of a file that may have been edited before it was listed
_GRADES, _REPORT = "grades.csv", "index.html"
# How ours are known in a folder whose run.json does not list them.
_SIGNS = {_GRADES: b"student,score,max_score,name,raw_score,", _REPORT: b"<title>Class report: "}


class _Entry(BaseModel):
    student: str
    score: float | None = None  # when a run last finished
    version: str = ""  # of the assignment at that time


class _Manifest(BaseModel):
    format: Literal[1] = 1
    course: str
    assignment: str
    folders: dict[str, _Entry] = {}
    written: dict[str, list[str]] | None = None  # SHA-256 of each file about the whole class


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
            raise UsageError(f"--out: {path} is not a folder")
        self._manifest = _Manifest(
            course=assignment.course.id, assignment=assignment.id, written={}
        )
        self._assignment, self._version = assignment, assignment.version
        self.unreadable: list[str] = []  # the students of earlier runs whose result is lost
        self.removed: list[str] = []  # those whose whole folder was deleted
        self.kept: list[Path] = []  # files that may hold someone's edits, and so were moved aside
        self._fresh: set[str] = set()
        self.outdated: list[str] = []  # the students of earlier runs whose rubric has changed
        if self._file.exists():
            try:
                self._manifest = _Manifest.model_validate_json(self._file.read_bytes())
            except ValidationError:
                raise UsageError(
                    f"{self._file}: damaged, or not written by this version; use another --out"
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
        self.require_free(_GRADES)
        self.require_free(_REPORT)

    def require_free(self, name: str) -> None:
        """Raise UsageError if writing `name` would replace anything but what we wrote there."""
        target, written = self.path / name, self._manifest.written
        if os.path.lexists(target.parent) and not target.parent.is_dir():
            raise UsageError(f"--out: {target.parent} is in the way of a folder; move it")
        if not os.path.lexists(target):
            return
        if target.is_file() and not target.is_symlink():
            content = target.read_bytes()
            if written is None and _SIGNS.get(name, b"") in content[:2000]:
                return
            if digest_of(content) in [h.lstrip(_UNVERIFIED) for h in (written or {}).get(name, [])]:
                return
        cause = "convgrader did not write it, or it has been edited since"
        if not self._file.exists():
            cause = "no run.json there says that convgrader wrote it"
        raise UsageError(
            f"--out: {target} would be replaced, but {cause}. Move it, or use another folder"
        )

    def write(self, name: str, content: str | bytes) -> None:
        """A file about the whole class. Whenever a run is killed, it is still known as ours."""
        data = content.encode() if isinstance(content, str) else content
        assert self._manifest.written is not None
        digests = self._manifest.written.setdefault(name, [])
        target = self.path / name
        if target.is_file() and digest_of(target.read_bytes()) not in [*digests, digest_of(data)]:
            self.kept.append(move_aside(target))
        self._fresh.add(name)
        digests.append(digest_of(data))
        self._save()
        target.parent.mkdir(exist_ok=True)
        write_atomically(target, data)
        del digests[:-1]
        self._save()

    def stale_files(self) -> list[Path]:
        """What an earlier run wrote about the whole class, and this one did not."""
        paths = [
            self.path / name for name in self._manifest.written or {} if name not in self._fresh
        ]
        return [path for path in paths if path.exists()]

    def owns(self, path: Path) -> bool:
        """Is `path` among the names that a run writes to here?"""
        if not path.is_relative_to(self.path):
            return False
        first, *rest = path.relative_to(self.path).parts or [_GRADES]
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
            is_new = folder not in self._manifest.folders
            if (
                is_new
                and os.path.lexists(target)
                and (not target.is_dir() or any(target.iterdir()))
            ):
                raise UsageError(
                    f"--out: the feedback for {student} would go to {target}, which convgrader "
                    "did not make. Move it, or use another folder"
                )
            self._manifest.folders.setdefault(folder, _Entry(student=student))
        if self._manifest.written is None:
            paths = [self.path / _GRADES, self.path / _REPORT, *self.path.glob("upload/*")]
            self._manifest.written = {
                path.relative_to(self.path).as_posix(): [_UNVERIFIED + digest_of(path.read_bytes())]
                for path in paths
                if path.is_file()
            }
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (NotADirectoryError, FileNotFoundError, PermissionError) as error:
            raise UsageError(f"--out: {self.path}: {error.strerror}") from None
        self._save()
        return folders

    def finish(self, rows: Sequence[Row]) -> list[Moved]:
        """Write the files about the whole class, which keep the students of earlier runs."""
        everyone = {row.folder: row for row in rows}
        for folder in sorted(self._manifest.folders.keys() - everyone.keys()):
            entry, result = self._manifest.folders[folder], read_result(self.path / folder)
            if result and result.student == entry.student:
                row, flag = Row.of(result, folder), _CARRIED_OVER
                if entry.version != self._version:
                    self.outdated.append(row.student)
                    flag = _OUTDATED
                everyone[folder] = replace(row, flags=(*row.flags, flag))
            elif entry.version and not (self.path / folder).exists():
                self.removed.append(self._manifest.folders.pop(folder).student)
            elif entry.version or (self.path / folder / "result.json").exists():
                self.unreadable.append(entry.student)
                everyone[folder] = self._row_without_result(folder)
        listed = sorted(everyone.values(), key=lambda row: (row.student, row.folder))
        self.write(_GRADES, grades_csv(listed))
        self.write(_REPORT, class_report(listed))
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
        before = "" if entry.score is None else f" Its score was {entry.score:g}."
        return Row(
            *(entry.student, "", folder, spec.title, None, None, spec.total_points, None, None),
            *(_UNREADABLE, (_CARRIED_OVER + before,), "", ()),
        )

    def _save(self) -> None:
        write_atomically(self._file, self._manifest.model_dump_json(indent=1))
