"""What a student is told about statements that did not run, and functions that were not there."""

import re
from collections.abc import Collection, Mapping

from convgrader.intake.program import Program
from convgrader.intake.statements import Mistyped, Statement
from convgrader.kit.calling import Outcome
from convgrader.kit.compare import how_it_ended
from convgrader.kit.findings import Frame, Status

_MOST_NOTES = 8


def _where(at: Frame) -> str:
    return f"{at.place}, line {at.line}"


def _syntax_error(mistyped: Mistyped) -> str:
    return f"syntax error in {_where(mistyped.at)} ({mistyped.at.code}): {mistyped.message}"


def _failure(statement: Statement, outcome: Outcome) -> str:
    cause = ("it raised " if outcome.errors else "") + how_it_ended(outcome)
    return f"{_where(statement.at)} ({statement.at.code}): {cause}"


def notes_on(
    program: Program, failures: Mapping[Statement, Outcome], forbidden: Collection[str]
) -> list[str]:
    notes = [f"Left out because of a {_syntax_error(each)}" for each in program.mistyped]
    for statement in program.statements:
        if statement in failures:
            notes.append(
                f"Skipped, and the rest still ran: {_failure(statement, failures[statement])}"
            )
        elif packages := statement.imports.intersection(forbidden):
            notes.append(
                f"Not loaded: {_where(statement.at)} ({statement.at.code}). "
                f"The import costs nothing, but an answer may not call {min(packages)}."
            )
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES} more statements were skipped."]
    return notes


def definition_of(name: str, program: Program) -> Frame | None:
    places = [each.at for each in program.statements if name in each.binds and not each.is_skeleton]
    mistyped = [each.at for each in program.mistyped if name in each.defines]
    skeletons = [each.at for each in program.statements if name in each.binds]
    return next(reversed(places or mistyped or skeletons), None)


def why_not_run(
    name: str, program: Program, failures: Mapping[Statement, Outcome], undefined: bool
) -> tuple[Status, str] | None:
    """Why `name` is missing or empty, where there is more to say than that it is."""
    definitions = [each for each in program.statements if name in each.binds]
    written = [each for each in definitions if not each.is_skeleton]
    for mistyped in program.mistyped:
        if name in mistyped.defines:
            return "crashed", f"{name} has a {_syntax_error(mistyped)}"
    if written and written[-1] in failures:
        return "crashed", f"{name} was not defined: {_failure(written[-1], failures[written[-1]])}"
    if written and definitions[-1].is_skeleton:
        return "not-attempted", (
            f"Your {name} in {_where(written[-1].at)} is replaced by the empty one in "
            f"{_where(definitions[-1].at)}. As in Jupyter, the last definition counts."
        )
    pattern = re.compile(rf'^[ \t"]*def +{name} *\(', re.MULTILINE)
    for cell in program.document.cells:
        in_a_string = cell.is_code and not definitions and not program.document.is_notebook
        if not written and (in_a_string or not cell.is_code) and pattern.search(cell.text):
            return "not-attempted", (
                f"{name} is written in {cell.place}, but as Markdown or plain text, so it never "
                "runs. Turn it back into a code cell."
            )
    if undefined:
        return "not-attempted", f"No function is named {name}. Keep the skeleton's name."
    return None
