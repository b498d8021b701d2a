"""An answer's best attempt as a result, with what is to be said about how it was loaded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..kit.assess import assess, forbidden_result, unfinished_result, unscored
from ..kit.calling import Outcome
from ..kit.compare import how_it_ended
from ..kit.findings import ExerciseResult
from ..kit.scoring import Trial, attempted
from ..kit.suite import Suite
from ..reading.obstacles import syntax_error, version_flag, where
from ..reading.statements import Statement
from .attempts import Attempt
from .numpy_aliases import note_on
from .session import Session

_MOST_NOTES = 8


@dataclass
class Verdict:
    result: ExerciseResult
    notes: list[str] = field(default_factory=list)  # on statements that other answers may share
    flags: list[str] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)


def shared_notes(verdicts: Sequence[Verdict]) -> list[str]:
    """Each is said once."""
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.notes))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES} more statements did not run."]
    aliases = {name for verdict in verdicts for name in verdict.aliases}
    return [*notes, note_on(aliases)] if aliases else notes


def verdict_on(
    session: Session, suite: Suite, attempt: Attempt, shrunk: Sequence[Trial] = ()
) -> Verdict:
    """`shrunk` are further trials that may serve as evidence but never count."""
    run, obstacle, flags = attempt.run, session.program.answers[suite.name].obstacle, list[str]()
    definition, name = run.plan.definition, suite.name
    is_undefined = all("NotDefined" in outcome.errors for outcome in run.outcomes)
    is_idle = is_undefined or not attempted(attempt.trials)
    explained = None
    if run.forbidden:
        result = forbidden_result(name, suite.criteria, run.forbidden, session.rules.forbidden)
    elif not is_idle:
        result = assess(suite, attempt.trials, shrunk, flags)
    elif obstacle:
        is_real = obstacle.flag or obstacle.status == "crashed" or is_attempt(session, suite)
        status = obstacle.status if is_real else "not-attempted"
        result = unscored(name, suite.criteria, status, obstacle.note)
        flags += filter(None, [obstacle.flag])
    elif definition in run.failures and (explained := definition):
        note = f"{name} was not defined: {_failure(definition, run.failures[definition])}"
        result = unscored(name, suite.criteria, "crashed", note)
    elif is_undefined and definition:
        note = f"After {where(definition.at)} ({definition.at.code}), {name} is no function."
        status = "wrong" if is_attempt(session, suite) else "not-attempted"
        result = unscored(name, suite.criteria, status, note)
    elif is_undefined:
        note = f"No function is named {name}. Keep the skeleton's name."
        result = unscored(name, suite.criteria, "not-attempted", note)
    else:
        is_begun = definition is not None and is_attempt(session, suite)
        has_return = not definition or bool(re.search(r"\b(return|lambda)\b", definition.text))
        result = unfinished_result(suite, attempt.trials[0].outcome, is_begun, has_return)
    skeletons = [each.at for each in run.plan.needed if name in each.outline.defines]
    written = definition or obstacle
    result.definition = written.at if written else next(iter(skeletons), None)
    result.output = str(run.output)
    verdict = Verdict(result, [], flags, run.aliases)
    if result.status != "correct":
        verdict.notes += _failure_notes(attempt, explained)
        for each in _left_out(session, name, attempt):
            verdict.notes.append(f"Left out because of {syntax_error(each)}")
            verdict.flags += filter(None, [version_flag(each)])
    return verdict


def is_attempt(session: Session, suite: Suite) -> bool:
    """Did the student work on it, or is it a skeleton or a placeholder?"""
    answer = session.program.answers[suite.name]
    plan = answer.plans[0]
    if not (own := answer.obstacle or plan.definition):
        return False
    others = set(session.rules.exercises) - {suite.name}
    fullest = max((case.arguments for case in suite.cases), key=len)
    return session.is_attempt(
        name=suite.name,
        # Calling another exercise is an operation like any other, whatever that one does.
        texts=[*(s.text for s in plan.needed if not s.outline.defines & others), own.text],
        parameters=suite.parameters,
        arrays=[i for i, value in enumerate(fullest) if isinstance(value, np.ndarray)],
    )


def _failure(statement: Statement, outcome: Outcome) -> str:
    cause = ("it raised " if outcome.errors else "") + how_it_ended(outcome)
    return f"{where(statement.at)} ({statement.at.code}): {cause}"


def _failure_notes(attempt: Attempt, explained: Statement | None) -> Iterator[str]:
    run = attempt.run
    outcomes = [*run.outcomes, *run.failures.values()]
    missing = {
        n for o in outcomes if "NameError" in o.errors for n in re.findall(r"\w+", o.message)
    }
    for statement, outcome in run.failures.items():
        outline = statement.outline
        # An import that failed cost nothing unless its name was then looked for.
        is_unmissed = outline.kind == "import" and not missing & (outline.binds or missing)
        if statement is not explained and not is_unmissed:
            cause = _failure(statement, outcome)
            yield f"A statement that an answer needs fails in grading: {cause}"


def _left_out(session: Session, name: str, attempt: Attempt) -> list[Statement]:
    """The unparsed statements that would have defined this answer, or something that it uses."""
    answers = session.program.answers
    wanted = {name, *attempt.run.plan.names_used} - {n for n in answers if answers[n].obstacle}
    return [each for each in session.program.unparsed if each.outline.binds & wanted]
