"""Calling an answer as it is in this session, without a child process."""

import io
import linecache
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..places import NOTEBOOK_CELL, YOUR_CELL
from ..records import SCENARIOS, Case, Frame, Outcome
from ..running.calling import call, copy_of
from ..running.child import packages, tripwires
from ..running.child.unset_entries import unset_entries_as_nan
from ..running.driving import driven
from ..running.processes import python_folders
from ..running.tensors import as_tensors
from ..running.wire import decode, encode
from .frozen import rules

_OUR_OWN = os.path.dirname(os.path.dirname(__file__))


class _Discarded(io.StringIO):
    def write(self, printed: str) -> int:
        return len(printed)


class LiveRun(NamedTuple):
    outcomes: list[Outcome]
    forbidden: str  # the first such function that was called


@dataclass(frozen=True)
class LiveAnswers:
    namespace: dict[str, Any]  # the session's globals
    checked: dict[str, Callable[..., Any]]  # the function that was given, by its exercise
    is_guarded: bool = True  # against forbidden functions; False if a child has seen to that

    def run(self, name: str, cases: Sequence[Case]) -> LiveRun:
        """Call the answer to an exercise on each case, as a child would call it."""
        loaded = _loaded_parts_of_forbidden_packages()
        with ExitStack() as stack:
            if self.is_guarded:
                stack.enter_context(self._guards(loaded))
            if not any(case.criterion for case in cases):
                stack.enter_context(unset_entries_as_nan())
            outcomes = self._outcomes(name, cases)
        forbidden = "".join(tripwires.tripped[:1])
        tripwires.tripped.clear()
        if self.is_guarded and not forbidden and _loaded_parts_of_forbidden_packages() != loaded:
            return self.run(name, cases)  # it imported one, which had no guard yet
        return LiveRun(outcomes, forbidden)

    def _guards(self, modules: Sequence[str]) -> ExitStack:
        python, namespaces = [*map(str, python_folders())], [self.namespace]
        undo = packages.guard(rules().forbidden, rules().packages, python, namespaces)
        undo.enter_context(tripwires.lay_tripwires(modules, python, namespaces))
        return undo

    def _outcomes(self, name: str, cases: Sequence[Case]) -> list[Outcome]:
        driver, arrays = rules().driver(name), rules().arrays
        answers = self.namespace | self.checked
        function = driven(name, driver, rules().scenarios, answers, arrays=arrays)
        others = (_OUR_OWN, *_library_folders(), "<frozen", SCENARIOS)
        outcomes = []
        with redirect_stdout(_Discarded()), redirect_stderr(_Discarded()):
            for case in cases:
                arguments = copy_of(case.arguments)
                outcome = call(
                    function,
                    as_tensors(arguments) if arrays == "torch" else arguments,
                    is_students=lambda file: not file.startswith(others),
                    counts_lines=case.criterion in driver.counted,
                )
                outcomes.append(_as_the_grader_gets_it(outcome))
        return outcomes


def _loaded_parts_of_forbidden_packages() -> list[str]:
    """Return those such as `scipy.signal`. A session has the real ones, where a child has stubs."""
    absent = packages.absent_packages(rules().forbidden, rules().packages)
    parts = [name.partition(".") for name in list(sys.modules)]
    return [f"{top}.{part}" for top, _, part in parts if top in absent and part.isalpha()]


def _library_folders() -> list[str]:
    modules = [sys.modules.get(name) for name in ("os", "numpy", *rules().packages)]
    return [os.path.dirname(file) for each in modules if (file := getattr(each, "__file__", ""))]


def _as_the_grader_gets_it(outcome: Outcome) -> Outcome:
    outcome.value = decode(encode(outcome.value))
    outcome.traceback = [_quoted(frame) for frame in outcome.traceback]
    if counts := outcome.line_counts:
        outcome.line_counts = {_quoted(frame): hits for frame, hits in counts.items()}
    return outcome


def _quoted(frame: Frame) -> Frame:
    is_cell = NOTEBOOK_CELL.search(frame.place)
    place = YOUR_CELL if is_cell else os.path.basename(frame.place)
    own = rules().scenarios.split("\n") if frame.place == SCENARIOS else None
    code = own[frame.line - 1] if own else linecache.getline(frame.place, frame.line)
    return replace(frame, place=place, code=code.strip())
