"""Writing a Result to nbgrader's gradebook and `autograded/` tree."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config.loader import Config, PyFileConfigLoader

from convgrader.classroom.run import ClassRun
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import QUESTION
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.grading.grader import fault_text
from convgrader.intake.submission import Submission
from convgrader.platforms.nbgrader.gradebook import enter_assignment, find_alembic
from convgrader.platforms.nbgrader.notebook import GradedNotebooks
from convgrader.result import Result, final_grade
from convgrader.wording import listed, say

_NEEDED_FOR_FEEDBACK = ("timestamp.txt", "submission_secret.txt")


class Recorder:
    upload = ""

    def __init__(self, folders: CourseDirectory, config: Config, assignment: Assignment) -> None:
        find_alembic()
        enter_assignment(assignment, folders)
        self._folders, self._assignment = folders, assignment
        self._notebooks = GradedNotebooks(assignment)
        self._penalties = AssignLatePenalties(config=config, log=logging.getLogger(__name__))

    @classmethod
    def beside(cls, database: Path, assignment: Assignment) -> Self:
        """For `grade --gradebook gradebook.db`, with the nbgrader settings in that folder."""
        root, config = database.resolve().parent, Config()
        if (root / "nbgrader_config.py").is_file():
            config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
        elif not database.is_file():
            raise UsageError("nbgrader.no-file", database)
        if database.is_file():
            with database.open("rb") as file:
                if file.read(6) not in (b"SQLite", b""):
                    raise UsageError("nbgrader.no-gradebook", database)
        url = f"sqlite:///{root / database.name}"
        return cls(CourseDirectory(config=config, root=str(root), db_url=url), config, assignment)

    def _book(self) -> Gradebook:
        return Gradebook(self._folders.db_url, self._folders.course_id)

    def _destination(self, student: str) -> Path:
        tree = self._folders.autograded_directory
        return Path(self._folders.format_path(tree, student, self._assignment.id))

    def knows(self, student: str) -> bool:
        with self._book() as book:
            return any(each.id == student for each in book.students)

    def keep_if_current(self, submission: Submission, fingerprint: str) -> bool:
        """nbgrader's rule looks at timestamps alone, and would keep a grade by an old rubric."""
        student, name = submission.student, self._assignment.id
        try:
            notebook = nbformat.read(self._destination(student) / f"{name}.ipynb", 4)
            with self._book() as book:
                time = book.find_submission(name, student).timestamp
        except (FileNotFoundError, MissingEntry):
            return False
        recorded = notebook.metadata.get("convgrader_fingerprint"), time
        if is_current := recorded == (fingerprint, _naive_utc(submission.submitted)):
            self._apply_late_policy(student, notebook)  # the due date may have moved
        return is_current

    def _apply_late_policy(self, student: str, notebook: nbformat.NotebookNode) -> None:
        """nbgrader's own, unless `grade` has charged for lateness."""
        if not notebook.metadata.get("convgrader_late"):
            name, url = self._assignment.id, self._folders.db_url
            names = {"notebook": name, "assignment": name, "student": student, "db_url": url}
            self._penalties.preprocess(notebook, {"nbgrader": names})

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        return list(submissions)

    def fill(self, run: ClassRun) -> tuple[str, list[str]]:
        counts, left_out = Counter(each.student for each in run.rows), []
        for submission, result in run.graded():
            is_shared = counts[submission.student] > 1
            if reason := say("held.submissions") if is_shared else self.record(submission, result):
                left_out.append(f"{submission.student} ({reason})")
        path, count = self._folders.db_url.removeprefix("sqlite:///"), len(run.rows) - len(left_out)
        warnings = [say("nbgrader.left-out", listed(left_out))] if left_out else []
        return say("nbgrader.recorded", path, count), warnings

    def record(self, submission: Submission, result: Result) -> str:
        """Gives the reason if it could not be recorded."""
        student, name = submission.student, self._assignment.id
        if result.score is None:
            return say("fault", result.fault)
        if "/" in student or student in ("", ".", ".."):
            return say("held.bad-id")
        try:
            notebook = self._notebooks.make(result)
        except Exception as error:
            return say("fault", fault_text(error))
        notebook.metadata["convgrader_fingerprint"] = result.fingerprint
        notebook.metadata["convgrader_late"] = bool(result.late)
        scores: dict[str, float | None] = {each.name: each.score for each in result.exercises}
        answered = result.file and result.written_answer != ""
        scores[QUESTION] = None if answered else 0
        with self._book() as book:
            book.update_or_create_student(student)
            entry = book.update_or_create_submission(name, student)
            entry.timestamp = _naive_utc(submission.submitted)
            [stored] = entry.notebooks
            for grade in stored.grades:
                _set_automatic_score(grade, scores[grade.name])
            for comment in [each for each in stored.comments if each.name == QUESTION]:
                comment.auto_comment = None if answered else say("no-response")
            stored.flagged = stored.flagged or bool(result.problem or result.flags)
            if result.late:
                stored.late_submission_penalty = _late_penalty(result, stored.grades)
            book.db.commit()
        self._apply_late_policy(student, notebook)
        self._write(submission, nbformat.writes(notebook))
        return ""

    def _write(self, submission: Submission, notebook: str) -> None:
        folder = self._destination(submission.student)
        write_atomically(folder / f"{self._assignment.id}.ipynb", notebook)
        for name in _NEEDED_FOR_FEEDBACK:
            paths = [each.path / name for each in submission.locations if each.is_collected]
            for path in paths:
                if path.is_file() and not path.is_symlink() and not path.parent.is_symlink():
                    with path.open("rb") as file:
                        write_atomically(folder / name, file.read(1000))


def _late_penalty(result: Result, grades: Any) -> float:
    marks = {each.name: each.manual_score for each in grades if each.manual_score is not None}
    return final_grade(result, result.late, marks).late_penalty


def _naive_utc(time: datetime | None) -> datetime | None:
    return time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time


def _set_automatic_score(grade: Any, score: float | None) -> None:
    """A manual score stays. It is put up for review only if what it overrode has moved."""
    if grade.manual_score is None:
        grade.needs_manual_grade = score is None
    elif grade.auto_score != score:
        grade.needs_manual_grade = True
    grade.auto_score = score
