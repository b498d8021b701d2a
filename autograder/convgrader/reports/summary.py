"""The little of each result that the outputs about a whole class need."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeVar, cast

from convgrader.kit.findings import ExerciseResult, Status
from convgrader.result import Lateness, Result

Value = TypeVar("Value", bound=Hashable)


class Mistake(NamedTuple):
    id: str
    title: str


class Criterion(NamedTuple):
    name: str
    title: str
    status: Status


class Exercise(NamedTuple):
    name: str
    score: float | None
    max_score: float
    status: Status
    criteria: tuple[Criterion, ...]
    mistakes: tuple[Mistake, ...]
    behaviour: str
    observations: tuple[str, ...]

    def __reduce__(self) -> tuple[Callable[..., "Exercise"], tuple[Any, ...]]:
        # Rows arrive from worker processes, and unpickling alone would undo the sharing.
        return _shared_exercise, tuple(self)


@dataclass(frozen=True, slots=True)
class Row:
    student: str
    name: str
    folder: str  # the student's folder within the output folder
    title: str  # of the assignment
    score: float | None
    raw_score: float | None
    max_score: float
    late: Lateness | None
    problem: str | None
    fault: str | None
    flags: tuple[str, ...]
    commit: str
    exercises: tuple[Exercise, ...]

    @classmethod
    def of(cls, result: Result, folder: str) -> Self:
        return cls(
            student=result.student,
            name=result.name,
            folder=folder,
            title=result.title,
            score=result.score,
            raw_score=result.raw_score,
            max_score=result.max_score,
            late=result.late,
            problem=result.problem,
            fault=result.fault,
            flags=tuple(result.flags),
            commit=result.commit,
            exercises=tuple(_summarise(exercise) for exercise in result.exercises),
        )


def _summarise(exercise: ExerciseResult) -> Exercise:
    titles = {advice.id: advice.title for advice in exercise.advice}
    return _shared_exercise(
        exercise.name,
        exercise.score,
        exercise.max_score,
        exercise.status,
        tuple(Criterion(each.name, each.title, each.status) for each in exercise.criteria),
        tuple(Mistake(id, titles.get(id, id)) for id in exercise.mistakes),
        exercise.behaviour,
        tuple(exercise.observations),
    )


def _shared_exercise(*fields: Any) -> Exercise:
    exercise = Exercise(*fields)
    return _shared(exercise._replace(criteria=tuple(map(_shared, exercise.criteria))))


def _shared(value: Value) -> Value:
    """One copy of each value, since most of a class has the same few outcomes."""
    return cast(Value, _first_seen(value))


@lru_cache(maxsize=4096, typed=True)
def _first_seen(value: Hashable) -> Hashable:
    return value
