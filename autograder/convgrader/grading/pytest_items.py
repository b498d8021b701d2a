"""pytest as the judge: one test item for each criterion. Only what an item awards is counted."""

import os
from functools import cache
from typing import Any, Self
from unittest import mock

import pytest

from convgrader.course.layout import PACKAGE
from convgrader.errors import GraderError
from convgrader.explained import CriterionResult
from convgrader.judging.best_run import JudgedRun
from convgrader.records import Criterion
from convgrader.wording import points, say

_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal
    terminalprogress threadexception tmpdir unittest unraisableexception warnings
"""


class LostPoints(Exception):
    """Raised by an item that earned less than full points, so that pytest shows it as failed."""


class CriterionItem(pytest.Item):
    def __init__(self, *, exercise: str, criterion: Criterion, **node: Any) -> None:
        super().__init__(**node)
        self.exercise, self.criterion = exercise, criterion
        self.run: JudgedRun | None = None  # stays None where the submission could not be run
        self.awarded: CriterionResult | None = None

    @classmethod
    def of(cls, session: pytest.Session, exercise: str, criterion: Criterion) -> Self:
        name = f"{exercise}[{criterion.name}]"
        node = {"name": name, "nodeid": f"submission-1::{name}"}
        return cls.from_parent(session, exercise=exercise, criterion=criterion, **node)

    @property
    def ihook(self) -> Any:
        """The session's hooks. pytest's search for a folder's own takes longer than judging."""
        return self.config.hook

    def runtest(self) -> None:
        self.awarded = self.run.judge(self.criterion) if self.run else None
        if not self.awarded or self.awarded.status != "correct":
            score = self.awarded.score if self.awarded else None
            raise LostPoints(say("points", points(score, self.criterion.points)))

    def reportinfo(self) -> tuple[str, None, str]:
        return "submission-1", None, self.name


def judge_under_pytest(run: JudgedRun) -> list[CriterionResult]:
    """Run one pytest item for each criterion, and return what each awarded."""
    awarded: list[CriterionResult] = []
    for criterion in run.suite.criteria:
        item = _private_item(run.suite.name, criterion)
        item.run, item.awarded = run, None
        try:
            # Nothing here has a set-up or reads a report, and those take longer than judging.
            item.config.hook.pytest_runtest_call(item=item)
        except LostPoints as lost:
            lost.__traceback__ = None  # a cycle through it would keep the whole run in memory
        finally:
            item.run = None  # the item is kept, and the arrays need not be
        if not item.awarded:
            raise GraderError("pytest.not-run", item.name)
        awarded.append(item.awarded)
    os.environ.pop("PYTEST_CURRENT_TEST", None)  # as a teardown would
    return awarded


@cache
def _private_item(exercise: str, criterion: Criterion) -> CriterionItem:
    return CriterionItem.of(_private_session(), exercise, criterion)


@cache
def _private_session() -> pytest.Session:
    """Return a pytest session that no file or variable configures, and that collects nothing."""
    arguments = ["-c", os.devnull, "--rootdir", str(PACKAGE), "--noconftest"]
    arguments += ["--disable-plugin-autoload", *(f"-pno:{n}" for n in _UNUSED_PLUGINS.split())]
    with mock.patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        session = pytest.Session.from_config(pytest.Config.fromdictargs({}, arguments))
    session.config.hook.pytest_sessionstart(session=session)
    return session
