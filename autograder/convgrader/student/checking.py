"""`check(function)`: the grader's comparison and feedback, on the public cases."""

from __future__ import annotations

import io
import linecache
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from ..kit import markup, text
from ..kit.assess import assess, forbidden_result
from ..kit.calling import Outcome, call, copy_of
from ..kit.document import exercise_blocks
from ..kit.findings import ExerciseResult
from ..kit.scoring import judge_all
from ..kit.wire import decode, encode
from .frozen import assignment, public_suite
from .watching import watching_calls

_MOST_OUTPUT = 2000
_LIBRARIES = tuple(os.path.dirname(path) for path in (os.__file__, np.__file__))
_OUR_OWN = os.path.dirname(os.path.dirname(__file__))
_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|ipython-input")


class _Printed(io.StringIO):
    def write(self, printed: str) -> int:
        super().write(printed[: max(0, _MOST_OUTPUT + 1 - self.tell())])
        return len(printed)

    def __str__(self) -> str:
        kept = self.getvalue()
        return kept[:_MOST_OUTPUT].rstrip() + "\n[output cut]" * (len(kept) > _MOST_OUTPUT)


def check(function: Callable[..., Any]) -> None:
    """Try one exercise on the public cases, and show what went wrong."""
    result = try_exercise(_name_of(function, sys._getframe(1).f_globals), function)
    blocks = exercise_blocks(result, {})
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        print(text.render(blocks))
    else:
        shell.display_pub.publish(
            {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
        )
    # nbgrader's Validate button only notices errors.
    if result.status != "correct" and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(text.render(blocks))


def _name_of(function: object, namespace: dict[str, Any]) -> str:
    exercises = assignment()["exercises"]
    if not callable(function):
        raise TypeError(f"Pass the function itself, without calling it: check({exercises[0]})")
    bound = [name for name in exercises if namespace.get(name) is function]
    own = getattr(function, "__name__", "this function")
    if own in exercises:
        return own
    if not bound:
        raise ValueError(
            f"{own} is not an exercise of {assignment()['id']}, to which this selfcheck.pyz "
            f"belongs. It checks {', '.join(exercises)}."
        )
    return str(bound[0])


def _is_students(filename: str) -> bool:
    return not filename.startswith((_OUR_OWN, *_LIBRARIES, "<frozen"))


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Outcome:
    outcome = call(function, copy_of(arguments), _is_students)
    outcome.value = decode(encode(outcome.value))  # what the grader would receive
    return outcome


def try_exercise(name: str, function: Callable[..., Any]) -> ExerciseResult:
    suite, rules, printed = public_suite(name), assignment(), _Printed()
    started = time.process_time()
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        watching_calls(rules["forbidden"]) as calls,
    ):
        outcomes = [_outcome(function, case.arguments) for case in suite.cases]
    seconds = time.process_time() - started
    if calls.forbidden:
        return forbidden_result(name, suite.criteria, calls.forbidden, rules["forbidden"])
    for frame in [frame for outcome in outcomes for frame in outcome.traceback]:
        frame.code = linecache.getline(frame.place, frame.line).strip()
        is_cell = _NOTEBOOK_CELL.search(frame.place)
        frame.place = "your cell" if is_cell else os.path.basename(frame.place)
    result = assess(suite, judge_all(suite, suite.cases, outcomes))
    result.output = str(printed)
    earlier = " and ".join(each for each in rules["may_call"][name] if each in calls.names)
    if earlier and result.status in ("wrong", "crashed"):
        result.notes.append(
            f"{name} calls your {earlier}, so check that first. If the only fault lies there, "
            f"grading charges it once and {name} keeps its points."
        )
    if seconds > rules["cpu_seconds"]:
        result.notes.append(
            f"This took {seconds:.0f} seconds, and grading stops an exercise after "
            f"{rules['cpu_seconds']:g}. Make it faster, or it may lose points."
        )
    return result
