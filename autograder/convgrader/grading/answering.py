"""Answering a student's calls of an earlier exercise, so that its mistake is charged once."""

from typing import Any

import numpy as np

from convgrader.course.task import Task
from convgrader.kit.compare import as_array
from convgrader.kit.wire import WireError, decode, encode

_MOST_CALLS = 20_000
_MOST_ENTRIES = 4096
_LONGEST_AXIS = 64
_LARGEST_RESULT = 50_000


class Refused(Exception):
    pass


class Answerer:
    """The arguments are the student's choice, so they must resemble the exercise's own cases."""

    def __init__(self, task: Task) -> None:
        self._task, self._calls = task, 0
        samples = [case.arguments for case in task.sample.cases]
        self._fullest = max(samples, key=len)
        defaults = [each.default for each in task.signature.parameters.values()]
        self._unset_defaults = defaults[len(self._fullest) :]
        self._ceilings = [
            max([16, *(4 * _largest(each[i]) for each in samples if len(each) > i)])
            for i in range(len(self._fullest))
        ]
        if not any(isinstance(value, np.ndarray) for value in self._fullest):
            self._ceilings = [max(self._ceilings)] * len(self._fullest)

    def __call__(self, arguments: Any, options: Any) -> dict[str, Any]:
        if type(options) is not dict or type(positional := decode(arguments)) is not tuple:
            raise WireError("malformed call")
        named = {key: decode(value) for key, value in options.items()}
        try:
            with np.errstate(all="ignore"):
                outcome = self._task.answer(self._validated(positional, named))
        except Exception as error:
            # The reference's own message could quote its source, so only ours are passed on.
            reason = str(error) if isinstance(error, Refused) else "its arguments are not valid"
            return {"error": f"this call of {self._task.name} was refused: {reason}"}
        if outcome.ending == "raised":
            return {"error": f"{self._task.name} was called with invalid arguments"}
        parts = outcome.value if isinstance(outcome.value, tuple) else [outcome.value]
        if sum(np.size(part) for part in parts) > _LARGEST_RESULT:
            return {"error": f"this call of {self._task.name} was refused: its result is too large"}
        return {"value": encode(outcome.value)}

    def _validated(self, positional: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        self._calls += 1
        if self._calls > _MOST_CALLS:
            raise Refused(f"it was called more than {_MOST_CALLS} times")
        bound = self._task.signature.bind(*positional, **named)
        bound.apply_defaults()
        given = list(bound.arguments.values())
        if given[len(self._fullest) :] != self._unset_defaults:
            raise Refused("it sets an argument that no case sets")
        return [_like(*each) for each in zip(given, self._fullest, self._ceilings)]


def _largest(value: Any) -> int:
    if isinstance(value, list | tuple):
        return max(map(_largest, value), default=0)
    return abs(value) if type(value) is int else 0


def _like(value: Any, sample: Any, ceiling: int) -> Any:
    if isinstance(sample, np.ndarray):
        array = as_array(value)
        if array is None or array.ndim != sample.ndim or not array.size:
            raise Refused(f"an argument is not a {sample.ndim}-D array of numbers")
        longest = _LONGEST_AXIS if array.ndim > 3 else _MOST_ENTRIES
        if array.size > _MOST_ENTRIES or max(array.shape, default=0) > longest:
            raise Refused("an array is too large")
        return array
    if isinstance(sample, list | tuple):
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(items, list | tuple) or not 0 < len(items) <= _LONGEST_AXIS:
            raise Refused("an argument is not a short tuple or list")
        if isinstance(sample, tuple) and len(items) != len(sample):
            raise Refused(f"an argument does not have {len(sample)} entries")
        return type(sample)([_like(item, sample[0], ceiling) for item in items])
    if type(value) is not type(sample) and (type(value), type(sample)) != (int, float):
        raise Refused(f"an argument is not of type {type(sample).__name__}")
    if type(value) is int and abs(value) > ceiling:
        raise Refused("a number is too large")
    return value
