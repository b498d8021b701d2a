"""The self-check as pytest tests: one for each criterion, with the score in the summary.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from ..kit import text
from ..kit.assess import unscored
from ..kit.document import criterion_blocks, points, printable, summary_line
from ..reading.documents import Unreadable
from ..running.session import Session
from ..running.verdict import Verdict, shared_notes
from .desk import files_in, session_on, try_exercise
from .frozen import public_suite, rules

_open_sessions = ExitStack()
_verdicts: dict[str, Verdict] = {}
_remarks: list[str] = []


def criteria() -> list[tuple[str, str]]:
    suites = map(public_suite, rules().exercises)
    return [(suite.name, criterion.name) for suite in suites for criterion in suite.criteria]


@cache
def _session_on(folder: Path) -> Session | str:
    """Or why the folder cannot be graded."""
    try:
        session = _open_sessions.enter_context(session_on(files := files_in(folder)))
        graded, notes = session.program.document, session.program.notes
        scripts = [each for each in session.program.rivals if not each.is_notebook]
        if graded.is_notebook and scripts:  # the notebook has check cells of its own
            session = _open_sessions.enter_context(session_on(replace(files, answer=scripts[0])))
            notes = [
                f"Not checked: {graded.name}, which holds other answers. Hand in one file only: "
                f"of the whole folder, grading takes {graded.name}."
            ]
    except Unreadable as problem:
        _remarks.append(f"Nothing could be checked: {problem}.")
        return _remarks[-1]
    _remarks.extend([f"Checked: {session.program.document.name}", *notes])
    return session


def require(folder: Path, exercise: str, criterion: str) -> None:
    """Fail the running test, with feedback, unless the answers in `folder` meet the criterion."""
    session = _session_on(folder)
    if exercise not in _verdicts:
        _verdicts[exercise] = (
            Verdict(unscored(exercise, public_suite(exercise).criteria, "not-attempted", session))
            if isinstance(session, str)
            else try_exercise(session, exercise)
        )
    result = _verdicts[exercise].result
    [scored] = [each for each in result.criteria if each.name == criterion]
    if scored.status != "correct":
        details = text.render(criterion_blocks(result, scored, draw=criterion == result.lead))
        pytest.fail(f"{points(scored.score, scored.max_score)} points\n{details}", pytrace=False)


def pytest_sessionfinish() -> None:
    _open_sessions.close()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> Iterator[None]:
    yield
    terminalreporter.section("self-check")
    for line in [*_remarks, *shared_notes(list(_verdicts.values()))]:
        terminalreporter.line(printable(line))
    results = [verdict.result for verdict in _verdicts.values()]
    for each in results:
        terminalreporter.line(summary_line(each))
    score = sum(each.score or 0 for each in results)
    maximum = sum(each.max_score for each in results)
    terminalreporter.line(f"Self-check score: {points(score, maximum)}", bold=True)
