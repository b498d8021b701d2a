"""The self-check as pytest tests: one for each criterion, with the score in the summary.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pytest

from ..kit import text
from ..kit.assess import unscored
from ..kit.document import criterion_blocks, points, summary_line
from ..kit.findings import ExerciseResult
from .answers import load_answers
from .checking import try_exercise
from .frozen import assignment, public_suite

_answers_in = cache(load_answers)
_results: dict[str, ExerciseResult] = {}
_remarks: list[str] = []


def criteria() -> list[tuple[str, str]]:
    suites = map(public_suite, assignment()["exercises"])
    return [(suite.name, criterion.name) for suite in suites for criterion in suite.criteria]


def require(folder: Path, exercise: str, criterion: str) -> None:
    """Fail the running test, with feedback, unless the answers in `folder` meet the criterion."""
    answers = _answers_in(folder)
    _remarks[:] = [f"Checked: {answers.path.name}", *answers.remarks]
    if exercise not in _results:
        function, rubric = answers.namespace.get(exercise), public_suite(exercise).criteria
        missing = answers.mistyped.get(exercise, f"No function is named {exercise}.")
        _results[exercise] = (
            try_exercise(exercise, function)
            if callable(function)
            else unscored(exercise, rubric, "not-attempted", missing)
        )
    result = _results[exercise]
    [scored] = [each for each in result.criteria if each.name == criterion]
    if scored.status != "correct":
        details = text.render(criterion_blocks(result, scored, draw=criterion == result.lead))
        pytest.fail(f"{points(scored.score, scored.max_score)} points\n{details}", pytrace=False)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> Iterator[None]:
    yield
    terminalreporter.section("self-check")
    for line in _remarks:
        terminalreporter.line(line)
    for each in _results.values():
        terminalreporter.line(summary_line(each))
    score = sum(each.score or 0 for each in _results.values())
    maximum = sum(each.max_score for each in _results.values())
    terminalreporter.line(f"Self-check score: {points(score, maximum)}", bold=True)
