"""The folder that `grade` writes to: each student's place in it, and the class's files."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.class_files import (
    GRADES,
    REPORT,
    SIMILAR,
    ClassFiles,
    hashes_by_their_look,
)
from convgrader.classroom.deadlines import LatenessOf, TypedDeadlines
from convgrader.classroom.earlier_work import EarlierWork
from convgrader.classroom.folder_names import OUR_NAMES, FolderNames
from convgrader.classroom.groups.history import GroupHistory
from convgrader.classroom.groups.spreading import Groups
from convgrader.classroom.jobs import Done
from convgrader.classroom.manifest import Listed, Manifest
from convgrader.classroom.marking.entries import MarkEntry, student_labels
from convgrader.classroom.marking.ledger import Ledger
from convgrader.classroom.marking.sheet import free_name, marking_sheet
from convgrader.classroom.student_folder import FEEDBACK, RESULT, StudentFolder, read_result
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.intake.submission import Submission
from convgrader.marks import Mark
from convgrader.reports.class_report import class_report
from convgrader.reports.grades_csv import grades_csv
from convgrader.reports.similar import SimilarWork
from convgrader.reports.summary import Row, one_for_each_work, row_of
from convgrader.reports.work_page import WORK_PAGE
from convgrader.wording import say


@dataclass(frozen=True)
class Moved:
    student: str
    before: float
    after: float | None


class OutputFolder:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self._file = path, path / "run.json"
        if path.exists() and not path.is_dir():
            raise UsageError("out.no-folder", path)
        self._manifest = Manifest.read(self._file, assignment)
        self._assignment, self._version = assignment, assignment.version
        self.unreadable: list[str] = []  # the students of earlier runs whose result is lost
        self.removed: list[str] = []  # those whose whole folder was deleted
        self.outdated: list[str] = []  # the students of earlier runs whose rubric has changed
        if self._manifest.written is None:
            self._manifest.written = hashes_by_their_look(path)
        self.files = ClassFiles(path, self._manifest.written, self._save)
        self.files.require_free(GRADES)
        self.files.require_free(REPORT)
        self.ledger = Ledger(path, lambda holder: self.history.stored_result(holder))
        self.history: GroupHistory = GroupHistory(path, self._manifest, self.ledger)
        self.earlier_work = EarlierWork(path, self._manifest.folders, assignment)
        self._present: dict[str, Submission] = {}
        self.entered, self.exports = self._manifest.entered, self._manifest.exports
        self.everyone: list[Row] = []  # with the students of earlier runs, once a run has finished
        self.similar_pairs = 0, 0  # how many are listed, and how many more were found
        self.sheet, self.sheets_in_use = path, list[Path]()

    @property
    def students(self) -> dict[str, str]:
        """By folder."""
        return {folder: entry.student for folder, entry in self._manifest.folders.items()}

    def deadlines(self, due: str | None, penalty: str | None, table: Path | None) -> TypedDeadlines:
        """Those of earlier runs, with what is given in their place."""
        self._manifest.deadlines = self._manifest.deadlines.updated(due, penalty, table)
        return self._manifest.deadlines

    @property
    def groups(self) -> dict[str, str]:
        """By student."""
        return self._manifest.groups

    def seat(self, submissions: Sequence[Submission], groups: Groups) -> None:
        """Give a folder to each, and to each member of a group whose result is stored."""
        self._present = dict(zip(self.allot([each.student for each in submissions]), submissions))
        graded = [each for folder, each in self.students.items() if self.history.has_result(folder)]
        in_run = {groups.of(each) for each in submissions}
        stored = {groups.by_student.get(each) for each in graded} - in_run
        absent = {student: group for student, group in groups.by_student.items() if group in stored}
        others = dict(zip(self.allot(list(absent)), absent.values()))
        self.history.place(self._present, others, self.earlier_work.read)

    def marks_of(self, folder: str) -> dict[str, Mark] | None:
        """None where the ledger knows nothing, so that any marks in the stored result stand."""
        holder = self.history.holder_of(folder)
        marks = self.ledger.marks_of(holder, self.history.owner_of(holder))
        return {} if marks is None and self._manifest.folders[folder].group else marks

    def take_marks(
        self, entries: Sequence[MarkEntry], files: Sequence[Path], replace: bool
    ) -> None:
        routed = self.history.routed(entries)
        self.ledger.take(
            routed, files, {e.folder: self.history.owner_of(e.folder) for e in routed}, replace
        )

    def owns(self, path: Path) -> bool:
        """Is `path` among the names that a run writes to here?"""
        if not path.is_relative_to(self.path):
            return False
        first, *rest = path.relative_to(self.path).parts or [GRADES]
        is_students = rest in ([RESULT], [FEEDBACK], [WORK_PAGE])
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
            self._manifest.folders.setdefault(folder, Listed(student=student))
        return folders

    def begin(self) -> None:
        """The first writing: every input has been checked."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (NotADirectoryError, FileNotFoundError, PermissionError) as error:
            raise UsageError("about", f"--out: {self.path}", error.strerror) from None
        self.files.kept += self.history.apply(self._present)
        self._save()
        self.ledger.save()

    def finish(self, done: Sequence[Done], lateness: LatenessOf) -> list[Moved]:
        """Write the files about the whole class, which keep the students of earlier runs."""
        everyone = {each.row.folder: each.row for each in done}
        for each in [each for each in done if each.row.digests]:
            self.earlier_work.note(each.row.folder, each.submission, each.row.digests[""])
        for folder in sorted(self._manifest.folders.keys() - everyone.keys()):
            entry, stored = self._manifest.folders[folder], StudentFolder(self.path / folder)
            if stored.earlier and stored.earlier.student == entry.student:
                everyone[folder] = self._carried_over(stored, entry, lateness)
            elif entry.version and not (self.path / folder).exists():
                self.removed.append(self._manifest.folders.pop(folder).student)
            elif entry.version or (self.path / folder / RESULT).exists():
                self.unreadable.append(entry.student)
                everyone[folder] = self._row_without_result(folder)
        self.everyone = sorted(everyone.values(), key=lambda row: (row.student, row.folder))
        for row in self.everyone:
            holder = self.history.note(row)
            self.ledger.follow(holder, row, owner=self.history.owner_of(holder))
        self.ledger.save()
        self.files.write(GRADES, grades_csv(self.everyone))
        works = one_for_each_work(self.everyone)
        similar = SimilarWork(self._assignment, works, self.groups)
        self.similar_pairs = len(similar.pairs), similar.left_out
        self.files.write(SIMILAR, similar.table())
        shown = list(similar.side_by_side(lambda row: read_result(self.path / row.folder)))
        self.files.write(
            REPORT, class_report(self.everyone, shown, len(similar.pairs), similar.crowds)
        )
        name, self.sheets_in_use = free_name(self.files)
        labels, self.sheet = student_labels(self.students), self.path / name
        self.files.write(name, marking_sheet(self._assignment, works, labels))
        moved = []
        for row in [each for each in self.everyone if each.run == "this" or not each.fault]:
            entry = self._manifest.folders[row.folder]
            if entry.score is not None and entry.score != row.score:
                moved.append(Moved(row.student, entry.score, row.score))
            entry.version = self._version if row.run == "this" else entry.version
            entry.score = entry.score if row.score is None else row.score
        self._save()
        return moved

    def _carried_over(self, stored: StudentFolder, entry: Listed, lateness: LatenessOf) -> Row:
        result = stored.earlier
        assert result
        marks = self.marks_of(stored.path.name)
        result = result if marks is None else result.with_marks(marks)
        if result.submitted or result.marked_late:
            late = lateness(result.submission, result.grade.work)
            result = result.model_copy(update={"late": late})
        stored.restate(result)
        self.files.kept += stored.kept
        is_outdated = entry.version != self._version
        self.outdated += [result.student] if is_outdated else []
        return row_of(result, stored.path.name, "outdated" if is_outdated else "earlier")

    def _row_without_result(self, folder: str) -> Row:
        entry, spec = self._manifest.folders[folder], self._assignment.spec
        before = [] if entry.score is None else [say("earlier-score", entry.score)]
        return Row.model_construct(
            student=entry.student,
            folder=folder,
            title=spec.title,
            raw_score=None,
            max_score=self._assignment.max_score,
            marks=self.marks_of(folder) or {},
            fault=say("result-lost"),
            flags=tuple(before),
            run="earlier",
            exercises=(),
        )

    def _save(self) -> None:
        write_atomically(self._file, self._manifest.model_dump_json(indent=1))
