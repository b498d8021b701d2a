"""Saying where the values came from that the marked line used."""

import ast
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...wording import message
from ..tensors import whole_of
from .history import History, ingredients
from .line_mark import LineMark
from .sites import Site, label_of
from .steps import Seen, TracedStep
from .values import equations

_MOST_STEPS_BACK = 3


def add_setters(
    mark: LineMark,
    history: History,
    reader: TracedStep,
    expression: ast.AST,
    only_changing: bool = False,
) -> None:
    """Say which lines set the numbers in `expression`, a part of what `reader` ran."""
    labels = {label_of(node) for node in ast.walk(expression)}
    first = {seen.label: seen for seen in reversed(reader.reads) if seen.label in labels}
    for label, seen in reversed(first.items()):
        setter = history.setter(label, reader)
        if not (setter and seen.glimpse and np.isscalar(seen.value)) or setter.site.is_function:
            continue
        if only_changing and not history.runs_repeatedly(setter):
            continue
        if only_changing or not _loop_that_counts(setter, label):
            remark = message("trace.set-in", label, seen.glimpse.text, setter.site.named())
            mark.add(setter.site, remark)
            mark.origins += _sources_of_a_size(history, setter)


def _sources_of_a_size(history: History, step: TracedStep) -> list[Site]:
    """Return the lines that made the arrays which a step measured, and computed its numbers."""
    makers = [history.maker(each.value) for each in step.reads if type(each.value) is np.ndarray]
    setters = [history.setter(each.label, step) for each in step.reads if np.isscalar(each.value)]
    steps = [*(each[0] for each in makers if each), *setters]
    return [each.site for each in steps if each and not each.is_entry]


def add_loops_behind(
    mark: LineMark, history: History, reader: TracedStep, expression: ast.AST, depth: int = 1
) -> None:
    """Say how far the loops had come whose variables went into an index."""
    labels = {label_of(node) for node in ast.walk(expression)}
    for label, value, seen in (each for each in reader.reads if each.label in labels):
        setter = history.setter(label, reader)
        if not (setter and seen and isinstance(value, (int, np.integer))):
            continue
        if loop := _loop_that_counts(setter, label):
            if value and history.passes(loop)[-1][1] > 1:
                mark.add(loop, message("trace.reached", loop.named(), label, seen.text))
                mark.origins += steering_lines(history, loop)
        elif setter.site.loops and all(each.label != label for each in setter.reads):
            mark.origins.append(setter.site)
            if depth < _MOST_STEPS_BACK:
                add_loops_behind(mark, history, setter, setter.site.node, depth + 1)


def _loop_that_counts(setter: TracedStep, label: str) -> Site | None:
    """Return the `for` whose variable this is, or the `while` that tests it."""
    if isinstance(setter.site.node, ast.For):
        return setter.site
    for loop in setter.site.loops:
        if isinstance(loop.node, ast.While) and label in map(label_of, ast.walk(loop.node.test)):
            return loop
    return None


def steering_lines(history: History, loop: Site) -> list[Site]:
    """Return the lines that set the values which decide how far a loop goes."""
    begun, _ = history.passes(loop)[-1]
    labels = {each.label for each in begun.reads}
    setters = [history.setter(each.label, begun) for each in begun.reads]
    if isinstance(loop.node, ast.While):
        inside = [step for step in history.finished if loop in step.site.loops]
        setters += [step for step in inside if any(each.label in labels for each in step.bound)]
    return [each.site for each in setters if each and not each.is_entry]


def add_array_origin(mark: LineMark, history: History, label: str, array: object) -> None:
    """Say which line made an array that is too small for an index, or the one it is cut from."""
    whole = whole_of(array) if type(array) is np.ndarray else None
    whole = array if whole is None else whole
    if not (made := history.maker(whole) or history.maker(array)):
        return
    step, name = made
    if step.site.is_function:
        if name != label.partition("[")[0]:
            mark.add(step.site, message("trace.of-argument", label, name))
    elif name == label and history.maker(array) == made:
        mark.add(step.site, message("trace.made-by", label, step.site.named()))
    else:
        mark.add(step.site, message("trace.taken-from", label, step.site.named()))


def add_origins(mark: LineMark, history: History, reader: TracedStep) -> None:
    """Note the lines that `reader` depends on: the nearest and those in loops first."""
    mark.origins += _deciding_lines(reader.site)
    returns = {each.site.function: each for each in history.returns_during(reader)}
    levels = [[reader]]
    for _ in range(_MOST_STEPS_BACK):
        makers = (each for step in levels[-1] for each in _makers(history, step, of_data=True))
        levels.append(list(dict.fromkeys(makers)))
    _, nearest, *further = levels
    indices = [e for step in (reader, *nearest) for e in _makers(history, step, of_data=False)]
    moving = [each for each in indices if each.site.loops]
    sizes = _makers(history, reader, of_data=False)
    steps = chain(returns.values(), nearest, moving, *further, sizes)
    for step in steps:
        mark.origins += [step.site, *_guards(step.site)] if step.site.loops else [step.site]


def _guards(site: Site) -> list[Site]:
    """Return the nearest `if` around a statement, and any above it that can skip it."""
    above = [e for loop in site.loops for e in loop.children if e.line < site.line]
    skipping = [each for each in above if isinstance(each.node, ast.If) and _can_skip(each)]
    guard = site.parent
    while guard and guard.is_loop:
        guard = guard.parent
    return [guard, *skipping] if guard and isinstance(guard.node, ast.If) else skipping


def _can_skip(site: Site) -> bool:
    return any(isinstance(each.node, (ast.Continue, ast.Break)) for each in site.children)


def _deciding_lines(site: Site) -> list[Site]:
    """Return the nearest `if` around a statement, and the loop that adds up a plain variable."""
    guards = _guards(site)
    is_total = isinstance(site.node, ast.AugAssign) and isinstance(site.node.target, ast.Name)
    return [*guards, *site.loops[:1]] if is_total else guards


def _is_data(reader: TracedStep, seen: Seen) -> bool:
    """Return False for a whole number in a step that works on arrays: an index or a size."""
    kinds = [type(each.value) for each in ingredients(reader)]
    is_integer = isinstance(seen.value, (int, np.integer))
    return not is_integer or not {np.ndarray, list}.intersection(kinds)


def _makers(history: History, reader: TracedStep, of_data: bool) -> Iterator[TracedStep]:
    """Yield the steps that gave the data which `reader` used, or else its indices and sizes."""
    written = {each.label for each in reader.writes}
    used = {each.label: each for each in ingredients(reader) if each.label not in written}
    for seen in used.values():
        setter = history.setter(seen.label, reader)
        if not (setter and _is_data(reader, seen) == of_data):
            continue
        start = _start_of_total(history, setter, seen)
        steps = [_last_change(history, reader, seen), setter, start]
        yield from (each for each in steps if each and not each.is_entry)


def _last_change(history: History, reader: TracedStep, seen: Seen) -> TracedStep | None:
    """Return the step that last wrote into an array or a list, or else made it, in any function."""
    if type(seen.value) not in (np.ndarray, list):
        return None
    earlier = set(history.before(reader))
    writers = [step for step, _ in history.writes_into(seen.value) if step in earlier]
    made = history.maker(seen.value)
    return writers[-1] if writers else made and made[0]


def _start_of_total(history: History, setter: TracedStep, seen: Seen) -> TracedStep | None:
    """Return the step that last set the variable from scratch, before a loop built on it."""
    for step in reversed([*history.before(setter), setter]):
        is_own = step.call is setter.call
        if is_own and any(each.label == seen.label for each in step.bound):
            is_added_to = isinstance(step.site.node, ast.AugAssign)
            is_built_on = is_added_to or any(each.label == seen.label for each in step.reads)
            is_guarded = step.site.parent is not None and not step.site.parent.is_loop
            if not (step.site.loops and (is_built_on or is_guarded)):
                return step
    return None


def add_stored_copy(mark: LineMark, history: History, result: object, name: str) -> None:
    """Say where a result that an object keeps took the place of an earlier one."""
    stores = history.stores_of(name)
    if len(stores) < 2 or stores[-1][1] is not result or stores[-2][1] is result:
        return
    (earlier_step, earlier), (step, _) = stores[-2:]
    since = history.finished[earlier_step.ended_as + 1 :]
    was_used = any(each.value is earlier for other in since for each in ingredients(other))
    if isinstance(step.site.node, ast.Assign) and not was_used:
        mark.add(step.site, message("trace.stored", step.site.named(), f"self.{name}"))


def add_caller(mark: LineMark, history: History) -> None:
    """Say which line called the helper in which the marked line stands, and with what."""
    if (caller := mark.step.stack[-1]) is mark.step:
        return
    helper, entry = mark.step.site.function, mark.step.call
    given = "; ".join(equations((each.label, each.glimpse) for each in entry.bound))
    mark.add(caller.site, message("trace.called-in", helper.name, caller.site.named()))
    if given:
        mark.remarks.append(message("trace.was-given", helper.name, given))
    own, mark.origins = mark.origins, []
    add_origins(mark, history, caller)
    given_by = [each for each in mark.origins if each.function is not helper]
    mark.origins = [*own[:2], *given_by, *own[2:]]
