"""`check(function)`: the grader's comparison and feedback, on the public cases."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import EllipsisType, FrameType
from typing import Any, NamedTuple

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
from ..reading.documents import Unreadable
from ..records import Case, Outcome
from ..running.runner import Runner
from ..wording import Message, Text, message, points, say
from ..wording.tensors import speaking_of_tensors
from .folder import runner_on, session_runner_on, try_exercise
from .frozen import public_suite, rules
from .live import LiveAnswers
from .showing import show
from .source import source_of


class _Checked(NamedTuple):
    result: ExerciseResult
    caveat: Text = ""  # why it could not be tried as grading would try it


def check(function: Callable[..., Any] | EllipsisType = ...) -> None:
    """Try one exercise on the public cases, and show what went wrong. `check()` tries them all."""
    caller = sys._getframe(1)
    if isinstance(function, EllipsisType):
        checked = [_check_by_name(name, caller) for name in rules().exercises]
        show([*_overview([each.result for each in checked]), *_caveats(checked)])
        return
    one = _check(_name_of(function, caller.f_globals), function, caller)
    blocks = [*exercise_blocks(one.result, {}), *_caveats([one])]
    show(blocks)
    # nbgrader's Validate button only notices errors.
    if one.result.status != "correct" and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(text.render(blocks))


def _check_by_name(name: str, caller: FrameType) -> _Checked:
    if callable(function := caller.f_globals.get(name)):
        return _check(name, function, caller)
    verdict = Verdict(unscored(name, public_suite(name).criteria, "not-attempted"))
    verdict.note(message("check.undefined", name))
    return _Checked(verdict.result)


def _caveats(checked: Sequence[_Checked]) -> list[Block]:
    """Return a paragraph for each different caveat."""
    different = {str(each.caveat): each.caveat for each in checked if each.caveat}
    return [Paragraph(each, tone="quiet") for each in different.values()]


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


def _check(name: str, function: Callable[..., Any], caller: FrameType) -> _Checked:
    """Grading has the source and not this session, so it is the source that is tried."""
    answers = LiveAnswers(caller.f_globals, {name: function})
    try:
        files = source_of(function, caller)
        is_history = bool(files.chosen and files.chosen.is_notebook)
        try:
            with runner_on(files, only_last_check=is_history) as runner:
                verdict = _tried(runner, name)
        except GraderError as problem:
            runner = session_runner_on(files, answers, is_history)
            return _Checked(_tried(runner, name).result, _caveat(problem))
    except (Unreadable, OSError) as problem:
        return _Checked(_in_this_session(name, answers).result, _caveat(problem))
    # A kernel's history also holds code that has since been replaced.
    if is_history and verdict.result.status == "correct":
        live = _in_this_session(name, replace(answers, is_guarded=False))
        if live.result.status != "correct":
            live.note(message("check.live", name), *verdict.result.notes)
            return _Checked(live.result)
    return _Checked(verdict.result)


def _tried(runner: Runner, name: str) -> Verdict:
    verdict = try_exercise(runner, name)
    verdict.note(*shared_notes([verdict]))
    return verdict


def _caveat(problem: Exception) -> Message:
    """Return the note that says why an answer was tried only in this session."""
    if not isinstance(problem, WordedError):
        return message("check.live-only", str(problem))
    # That is how it always is in a browser, so the system's error would only alarm.
    is_childless = problem.message.id == "no-python"
    return message(
        "check.live-only", message("check.no-child") if is_childless else problem.message
    )


def _in_this_session(name: str, answers: LiveAnswers) -> Verdict:
    """Try an answer without its source, which a share for a named mistake would need."""

    def call_again(arguments: Sequence[tuple[Any, ...]]) -> list[Outcome]:
        return answers.run(name, [Case("", each, Outcome()) for each in arguments]).outcomes

    suite = public_suite(name)
    outcomes, forbidden = answers.run(name, suite.cases)
    if forbidden:
        verdict = Verdict(unscored(name, suite.criteria, "forbidden"))
        verdict.note(message("forbidden", name, forbidden))
    elif gives_a_result(trials := trials_of(suite, suite.cases, outcomes)):
        judgement = Judgement(suite, trials)
        examined = examine(judgement, call_again)
        # Only code that is loaded from its source can be traced.
        verdict = explain_trials(
            judgement, judgement.criteria, examined, call_again, lambda *_: Traced()
        )
    else:
        verdict = Verdict(unscored(name, suite.criteria, "not-attempted"))
        verdict.note(unfinished_note(name, outcomes[0], bool(suite.scenario)))
    if rules().arrays == "torch":
        verdict.result = speaking_of_tensors(verdict.result)
    return verdict
