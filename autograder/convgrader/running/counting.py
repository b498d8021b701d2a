"""Counting how often each line of the student's runs in one call. No clock is involved."""

import re
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import Any

import numpy as np

from ..records import Frame

MOST_LINES = 200  # that are reported, the busiest first
MOST_STEPS = 50_000  # after which it is clear, and the rest runs at full speed
COUNTLESS = 10**11  # stands for the count of the line that was the busiest by then

_Line = tuple[str, int, str]  # the fields of a `Frame`, which is slow to make and to hash
_Follower = Callable[[FrameType, str, Any], Any]
_switched: list[object] = []
_OUR_OWN = __name__.partition(".")[0]
_NO_WORK = re.compile(
    rf"({_OUR_OWN}|(_frozen_)?importlib|logging|pprint|warnings)\b"
    r"|numpy\.(testing|_?core\.arrayprint)"
)


@cache
def _does_no_work(module: str) -> bool:
    return bool(_NO_WORK.match(module))


@cache
def _watch_for_switching() -> None:
    def watch(event: str, _: object) -> None:
        # A new thread switches its own counting on.
        if event == "sys.settrace" and sys._getframe(1).f_globals is not vars(threading):
            _switched.append(event)

    sys.addaudithook(watch)


class LineCounter:
    """What a library repeats in Python is put down to the student's line that called it."""

    def __init__(self, is_students: Callable[[str], bool]) -> None:
        self._is_students, self._steps, self._open = is_students, 0, 0
        # For each line of the student's: how often it ran, and each library line behind it.
        self._hits = defaultdict[_Line, defaultdict[object, int]](lambda: defaultdict(int))
        self._latest = defaultdict[object, int](int)  # those of the student's latest line
        self._is_sound = True
        self._own_follower = cache(self._new_own_follower)
        self._library_follower = cache(self._new_library_follower)

    def __enter__(self) -> None:
        _watch_for_switching()
        self._before = sys.gettrace(), threading.gettrace(), np.vectorize.__call__
        vectorized = self._before[2]

        def once_for_each_entry(function: Any, *arguments: Any, **options: Any) -> Any:
            """Its loop is in C, so a built-in function in it would run no line."""
            result = vectorized(function, *arguments, **options)
            entries = np.size(result[0] if type(result) is tuple else result)
            self._latest["vectorize"] += entries
            return result

        np.vectorize.__call__ = once_for_each_entry  # type: ignore[method-assign]
        threading.settrace(self._trace)
        sys.settrace(self._trace)
        _switched.clear()

    def __exit__(self, *error: object) -> None:
        self._is_sound &= not (_switched or self._open) and threading.gettrace() == self._trace
        sys.settrace(self._before[0])
        threading.settrace(self._before[1])
        np.vectorize.__call__ = self._before[2]  # type: ignore[method-assign]

    def counts(self) -> dict[Frame, int]:
        """Empty if the code interfered."""
        counts = Counter({line: max(hits.values()) for line, hits in self._hits.items()})
        if self._steps >= MOST_STEPS:
            return {Frame(*line): COUNTLESS for line, _ in counts.most_common(1)}
        busiest = counts.most_common(MOST_LINES) if self._is_sound else []
        return {Frame(*line): hits for line, hits in busiest}

    def _trace(self, frame: FrameType, event: str, argument: Any) -> _Follower | None:
        """At each call; it picks what follows the new frame."""
        if self._steps >= MOST_STEPS:
            sys.settrace(None)
            return None
        # Reading a frame's code is audited, and so is slow. A follower does it only here.
        code = frame.f_code
        if self._is_students(code.co_filename):
            self._open += 1
            return self._own_follower(code.co_filename, code.co_name)
        # A library's frame that prints, imports or asserts, or serves one that does.
        is_served = frame.f_back is not None and frame.f_back.f_trace is None
        if is_served or _does_no_work(str(frame.f_globals.get("__name__"))):
            return None
        return self._library_follower(code.co_filename, code.co_firstlineno, code.co_name)

    def _new_own_follower(self, place: str, function: str) -> _Follower:
        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            if self._steps >= MOST_STEPS:
                sys.settrace(None)
            elif event == "line":
                self._latest = self._hits[place, frame.f_lineno, function]
                self._latest[None] += 1
                self._steps += 1
            elif event == "return":
                self._open -= 1
                self._is_sound &= frame.f_trace_lines
            return follow

        return follow

    def _new_library_follower(self, *function: object) -> _Follower:
        """It stands for that function in the counts."""

        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            if self._steps >= MOST_STEPS:
                sys.settrace(None)
            elif event == "line":
                self._latest[follow, frame.f_lineno] += 1
                self._steps += 1
            elif event == "return":
                self._is_sound &= frame.f_trace_lines
            return follow

        return follow
