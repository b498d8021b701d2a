"""One run of `convgrader grade`. Every input is checked before anyone is graded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from convgrader.classroom.deadlines import Deadlines, load_deadlines
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun, grade_class
from convgrader.classroom.wording import listed
from convgrader.classroom.workers import all_cores
from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.grading.sheet import Settings
from convgrader.intake.discover import discover
from convgrader.kit.document import printable
from convgrader.reports import github, gradescope, junit
from convgrader.reports.terminal import open_console, show_class, show_result
from convgrader.sandbox.confinement import available

_MOST_FLAGGED = 20


@dataclass(frozen=True)
class CiOutputs:
    junit: Path | None = None
    summary: Path | None = None
    annotations: bool = False
    gradescope: Path | None = None


class GradeRun:
    def __init__(
        self, assignment_id: str, paths: Sequence[Path], out: Path, course: Path | None
    ) -> None:
        self.console = open_console()
        self.assignment = Assignment(find_course(course, paths), assignment_id)
        self._paths, out = [path.resolve() for path in paths], out.resolve()
        if out in self._paths:
            raise UsageError(f"--out: {out} holds the submissions; name a folder of its own")
        found = discover(paths, assignment_id, out)
        self.submissions, self.output = found.submissions, OutputFolder(out, self.assignment)
        self._deadlines = Deadlines()
        self._private: list[Path] = []
        self._enter_grades: Callable[[ClassRun], None] = lambda run: None
        self._warnings = []
        if found.passed_over:
            names = listed([path.name for path in found.passed_over])
            self._warnings.append(
                f"Passed over, as no notebook, .py file or zip for this assignment: {names}"
            )

    def use_gradebook(self, path: Path | None, column: str | None) -> None:
        if path is None:
            if column:
                raise UsageError("--column goes with --gradebook")
            return
        self._private.append(path.resolve())
        if path.suffix.lower() == ".db":
            from convgrader.platforms.nbgrader.recording import Recorder

            recorder = Recorder.beside(path, self.assignment)
            self._enter_grades = partial(self._record, recorder.record_run, path)
            return
        from convgrader.classroom.gradebook import load_gradebook

        book = load_gradebook(path, self.assignment.id, self.assignment.spec.title, column)
        self.submissions = book.with_times(self.submissions)

        def fill(run: ClassRun) -> None:
            filled, target = book.fill(run.rows), self.output.path / "upload" / path.name
            target.parent.mkdir(exist_ok=True)
            write_atomically(target, filled.content)
            self._warnings += filled.warnings()
            self._say(
                f"To upload: {target} ({filled.written} grades out of {filled.maximum:g} "
                f"in the column {filled.column})"
            )

        self._enter_grades = fill

    def _record(self, record: Callable[[ClassRun], list[str]], path: Path, run: ClassRun) -> None:
        left_out = record(run)
        if left_out:
            self._warnings.append(f"Not recorded in nbgrader's gradebook: {listed(left_out)}")
        self._say(f"Recorded {len(run.rows) - len(left_out)} grades in {path}")

    def use_deadlines(self, due: str | None, penalty: str | None, extensions: Path | None) -> None:
        self._deadlines = load_deadlines(due, penalty, extensions)
        self._warnings += self._deadlines.warnings(self.submissions)

    def grade(
        self,
        seed: int | None = None,
        jobs: int | None = None,
        unconfined: bool = False,
        outputs: CiOutputs | None = None,
        fail_under: float | None = None,
    ) -> int:
        """Grade, write and report, and give the exit code."""
        outputs = outputs or CiOutputs()
        if outputs.gradescope and len(self.submissions) != 1:
            raise UsageError(f"--gradescope takes one submission, not {len(self.submissions)}")
        secrets = (*self._paths, self.output.path, *self._private)
        settings = Settings("none" if unconfined else available(), secrets, seed)
        course = self.assignment.course
        self._say(f"Course {course.id} ({course.root}), sandbox: {settings.confinement}")
        try:
            run = grade_class(
                *(self.assignment, self.submissions, self.output, settings, self._deadlines),
                *(jobs or all_cores(), self.console),
            )
        except KeyboardInterrupt:
            self._say("Stopped. The same command finishes the job.")
            return 130
        self._report(run)
        self._enter_grades(run)
        self._write_for_ci(run, outputs)
        for warning in self._warnings:
            self._say(f"Warning: {warning}", "yellow")
        if faults := [row.student for row in run.rows if row.score is None]:
            self._say(f"The grader failed on {listed(faults)}. No score is recorded there.", "red")
            return 3
        under = [r.student for r in run.rows if fail_under and (r.score or 0) < fail_under]
        if under:
            self._say(f"Under {fail_under:g} points: {listed(under)}", "red")
        return 1 if under else 0

    def _report(self, run: ClassRun) -> None:
        if len(run.rows) == 1:
            show_result(self.console, next(run.output.results(run.rows)))
        else:
            show_class(self.console, run.rows)
        flagged = [(row.student, flag) for row in run.rows for flag in row.flags]
        for student, flag in flagged[:_MOST_FLAGGED]:
            self._say(f"Flagged, {student}: {flag}", "yellow")
        if len(flagged) > _MOST_FLAGGED:
            self._say(f"{len(flagged) - _MOST_FLAGGED} more flags are in the class report.")
        for each in run.moved:
            after = "no score" if each.after is None else f"{each.after:g}"
            self._say(f"Score moved, {each.student}: {each.before:g} -> {after}")
        unchanged = f", {run.skipped} unchanged and skipped" if run.skipped else ""
        self._say(f"{len(run.rows) - run.skipped} graded{unchanged}.")
        if len(run.rows) == 1:
            self._say(f"Feedback: {run.output.path / run.rows[0].folder / 'feedback.html'}")
        self._say(f"Class report: {run.output.path / 'index.html'}")

    def _write_for_ci(self, run: ClassRun, outputs: CiOutputs) -> None:
        results = partial(run.output.results, run.rows)
        for path in filter(None, [outputs.junit, outputs.summary, outputs.gradescope]):
            path.parent.mkdir(parents=True, exist_ok=True)
        if outputs.junit:
            write_atomically(outputs.junit, junit.junit_xml(results(), len(run.rows)))
        if outputs.gradescope:
            write_atomically(outputs.gradescope, gradescope.results_json(next(results())))
        if outputs.summary:
            with outputs.summary.open("ab") as file:
                file.write(github.job_summary(run.rows, results(), file.tell()).encode())
        if outputs.annotations:
            for line in github.annotations(zip(run.submissions, results())):
                print(line)

    def _say(self, line: str, style: str | None = None) -> None:
        self.console.print(printable(line), style=style)
