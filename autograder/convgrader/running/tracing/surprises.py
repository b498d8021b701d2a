"""What Python did without a word: errors that were caught, shared lists, and unused values."""

import ast
from collections import Counter

import numpy as np

from ...wording import message
from .history import History, used_labels
from .line_mark import LineMark, line_numbers
from .oddities import unused_names
from .sites import Site, outer_names
from .steps import TracedStep


def add_caught_errors(mark: LineMark, history: History) -> None:
    """Say where an `except` caught an error. That line is marked if no line wrote the entry."""
    if not history.caught:
        return
    step, handler_line, error = history.caught[0]
    count = sum((e.step.site, e.name) == (step.site, error) for e in history.caught)
    lines = step.site.named(), step.site.named(handler_line)
    mark.add(step.site, message("trace.caught", *lines, error, count))
    if mark.is_unwritten:
        mark.related.append(mark.step.site)
        mark.step = step


def add_shared_items(mark: LineMark, history: History) -> None:
    """Say where a list holds, several times, one and the same row or array that is written into."""
    written = {id(each.base) for step in history.finished for each in step.writes}
    for step in history.finished:
        for label, items, _ in step.bound:
            if type(items) is not list or not label:
                continue
            images = map(history.mirror, items)
            repeats = Counter(id(each) for each in images if id(each) in written)
            if (count := max(repeats.values(), default=0)) > 1:
                writes = history.writes_into(items)
                site = writes[-1][0].site if writes else step.site
                mark.remarks = [each for each in mark.remarks if each.id != "trace.overwrites"]
                mark.add(site, message("trace.shared", site.named(), label, count))
                return


def add_unused_values(mark: LineMark, history: History) -> None:
    """Say which parameters the function never uses, and which array only for its shape."""
    function = history.last_call.site
    if names := unused_names(function):
        remark = message("trace.unused-parameters", len(names), ", ".join(names), function.named())
        mark.add(function, remark)
    for step in {each.site: each for each in history.finished if not each.is_entry}.values():
        for label, value, _ in step.bound:
            if label.isidentifier() and label[0] != "_" and _is_wasted(history, step, label, value):
                mark.add(step.site, message("trace.unread", step.site.named(), label))
                return


def _is_wasted(history: History, step: TracedStep, label: str, value: object) -> bool:
    match step.site.node:
        case ast.Assign(value=ast.Call() | ast.BinOp()):
            function = step.site.function
        case _:  # it may only give a name to an item of a list
            return False
    if type(value) is not np.ndarray or not value.any() or label in used_labels(function.node):
        return False
    if outer_names(function.node):
        return False
    # Its entries may be used under another name.
    seen = (each for other in history.finished for each in (*other.bound, *other.reads))
    arrays = {
        id(e.value): e.value for e in seen if e.label != label and type(e.value) is np.ndarray
    }
    return not any(np.may_share_memory(each, value) for each in arrays.values())


def add_discarded_arrays(mark: LineMark, history: History) -> None:
    """Say where a line such as `np.append(y, value)` computes an array, and keeps nothing."""
    for step in history.finished:
        if not step.unnamed_array or step.unnamed_array() is not None:  # something has kept it
            continue
        options = [each.arg for each in ast.walk(step.site.node) if isinstance(each, ast.keyword)]
        if not (step.writes or "out" in options):
            mark.add(step.site, message("trace.discarded", step.site.named()))
            return


def add_conditions_tried(mark: LineMark, history: History) -> None:
    """Say which conditions were tested in a call that should have raised an error."""
    tests = [each for each in history.sites_run if isinstance(each.node, (ast.If, ast.Assert))]
    has_raised = history.caught or any(isinstance(e.node, ast.Raise) for e in history.sites_run)
    if tests and not has_raised:
        lines = line_numbers(tests)
        mark.remarks.append(message("trace.conditions", len(lines), lines))
        mark.related += tests


def mark_hidden_method(history: History) -> LineMark | None:
    """Mark a line that gives an attribute the name of one of its object's methods."""
    methods: dict[Site, set[str]] = {}
    for step in history.finished:
        for label, value, _ in step.bound:
            if step.is_entry and label == "self":
                own = vars(type(value))
                methods[step.site] = {name for name, each in own.items() if callable(each)}
            name = label.removeprefix("self.")
            if name != label and name in methods.get(step.site.function, ()):
                return LineMark(step, [message("trace.hides", step.site.named(), label, name)])
    return None


def mark_nested_method(history: History, error_text: str) -> LineMark | None:
    """Mark the `def` of a missing method, where it is indented into another method."""
    for method in history.sites_run:
        if not method.is_function:
            continue
        for site in method.descendants():
            if site.is_function and f"object has no attribute '{site.name}'" in error_text:
                remark = message("trace.nested", site.named(), site.name, method.name)
                return LineMark(TracedStep(site, 0), [remark])
    return None
