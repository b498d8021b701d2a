"""Keeping what each statement of one call read, gave a name to, and wrote."""

import ast
import operator
import sys
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..tensors import is_tensor, view_of, whole_of
from .mirror import Mirror
from .sites import SITES, SUBSCRIPTS, Site, label_of
from .steps import Access, CaughtError, Seen, TracedStep, Write, shares_memory
from .values import glimpse

_MOST_STEPS = 20_000
_MOST_BYTES = 2**25  # in the arrays that the steps keep alive
_LONGEST_WATCHED = 100  # items of a list
_MOST_IN_A_STEP = 60  # reads, in a comprehension
_LARGEST_COPY = 4096  # entries


class TooManySteps(BaseException):
    """Ends a call that may never end by itself."""


class CallRecorder:
    """Rewritten code calls its methods. They do nothing but pass values on, unless it records."""

    def __init__(self) -> None:
        self._thread: int | None = None
        self._start()

    def _start(self) -> None:
        self.steps: list[TracedStep] = []  # in the order in which they began
        self.finished: list[TracedStep] = []  # and in that in which they ended
        self.mirror = Mirror()
        self.caught: list[CaughtError] = []
        self.as_made: dict[int, Any] = {}  # a copy of each array that got a name, by its id
        self.has_threads = self.is_cut_off = False
        self._calls: dict[Site, list[TracedStep]] = defaultdict(list)  # that have not ended
        self._latest: dict[tuple[Site, TracedStep], TracedStep] = {}  # of a statement in a call
        self._running: TracedStep | None = None
        self._bytes_held = 0

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._start()
        self._thread = threading.get_ident()
        try:
            yield
        finally:
            self._thread = None

    def begin(self, number: int) -> None:
        if step := self._new_step(number):
            self._latest[step.site, step.call] = self._running = step

    def enter(self, number: int, values: dict[str, Any]) -> None:
        if not (step := self._new_step(number)):
            return
        step.is_entry = True
        if step.site.is_function:
            step.within, step.caller = None, self._running
            self._calls[step.site].append(step)
        self._finish(step, values)

    def leave(self, number: int) -> None:
        if self._thread and (calls := self._calls[SITES[number]]):
            self._running = calls.pop().caller

    def end(self, number: int, values: dict[str, Any]) -> None:
        if not (step := self._step(number)):
            return
        if isinstance(step.site.node, ast.AugAssign):
            for label, given in values.items():
                # One entry of a tensor is still a view, so `+=` on it changes the tensor.
                is_entry = is_tensor(given) and given._base is not None
                value = view_of(given) if is_entry else self.mirror(given)
                if type(value) is np.ndarray:
                    step.writes.append(Write(label, value, ..., _copy(value)))
                elif type(value) is list:
                    step.writes.append(Write(label, value, ..., None, resizes=True))
        # A traced helper has recorded its own writes.
        within = [e.base for other in self.finished[step.finished_before :] for e in other.writes]
        for label, value, before in step.watched:
            if not any(each is value or shares_memory(each, value) for each in within):
                step.writes += _changes(label, value, before)
        step.watched = []
        self._finish(step, values)

    def give_back(self, number: int, value: Any) -> Any:
        if step := self._step(number):
            self._finish(step, {"": value})
        return value

    def discard(self, number: int, value: Any) -> None:
        # A method that works in place gives its tensor back, and that is no new one.
        is_new_tensor = is_tensor(value) and not value.is_inference() and not value._version
        if (is_new_tensor or type(value) is np.ndarray) and (step := self._step(number)):
            step.unnamed_array = weakref.ref(value)

    def catch(self, handler_line: int) -> None:
        _, error, link = sys.exc_info()
        if not (self._thread and link and isinstance(error, Exception)):
            return
        if step := self.latest_at(link.tb_frame.f_code.co_filename, link.tb_lineno):
            self.caught.append(CaughtError(step, handler_line, type(error).__name__))

    def latest_at(self, place: str, line: int) -> TracedStep | None:
        """Return the last run of the statement that stands in this line."""
        there = (e for e in reversed(self.steps) if e.site.place == place and line in e.site.lines)
        return next((each for each in there if not each.is_entry), None)

    def loop_over(self, number: int, iterable: Any) -> Any:
        if type(iterable) is range and (step := self._step(number)):
            step.looped_over = iterable
        return iterable

    def read(self, number: int, label: str, value: Any) -> Any:
        step = self._step(number)
        if not step or len(step.reads) >= _MOST_IN_A_STEP:
            return value
        if seen := glimpse(image := self.mirror(value)):
            step.reads.append(Seen(label, image, seen))
            _watch(step, label, image)
        return value

    def index(self, number: int, subscript: int, base: Any) -> Any:
        step = self._step(number)
        if not step or type(image := self.mirror(base)) not in (np.ndarray, list, tuple):
            return base
        node = SUBSCRIPTS[subscript]
        # In `y[i][j]`, the base is what `y[i]` has just given.
        outer = (str(each) for each in reversed(step.accesses) if each.value is image)
        label = label_of(node.value) or next(outer, "")
        return _Indexed(step, label, base, node, self.mirror) if label else base

    def _step(self, number: int) -> TracedStep | None:
        """Return the run of this statement that is under way in the innermost call."""
        site = SITES[number]
        calls = self._calls[site.function] if self._thread else None
        return self._latest.get((site, calls[-1])) if calls else None

    def _new_step(self, number: int) -> TracedStep | None:
        if not self._thread:
            return None
        self.has_threads |= threading.get_ident() != self._thread
        if len(self.steps) >= _MOST_STEPS or self._bytes_held > _MOST_BYTES:
            self.is_cut_off = True
            raise TooManySteps
        calls = self._calls[SITES[number].function]
        self.steps.append(
            TracedStep(SITES[number], len(self.finished), calls[-1] if calls else None)
        )
        return self.steps[-1]

    def _finish(self, step: TracedStep, values: dict[str, Any]) -> None:
        values = {label: self.mirror(value) for label, value in values.items()}
        step.bound = [Seen(label, value, glimpse(value)) for label, value in values.items()]
        step.ended_as = len(self.finished)
        self.finished.append(step)
        for value in values.values():
            if type(value) is np.ndarray and id(value) not in self.as_made:
                self.as_made[id(value)] = _copy(value)
                self._bytes_held += value.nbytes if whole_of(value) is None else 0


class _Indexed:
    """Stands for an array or a list while it is indexed."""

    def __init__(
        self, step: TracedStep, label: str, base: Any, node: ast.Subscript, mirror: Mirror
    ) -> None:
        self._step, self._label, self._base, self._node = step, label, base, node
        self._mirror = mirror

    def _access(self, index: Any) -> Access:
        if len(self._step.accesses) >= _MOST_IN_A_STEP:
            self._step.accesses.pop()  # the latest is the one that may fail
        base, index = self._mirror(self._base), self._mirror(index)
        self._step.accesses.append(Access(self._label, base, index, self._node))
        return self._step.accesses[-1]

    def __getitem__(self, index: Any) -> Any:
        access = self._access(index)
        value = self._base[index]
        access.value, access.has_failed = self._mirror(value), False
        if type(value) is list:
            _watch(self._step, str(access), value)
        return value

    def __setitem__(self, index: Any, value: Any) -> None:
        access = self._access(index)
        access.value, access.is_store = self._mirror(value), True
        length = len(self._base) if type(self._base) is list else 0
        self._base[index] = value
        resizes = type(self._base) is list and len(self._base) != length
        access.has_failed = False
        after = _copy(access.base[access.index])
        self._step.writes.append(Write(self._label, access.base, access.index, after, resizes))


def _copy(value: Any) -> Any:
    if type(value) is not np.ndarray:
        return value
    return value.copy() if value.size <= _LARGEST_COPY else None


def _watch(step: TracedStep, label: str, value: Any) -> None:
    """Remember the state of what a call such as `np.add.at` or `append` may change."""
    if step.site.may_change_what_it_reads and type(value) is np.ndarray:
        step.watched.append((label, value, _copy(value)))
    elif step.site.may_change_what_it_reads and type(value) is list:
        step.watched.append((label, value, (len(value), value[:_LONGEST_WATCHED])))


def _changes(label: str, value: Any, before: Any) -> list[Write]:
    if type(value) is list:
        length, items = before
        if len(value) < length or not all(map(operator.is_, items, value)):
            return [Write(label, value, ..., None, resizes=len(value) != length)]
        return [
            Write(label, value, at, value[at], resizes=True) for at in range(length, len(value))
        ]
    if before is None or before.shape != value.shape or before.tobytes() == value.tobytes():
        return []
    is_changed = (value != before) & (value == value)
    return [Write(label, value, is_changed, value[is_changed])]
