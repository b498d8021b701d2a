"""`check(function)`: the grader's comparison and feedback, on the public cases."""

import io
import linecache
import os
import re
import sys
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import EllipsisType, FrameType
from typing import Any

import numpy as np

from ..diagnosis.explain import Verdict, explain_trials, shared_notes, unscored
from ..diagnosis.inquiry import examine
from ..diagnosis.listing import Traced
from ..diagnosis.no_result import unfinished_note
from ..errors import GraderError, WordedError
from ..explained import ExerciseResult
from ..feedback import text
from ..feedback.blocks import Block, Checklist, Paragraph
from ..feedback.exercise import exercise_blocks, headline
from ..judging.credit import Judgement
from ..judging.scoring import gives_a_result, trials_of
from ..places import YOUR_CELL, run_cell_place
from ..reading.documents import Cell, Document, Unreadable, notebook_of, read_document
from ..records import SCENARIOS, Frame, Outcome
from ..running.calling import call, copy_of
from ..running.driving import driven
from ..running.wire import decode, encode
from ..wording import message, points, say
from .folder import files_with, runner_on, try_exercise
from .frozen import public_suite, rules
from .showing import notebook_shell, show

_LIBRARIES = tuple(os.path.dirname(path) for path in (os.__file__, np.__file__))
_OUR_OWN = os.path.dirname(os.path.dirname(__file__))
_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|ipython-input")


class _Discarded(io.StringIO):
    def write(self, printed: str) -> int:
        return len(printed)


def check(function: Callable[..., Any] | EllipsisType = ...) -> None:
    """Try one exercise on the public cases, and show what went wrong. `check()` tries them all."""
    caller = sys._getframe(1)
    if isinstance(function, EllipsisType):
        show(_overview([_result_of(name, caller) for name in rules().exercises]))
        return
    result = _verdict(_name_of(function, caller.f_globals), function, caller).result
    blocks = exercise_blocks(result, {})
    show(blocks)
    # nbgrader's Validate button only notices errors.
    if result.status != "correct" and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(text.render(blocks))


def _result_of(name: str, caller: FrameType) -> ExerciseResult:
    if callable(function := caller.f_globals.get(name)):
        return _verdict(name, function, caller).result
    verdict = Verdict(unscored(name, public_suite(name).criteria, "not-attempted"))
    verdict.note(message("check.undefined", name))
    return verdict.result


def _overview(results: Sequence[ExerciseResult]) -> list[Block]:
    rows = [
        (each.status == "correct", each.name, points(each.score, each.max_score), headline(each))
        for each in results
    ]
    score = points(sum(e.score or 0 for e in results), sum(each.max_score for each in results))
    return [Checklist(rows), Paragraph("", say("check.score", score), "urgent")]


def _name_of(function: object, namespace: dict[str, Any]) -> str:
    exercises = rules().exercises
    if not callable(function):
        raise TypeError(say("check.no-function", exercises[0], type(function).__name__))
    bound = [name for name in exercises if namespace.get(name) is function]
    own = getattr(function, "__name__", say("check.nameless"))
    if own in exercises:
        return own
    if not bound:
        raise ValueError(say("check.unknown", own, rules().assignment, ", ".join(exercises)))
    return str(bound[0])


def _verdict(name: str, function: Callable[..., Any], caller: FrameType) -> Verdict:
    """Grading has the source and not this session, so it is the source that is tried."""
    script, shell = Path(caller.f_globals.get("__file__") or ""), notebook_shell()
    answers = caller.f_globals | {name: function}
    try:
        if caller.f_code.co_filename == str(script) and script.suffix == ".py":
            document = read_document(script.name, script.read_bytes(), rules().submission_mb)
            return _from_source(name, document, script.resolve().parent)
        if shell is None:
            raise Unreadable("check.no-source")
        history = enumerate(shell.history_manager.input_hist_raw)
        cells = (Cell(run_cell_place(number), code) for number, code in history)
        document = notebook_of("session.ipynb", cells)
        verdict = _from_source(name, document, Path.cwd())
    except (Unreadable, GraderError, OSError) as problem:
        verdict = _in_this_session(name, answers)
        reason = problem.message if isinstance(problem, WordedError) else str(problem)
        verdict.note(message("check.live-only", name, reason))
        return verdict
    # A kernel's history also holds code that has since been replaced.
    live = _in_this_session(name, answers) if verdict.result.status == "correct" else None
    if live and live.result.status != "correct":
        live.note(message("check.live", name))
        live.note(*verdict.result.notes)
        return live
    return verdict


def _from_source(name: str, document: Document, folder: Path) -> Verdict:
    with runner_on(files_with(document, folder), only_last_check=document.is_notebook) as runner:
        verdict = try_exercise(runner, name)
    verdict.note(*shared_notes([verdict]))
    return verdict


def _is_students(filename: str) -> bool:
    return not filename.startswith((_OUR_OWN, *_LIBRARIES, "<frozen", SCENARIOS))


def _call_here(
    function: Callable[..., Any], cases: Sequence[tuple[Any, ...]], counted: Container[int] = ()
) -> list[Outcome]:
    with redirect_stdout(_Discarded()), redirect_stderr(_Discarded()):
        outcomes = [
            call(function, copy_of(each), _is_students, n in counted)
            for n, each in enumerate(cases)
        ]
    for outcome in outcomes:
        outcome.value = decode(encode(outcome.value))  # what the grader would receive
        outcome.traceback = [_quoted(frame) for frame in outcome.traceback]
        if counts := outcome.line_counts:
            outcome.line_counts = {_quoted(frame): hits for frame, hits in counts.items()}
    return outcomes


def _in_this_session(name: str, answers: Mapping[str, Any]) -> Verdict:
    suite, driver = public_suite(name), rules().driver(name)
    function = driven(name, driver, rules().scenarios, answers)
    counted = {n for n, case in enumerate(suite.cases) if case.criterion in driver.counted}
    outcomes = _call_here(function, [case.arguments for case in suite.cases], counted)
    if gives_a_result(trials := trials_of(suite, suite.cases, outcomes)):
        judgement, call_again = Judgement(suite, trials), partial(_call_here, function)
        examined = examine(judgement, call_again)
        # Only code that is loaded from its source can be traced.
        return explain_trials(
            judgement, judgement.criteria, examined, call_again, lambda *_: Traced()
        )
    verdict = Verdict(unscored(name, suite.criteria, "not-attempted"))
    verdict.note(unfinished_note(name, outcomes[0], bool(driver.scenario)))
    return verdict


def _quoted(frame: Frame) -> Frame:
    is_cell = _NOTEBOOK_CELL.search(frame.place)
    place = YOUR_CELL if is_cell else os.path.basename(frame.place)
    own = rules().scenarios.split("\n") if frame.place == SCENARIOS else None
    code = own[frame.line - 1] if own else linecache.getline(frame.place, frame.line)
    return replace(frame, place=place, code=code.strip())
