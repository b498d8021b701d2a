"""The self-check as pytest tests: one for each criterion, with the score in the summary.

PYTEST_DONT_REWRITE
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from ..diagnosis.explain import Verdict, shared_notes, unscored
from ..feedback import text
from ..feedback.exercise import criterion_blocks, summary_line
from ..reading.documents import Unreadable
from ..running.runner import Runner
from ..wording import Text, points, printable, say
from .folder import files_in, runner_on, try_exercise
from .frozen import public_suite, rules

_open_runners = ExitStack()
_verdicts: dict[str, Verdict] = {}
_notes: list[Text] = []


def criteria() -> list[tuple[str, str]]:
    suites = map(public_suite, rules().exercises)
    return [(suite.name, criterion.name) for suite in suites for criterion in suite.criteria]


@cache
def _runner_on(folder: Path) -> Runner | str:
    """Or why the folder cannot be graded."""
    try:
        runner = _open_runners.enter_context(runner_on(files := files_in(folder)))
        graded, notes = runner.program.document, runner.program.notes
        scripts = [each for each in runner.program.rivals if not each.is_notebook]
        if graded.is_notebook and scripts:  # the notebook has check cells of its own
            runner = _open_runners.enter_context(runner_on(replace(files, chosen=scripts[0])))
            notes = [say("check.other-file", graded.name)]
    except Unreadable as problem:
        _notes.append(say("check.nothing", problem, rules().assignment))
        return str(_notes[-1])
    _notes.extend([say("check.file", runner.program.document.name), *notes])
    return runner


def require(folder: Path, exercise: str, criterion: str) -> None:
    """Fail the running test, with feedback, unless the answers in `folder` meet the criterion."""
    runner = _runner_on(folder)
    if isinstance(runner, str):
        blank = unscored(exercise, public_suite(exercise).criteria, "not-attempted")
        _verdicts[exercise] = Verdict(blank)
        _verdicts[exercise].note(runner)
    elif exercise not in _verdicts:
        _verdicts[exercise] = try_exercise(runner, exercise)
    result = _verdicts[exercise].result
    [scored] = [each for each in result.criteria if each.name == criterion]
    if scored.status != "correct":
        details = text.render(criterion_blocks(result, scored))
        lost = say("points", points(scored.score, scored.max_score))
        pytest.fail(f"{lost}\n{details}", pytrace=False)


def pytest_sessionfinish() -> None:
    _open_runners.close()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> Iterator[None]:
    yield
    terminalreporter.section(say("check.heading"))
    for line in [*_notes, *shared_notes(_verdicts.values())]:
        terminalreporter.line(printable(str(line)))
    results = [verdict.result for verdict in _verdicts.values()]
    for each in results:
        terminalreporter.line(summary_line(each))
    score = sum(each.score or 0 for each in results)
    maximum = sum(each.max_score for each in results)
    terminalreporter.line(say("check.score", points(score, maximum)), bold=True)
