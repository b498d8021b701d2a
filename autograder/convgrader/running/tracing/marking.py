"""Finding the line to mark: the one that raised, never ended, returned or made the wrong shape."""

import ast
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...records import Frame, Index
from ...wording import message
from .history import History, has_shape, ingredients
from .line_mark import LineMark
from .sites import label_of
from .sources import add_origins, add_setters, steering_lines
from .steps import TracedStep


def mark_error(history: History, traceback: Sequence[Frame]) -> LineMark | None:
    """Mark the innermost line that was traced, unless it was reached through code that was not."""
    mark = None
    for frame in traceback:
        if step := history.latest_at(frame.place, frame.line):
            remark = message("trace.raised", step.site.named(frame.line))
            mark = LineMark(step, [remark], line=frame.line)
        elif mark:
            caller = mark.step.site.named(mark.line)
            mark.remarks = [message("trace.raised-inside", frame.function, caller)]
            break
    return mark


def mark_endless(history: History) -> LineMark | None:
    """Mark the outermost `while` that was still going, or else the outermost loop."""
    running = [each.site for each in history.steps[-1].stack]
    loops = [each for site in running for each in (site, *site.loops) if each.is_loop]
    loops = [each for each in loops if isinstance(each.node, ast.While)] or loops
    if not loops:
        return None
    # An inner loop that ends is begun again and again, and one that does not is the last to begin.
    begun = [step for step in history.steps if step.site in loops and not step.is_entry]
    half = history.steps[len(history.steps) // 2 :]
    restarted = {step.site for step in half if not step.is_entry}
    endless = [step for step in begun if step.site not in restarted] or begun
    remark = message("trace.endless", endless[-1].site.named(), len(history.steps))
    return LineMark(endless[-1], [remark])


def mark_return(
    history: History, result: Any, part_name: str, position: int | None
) -> LineMark | None:
    """Mark where a result came from as a whole. `position` is its place among several."""
    if stored := history.stores_of(part_name):
        if stored[-1][1] is not result:  # as after `setattr`
            return None
        return _mark_variable(history, stored[-1][0], f"self.{part_name}")
    last = [step for step in history.steps if step.call is history.last_call][-1]
    if not _gave_back(last, result):  # a scenario took it from an object, or from an earlier call
        return None
    if not isinstance(last.site.node, ast.Return):
        return LineMark(last, [message("trace.no-return", last.site.named())])
    returned = last.site.node.value
    if isinstance(returned, ast.Tuple) and position is not None:
        returned = returned.elts[position] if position < len(returned.elts) else None
    label = label_of(returned) if returned else ""
    setter = history.setter(label, last) if label else None
    if not setter or setter.is_entry:
        return LineMark(last, [message("trace.returned", last.site.named())])
    mark = _mark_variable(history, setter, label)
    mark.add(last.site, message("trace.returned-it", last.site.named()))
    return mark


def _gave_back(last: TracedStep, result: Any) -> bool:
    """Return True if the last step of a call gave this result, by itself or among several."""
    value = last.bound[-1].value if last.site.is_return and last.bound else None
    parts = list(value.values()) if isinstance(value, dict) else value
    is_among = isinstance(parts, (tuple, list)) and any(each is result for each in parts)
    return value is result or is_among


def _mark_variable(history: History, setter: TracedStep, label: str) -> LineMark:
    """Mark the line that set a variable, or a later one that wrote into its value."""
    value = next(each.value for each in setter.bound if each.label == label)
    writers = [step for step, _ in history.writes_into(value)]
    if writers and writers[-1].ended_as > setter.ended_as:
        return LineMark(writers[-1], [message("trace.wrote-into", writers[-1].site.named(), label)])
    return LineMark(setter, [message("trace.set", setter.site.named(), label)])


def mark_shape(history: History, result: Any, axes: Sequence[int]) -> LineMark | None:
    """Mark the line that first made an array of this shape. `axes` have the wrong length."""
    if type(result) is list and (filled := _mark_list(history, result, axes)):
        return filled
    made = history.maker(result)
    if not made or made[0].is_entry or history.was_reshaped(result):
        return None
    while earlier := _earlier_of_that_shape(history, made[0], np.shape(result)):
        made = earlier
    step, label = made
    pieces = [e.value for e in ingredients(step) if has_shape(e.value, np.shape(result))]
    if pieces and axes and (mark := mark_shape(history, pieces[0], axes)):
        mark.onward.append(step.site)
    else:
        if label and type(result) is list:  # its rows may have grown since
            remark = message("trace.made-by", label, step.site.named())
        else:
            key = "trace.made-named" if label else "trace.made"
            remark = message(key, step.site.named(), str(np.shape(result)), label)
        mark = LineMark(step, [remark])
        for length in (lengths := _lengths_written(step, np.ndim(result), axes)):
            add_setters(mark, history, step, length)
        if not lengths:
            add_origins(mark, history, step)
    holder = history.last_holder(result)
    if holder and holder.site.is_return:
        mark.onward.append(holder.site)
    return mark


def _mark_list(history: History, items: list[Any], axes: Sequence[int]) -> LineMark | None:
    """Mark the line that filled it or, if its own length is right, the one that made its items."""
    resizes = [each for each in history.writes_into(items) if each[1].resizes]
    is_right_length = bool(items and axes) and 0 not in axes
    last = history.mirror(items[-1]) if items else None
    if is_right_length and (mark := mark_shape(history, last, [axis - 1 for axis in axes])):
        mark.onward += [step.site for step, _ in resizes[-1:]]
        return mark
    if not resizes:
        return None
    step, write = resizes[-1]
    if is_right_length:
        mark = LineMark(step, [message("trace.wrote-into", step.site.named(), write.label)])
        add_origins(mark, history, step)
        return mark
    mark = LineMark(step, [message("trace.filled", step.site.named(), write.label, len(items))])
    if step.site.loops:
        loop = step.site.loops[0]
        mark.add(loop, message("trace.in-loop", loop.named()))
        mark.origins += steering_lines(history, loop)
    return mark


def _earlier_of_that_shape(
    history: History, step: TracedStep, shape: Index
) -> tuple[TracedStep, str] | None:
    for seen in ingredients(step):
        if type(seen.value) is np.ndarray and seen.value.shape == shape:
            made = history.maker(seen.value)
            if made and not made[0].is_entry and made[0] in history.before(step):
                return made
    return None


def _lengths_written(step: TracedStep, ndim: int, axes: Sequence[int]) -> list[ast.expr]:
    """Return what a call such as `np.zeros((rows, columns))` gives as the lengths of these axes."""
    for node in ast.walk(step.site.node):
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("torch"), "zeros" | "empty"), [_, _, *_] as lengths
            ):
                pass
            case ast.Call(ast.Attribute(_, "zeros" | "empty" | "ones" | "full"), [shape, *_]):
                lengths = shape.elts if isinstance(shape, (ast.Tuple, ast.List)) else [shape]
            case ast.Call(ast.Attribute(_, "reshape" | "view"), [ast.Tuple(lengths)] | [*lengths]):
                pass
            case _:
                continue
        return [lengths[axis] for axis in axes] if len(lengths) == ndim else []
    return []


def mark_change(
    history: History, arguments: Sequence[Any], changed: Sequence[int]
) -> LineMark | None:
    """Mark the first line that wrote into an argument."""
    for position in changed:
        if writes := history.writes_into(arguments[position]):
            step, write = writes[0]
            return LineMark(step, [message("trace.changed", step.site.named(), write.label)])
    return None
