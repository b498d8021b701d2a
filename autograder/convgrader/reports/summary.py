"""The little of each result that the outputs about a whole class need."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from convgrader.copying.pairs import Profile
from convgrader.feedback.exercise import headline, leading_case
from convgrader.records import ExerciseResult
from convgrader.result import Result
from convgrader.wording import say

LONGEST_ANSWER = 8000
_LONGEST_LINE = 400


class Row(Result, frozen=True):
    """A result without its feedback and code, so that thousands fit in memory."""

    folder: str  # the student's folder within the output folder
    is_in_this_run: bool = True
    headlines: Mapping[str, str] = {}  # why an exercise scored 0
    doings: Mapping[str, tuple[str, str]] = {}  # what a wrong one does: in words, and as a sum
    profile: Profile = Profile({})

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Rows arrive from worker processes, and unpickling alone would undo the sharing.
        super().__setstate__(state)
        vars(self)["exercises"] = tuple(map(_shared, self.exercises))

    @property
    def remarks(self) -> list[str]:
        """The flags that are not also a reason why it is held."""
        reasons = {each.reason for each in self.held}
        return [flag for flag in self.flags if flag not in reasons]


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
        "other_prose": "",
        "profile": Profile.of(result.compared),
        "exercises": tuple(_shared(outline_of_exercise(exercise)) for exercise in result.exercises),
        "written_answer": result.written_answer and result.written_answer[:LONGEST_ANSWER],
        "headlines": {each.name: _why_zero(each)[:_LONGEST_LINE] for each in zeros},
        "doings": {each.name: _doing(each) for each in result.exercises if each.behaviour},
    }
    # A list of the fields that were set would take a third of its memory.
    return Row.model_construct(set(), **vars(result) | fields)


def one_for_each_work(rows: Iterable[Row]) -> list[Row]:
    """A group is there by one member: the one who handed it in, where that is known."""
    works: dict[object, Row] = {}
    for number, row in enumerate(rows):
        key = (row.group, row.digests.get("")) if row.group else number
        if key not in works or row.student == row.sender:
            works[key] = row
    return list(works.values())


def _why_zero(exercise: ExerciseResult) -> str:
    cases = [leading_case(exercise), *(each.evidence for each in exercise.criteria)]
    return next((each.message for each in cases if each and each.traceback), headline(exercise))


def _doing(exercise: ExerciseResult) -> tuple[str, str]:
    cases = [each.evidence for each in exercise.criteria if each.evidence]
    shown = next((each for each in cases if each.differences), None)
    seen = exercise.observations[:1] or [headline(exercise)] * (not exercise.advice)
    words = [*(f"{each.title}." for each in exercise.advice), *seen]
    if not (shown and exercise.computed):
        return " ".join(words)[:_LONGEST_LINE], ""
    part, entry = exercise.computed.part or "result", list(exercise.computed.entry)
    differences = [say("in-entry", shown.entry), *shown.differences]
    formula = f"{part}{entry} = {exercise.computed.sum}"
    return " ".join([*words, *differences])[: 2 * _LONGEST_LINE], formula[:_LONGEST_LINE]


def outline_of_exercise(exercise: ExerciseResult) -> ExerciseResult:
    criteria = tuple(
        replace(each, summary="", evidence=None) if each.summary or each.evidence else each
        for each in exercise.criteria
    )
    dropped: dict[str, Any] = {"notes": (), "observations": (), "source": (), "computed": None}
    return replace(exercise, criteria=criteria, definition=None, output="", **dropped)


@lru_cache(maxsize=4096)
def _shared(exercise: ExerciseResult) -> ExerciseResult:
    """One copy of each, since most of a class has the same few outcomes."""
    return exercise
