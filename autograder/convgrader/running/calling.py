"""Calling a function on one case, and recording what happened as plain data."""

import dis
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from types import TracebackType
from typing import Any

import numpy as np

from ..records import SCENARIOS, Frame, Outcome
from ..wording import Message, Text
from .counting import LineCounter
from .tensors import is_tensor, numbers_of
from .wire import strided_view

_UNCOUNTED = nullcontext()


def copy_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy() if value.flags.c_contiguous else strided_view(value)
    if isinstance(value, (list, tuple)):
        return type(value)([item if type(item) is int else copy_of(item) for item in value])
    if isinstance(value, dict):
        return {key: copy_of(item) for key, item in value.items()}
    return value


def _snapshot(values: Iterable[Any]) -> list[Any]:
    states: list[Any] = []
    for value in values:
        if is_tensor(value):
            value = numbers_of(value)
        if isinstance(value, np.ndarray):
            value = value.shape, value.dtype, value.tobytes()
        elif isinstance(value, (list, tuple)):
            value = _snapshot(value)
        elif isinstance(value, dict):
            value = dict(zip(value, _snapshot(value.values())))
        states.append(value)
    return states


def call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    is_students: Callable[[str], bool] = lambda filename: False,
    counts_lines: bool = False,
) -> Outcome:
    """Run `function` on `arguments`, which it may change: pass copies."""
    before = _snapshot(arguments)
    counter = LineCounter(is_students) if counts_lines else None
    try:
        with counter or _UNCOUNTED:
            outcome = Outcome(value=function(*arguments))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome = raised(error, is_students)
    outcome.line_counts = counter.counts() if counter else None
    after = _snapshot(arguments)
    if after != before:
        outcome.changed = [i for i, (old, new) in enumerate(zip(before, after)) if old != new]
    return outcome


def raised(error: BaseException, is_students: Callable[[str], bool]) -> Outcome:
    frames, in_scenario = [], []
    link = error.__traceback__
    while link is not None:
        code = link.tb_frame.f_code
        if is_students(code.co_filename):
            frames.append(Frame(code.co_filename, _line_of(link, error), code.co_name))
        elif code.co_filename == SCENARIOS:
            in_scenario = [Frame(SCENARIOS, link.tb_lineno or 0, code.co_name)]
        link = link.tb_next
    frames = frames or in_scenario
    names = [kind.__name__ for kind in type(error).__mro__[:-2]] or ["BaseException"]
    return Outcome("raised", None, names, _message_of(error), frames[:1] + frames[1:][-4:])


def _line_of(link: TracebackType, error: BaseException) -> int:
    """Return the line of one frame of a traceback."""
    if not isinstance(error, UnboundLocalError) or link.tb_next:
        return link.tb_lineno or 0
    # Python 3.11 fuses instructions in code that runs often, and may then give the line before.
    code = link.tb_frame.f_code
    for each in dis.get_instructions(code):
        is_fused = link.tb_lasti <= each.offset <= link.tb_lasti + 2
        if is_fused and each.opname == "LOAD_FAST" and f"'{each.argval}'" in str(error):
            lines = (line for start, end, line in code.co_lines() if start <= each.offset < end)
            return next(lines) or 0
    return link.tb_lineno or 0


def _message_of(error: BaseException) -> Text:
    try:
        if error.args and isinstance(error.args[0], Message):
            return error.args[0]
        return (str(error) + (f" ({error.__cause__})" if error.__cause__ else ""))[:400]
    except Exception:
        return ""
