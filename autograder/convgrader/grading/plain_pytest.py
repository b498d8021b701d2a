"""Grading one file inside the user's own pytest run, with the score in its summary."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.layout import find_course
from convgrader.diagnosis.evidence import evidence_for
from convgrader.errors import UsageError
from convgrader.feedback import text
from convgrader.feedback.blocks import diagnosis_blocks, failure_blocks, summary_line
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.grading.pytest_items import CriterionItem, judge_with
from convgrader.intake.folders import one_submission
from convgrader.judging.best_run import JudgedRun
from convgrader.records import CriterionResult
from convgrader.result import Result
from convgrader.sandbox.confinement import available
from convgrader.wording import points, say


class _StoppedEarly(BaseException):
    """As by `-x`. It is no Exception, so that grading does not take it for a fault."""


class _ExplainedItem(CriterionItem):
    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        lost = super().repr_failure(excinfo)
        if not (self.run and self.run.has_result and self.awarded):
            return lost
        shown = replace(self.awarded, evidence=evidence_for(self.criterion.name, self.run.trials))
        return f"{lost}\n{text.render(failure_blocks(shown))}"


class PlainPytest:
    def __init__(self, options: Namespace) -> None:
        if options.assignment is None or (path := options.submission) is None:
            raise UsageError("pytest.option-missing")
        self._submission = one_submission(path)
        assignment = Assignment(find_course(options.course, [path]), options.assignment)
        settings = Settings("none" if options.no_sandbox else available(), (path,), options.seed)
        self.grader = SubmissionGrader(assignment, settings)
        self.grader.judge = self._judge
        self._items: list[CriterionItem] = []
        self._result: Result | None = None

    def pytest_report_header(self) -> str:
        return say("pytest.course", self.grader.assignment.course.root)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        # Nothing is collected from disk, so no file beside the submission is ever imported.
        tasks = self.grader.assignment.tasks.values()
        self._items = [_ExplainedItem.of(session, t.name, c) for t in tasks for c in t.criteria]
        session.items, session.testscollected = list(self._items), len(self._items)
        session.config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.config.option.collectonly:
            return True
        try:
            self._result = Result.of(self.grader.grade(self._submission), self._submission)
        except UsageError as error:
            pytest.exit(str(error), 2)
        except _StoppedEarly:
            return True
        for item in [each for each in self._items if not each.run]:
            session.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        return True

    def _judge(self, run: JudgedRun) -> list[CriterionResult]:
        awarded = []
        for item in [each for each in self._items if each.exercise == run.suite.name]:
            if item.session.shouldfail or item.session.shouldstop:
                raise _StoppedEarly
            awarded += judge_with([item], run)
        return awarded

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._result and self._result.fault:
            session.exitstatus = 3

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("score")
        if not (result := self._result):
            terminalreporter.line(say("pytest.stopped"))
            return
        explained: dict[str, str] = {}
        for each in result.exercises:
            terminalreporter.line(summary_line(each))
            for _, line in text.lines(diagnosis_blocks(each, explained), 96):
                terminalreporter.line(line)
        for note in filter(None, [result.problem, result.fault, *result.notes, *result.flags]):
            terminalreporter.line(say("pytest.note", " ".join(note.split())))
        score = points(result.score, result.max_score)
        terminalreporter.line(say("pytest.score", score), bold=True)
