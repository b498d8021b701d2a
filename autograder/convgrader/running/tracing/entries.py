"""Finding the line that last wrote one entry of a result."""

import ast
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...records import Index
from ...wording import message
from ..tensors import whole_of
from .history import EntryWrite, History, has_shape, index_in, ingredients, is_same, used_labels
from .line_mark import LineMark, line_numbers
from .sites import label_of
from .sources import steering_lines
from .steps import Seen, TracedStep, shares_memory
from .values import number_as_code

_MOST_VALUES = 8


def mark_entry(history: History, result: Any, entry: Index) -> LineMark | None:
    """Mark the line that last wrote one entry of an array, or of nested lists."""
    if type(result) is np.ndarray and entry:
        return None if history.was_reshaped(result) else _mark_in_array(history, result, entry)
    if type(result) is not list or not entry:
        return None
    if inner := mark_entry(history, item := history.mirror(result[entry[0]]), entry[1:]):
        return inner
    made = history.maker(result)
    if writes := history.writes_of_item(result, entry[0]):
        is_last = writes[-1].value is result[entry[0]] or type(item) is np.ndarray
        return _mark_writes(history, writes, made[0] if made else None) if is_last else None
    if whole := [each for each in history.writes_into(result) if type(each[1].index) is not int]:
        step, write = whole[-1]
        remark = message("trace.wrote-into", step.site.named(), write.label)
        return LineMark(step, [remark])
    return made and LineMark(made[0], [message("trace.computed", made[0].site.named())])


def _mark_in_array(history: History, array: NDArray[Any], entry: Index) -> LineMark | None:
    mark: LineMark | None
    # A write through `y.flat`, or by a function with `out=`, leaves no record. The value shows it.
    if writes := history.writes_of_entry(array, entry):
        if not (writes[-1].value is None or is_same(writes[-1].value, array[entry])):
            return None
        first = history.first_with_entry(array, entry)
        mark = _mark_writes(history, writes, first[0] if first else None)
    elif not (first := history.first_with_entry(array, entry)):
        return None
    elif first[0].is_entry:
        if not (holder := history.last_holder(array)):
            return None
        return LineMark(holder, [message("trace.is-argument", holder.site.named(), first[1].label)])
    else:
        step, seen, index = first
        if not history.is_as_made(seen.value, index):
            return None
        mark = _mark_in_ingredient(history, step, seen.value, index)
        if (
            not mark
            and type(whole := whole_of(array)) is np.ndarray
            and history.maker(whole) is None
        ):
            # It is a view of a value that never had a name, as in `(y + b).transpose()`.
            place = index_in(whole, array, entry)
            mark = _mark_in_ingredient(history, step, whole, place) if place else None
        mark = mark or _mark_maker(history, step, seen.label, seen.value, index)
    made = history.maker(array)
    if made and whole_of(array) is not None:
        mark.onward.append(made[0].site)
    return mark


def _mark_in_ingredient(
    history: History, step: TracedStep, array: NDArray[Any], entry: Index
) -> LineMark | None:
    """Follow an entry back through a last step such as `y + b` or `np.array(rows)`."""
    alike = {e.label: e.value for e in ingredients(step) if _lines_up(step, e, array)}
    if not alike:
        return _mark_in_gathered(history, step, array, entry)
    if len(alike) != 1:  # in `w - rate * dw`, the entry is as much the one's as the other's
        return None
    [(label, source)] = alike.items()
    mark = mark_entry(history, source, entry) if _was_filled_for(history, step, source) else None
    if mark and _holds_the_same(source, array):
        mark.onward.append(step.site)
    elif mark:
        mark.related.append(step.site)
        mark.remarks.insert(0, message("trace.computed-from", step.site.named(), label))
    return mark


def _mark_in_gathered(
    history: History, step: TracedStep, array: NDArray[Any], entry: Index
) -> LineMark | None:
    """Follow an entry into a helper, through a step like `np.stack([helper(e) for e in x])`."""
    returns = [each for each in history.returns_during(step) if each.call.caller is step]
    gathered = [each.bound[0].value for each in returns]
    for depth in range(1, array.ndim):
        pieces = array.reshape(math.prod(array.shape[:depth]), *array.shape[depth:])
        if _holds_the_same(gathered, pieces):
            piece = gathered[np.ravel_multi_index(entry[:depth], array.shape[:depth])]
            if mark := mark_entry(history, piece, entry[depth:]):
                mark.onward.append(step.site)
            return mark
    return None


def _lines_up(step: TracedStep, source: Seen, array: NDArray[Any]) -> bool:
    """Return True if each entry of `array` came from the same place in `source`."""
    if shares_memory(source.value, array):
        return False
    expression = getattr(step.site.node, "value", None)
    if source.label in _operands(expression) and type(source.value) is np.ndarray:
        return bool(source.value.shape == array.shape)
    return _holds_the_same(source.value, array)


def _operands(expression: ast.expr | None) -> list[str]:
    """Return the variables that an expression such as `(y + b) / 2` combines entry by entry."""
    match expression:
        case ast.BinOp(left, operation, right) if not isinstance(operation, ast.MatMult):
            return [label_of(left), label_of(right), *_operands(left), *_operands(right)]
        case ast.Tuple(items):
            return [label for each in items for label in _operands(each)]
    return []


def _holds_the_same(source: Any, array: NDArray[Any]) -> bool:
    fits = has_shape(source, array.shape) or (
        type(source) is np.ndarray and source.shape == array.shape
    )
    return fits and is_same(np.asarray(source), array)


def _was_filled_for(history: History, step: TracedStep, value: Any) -> bool:
    """Return True if it was made to be written into, and all that was done before `step`."""
    made = history.maker(value)
    if not made or made[0].is_entry:
        return False
    if writes := history.writes_into(value):
        return writes[-1][0] in history.before(step)
    is_start_of_total = any(each.label == made[1] for each in step.bound)  # `db = db + ...`
    return not (is_start_of_total or _uses_entries(made[0]))


def _uses_entries(step: TracedStep) -> bool:
    """Return True if the step used the entries of some array or list."""
    return any(type(each.value) in (np.ndarray, list) for each in ingredients(step))


def _mark_maker(
    history: History, step: TracedStep, label: str, array: NDArray[Any], index: Index
) -> LineMark:
    """Mark the origin of an entry that no later line wrote."""
    if not label:
        return LineMark(step, [message("trace.computed", step.site.named())])
    entry = f"{label}{list(index)}"
    if writes := history.writes_into(array):
        writer = writes[-1][0]
        remark = message("trace.never-wrote", writer.site.named(), entry)
        mark = LineMark(writer, [remark], [*writer.site.loops], is_unwritten=True)
        mark.add(step.site, message("trace.still", entry, step.site.named()))
        if lines := line_numbers(writer.site.loops):
            mark.remarks.append(message("trace.loops-around", len(lines), lines))
        for loop in writer.site.loops:
            mark.origins += steering_lines(history, loop)
        return mark
    if _uses_entries(step):
        remark = message("trace.computed-named", step.site.named(), entry)
        return LineMark(step, [remark], gave_the_entry=True)
    if history.is_as_made(array):
        remark = message("trace.never-changed", step.site.named(), label)
    else:
        remark = message("trace.still", entry, step.site.named())
    return LineMark(step, [remark], is_unwritten=True)


def _mark_writes(
    history: History, writes: Sequence[EntryWrite], maker: TracedStep | None
) -> LineMark:
    """Mark the line that last wrote the entry. `maker` is the step that made the array.

    An earlier array of that name may have had writes of its own.
    """
    last = writes[-1]
    remark = message("trace.wrote", last.step.site.named(), last.entry)
    mark = LineMark(last.step, [remark], gave_the_entry=True)
    others = [each.step.site for each in writes if each.step.site is not last.step.site]
    for site in dict.fromkeys(others):
        mark.add(site, message("trace.wrote-too", site.named()))
    values = [each.value for each in writes]
    if len(values) > 1 and maker and not maker.is_entry:
        mark.remarks.append(message("trace.wrote-times"))
        mark.origins.append(maker.site)
        if len(values) <= _MOST_VALUES and all(np.isscalar(each) for each in values):
            turns = " \N{RIGHTWARDS ARROW} ".join(map(number_as_code, values))
            mark.remarks.append(message("trace.wrote-values", turns))
    if len(writes) > 1 and not others and _only_overwrites(history, writes[0].step, last.step):
        mark.remarks.append(message("trace.overwrites"))
    return mark


def _only_overwrites(history: History, first: TracedStep, last: TracedStep) -> bool:
    """Return True for `y[i] = ...` if nothing was read from `y` between two runs of that line."""
    if not isinstance(last.site.node, ast.Assign):
        return False
    between = history.finished[first.ended_as : last.ended_as + 1]
    read = [e.base for step in between for e in step.own_accesses if not e.is_store]
    for write in last.writes:
        is_read = any(each is write.base or shares_memory(each, write.base) for each in read)
        if is_read or write.label in used_labels(last.site.node):
            return False
    return True
