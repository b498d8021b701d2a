"""An answer as a function of a case's arguments, whatever a scenario does with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..records import SCENARIOS, Arrays, Driver
from ..wording import message
from .tensors import ForArrays, as_arrays
from .wire import Opaque


class NotDefined(Exception):
    pass


@lru_cache(maxsize=8)
def scenarios_in(source: str, file: str = SCENARIOS) -> dict[str, Any]:
    exec(compile(source, file, "exec"), namespace := {"__name__": "scenarios"})
    return namespace


def driven(
    name: str,
    driver: Driver,
    scenarios: str,
    answers: Mapping[str, Any],
    file: str = SCENARIOS,
    arrays: Arrays = "numpy",
) -> Callable[..., Any]:
    """Return a function of a case's arguments, which calls the answer or its scenario.

    `answers` are the student's globals, or the reference's. `arrays` is the kind of array that the
    returned function takes.
    """
    needed: dict[str, Any] = {each: answers.get(each) for each in driver.uses or [name]}

    def function(*arguments: Any) -> Any:
        if missing := [each for each, answer in needed.items() if not callable(answer)]:
            raise (
                NotDefined if name in missing else NameError(f"name {missing[0]!r} is not defined")
            )
        if not driver.scenario:
            return _by_key(needed[name](*arguments), driver.keys)
        scenario = scenarios_in(scenarios, file)[driver.scenario]
        given = [*needed.values(), *arguments]
        if arrays == "torch":
            given = [*map(ForArrays, needed.values()), *as_arrays(arguments)]
        return in_parts(scenario(*given), driver.keys)

    return function


def _by_key(value: Any, keys: Sequence[str]) -> Any:
    """Return a dict result as its parts. A key that is missing costs only its own part."""
    if not keys or value is None:
        return value
    if not isinstance(value, dict):
        return Opaque(message("value.no-dict", type(value).__name__))
    return in_parts({key: value.get(key) for key in keys}, keys)


def in_parts(value: Any, keys: Sequence[str]) -> Any:
    """Return a dict of some of the parts as a tuple of all, with None for the others."""
    if not (keys and isinstance(value, dict) and value and value.keys() <= set(keys)):
        return value
    return tuple(map(value.get, keys)) if len(keys) > 1 else value[keys[0]]
