"""The folder that `grade` writes to: each student's place in it, and the class's files."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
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
from convgrader.classroom.folder_names import OUR_NAMES, FolderNames
from convgrader.classroom.jobs import Done
from convgrader.classroom.manifest import Listed, Manifest
from convgrader.classroom.marking.entries import student_labels
from convgrader.classroom.marking.ledger import Ledger
from convgrader.classroom.marking.sheet import free_name, marking_sheet
from convgrader.classroom.marking.teams import Teams
from convgrader.classroom.student_folder import FEEDBACK, RESULT, StudentFolder, read_result
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import rules_of
from convgrader.errors import UsageError
from convgrader.files import short_digest, write_atomically
from convgrader.grading.work import Work
from convgrader.intake.submission import Submission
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
        self.withdrawn: list[str] = []  # those whose result was a group's, and no longer is
        self.outdated: list[str] = []  # the students of earlier runs whose rubric has changed
        if self._manifest.written is None:
            self._manifest.written = hashes_by_their_look(path)
        self.files = ClassFiles(path, self._manifest.written, self._save)
        self.files.require_free(GRADES)
        self.files.require_free(REPORT)
        self.ledger = Ledger(path, lambda folder: read_result(path / folder))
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

    def regroup(self, groups: Mapping[str, str]) -> None:
        """What a teammate's work had replaced counts again for a student who changes groups."""
        for entry in self._manifest.folders.values():
            if entry.group and entry.group != groups.get(entry.student):
                entry.work, entry.superseded = None, []
        self._manifest.groups = dict(sorted(groups.items()))

    def teams(self, submissions: Sequence[Submission]) -> Teams:
        folders = self.allot([each.student for each in submissions])
        return Teams(self._manifest.folders, dict(zip(folders, submissions)), self.groups)

    def superseded(
        self, submissions: Sequence[Submission], owners: Callable[[Submission], Sequence[str]]
    ) -> list[Submission]:
        """Those that lie unchanged where they were before another file took their place."""
        listed = self._manifest.folders.values()
        earlier = {(each.student, *old) for each in listed for old in each.superseded}
        places = {(student, place) for student, place, _ in earlier}

        def is_superseded(each: Submission) -> bool:
            known = places.intersection((owner, self._place(each)) for owner in owners(each))
            return any((*where, self.read(each).digest) in earlier for where in known)

        return list(filter(is_superseded, submissions))

    def read(self, submission: Submission) -> Work:
        return Work(submission, rules_of(self._assignment), None)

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
        self._save()
        self.ledger.save()

    def finish(self, done: Sequence[Done], lateness: LatenessOf) -> list[Moved]:
        """Write the files about the whole class, which keep the students of earlier runs."""
        everyone = {each.row.folder: each.row for each in done}
        for each in [each for each in done if each.row.digests]:
            entry = self._manifest.folders[each.row.folder]
            entry.note_work(self._place(each.submission), each.row.digests[""])
        self._withdraw_from_groups(list(everyone.values()))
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
            self.ledger.follow(row.folder, row)
        self.ledger.save()
        self.files.write(GRADES, grades_csv(self.everyone))
        works = one_for_each_work(self.everyone)
        similar = SimilarWork(self._assignment, works, self.groups)
        self.similar_pairs = len(similar.pairs), similar.left_out
        self.files.write(SIMILAR, similar.table())
        shown = list(similar.side_by_side(lambda row: read_result(self.path / row.folder)))
        self.files.write(REPORT, class_report(self.everyone, shown, len(similar.pairs)))
        name, self.sheets_in_use = free_name(self.files)
        labels, self.sheet = student_labels(self.students), self.path / name
        self.files.write(name, marking_sheet(self._assignment, works, labels))
        moved = []
        for row in [each for each in self.everyone if each.run == "this" or not each.fault]:
            entry = self._manifest.folders[row.folder]
            if entry.score is not None and entry.score != row.score:
                moved.append(Moved(row.student, entry.score, row.score))
            entry.version = self._version if row.run == "this" else entry.version
            entry.group, entry.sender = row.group, row.sender
            entry.score = entry.score if row.score is None else row.score
        self._save()
        return moved

    def _withdraw_from_groups(self, rows: Sequence[Row]) -> None:
        """Earlier results that were a teammate's work, or stood under a group's own name."""
        present, anew = {r.folder for r in rows}, {self.groups.get(r.student) for r in rows}
        shared = {(row.sender, row.lms_prefix) for row in rows if row.group}
        senders = {sender for sender, _ in shared}
        for folder, entry in list(self._manifest.folders.items()):
            if folder in present or not (entry.group or entry.student in senders):
                continue
            stored = StudentFolder(self.path / folder)
            if not (result := stored.earlier):
                continue
            if not entry.group:
                is_withdrawn = (result.student, result.lms_prefix) in shared
            elif entry.group == self.groups.get(entry.student) and entry.group not in anew:
                continue
            elif not (is_withdrawn := result.student != result.sender):
                stored.restate(result.model_copy(update={"group": "", "sender": ""}))
            if is_withdrawn:
                stored.withdraw()
                self.withdrawn += [entry.student] * bool(entry.group)
                self._manifest.folders[folder] = Listed(student=entry.student)
                if not stored.path.exists():
                    del self._manifest.folders[folder]
            self.files.kept += stored.kept

    def _place(self, submission: Submission) -> str:
        """As seen from here, so that it holds when the whole course is moved."""
        paths = [(os.path.relpath(e.path, self.path), e.member) for e in submission.locations]
        return short_digest(paths)

    def _carried_over(self, stored: StudentFolder, entry: Listed, lateness: LatenessOf) -> Row:
        result = stored.earlier
        assert result
        marks = self.ledger.marks_of(stored.path.name, entry.student)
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
            marks=self.ledger.marks_of(folder, entry.student) or {},
            fault=say("result-lost"),
            flags=tuple(before),
            run="earlier",
            exercises=(),
        )

    def _save(self) -> None:
        write_atomically(self._file, self._manifest.model_dump_json(indent=1))
