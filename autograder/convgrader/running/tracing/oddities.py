"""What else a recorded call shows for certain: indices that miss, and names that are not used."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ...wording import Message, message
from ..tensors import whole_of
from .history import History
from .line_mark import LineMark
from .sites import Site, label_of, nodes_in, outer_names
from .sources import add_array_origin, add_loops_behind, add_origins, add_setters
from .steps import Access, TracedStep

_MOST_INDEX_REMARKS = 2


def add_failed_access(mark: LineMark, history: History) -> None:
    """Say why indexing failed in the marked line, if it did."""
    if not mark.step.accesses or not (access := mark.step.accesses[-1]).has_failed:
        return
    for axis, index, length, written in _along_each_axis(access):
        if _is_integer(index) and not -length <= index < length:
            mark.remarks.append(message("trace.outside", str(access), axis, access.label, length))
            add_setters(mark, history, mark.step, written)
            add_loops_behind(mark, history, mark.step, written)
            add_array_origin(mark, history, access.label, access.base)
            return
        if any(isinstance(each, (float, np.floating)) for each in _numbers_in(index)):
            mark.remarks.append(message("trace.float-index", str(access)))
            add_setters(mark, history, mark.step, written)
            return
    if access.is_store and type(access.value) is np.ndarray:
        try:
            room = np.shape(access.base[access.index])
        except (IndexError, TypeError):
            return
        if room != access.value.shape:
            is_for_a_number = not room and access.value.size != 1
            key = "trace.array-for-number" if is_for_a_number else "trace.no-fit"
            mark.remarks.append(message(key, str(access.value.shape), str(access), str(room)))


def add_replaced_arguments(mark: LineMark, history: History) -> None:
    """Say where a name that the marked line read had held an array argument, and holds no array."""
    arrays = {each.label for each in mark.step.call.bound if type(each.value) is np.ndarray}
    # A name may well be used again for a number, unless this line still takes it for an array.
    uses = (
        e for e in ast.walk(mark.step.site.node) if isinstance(e, (ast.Subscript, ast.Attribute))
    )
    arrays &= {label_of(each.value) for each in uses}
    for label, value, seen in mark.step.reads:
        setter = history.setter(label, mark.step)
        if label in arrays and seen and setter and np.isscalar(value):
            mark.add(setter.site, message("trace.replaced", label, setter.site.named(), seen.text))


def add_lost_fractions(mark: LineMark, history: History) -> None:
    """Say so if the marked line put fractions into an array of integers."""
    for access in mark.step.accesses:
        base, value = access.base, access.value
        if not (access.is_store and type(base) is np.ndarray and base.dtype.kind in "iu"):
            continue
        made = history.maker(base if whole_of(base) is None else whole_of(base))
        if made and isinstance(value, (float, np.floating, np.ndarray)) and np.any(value % 1):
            remark = message(
                "trace.integer-array",
                made[0].site.named(),
                made[1] or access.label,
                base.dtype.name,
            )
            mark.add(made[0].site, remark)


def add_odd_indices(mark: LineMark, history: History) -> None:
    """Say where a slice was empty or cut short, or an index went below 0."""
    found: dict[Site, tuple[TracedStep, Access, Message, ast.AST]] = {}
    # Those that led up to the marked step are the likeliest to have had a hand in it.
    steps = history.finished if mark.step in history.finished else history.steps
    end = steps.index(mark.step) + 1
    for step in dict.fromkeys([*reversed(steps[:end]), *reversed(history.steps)]):
        for access in step.accesses:
            if step.site not in found and (odd := _oddity(step.site, access)):
                found[step.site] = step, access, *odd
    for step, access, remark, written in list(found.values())[:_MOST_INDEX_REMARKS]:
        mark.add(step.site, remark)
        if remark.id == "trace.cut-short":
            add_loops_behind(mark, history, step, written)
            add_array_origin(mark, history, access.label, access.base)
        elif remark.id == "trace.empty-slice":
            add_setters(mark, history, step, written)
        add_origins(mark, history, step)


def _oddity(site: Site, access: Access) -> tuple[Message, ast.AST] | None:
    if type(access.base) is not np.ndarray:
        return None
    about = site.named(access.node.lineno), str(access)
    for axis, index, length, written in _along_each_axis(access):
        if type(index) is slice and all(map(_is_integer, _numbers_in(index))) and index.step != 0:
            if length and not range(length)[index]:
                return message("trace.empty-slice", *about), written
            # With a step, running past the end is a common way to take all that there is.
            if index.step in (None, 1) and (index.stop or 0) > length:
                return message("trace.cut-short", *about, axis, access.label, length), written
        elif _is_integer(index) and -length <= index < 0 and not isinstance(written, ast.UnaryOp):
            return message("trace.negative-index", *about), written
    return None


def _along_each_axis(access: Access) -> Iterator[tuple[int, Any, int, ast.AST]]:
    """Yield the axis, its index, its length, and how the student wrote that index."""
    indices = access.index if type(access.index) is tuple else (access.index,)
    written = access.node.slice
    parts = written.elts if isinstance(written, ast.Tuple) else [written]
    if len(parts) != len(indices):
        parts = [written] * len(indices)
    shape = access.base.shape if type(access.base) is np.ndarray else (len(access.base),)
    counted = [each for each in indices if each is not None and each is not Ellipsis]
    if len(counted) > len(shape) or any(type(each) is np.ndarray for each in indices):
        return
    axis = 0
    for index, part in zip(indices, parts):
        if index is Ellipsis:
            axis += len(shape) - len(counted)
        elif index is not None and axis < len(shape):
            yield axis, index, shape[axis], part
            axis += 1


def _numbers_in(index: Any) -> list[Any]:
    given = [index.start, index.stop, index.step] if type(index) is slice else [index]
    return [each for each in given if each is not None]


def _is_integer(value: Any) -> bool:
    return isinstance(value, (int, np.integer))


def unused_names(site: Site) -> list[str]:
    """Return the names that this statement gives a value, and that nothing reads."""
    scope: ast.stmt
    match site.node:
        case ast.FunctionDef(args=parameters):
            names, scope = [each.arg for each in parameters.args], site.node
        case ast.For(ast.Name(name), iterable) if not _only_repeats(site, iterable):
            names, scope = [name], site.node
        case ast.Assign([ast.Name(name)]):
            names, scope = [name], site.function.node
        case ast.Assign([ast.Tuple(targets)], ast.Tuple()):
            names, scope = [e.id for e in targets if isinstance(e, ast.Name)], site.function.node
        case _:
            return []
    read = _names_read(scope) | outer_names(site.function.node)
    return [name for name in names if name not in read and name != "self" and name[0] != "_"]


@cache
def _names_read(scope: ast.stmt) -> set[str]:
    read = set()
    for node in nodes_in(scope):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.add(node.id)
        elif isinstance(node, ast.AugAssign):
            read.add(label_of(node.target))
    return read


def _only_repeats(loop: Site, iterable: ast.expr) -> bool:
    """Return True for a loop such as `for step in range(steps)`, which needs no variable."""
    parameters = {each.arg for each in nodes_in(loop.function.node) if isinstance(each, ast.arg)}
    match iterable:
        case ast.Call(ast.Name("range"), [ast.Name(count)]) if count in parameters:
            return True
    return not any(isinstance(node, ast.Subscript) for node in nodes_in(loop.node))
