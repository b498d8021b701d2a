"""Questions about a recorded call: which step set a variable, made an array or wrote an entry."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...records import Index
from .recorder import CallRecorder
from .sites import Site, label_of, nodes_in
from .steps import Seen, TracedStep, Write, shares_memory

_MEASURES = ("shape", "dtype", "size", "ndim", "dim", "numel", "device", "new_zeros", "new_empty")


class EntryWrite(NamedTuple):
    step: TracedStep
    entry: str  # as that step names it, such as "y[0, 1]"
    value: Any  # afterwards; None if it is not known


class History:
    def __init__(self, recorder: CallRecorder) -> None:
        self.steps, self.finished = recorder.steps, recorder.finished
        self.caught, self.mirror = recorder.caught, recorder.mirror
        outermost = [each for each in self.steps if each.site.is_function and not each.caller]
        self.last_call = outermost[-1]  # of a function, from outside the traced code
        self._as_made = recorder.as_made
        self.latest_at = recorder.latest_at
        self.sites_run = dict.fromkeys(step.site for step in self.steps)  # in order

    def passes(self, loop: Site) -> list[tuple[TracedStep, int]]:
        """Return each step that began the loop, with the number of passes that it then made."""
        begun, counts = [], list[int]()
        for step in self.steps:
            if step.site is loop and step.is_entry:
                counts[-1] += 1
            elif step.site is loop:
                begun.append(step)
                counts.append(0)
        return list(zip(begun, counts))

    def runs_repeatedly(self, step: TracedStep | None) -> bool:
        return step is not None and sum(each.site is step.site for each in self.finished) > 1

    def before(self, step: TracedStep) -> list[TracedStep]:
        """Return the steps that had ended when `step` began."""
        return self.finished[: step.finished_before]

    def returns_during(self, step: TracedStep) -> list[TracedStep]:
        """Return each `return` of the student's own functions that ran within a step."""
        if step not in self.finished:
            return []
        during = self.finished[step.finished_before : step.ended_as]
        return [each for each in during if each.site.is_return]

    def setter(self, label: str, reader: TracedStep) -> TracedStep | None:
        """Return the step that gave a variable the value that `reader` saw."""
        seen = [each.value for each in reader.reads if each.label == label]
        for step in reversed(self.before(reader)):
            is_in_scope = step.call is reader.call or label.startswith("self.")
            if is_in_scope and (given := [e.value for e in step.bound if e.label == label]):
                # A `nonlocal` or a `:=` may have set it since, and leaves no record.
                return step if not seen or any(each is given[-1] for each in seen) else None
        return None

    def stores_of(self, attribute: str) -> list[tuple[TracedStep, Any]]:
        """Return each step that set this attribute of `self`, with the value."""
        label = f"self.{attribute}"
        return [(step, e.value) for step in self.finished for e in step.bound if e.label == label]

    def maker(self, value: Any) -> tuple[TracedStep, str] | None:
        """Return the first step that had this very object, and its name there."""
        return next(self._holders(value), None)

    def last_holder(self, value: Any) -> TracedStep | None:
        """Return the last step that returned this very object, or gave it a name."""
        holders = [step for step, _ in self._holders(value) if not step.is_entry]
        return holders[-1] if holders else None

    def _holders(self, value: Any) -> Iterator[tuple[TracedStep, str]]:
        for step in self.finished:
            for label, bound, _ in step.bound:
                if bound is value:
                    yield step, label
                elif type(bound) is tuple and any(each is value for each in bound):
                    yield step, ""

    def first_with_entry(
        self, array: NDArray[Any], entry: Index
    ) -> tuple[TracedStep, Seen, Index] | None:
        """Return the first step that had an array with this entry's memory, and its index there."""
        for step in self.finished:
            for seen in step.bound:
                for each in seen.value if type(seen.value) is tuple else [seen.value]:
                    if (index := index_in(each, array, entry)) is not None:
                        label = seen.label if each is seen.value else ""
                        return step, Seen(label, each, None), index
        return None

    def was_reshaped(self, array: Any) -> bool:
        """Return True if an array has another shape now than when it first got a name."""
        first = self._as_made.get(id(array))
        return first is not None and first.shape != array.shape

    def is_as_made(self, array: NDArray[Any], entry: Index = ()) -> bool:
        """Return False if the entry, or else any, has changed since the array first got a name."""
        first = self._as_made.get(id(array))
        return first is None or (
            not self.was_reshaped(array) and is_same(first[entry], array[entry])
        )

    def writes_into(self, value: Any) -> list[tuple[TracedStep, Write]]:
        """Return each write into a list, or into the memory of an array."""
        writes = [(step, write) for step in self.finished for write in step.writes]
        if type(value) is not np.ndarray:
            return [(step, write) for step, write in writes if write.base is value]
        return [(step, write) for step, write in writes if shares_memory(write.base, value)]

    def writes_of_entry(self, array: NDArray[Any], entry: Index) -> list[EntryWrite]:
        """Return the last write of one entry in each step that wrote it."""
        address, found = int(_addresses(array)[entry]), {}
        for step, write in self.writes_into(array):
            addresses = _addresses(write.base)
            is_hit = addresses[write.index] == address
            if np.any(is_hit):
                index = np.argwhere(addresses == address)[0].tolist()
                value = None if write.after is None else np.asarray(write.after)[is_hit].flat[-1]
                found[step] = EntryWrite(step, f"{write.label}{index or ''}", value)
        return list(found.values())

    def writes_of_item(self, items: list[Any], position: int) -> list[EntryWrite]:
        """Return the writes of one item since a step last changed the list as a whole."""
        found: list[EntryWrite] = []
        for step, write in self.writes_into(items):
            if not isinstance(write.index, (int, np.integer)):
                found = []
            elif write.index % len(items) == position:
                found.append(EntryWrite(step, f"{write.label}[{position}]", write.after))
        return found


def ingredients(step: TracedStep) -> list[Seen]:
    """Return the variables whose values a step used, and not only their shapes."""
    used = used_labels(step.site.node)
    return [each for each in step.reads if each.label in used]


@cache
def used_labels(statement: ast.stmt) -> set[str]:
    """Return the variables that the code does more with than measure them, or write into them."""
    read = (e for e in nodes_in(statement) if isinstance(getattr(e, "ctx", None), ast.Load))
    return {label_of(each) for each in read if each not in passed_over(statement)} - {""}


@cache
def passed_over(statement: ast.stmt) -> set[ast.AST]:
    """Return the expressions that the code only measures, or writes into."""
    found: set[ast.AST] = set()
    for node in nodes_in(statement):
        match node:
            case ast.Attribute(value, name) if name in _MEASURES:
                found.add(value)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [first, *_]):
                if name in ("len", "shape") or name.endswith("_like"):
                    found.add(first)
            case ast.Subscript(value, _, context) if (
                isinstance(context, ast.Store) or node in found
            ):
                found.add(value)
    return found


def has_shape(items: Any, shape: Index) -> bool:
    """Return True for a list that makes an array of this shape."""
    try:
        return type(items) is list and np.shape(items) == shape
    except ValueError:
        return False


def is_same(one: Any, other: Any) -> bool:
    """Return True for equal numbers, and for two that are both `nan`."""
    return bool(np.all((one == other) | ((one != one) & (other != other))))


def _addresses(array: NDArray[Any]) -> NDArray[np.intp]:
    """Return where in memory each entry lies. Views of one array agree on that."""
    offsets = sum(np.ix_(*[np.arange(n) * step for n, step in zip(array.shape, array.strides)]))
    return np.asarray(array.__array_interface__["data"][0] + offsets)


def index_in(candidate: Any, array: NDArray[Any], entry: Index) -> Index | None:
    """Return the index at which `candidate` holds the memory of `array[entry]`, if it does."""
    if not shares_memory(candidate, array):
        return None
    indices = np.argwhere(_addresses(candidate) == _addresses(array)[entry]).tolist()
    return tuple(indices[0]) if indices else None
