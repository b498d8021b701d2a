"""The folder that `grade` writes to: each student's place in it, and the class's files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.class_files import GRADES, REPORT, ClassFiles
from convgrader.classroom.folder_names import OUR_NAMES, FolderNames
from convgrader.classroom.standings import Standing
from convgrader.classroom.store.database import Store
from convgrader.classroom.student_folder import RESULT, STUDENT_FILES, withdraw_student
from convgrader.errors import UsageError
from convgrader.reports.summary import Row

FOLDERS = "folders"
"""The setting with each student's folder."""


@dataclass
class Listed:
    student: str
    number: int = 1  # as in a Standing
    score: float | None = None  # when a run last finished
    is_held: bool | None = None
    digest: str = ""  # as `folder_digest` gave it then


def listed_folders(store: Store) -> dict[str, Listed]:
    return store.setting(FOLDERS, dict[str, Listed]) or {}


@dataclass(frozen=True)
class ScoreChange:
    label: str
    before: float
    after: float | None


class OutputFolder:
    def __init__(self, path: Path, store: Store) -> None:
        """Open the results folder at `path`, whose own store is `store`."""
        self.path, self.store, self.files = path, store, ClassFiles(path, store)
        self._listed = listed_folders(store)
        self.files.require_free(GRADES)
        self.files.require_free(REPORT)
        self.kept: list[Path] = []  # earlier files that someone had edited, and were moved aside

    def owns(self, path: Path) -> bool:
        """Return True if `path` is among the names that a run writes to here."""
        if not path.is_relative_to(self.path):
            return False
        first, *rest = path.relative_to(self.path).parts or [GRADES]
        is_students = len(rest) == 1 and rest[0] in STUDENT_FILES
        return is_students or first in OUR_NAMES or first in self._listed

    def assign_folders(self, standings: Sequence[Standing]) -> dict[str, Standing]:
        """Return the standings by folder name. A student keeps their folder from an earlier run."""
        names = FolderNames(self._listed)
        known = {(each.student, each.number): folder for folder, each in self._listed.items()}
        allotted = {}
        for each in standings:
            if not (folder := known.get((each.student, each.number))):
                target = self.path / (folder := names.new(each.student))
                if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
                    raise UsageError("out.foreign-folder", each.student, target)
                self._listed[folder] = Listed(each.student, each.number)
            allotted[folder] = each
        self.store.set(FOLDERS, self._listed, is_news=False)
        return allotted

    def withdraw_all_but(self, standings: Mapping[str, Standing]) -> list[str]:
        """Remove the exports of those who no longer have work, and return their ids."""
        students, withdrawn = {each.student for each in standings.values()}, []
        for folder in sorted(self._listed.keys() - standings.keys()):
            entry = self._listed[folder]
            if (self.path / folder / RESULT).exists() and entry.student not in students:
                withdrawn.append(entry.student)
            self.kept += withdraw_student(self.path / folder)
            entry.score = None
        return withdrawn

    def last_digest(self, folder: str) -> str:
        """Return that of a student's folder when a run last finished, if any did."""
        return self._listed[folder].digest

    def note_written(self, rows: Sequence[Row], digests: Mapping[str, str]) -> list[ScoreChange]:
        """Store each folder's score and digest. Return the scores that differ from last time."""
        moved = []
        for row in rows:
            entry = self._listed[row.folder]
            if entry.score is not None and entry.score != row.score:
                moved.append(ScoreChange(row.label, entry.score, row.score))
            entry.is_held, entry.digest = bool(row.held), digests[row.folder]
            if row.score is not None:
                entry.score = row.score
        self.store.set(FOLDERS, self._listed, is_news=False)
        return moved
