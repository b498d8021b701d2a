"""Why an answer gave no result on any case, and which statements failed on the way to it."""

import re
from collections.abc import Iterator

from ..judging.best_run import JudgedRun
from ..judging.compare import how_it_ended
from ..loading.program import Program
from ..reading.statements import Statement
from ..records import Outcome, Status, worth_naming
from ..running.run import Run
from ..running.runner import Runner
from ..wording import say, where


def why_no_result(runner: Runner, judged: JudgedRun) -> tuple[Status, str, str]:
    """Its status, a note for the student, and any flag for staff."""
    suite, run, name = judged.suite, judged.run, judged.suite.name
    definition, obstacle = run.plan.definition, runner.program.answers[name].obstacle
    if run.forbidden:
        names = ", ".join(worth_naming(runner.rules.forbidden))
        note = say("forbidden", name, run.forbidden, names)
        return "forbidden", note, ""
    if obstacle:
        is_real = obstacle.flag or obstacle.status == "crashed" or runner.is_attempt(suite)
        return obstacle.status if is_real else "not-attempted", obstacle.note, obstacle.flag
    if definition and definition in run.failures:
        cause = _failure(definition, run.failures[definition])
        return "crashed", say("definition-failed", name, cause), ""
    is_begun = definition is not None and runner.is_attempt(suite)
    status: Status = "crashed" if run.outcomes[0].errors and not judged.is_undefined else "wrong"
    if not judged.is_undefined:
        has_return = not definition or bool(re.search(r"\b(return|lambda)\b", definition.text))
        note = unfinished_note(name, run.outcomes[0], is_begun, has_return, bool(suite.scenario))
    elif definition:
        note = say("no-function", where(definition.at), definition.at.code, name)
    else:
        note = say("no-such-function", name)
    return status if is_begun else "not-attempted", note, ""


def unfinished_note(
    name: str, outcome: Outcome, is_begun: bool, has_return: bool, is_driven: bool
) -> str:
    frames = outcome.traceback
    if is_driven and frames:
        return say("part-unfinished", frames[-1].function, where(frames[-1]))
    if outcome.ending != "raised" and has_return:
        return say("returns-none", name)
    if outcome.ending != "raised":
        return say("no-return", name)
    if len(frames) > 1 and (callee := frames[-1].function) != name:
        return say("callee-unfinished", name, callee)
    if is_begun and frames:
        return say("raise-left-in", name, where(frames[-1]))
    return say("unfinished", name)


def failed_statements(program: Program, judged: JudgedRun) -> Iterator[str]:
    run = judged.run
    outcomes = [*run.outcomes, *run.failures.values()]
    errors = " ".join(each.message for each in outcomes if "NameError" in each.errors)
    missing, obstacle = set(re.findall(r"\w+", errors)), program.answers[run.exercise].obstacle
    is_explained = not (judged.has_result or run.forbidden or obstacle)
    for statement, outcome in run.failures.items():
        outline = statement.outline
        # An import that failed cost nothing unless its name was then looked for.
        is_unmissed = outline.kind == "import" and not missing & (outline.binds or missing)
        if not is_unmissed and not (is_explained and statement is run.plan.definition):
            cause = _failure(statement, outcome)
            yield say("statement-failed", cause)


def left_out(program: Program, run: Run) -> list[Statement]:
    """The unparsed statements that would have defined this answer, or something that it uses."""
    blocked = {name for name, answer in program.answers.items() if answer.obstacle}
    wanted = {run.exercise, *run.plan.names_used} - blocked
    return [each for each in program.unparsed if each.outline.binds & wanted]


def _failure(statement: Statement, outcome: Outcome) -> str:
    cause = say("raised", how_it_ended(outcome)) if outcome.errors else outcome.message
    return f"{where(statement.at)} ({statement.at.code}): {cause}"
