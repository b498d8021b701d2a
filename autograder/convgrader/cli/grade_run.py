"""One run of `convgrader grade`. Every input is checked before anyone is graded."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from convgrader.classroom.deadlines import Deadlines, load_deadlines
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun, grade_class
from convgrader.classroom.wording import listed
from convgrader.classroom.workers import all_cores
from convgrader.cli.ci_outputs import CiOutputs
from convgrader.cli.grade_report import report
from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.errors import UsageError
from convgrader.grading.sheet import Settings
from convgrader.intake.discover import discover
from convgrader.reports.terminal import open_console, say
from convgrader.sandbox.confinement import available


class GradeRun:
    def __init__(
        self, assignment_id: str, paths: Sequence[Path], out: Path, course: Path | None
    ) -> None:
        self.console = open_console()
        self.assignment = Assignment(find_course(course, paths), assignment_id)
        self._paths, out = [path.resolve() for path in paths], out.resolve()
        if inside := [path for path in self._paths if out.is_relative_to(path)]:
            raise UsageError(
                f"--out: {out} is among the submissions in {inside[0]}; name a folder outside them"
            )
        for name in ("release", "source", "assignments", "solutions"):
            if out.is_relative_to(self.assignment.course.root / name):
                raise UsageError(f"--out: {out} is in the course's {name}/; name another folder")
        found = discover(paths, assignment_id)
        self.submissions, self.output = found.submissions, OutputFolder(out, self.assignment)
        self._deadlines = Deadlines()
        self._tables: list[Path] = []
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
        name = f"upload/{path.name}"
        self.output.files.require_free(name)

        def fill(run: ClassRun) -> None:
            filled, target = book.fill(run.rows), self.output.path / name
            self.output.files.write(name, filled.content)
            self._warnings += filled.warnings()
            say(
                self.console,
                f"To upload: {target} (entered: {filled.written}, out of {filled.maximum:g}, "
                f"in the column {filled.column})",
            )

        self._enter_grades = fill

    def _record(self, record: Callable[[ClassRun], list[str]], path: Path, run: ClassRun) -> None:
        left_out = record(run)
        if left_out:
            self._warnings.append(f"Not recorded in nbgrader's gradebook: {listed(left_out)}")
        say(self.console, f"Grades recorded in {path}: {len(run.rows) - len(left_out)}")

    def use_deadlines(self, due: str | None, penalty: str | None, extensions: Path | None) -> None:
        self._deadlines = load_deadlines(due, penalty, extensions)
        self._tables += [extensions.resolve()] if extensions else []
        self._warnings += self._deadlines.warnings(self.submissions)

    def grade(
        self,
        seed: int | None = None,
        jobs: int | None = None,
        unconfined: bool = False,
        outputs: CiOutputs | None = None,
        fail_under: float | None = None,
        force: bool = False,
    ) -> int:
        """Grade, write and report, and give the exit code."""
        outputs = outputs or CiOutputs()
        if outputs.gradescope and len(self.submissions) != 1:
            raise UsageError(f"--gradescope takes one submission, not {len(self.submissions)}")
        course, inputs = self.assignment.course, [*self._paths, *self._private, *self._tables]
        if clashes := [path for path in inputs if self.output.owns(path)]:
            raise UsageError(f"--out: this run writes where its input {clashes[0]} is; move that")
        folders = [self.output.path / each.student for each in self.submissions]
        outputs.require_free([*inputs, *self.assignment.files(), *folders], self.output)
        secrets = (*self._paths, self.output.path, *self._private)
        settings = Settings("none" if unconfined else available(), secrets, seed)
        say(self.console, f"Course {course.id} ({course.root}), sandbox: {settings.confinement}")
        try:
            run = grade_class(
                *(self.assignment, self.submissions, self.output, settings, self._deadlines),
                *(jobs or all_cores(), self.console, force),
            )
        except KeyboardInterrupt:
            say(self.console, "Stopped. The same command finishes the job.")
            return 130
        report(self.console, run)
        self._enter_grades(run)
        outputs.write(run)
        if run.moved and (stale := listed([str(path) for path in self.output.files.stale()])):
            self._warnings.append(f"Scores moved, but these are from an earlier run: {stale}")
        for warning in self._warnings:
            say(self.console, f"Warning: {warning}", "yellow")
        if faults := [row.student for row in run.rows if row.score is None]:
            say(
                self.console,
                f"The grader failed on {listed(faults)}. No score is recorded there.",
                "red",
            )
            return 3
        under = [r.student for r in run.rows if fail_under and (r.score or 0) < fail_under]
        if under:
            say(self.console, f"Under {fail_under:g} points: {listed(under)}", "red")
        return 1 if under else 0
