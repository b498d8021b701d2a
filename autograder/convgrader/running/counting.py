"""Counting how often each line of the student's runs in one call. No clock is involved."""

import builtins
import functools
import itertools
import re
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from types import FrameType
from typing import Any

import numpy as np

from ..records import Frame

MOST_LINES = 200  # that are reported; those are the busiest
MOST_STEPS = 50_000  # after which it is clear, and the rest runs at full speed
COUNTLESS = 10**11  # stands for the count of the line that was the busiest by then

_Line = tuple[str, int, str]  # the fields of a `Frame`, which is slow to make and to hash
_Follower = Callable[[FrameType, str, Any], Any]
_switched: list[object] = []
_OUR_OWN = __name__.partition(".")[0]
_NO_WORK = re.compile(
    rf"({_OUR_OWN}|(_frozen_)?importlib|logging|pprint|warnings)\b"
    r"|numpy\.(testing|_?core\.(arrayprint|einsumfunc))"  # einsum's Python only plans the work
    r"|torch\.(testing|_tensor_str)|opt_einsum"
)
# Functions that loop in C, so that no line repeats, and which argument each one loops over.
_LOOPS_IN_C = (
    (builtins, "map", 1),
    (builtins, "sum", 0),
    (functools, "reduce", 1),
    (itertools, "accumulate", 0),
    (itertools, "starmap", 1),
)


@functools.cache
def _does_no_work(module: str) -> bool:
    return bool(_NO_WORK.match(module))


@functools.cache
def _watch_for_switching() -> None:
    def watch(event: str, _: object) -> None:
        # A new thread switches its own counting on.
        if event == "sys.settrace" and sys._getframe(1).f_globals is not vars(threading):
            _switched.append(event)

    sys.addaudithook(watch)


def _counted(items: Iterable[Any], hits: defaultdict[object, int], name: str) -> Iterator[Any]:
    """Yield the items, and add one to `hits[name]` for each."""
    for item in items:
        hits[name] += 1
        yield item


def _replace(namespace: dict[str, Any], pairs: list[tuple[object, object]]) -> None:
    """Bind each name that holds the first object of a pair to the second."""
    for name, value in list(namespace.items()):
        for old, new in pairs:
            if value is old:
                namespace[name] = new


class LineCounter:
    """What a library or a built-in repeats counts for the student's line that called it."""

    def __init__(self, is_students: Callable[[str], bool]) -> None:
        self._is_students, self._steps, self._open = is_students, 0, 0
        # For each line of the student's: how often it ran, and each library line behind it.
        self._hits = defaultdict[_Line, defaultdict[object, int]](lambda: defaultdict(int))
        self._latest = defaultdict[object, int](int)  # those of the student's latest line
        self._is_sound = True
        # Each function in `_LOOPS_IN_C`, with the one that takes its place during the call.
        self._stand_ins: list[tuple[object, object]] = []
        self._namespaces: list[dict[str, Any]] = []  # where they have taken it
        self._own_follower = functools.cache(self._new_own_follower)
        self._library_follower = functools.cache(self._new_library_follower)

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
        for module, name, position in _LOOPS_IN_C:
            original = getattr(module, name)
            self._stand_ins.append((original, self._stand_in(original, name, position)))
        for module, _, _ in _LOOPS_IN_C:
            self._install_stand_ins(vars(module))
        threading.settrace(self._trace)
        sys.settrace(self._trace)
        _switched.clear()

    def __exit__(self, *error: object) -> None:
        self._is_sound &= not (_switched or self._open) and threading.gettrace() == self._trace
        sys.settrace(self._before[0])
        threading.settrace(self._before[1])
        np.vectorize.__call__ = self._before[2]  # type: ignore[method-assign]
        originals = [(stand_in, original) for original, stand_in in self._stand_ins]
        for namespace in self._namespaces:
            _replace(namespace, originals)

    def _stand_in(self, loop: Callable[..., Any], name: str, position: int) -> Callable[..., Any]:
        """Return a function that works like `loop`, and counts the items that it goes through."""

        def counting(*arguments: Any, **options: Any) -> Any:
            given = list(arguments)
            is_followed = sys._getframe(1).f_trace is not None
            if is_followed and position < len(given):
                given[position] = _counted(iter(given[position]), self._latest, name)
            return loop(*given, **options)

        return counting

    def _install_stand_ins(self, namespace: dict[str, Any]) -> None:
        if not any(namespace is each for each in self._namespaces):
            self._namespaces.append(namespace)
            _replace(namespace, self._stand_ins)

    def counts(self) -> dict[Frame, int]:
        """Return them in the order in which the lines first ran, or none if the code interfered."""
        counts = Counter({line: max(hits.values()) for line, hits in self._hits.items()})
        if self._steps >= MOST_STEPS:
            counts[counts.most_common(1)[0][0]] = COUNTLESS
        elif not self._is_sound:
            return {}
        busiest = dict(counts.most_common(MOST_LINES))
        return {Frame(*line): hits for line, hits in counts.items() if line in busiest}

    def _trace(self, frame: FrameType, event: str, argument: Any) -> _Follower | None:
        """Return the function that counts a new frame's lines, or None. Python calls this."""
        if self._steps >= MOST_STEPS:
            sys.settrace(None)
            return None
        # Reading a frame's code is audited, and so is slow. A follower does it only here.
        code = frame.f_code
        if self._is_students(code.co_filename):
            self._open += 1
            self._install_stand_ins(frame.f_builtins)
            self._install_stand_ins(frame.f_globals)  # for `from functools import reduce`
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
        """Return a new counter for one library function. It is also that function's key."""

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
