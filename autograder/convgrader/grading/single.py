"""Grading one file inside the user's own pytest run, with the score in its summary."""

from pathlib import Path

import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.errors import UsageError
from convgrader.grading.plugin import GradingPlugin
from convgrader.grading.sheet import Bench, Settings
from convgrader.intake.discover import one_submission
from convgrader.kit.document import points, summary_line
from convgrader.result import Result
from convgrader.sandbox.confinement import available


class SingleSubmission(GradingPlugin):
    def __init__(
        self,
        assignment_id: str | None,
        path: Path | None,
        course: Path | None,
        seed: int | None,
        unconfined: bool,
    ) -> None:
        if assignment_id is None or path is None:
            raise UsageError("--assignment and --submission go together")
        submission = one_submission(path)
        assignment = Assignment(find_course(course, [path]), assignment_id)
        settings = Settings("none" if unconfined else available(), (path,), seed)
        self._results: list[Result] = []
        super().__init__(
            Bench(assignment, settings),
            [submission],
            lambda _, result: self._results.append(result),
        )

    def pytest_report_header(self) -> str:
        return f"course: {self.bench.assignment.course.root}"

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if any(result.fault for result in self._results):
            session.exitstatus = 3

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("score")
        if not self._results:
            terminalreporter.line("No score: the run ended before every criterion was tried.")
        for result in self._results:
            for each in result.exercises:
                terminalreporter.line(summary_line(each))
            for note in filter(None, [result.problem, result.fault, *result.notes, *result.flags]):
                terminalreporter.line(f"Note: {' '.join(note.split())}")
            terminalreporter.line(f"Score: {points(result.score, result.max_score)}", bold=True)
