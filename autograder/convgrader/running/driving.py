"""An answer as a function of a case's arguments, whatever a scenario does with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..records import SCENARIOS, Driver


class NotDefined(Exception):
    pass


@lru_cache(maxsize=8)
def scenarios_in(source: str) -> dict[str, Any]:
    exec(compile(source, SCENARIOS, "exec"), namespace := {"__name__": "scenarios"})
    return namespace


def driven(
    name: str, driver: Driver, scenarios: str, answers: Mapping[str, Any]
) -> Callable[..., Any]:
    """`answers` are the student's globals, or the reference's."""
    needed = {each: answers.get(each) for each in driver.uses or [name]}

    def function(*arguments: Any) -> Any:
        if missing := [each for each, answer in needed.items() if not callable(answer)]:
            raise (
                NotDefined if name in missing else NameError(f"name {missing[0]!r} is not defined")
            )
        if not driver.scenario:
            return answers[name](*arguments)
        scenario = scenarios_in(scenarios)[driver.scenario]
        return in_parts(scenario(*needed.values(), *arguments), driver.keys)

    return function


def in_parts(value: Any, keys: Sequence[str]) -> Any:
    """A dict of some of the parts becomes a tuple of all, with None for the others."""
    if not (keys and isinstance(value, dict) and value and value.keys() <= set(keys)):
        return value
    return tuple(map(value.get, keys)) if len(keys) > 1 else value[keys[0]]
