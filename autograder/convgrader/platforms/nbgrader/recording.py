"""Keeping nbgrader's gradebook and `autograded/` tree in step with each student's Result."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.marking.ledger import Ledger
from convgrader.classroom.run import ClassRun
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.grading.grader import fault_text
from convgrader.intake.submission import Submission
from convgrader.marks import Mark
from convgrader.platforms.interface import Receipt
from convgrader.platforms.nbgrader.gradebook import enter_assignment, find_alembic
from convgrader.platforms.nbgrader.lateness import LateRules
from convgrader.platforms.nbgrader.manual_grades import marks_in, write_grades
from convgrader.platforms.nbgrader.notebook import GradedNotebooks
from convgrader.platforms.nbgrader.settings import require_usual_layout, settings_beside
from convgrader.platforms.nbgrader.stored import Recorded, load, store
from convgrader.platforms.nbgrader.timestamps import collected_submission, naive_utc
from convgrader.result import Lateness, Result
from convgrader.wording import listed, say

_NEEDED_FOR_FEEDBACK = ("timestamp.txt", "submission_secret.txt")


class Recorder:
    upload = ""

    def __init__(
        self,
        folders: CourseDirectory,
        config: Config,
        assignment: Assignment,
        is_writing: bool = True,
    ) -> None:
        """`is_writing` is for new grades, which need the assignment's present cells and points."""
        require_usual_layout(folders)
        find_alembic()
        if is_writing:
            enter_assignment(assignment, folders)
        self._folders, self._id, self._is_writing = folders, assignment.id, is_writing
        self._notebooks = GradedNotebooks(assignment)
        self._version = assignment.version
        self.outdated: list[str] = []  # settled, but graded by another version of the assignment
        self._path = folders.db_url.removeprefix("sqlite:///")
        self._merged: dict[str, Mapping[str, Mark]] = {}  # its marks that `grade` has weighed
        with self._book() as book:
            self._late_rules = LateRules(book, assignment.id, config)
            self._late_rules.inherit(book, self._was_charged_by_grade, is_writing)
            ids = [each.id for each in book.assignments if each.name == assignment.id]
        self._source = f"nbgrader {''.join(ids)}"  # a gradebook begun afresh is another source

    @classmethod
    def beside(cls, database: Path, assignment: Assignment, is_writing: bool = True) -> Self:
        return cls(*settings_beside(database), assignment, is_writing)

    def _book(self) -> Gradebook:
        return Gradebook(self._folders.db_url, self._folders.course_id)

    def _entry(self, book: Gradebook, student: str) -> Any:
        try:
            return book.find_submission(self._id, student)
        except MissingEntry:
            return None

    def _was_charged_by_grade(self, student: str) -> bool:
        """Earlier versions kept no late policy, only this sign in the graded notebook."""
        file = self._destination(student) / f"{self._id}.ipynb"
        return file.is_file() and b'"convgrader_late": true' in file.read_bytes()

    def knows(self, student: str) -> bool:
        with self._book() as book:
            return any(each.id == student for each in book.students)

    def recorded(self, student: str) -> Result | None:
        with self._book() as book:
            entry = self._entry(book, student)
            found = load(book, entry.id, Recorded) if entry else None
        return found.result if found else None

    def _marks(self, book: Gradebook, submission: Submission) -> dict[str, Mark]:
        if not (entry := self._entry(book, submission.student)):
            return {}
        found = load(book, entry.id, Recorded)
        times = {entry.timestamp, naive_utc(submission.submitted)} - {None}
        is_same = len(times) < 2
        return marks_in(entry.notebooks[0], found.result if found else None, is_same)

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Read again, now that the course's time zone is known."""
        return [
            collected_submission(each.student, each.locations[0].path, self._late_rules.zone)
            if each.locations and each.locations[0].is_collected
            else each
            for each in submissions
        ]

    def adopt(self, due: str | None, penalty: str | None, extensions: Path | None) -> Deadlines:
        return self._late_rules.adopt(due, penalty, extensions)

    def lateness(self, submission: Submission, points: float) -> Lateness | None:
        return self._late_rules.lateness(submission, points)

    def entries(
        self, students: Mapping[str, str], submissions: Sequence[Submission], ledger: Ledger
    ) -> list[MarkEntry]:
        counts, entries = Counter(students.values()), []
        present = {each.student: each for each in submissions}
        place, source = say("nbgrader.place", self._path), self._source
        with self._book() as book:
            for folder, student in students.items():
                if counts[student] == 1 and self._entry(book, student):
                    marks = self._marks(book, present.get(student) or Submission(student, ()))
                    self._merged[student], known = marks, ledger.known_to(source, folder)
                    for item in dict.fromkeys([*marks, *known]):
                        mark = marks.get(item, Mark(points=None))
                        entries += [MarkEntry(folder, item, mark, source, place, "", item in known)]
        return entries

    def warnings(self, run: ClassRun) -> list[str]:
        def points(marks: Mapping[str, Mark]) -> dict[str, float | None]:
            return {item: mark.points for item, mark in marks.items()}

        rows = run.class_rows
        has_more = any(points(r.marks) != points(self._merged.get(r.student, {})) for r in rows)
        is_behind = not self._is_writing and (has_more or self._late_rules.is_changed)
        return [say("nbgrader.not-recorded")] * is_behind

    def fill(self, run: ClassRun, replace_grades: bool) -> Receipt:
        rows, left_out = run.class_rows, []
        counts = Counter(each.student for each in rows)
        present = {each.row.folder: each.submission for each in run.done}
        with self._book() as book:
            self._late_rules.save(book)
        for row in rows:
            if counts[row.student] > 1:
                reason = say("held.submissions")
            elif row.folder not in present and not self._holds(row):
                reason = say("held.other-work")
            else:
                result = run.result_of(row)
                reason = self.record(present.get(row.folder) or result.submission, result)
            if reason:
                left_out.append(f"{row.student} ({reason})")
            else:
                run.output.ledger.follow(row.folder, row, copied_to=self._source)
        run.output.ledger.save()
        warnings = [say("nbgrader.left-out", listed(left_out))] if left_out else []
        return Receipt(say("nbgrader.recorded", self._path, len(rows) - len(left_out)), warnings)

    def _holds(self, result: Result) -> bool:
        recorded = self.recorded(result.student)
        return recorded is not None and recorded.fingerprint == result.fingerprint

    def settle(self, student: str = "*") -> Iterator[Result]:
        """Bring penalties and notebooks up to date with marks and due dates. No code is run."""
        with self._book() as book:
            students = [each.student_id for each in book.assignment_submissions(self._id)]
            most = book.find_assignment(self._id).max_score
        for each in students if student == "*" else [student]:
            if result := self.recorded(each):
                if not math.isclose(result.max_score, most):
                    raise UsageError("nbgrader.points-changed", self._id, each)
                self.record(result.submission, result.with_marks({}))
                yield self.recorded(each) or result

    def record(self, submission: Submission, result: Result) -> str:
        """With the gradebook's marks and lateness. Gives the reason if it could not be recorded."""
        student = submission.student
        if result.score is None:
            return say("fault", result.fault)
        if "/" in student or student in ("", ".", ".."):
            return say("held.bad-id")
        with self._book() as book:
            result = self._with_latest(book, submission, result)
            earlier = (entry := self._entry(book, student)) and load(book, entry.id, Recorded)
            file = self._destination(student) / f"{self._id}.ipynb"
            if not (earlier and earlier.result == result and file.is_file()):
                try:
                    notebook = nbformat.writes(self._notebooks.make(result))
                except Exception as error:
                    return say("fault", fault_text(error))
                write_atomically(file, notebook)
            self._enter(book, submission, result, earlier)
        self._copy_stamps(submission)
        return ""

    def _with_latest(self, book: Gradebook, submission: Submission, result: Result) -> Result:
        """The gradebook's marks go before the result's, unless `grade` has weighed them."""
        before, now = self._merged.get(result.student, {}), self._marks(book, submission)
        kept = {i: mark for i, mark in result.marks.items() if before.get(i) == now.get(i)}
        result = result.with_marks(kept | {i: m for i, m in now.items() if before.get(i) != m})
        late = self.lateness(submission, result.grade.work)
        return result.model_copy(update={"late": late, "page_hash": ""})

    def _enter(
        self, book: Gradebook, submission: Submission, result: Result, earlier: Recorded | None
    ) -> None:
        time = naive_utc(submission.submitted)
        if not (entry := self._entry(book, result.student)):
            book.update_or_create_student(result.student)
            entry, was_seen = book.add_submission(self._id, result.student), False
        else:
            was_seen = entry.timestamp == time
        [notebook], entry.timestamp = entry.notebooks, time
        write_grades(notebook, result)
        reasons = _reasons_to_flag(result)
        known = _reasons_to_flag(earlier.result) if earlier else reasons if was_seen else set()
        is_ours = bool(earlier and earlier.is_flagged_by_us and notebook.flagged)
        if reasons - known and not notebook.flagged:
            notebook.flagged = is_ours = True
        elif is_ours and not reasons:
            notebook.flagged = is_ours = False
        version = earlier.version if earlier and not self._is_writing else self._version
        self.outdated += [result.student] * (version != self._version)
        store(book, entry.id, Recorded(result=result, is_flagged_by_us=is_ours, version=version))
        book.db.commit()

    def _destination(self, student: str) -> Path:
        return Path(
            self._folders.format_path(self._folders.autograded_directory, student, self._id)
        )

    def _copy_stamps(self, submission: Submission) -> None:
        for name in _NEEDED_FOR_FEEDBACK:
            paths = [each.path / name for each in submission.locations if each.is_collected]
            for path in paths:
                if path.is_file() and not path.is_symlink() and not path.parent.is_symlink():
                    with path.open("rb") as file:
                        copy = self._destination(submission.student) / name
                        write_atomically(copy, file.read(1000))


def _reasons_to_flag(result: Result) -> set[str]:
    return set(filter(None, [result.problem, *result.flags]))
