"""The little of each result that the outputs about a whole class need."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from convgrader.records import ExerciseResult
from convgrader.result import Result


class Row(Result, frozen=True):
    """A result without its feedback and code, so that thousands fit in memory."""

    folder: str  # the student's folder within the output folder

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Rows arrive from worker processes, and unpickling alone would undo the sharing.
        super().__setstate__(state)
        vars(self)["exercises"] = tuple(map(_shared, self.exercises))


def row_of(result: Result, folder: str) -> Row:
    exercises = tuple(_shared(_outline(exercise)) for exercise in result.exercises)
    dropped: dict[str, Any] = {"notes": (), "output": "", "code": {}, "written_answer": None}
    return Row.model_validate(vars(result) | dropped | {"exercises": exercises, "folder": folder})


def _outline(exercise: ExerciseResult) -> ExerciseResult:
    criteria = tuple(replace(each, summary="", evidence=None) for each in exercise.criteria)
    return replace(exercise, criteria=criteria, notes=(), lead="", definition=None, output="")


@lru_cache(maxsize=4096)
def _shared(exercise: ExerciseResult) -> ExerciseResult:
    """One copy of each, since most of a class has the same few outcomes."""
    return exercise
