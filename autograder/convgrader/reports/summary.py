"""The little of each result that the outputs about a whole class need."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from convgrader.copying.pairs import Profile
from convgrader.explained import ExerciseResult
from convgrader.feedback.exercise import headline, leading_case, marked_place
from convgrader.files import short_digest
from convgrader.reading.syntax import without_prose
from convgrader.result import Result
from convgrader.wording import say

LONGEST_ANSWER = 8000
_LONGEST_LINE = 400


class LowScore(NamedTuple):
    """A real attempt of which the grader could check little, as a marker needs it."""

    code: str
    finding: str
    likeness: str  # equal for attempts that one mark may serve


class Row(Result, frozen=True):
    """A result without its feedback and code, so that thousands fit in memory."""

    folder: str  # the student's folder within the output folder
    is_in_this_run: bool = True
    headlines: Mapping[str, str] = {}  # why an exercise scored 0
    behaviours: Mapping[str, tuple[str, str]] = {}  # what a wrong one does: in words, and as a sum
    profile: Profile = Profile({})
    low_scores: Mapping[str, LowScore] = {}  # by exercise

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Rows arrive from worker processes, and unpickling alone would undo the sharing.
        super().__setstate__(state)
        vars(self)["exercises"] = tuple(map(_shared, self.exercises))


def row_of(result: Result, folder: str, is_in_this_run: bool = True) -> Row:
    zeros = [each for each in result.exercises if each.score == 0]
    fields: dict[str, Any] = {
        "folder": folder,
        "is_in_this_run": is_in_this_run,
        "notes": (),
        "output": "",
        "code": {},
    }
    fields |= {
        "answer_code": {},
        "low_scores": {e.name: _low_score(result, e) for e in result.exercises if e.needs_a_marker},
        "other_prose": "",
        "profile": Profile.of(result.compared),
        "exercises": tuple(_shared(outline_of_exercise(exercise)) for exercise in result.exercises),
        "written_answer": result.written_answer and result.written_answer[:LONGEST_ANSWER],
        "headlines": {each.name: _why_zero(each)[:_LONGEST_LINE] for each in zeros},
        "behaviours": {each.name: _behaviour(each) for each in result.exercises if each.behaviour},
    }
    # A list of the fields that were set would take a third of its memory.
    return Row.model_construct(set(), **vars(result) | fields)


def one_for_each_work(rows: Iterable[Row]) -> list[Row]:
    """Return the rows with one for each group's work: its sender's, where that is known."""
    works: dict[object, Row] = {}
    for number, row in enumerate(rows):
        key = (row.group, row.digests.get("")) if row.group else number
        if key not in works or row.student == row.sender:
            works[key] = row
    return list(works.values())


def _low_score(result: Result, exercise: ExerciseResult) -> LowScore:
    code = result.answer_code.get(exercise.name) or "\n".join(line for _, line in exercise.source)
    findings = [headline(exercise)]
    if line := marked_place(exercise):
        findings.append(say("sheet.marked-line", line.code))
    # One error can have any number of causes, so code that only raises is like no other code.
    likeness = exercise.behaviour or short_digest(without_prose(code).split())
    return LowScore(code[:LONGEST_ANSWER], " ".join(findings)[:_LONGEST_LINE], likeness)


def _why_zero(exercise: ExerciseResult) -> str:
    cases = [leading_case(exercise), *(each.evidence for each in exercise.criteria)]
    errors = [str(each.message) for each in cases if each and each.traceback]
    return errors[0] if errors else headline(exercise)


def _behaviour(exercise: ExerciseResult) -> tuple[str, str]:
    """Return what a wrong function does: in words, and as a sum if one was read back."""
    cases = [each.evidence for each in exercise.causes]
    words = [say("title", each.title) for each in exercise.advice] or [headline(exercise)]
    if cases:
        words += map(str, (*cases[0].remarks, *cases[0].differences))
    if not exercise.computed:
        return " ".join(words)[:_LONGEST_LINE], ""
    part, entry = exercise.computed.part or "result", list(exercise.computed.entry)
    formula = f"{part}{entry} = {exercise.computed.sum}"
    return " ".join(words)[: 2 * _LONGEST_LINE], formula[:_LONGEST_LINE]


def outline_of_exercise(exercise: ExerciseResult) -> ExerciseResult:
    criteria = tuple(
        replace(each, summary="", evidence=None) if each.summary or each.evidence else each
        for each in exercise.criteria
    )
    return replace(
        exercise,
        causes=(),
        trace=None,
        observations=(),
        notes=(),
        criteria=criteria,
        definition=None,
        output="",
        source=(),
        computed=None,
    )


@lru_cache(maxsize=4096)
def _shared(exercise: ExerciseResult) -> ExerciseResult:
    """Return a cached equal result, since most of a class has the same few outcomes."""
    return exercise
