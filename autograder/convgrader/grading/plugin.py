"""The grader as a pytest plugin: one test item for each criterion of each submission."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pytest

from convgrader.errors import UsageError
from convgrader.grading.sheet import Bench, Sheet
from convgrader.intake.submission import Submission
from convgrader.kit import text
from convgrader.kit.document import criterion_blocks, points
from convgrader.result import Result

Deliver = Callable[[Submission, Result], None]


class LostPoints(Exception):
    pass


class SubmissionCollector(pytest.Collector):
    def __init__(self, *, plugin: "GradingPlugin", submission: Submission, **node: Any) -> None:
        super().__init__(**node)
        self.plugin, self.submission = plugin, submission

    def collect(self) -> Iterator["CriterionItem"]:
        for task in self.plugin.bench.assignment.tasks.values():
            for index, criterion in enumerate(task.criteria):
                name = f"{task.name}[{criterion.name}]"
                yield CriterionItem.from_parent(self, name=name, exercise=task.name, index=index)

    def setup(self) -> None:
        with self.plugin:
            self.sheet = Sheet(self.plugin.bench, self.submission)

    def teardown(self) -> None:
        if sheet := vars(self).pop("sheet", None):
            with self.plugin:
                # pytest also tears down after Ctrl-C or -x, and half a sheet is not a grade.
                if sheet.is_complete:
                    self.plugin.deliver(self.submission, sheet.finish())
                else:
                    sheet.close()


class CriterionItem(pytest.Item):
    parent: SubmissionCollector

    def __init__(self, *, exercise: str, index: int, **node: Any) -> None:
        super().__init__(**node)
        self.exercise, self.index = exercise, index

    def runtest(self) -> None:
        sheet = self.parent.sheet
        criterion = sheet.exercise(self.exercise).criteria[self.index]
        sheet.points[self.exercise, criterion.name] = criterion.score
        if criterion.status != "correct":
            raise LostPoints(f"{points(criterion.score, criterion.max_score)} points")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        sheet = self.parent.sheet
        if not isinstance(excinfo.value, LostPoints):
            sheet.record_fault(excinfo.value)
        if not self.config.pluginmanager.has_plugin("terminal"):
            return str(excinfo.value)  # nobody will read it
        exercise = sheet.exercise(self.exercise)
        details = text.render(criterion_blocks(exercise, exercise.criteria[self.index]))
        return f"{excinfo.value}\n{sheet.fault or sheet.problem or details}"

    def reportinfo(self) -> tuple[str, None, str]:
        return self.parent.name, None, self.name


class GradingPlugin:
    def __init__(self, bench: Bench, submissions: Sequence[Submission], deliver: Deliver) -> None:
        self.bench, self._submissions, self.deliver = bench, submissions, deliver
        self.error: BaseException | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """What goes wrong outside an item, such as a full disk, ends the run."""
        if isinstance(error, Exception) and not isinstance(error, pytest.exit.Exception):
            self.error = self.error or error
            pytest.exit(str(self.error), 2 if isinstance(error, UsageError) else 3)

    def _items(self, session: pytest.Session) -> Iterable[pytest.Item]:
        for number, submission in enumerate(self._submissions):
            name = f"submission-{number + 1}"  # pytest would read a student's id as syntax
            yield from SubmissionCollector.from_parent(
                session, name=name, nodeid=name, plugin=self, submission=submission
            ).collect()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        # Nothing is collected from disk, so no file beside a submission is ever imported.
        session.items = list(self._items(session))
        session.testscollected = len(session.items)
        session.config.hook.pytest_collection_finish(session=session)
        return True
