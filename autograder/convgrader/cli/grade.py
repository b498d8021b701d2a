"""One run of `convgrader grade`. Every input is checked before anyone is graded."""

from collections.abc import Sequence
from pathlib import Path

from convgrader.classroom.groups.members import read_groups
from convgrader.classroom.marking.entries import EntryReader
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun, grade_class
from convgrader.classroom.workers import all_cores
from convgrader.cli.gathering import Gathering
from convgrader.cli.run_report import report, report_changes, report_uploads
from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.errors import UsageError
from convgrader.grading.grader import Settings
from convgrader.intake.submission import Submission
from convgrader.platforms.interface import CiOutputs, Destinations, Gradebook, Register
from convgrader.platforms.registry import all_platforms, open_gradebook, open_register
from convgrader.reports.terminal import open_console, show
from convgrader.result import Lateness
from convgrader.sandbox.confinement import available
from convgrader.wording import listed, say


class GradeRun:
    def __init__(
        self, assignment_id: str, paths: Sequence[Path], out: Path, course: Path | None
    ) -> None:
        self.console = open_console()
        self.assignment = Assignment(find_course(course, paths), assignment_id)
        self._paths = paths
        self._inputs, out = [path.resolve() for path in paths], out.resolve()
        if inside := [path for path in self._inputs if out.is_relative_to(path)]:
            raise UsageError("out.among-inputs", out, inside[0])
        for name in ("release", "source", "assignments", "solutions"):
            if out.is_relative_to(self.assignment.course.root / name):
                raise UsageError("out.in-course", out, name)
        self._gathering = Gathering(paths, assignment_id)
        self.submissions, self.output = list[Submission](), OutputFolder(out, self.assignment)
        self._deadlines = self.output.deadlines(None, None, None).loaded()
        self._gradebook: Gradebook | None = None
        self._register: Register | None = None
        self._replace_grades = False
        self._tables: list[Path] = []  # inputs that are no secret
        self._groups: dict[str, str] | None = None
        self._marks: list[Path] = []
        self._replace_marks = False
        self._warnings: list[str] = []

    def use_gradebook(self, path: Path | None, column: str | None, replace: bool = False) -> None:
        if path is None and (column or replace):
            raise UsageError("needs-gradebook", "--column" if column else "--replace-grades")
        if path:
            self._inputs.append(path.resolve())
            self._gradebook = open_gradebook(path, self.assignment, column)
            if self._gradebook.upload:
                self.output.files.require_free(self._gradebook.upload)
        self._replace_grades = replace
        self._register = open_register(self._paths, self.assignment, self._gradebook)

    def use_groups(self, path: Path | None) -> None:
        if path:
            self._groups = read_groups(path)
            self._tables.append(path.resolve())

    def use_deadlines(self, due: str | None, penalty: str | None, extensions: Path | None) -> None:
        if self._register:
            self._deadlines = self._register.adopt(due, penalty, extensions)
        else:
            typed = self.output.deadlines(due, penalty, extensions)
            self._deadlines = typed.loaded()
            if (typed.due, typed.penalty) != (due, penalty):
                terms = ", ".join(filter(None, [typed.due, typed.penalty]))
                show(self.console, say("run.terms", terms) if terms else say("run.no-terms"))
        self._tables += [extensions.resolve()] if extensions else []

    def use_marks(self, files: Sequence[Path], replace: bool = False) -> None:
        self._marks, self._replace_marks = list(files), replace

    def _gather(self) -> None:
        output, gathering = self.output, self._gathering
        earlier = list(output.students.values())
        given = self._gradebook, self._register, self._groups
        self.submissions, groups = gathering.submissions(output, *given), gathering.groups
        if groups.members:
            show(self.console, say("run.groups", len(groups.members)))
        others = [*earlier, *groups.by_student]
        self._deadlines = self._deadlines.shared(groups.by_student)
        self._warnings += gathering.warnings + self._deadlines.warnings(self.submissions, others)

    def _take_marks(self) -> None:
        output = self.output
        reader = EntryReader(self.assignment, output.students, output.history.aliases())
        entries = reader.read(self._marks)
        if self._register:
            entries += self._register.entries(output.students, self.submissions, output.ledger)
        output.take_marks(entries, self._marks, self._replace_marks)

    def _lateness(self, submission: Submission, points: float) -> Lateness | None:
        if self._register:
            return self._register.lateness(submission, points)
        return self._deadlines.lateness(submission)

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
        self._gather()
        course, inputs = self.assignment.course, [*self._inputs, *self._tables]
        if clashes := [path for path in inputs if self.output.owns(path)]:
            raise UsageError("out.is-input", clashes[0])
        inputs += self.assignment.files() + [self.output.path / s.student for s in self.submissions]
        inputs += [path.resolve() for path in self._marks]
        destinations = Destinations(outputs or CiOutputs(), self.output, inputs)
        for platform in all_platforms():
            platform.claim_feedback(self.submissions, destinations)
        self._take_marks()
        secrets = (*self._inputs, self.output.path)
        settings = Settings("none" if unconfined else available(), secrets, seed)
        show(self.console, say("run.course", course.id, course.root, settings.confinement))
        try:
            run = grade_class(
                *(self.assignment, self.submissions, self.output, settings, self._lateness),
                *(jobs or all_cores(), self.console, force),
            )
        except KeyboardInterrupt:
            report_changes(self.console, self.output)
            show(self.console, say("run.stopped"))
            return 130
        report(self.console, run)
        uploads = self._hand_back(run, destinations)
        if run.moved and (stale := listed([str(path) for path in self.output.files.stale()])):
            self._warnings.append(say("run.stale", stale))
        for warning in self._warnings:
            show(self.console, say("warning", warning), "yellow")
        report_uploads(self.console, uploads)
        if faults := [row.student for row in run.rows if row.score is None]:
            show(self.console, say("run.faults", listed(faults)), "red")
            return 3
        under = [r.student for r in run.rows if fail_under and (r.score or 0) < fail_under]
        if under:
            show(self.console, say("run.under", fail_under, listed(under)), "red")
        return 1 if under else 0

    def _hand_back(self, run: ClassRun, destinations: Destinations) -> list[str]:
        """Gives a line for each file to upload. Grades go before feedback."""
        receipts = []
        if self._gradebook:
            receipts.append(self._gradebook.fill(run, self._replace_grades))
        receipts += filter(None, (p.return_feedback(run, destinations) for p in all_platforms()))
        self._warnings += [warning for each in receipts for warning in each.warnings]
        self._warnings += self._register.warnings(run) if self._register else []
        if self._gradebook and not self._gradebook.upload:
            show(self.console, receipts.pop(0).line)
        return [each.line for each in receipts if each.line]
