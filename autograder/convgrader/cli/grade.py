"""One run of `convgrader grade`. Every input is checked before anyone is graded."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from convgrader.classroom.deadlines import Deadlines, load_deadlines
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun, grade_class
from convgrader.classroom.workers import all_cores
from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.errors import UsageError
from convgrader.grading.grader import Settings
from convgrader.platforms.interface import CiOutputs, Destinations, Gradebook
from convgrader.platforms.registry import all_platforms, discover, open_gradebook
from convgrader.reports.terminal import open_console, show, show_class, show_result
from convgrader.sandbox.confinement import available
from convgrader.wording import listed, say

_MOST_FLAGGED = 20


class GradeRun:
    def __init__(
        self, assignment_id: str, paths: Sequence[Path], out: Path, course: Path | None
    ) -> None:
        self.console = open_console()
        self.assignment = Assignment(find_course(course, paths), assignment_id)
        self._inputs, out = [path.resolve() for path in paths], out.resolve()
        if inside := [path for path in self._inputs if out.is_relative_to(path)]:
            raise UsageError("out.among-inputs", out, inside[0])
        for name in ("release", "source", "assignments", "solutions"):
            if out.is_relative_to(self.assignment.course.root / name):
                raise UsageError("out.in-course", out, name)
        found = discover(paths, assignment_id)
        self.submissions, self.output = found.submissions, OutputFolder(out, self.assignment)
        self._deadlines = Deadlines()
        self._gradebook: Gradebook | None = None
        self._tables: list[Path] = []  # inputs that are no secret
        self._warnings = []
        if found.passed_over:
            names = listed([path.name for path in found.passed_over])
            self._warnings.append(say("run.passed-over", names))

    def use_gradebook(self, path: Path | None, column: str | None) -> None:
        if path is None and column:
            raise UsageError("column-alone")
        if path is None:
            return
        self._inputs.append(path.resolve())
        self._gradebook = open_gradebook(path, self.assignment, column)
        self.submissions = self._gradebook.with_times(self.submissions)
        if self._gradebook.upload:
            self.output.files.require_free(self._gradebook.upload)

    def use_deadlines(self, due: str | None, penalty: str | None, extensions: Path | None) -> None:
        self._deadlines = load_deadlines(due, penalty, extensions)
        self._tables = [extensions.resolve()] if extensions else []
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
        course, inputs = self.assignment.course, [*self._inputs, *self._tables]
        if clashes := [path for path in inputs if self.output.owns(path)]:
            raise UsageError("out.is-input", clashes[0])
        inputs += self.assignment.files() + [self.output.path / s.student for s in self.submissions]
        destinations = Destinations(outputs or CiOutputs(), self.output, inputs)
        for platform in all_platforms():
            platform.claim_feedback(self.submissions, destinations)
        secrets = (*self._inputs, self.output.path)
        settings = Settings("none" if unconfined else available(), secrets, seed)
        show(self.console, say("run.course", course.id, course.root, settings.confinement))
        try:
            run = grade_class(
                *(self.assignment, self.submissions, self.output, settings, self._deadlines),
                *(jobs or all_cores(), self.console, force),
            )
        except KeyboardInterrupt:
            show(self.console, say("run.stopped"))
            return 130
        report(self.console, run)
        if self._gradebook:
            line, warnings = self._gradebook.fill(run)
            show(self.console, line)
            self._warnings += warnings
        for platform in all_platforms():
            platform.return_feedback(run, destinations)
        if run.moved and (stale := listed([str(path) for path in self.output.files.stale()])):
            self._warnings.append(say("run.stale", stale))
        for warning in self._warnings:
            show(self.console, say("warning", warning), "yellow")
        if faults := [row.student for row in run.rows if row.score is None]:
            show(self.console, say("run.faults", listed(faults)), "red")
            return 3
        under = [r.student for r in run.rows if fail_under and (r.score or 0) < fail_under]
        if under:
            show(self.console, say("run.under", fail_under, listed(under)), "red")
        return 1 if under else 0


def report(console: Console, run: ClassRun) -> None:
    if len(run.rows) == 1:
        show_result(console, next(run.results()))
    else:
        show_class(console, run.rows)
    flagged = [(row.student, flag) for row in run.rows for flag in row.flags]
    for student, flag in flagged[:_MOST_FLAGGED]:
        show(console, say("run.flag", student, flag), "yellow")
    if len(flagged) > _MOST_FLAGGED:
        show(console, say("run.more-flags", len(flagged) - _MOST_FLAGGED))
    for each in run.moved:
        after = say("no-score") if each.after is None else f"{each.after:g}"
        show(console, say("run.moved", each.student, each.before, after))
    kept = [*run.output.files.kept, *(path for each in run.done for path in each.kept)]
    for key, names in {
        "run.outdated": run.output.outdated,
        "run.replaced": [each.row.student for each in run.done if each.was_unreadable],
        "run.lost": run.output.unreadable,
        "run.removed": run.output.removed,
        "run.kept": [str(path.relative_to(run.output.path)) for path in kept],
    }.items():
        if names:
            show(console, say(key, listed(names)), "red" if key == "run.lost" else "yellow")
    skipped = sum(each.was_skipped for each in run.done)
    show(console, say("run.skipped" if skipped else "run.graded", len(run.done) - skipped, skipped))
    if len(run.rows) == 1:
        show(console, say("run.feedback", run.output.path / run.rows[0].folder / "feedback.html"))
    show(console, say("run.report", run.output.path / "index.html"))
