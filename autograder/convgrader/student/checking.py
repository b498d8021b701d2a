"""`check(function)`: the grader's comparison and feedback, on the public cases."""

from __future__ import annotations

import io
import linecache
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from ..errors import GraderError
from ..kit import markup, text
from ..kit.assess import assess, unfinished_result
from ..kit.calling import call, copy_of
from ..kit.document import exercise_blocks
from ..kit.findings import ExerciseResult
from ..kit.scoring import attempted, judge_all
from ..kit.wire import decode, encode
from ..reading.documents import Cell, Document, Unreadable, notebook_of, read_document
from ..running.verdict import shared_notes
from .desk import files_with, session_on, try_exercise
from .frozen import public_suite, rules

_LIBRARIES = tuple(os.path.dirname(path) for path in (os.__file__, np.__file__))
_OUR_OWN = os.path.dirname(os.path.dirname(__file__))
_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|ipython-input")


class _Discarded(io.StringIO):
    def write(self, printed: str) -> int:
        return len(printed)


def check(function: Callable[..., Any]) -> None:
    """Try one exercise on the public cases, and show what went wrong."""
    caller = sys._getframe(1)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    result = _result(_name_of(function, caller.f_globals), function, caller, shell)
    blocks = exercise_blocks(result, {})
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
    exercises = rules().exercises
    if not callable(function):
        raise TypeError(
            f"check needs a function, as in check({exercises[0]}), but got a "
            f"{type(function).__name__}. Was it called, or has its name been given another value?"
        )
    bound = [name for name in exercises if namespace.get(name) is function]
    own = getattr(function, "__name__", "this function")
    if own in exercises:
        return own
    if not bound:
        raise ValueError(
            f"{own} is not an exercise of {rules().assignment}, to which this selfcheck.pyz "
            f"belongs. It checks {', '.join(exercises)}."
        )
    return str(bound[0])


def _result(
    name: str, function: Callable[..., Any], caller: FrameType, shell: Any
) -> ExerciseResult:
    """Grading has the source and not this session, so it is the source that is tried."""
    script = Path(caller.f_globals.get("__file__") or "")
    try:
        if caller.f_code.co_filename == str(script) and script.suffix == ".py":
            document = read_document(script.name, script.read_bytes(), rules().submission_mb)
            return _from_source(name, document, script.resolve().parent)
        if shell is None:
            raise Unreadable("its source was not found")
        history = enumerate(shell.history_manager.input_hist_raw)
        document = notebook_of("this session", (Cell(f"cell [{n}]", code) for n, code in history))
        result = _from_source(name, document, Path.cwd())
    except (Unreadable, GraderError, OSError) as problem:
        result = _in_this_session(name, function)
        result.notes.append(
            f"{name} could not be loaded as grading loads it ({problem}), so it was only tried in "
            "this session, where forbidden functions and other packages go unnoticed."
        )
        return result
    # A kernel's history also holds code that has since been replaced.
    if (
        result.status == "correct"
        and (live := _in_this_session(name, function)).status != "correct"
    ):
        live.notes += [
            f"This is {name} as it is in this session now. Loaded by itself, it passes.",
            *result.notes,
        ]
        return live
    return result


def _from_source(name: str, document: Document, folder: Path) -> ExerciseResult:
    with session_on(files_with(document, folder), only_last_check=document.is_notebook) as session:
        verdict = try_exercise(session, name)
    verdict.result.notes += shared_notes([verdict])
    return verdict.result


def _is_students(filename: str) -> bool:
    return not filename.startswith((_OUR_OWN, *_LIBRARIES, "<frozen"))


def _in_this_session(name: str, function: Callable[..., Any]) -> ExerciseResult:
    suite = public_suite(name)
    with redirect_stdout(_Discarded()), redirect_stderr(_Discarded()):
        outcomes = [call(function, copy_of(case.arguments), _is_students) for case in suite.cases]
    for outcome in outcomes:
        outcome.value = decode(encode(outcome.value))  # what the grader would receive
        for frame in outcome.traceback:
            frame.code = linecache.getline(frame.place, frame.line).strip()
            is_cell = _NOTEBOOK_CELL.search(frame.place)
            frame.place = "your cell" if is_cell else os.path.basename(frame.place)
    trials = judge_all(suite, suite.cases, outcomes)
    if not attempted(trials):
        return unfinished_result(suite, outcomes[0], is_begun=False)
    return assess(suite, trials, (), [])
