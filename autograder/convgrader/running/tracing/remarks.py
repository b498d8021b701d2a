"""Choosing the line to mark for each kind of failure, and what to say of it."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ...records import Index, Outcome
from ...wording import Text, message
from .entries import mark_entry
from .history import History, passed_over
from .line_mark import LineMark
from .loop_faults import (
    add_lost_values,
    add_spent_loops,
    add_used_up_iterators,
    early_return,
    loops_without_a_pass,
    return_in_a_loop,
)
from .marking import (
    mark_change,
    mark_error,
    mark_return,
    mark_shape,
)
from .oddities import (
    add_failed_access,
    add_lost_fractions,
    add_odd_indices,
    add_replaced_arguments,
)
from .sites import label_of
from .sources import add_caller, add_origins, add_stored_copy
from .steps import Access, TracedStep
from .surprises import (
    add_caught_errors,
    add_conditions_tried,
    add_discarded_arrays,
    add_shared_items,
    add_unused_values,
    mark_hidden_method,
    mark_nested_method,
)
from .values import equations, glimpse

_MOST_ACCESSES = 6


class Focus(NamedTuple):
    """What is wrong with the result. It says where to look, and never what would be right."""

    # "results" is their number or order, and "no-error" a result where an error belongs.
    kind: Literal["entry", "shape", "value", "results", "no-error", "changed"]
    part: int | None = None  # its position among several results
    part_name: str = ""
    entry: Index = ()  # the wrong entry, or the axes of the wrong length


def mark_for(
    history: History, outcome: Outcome, arguments: Sequence[Any], focus: Focus
) -> LineMark | None:
    if focus.kind == "changed":
        return mark_change(history, arguments, outcome.changed)
    if outcome.errors:
        return _explained_error(history, outcome)
    if returned := return_in_a_loop(history):
        return returned
    last = history.finished[-1]
    is_returned = last.site.is_return and not history.stores_of(focus.part_name)
    if focus.kind not in ("results", "no-error") or not is_returned:
        return _explained_result(history, outcome.value, focus)
    mark = LineMark(last, [message("trace.returned", last.site.named())])
    if focus.kind == "no-error":
        add_conditions_tried(mark, history)
    add_caught_errors(mark, history)
    return mark


def _explained_error(history: History, outcome: Outcome) -> LineMark | None:
    if not (mark := mark_error(history, outcome.traceback)):
        if "AttributeError" in outcome.errors:
            return mark_nested_method(history, outcome.error_text)
        return mark_hidden_method(history) if "TypeError" in outcome.errors else None
    add_failed_access(mark, history)
    add_replaced_arguments(mark, history)
    if len(mark.remarks) == 1 and "NameError" not in outcome.errors:
        if operands := _operands(mark.step):
            line = mark.step.site.named(mark.line)
            mark.remarks.append(message("trace.operands", line, "; ".join(operands)))
        add_origins(mark, history, mark.step)
    if returned := return_in_a_loop(history):
        mark.add(returned.step.site, returned.remarks[0])
    _add_what_any_run_shows(mark, history)
    return mark


def _explained_result(history: History, result: Any, focus: Focus) -> LineMark | None:
    if focus.part is not None and type(result) in (tuple, list):
        result = history.mirror(result[focus.part])
    mark = None
    if focus.kind == "entry":
        mark = mark_entry(history, result, focus.entry)
    elif focus.kind == "shape":
        mark = mark_shape(history, result, focus.entry)
    if not (mark := mark or mark_return(history, result, focus.part_name, focus.part)):
        return None
    add_lost_fractions(mark, history)
    add_shared_items(mark, history)
    if mark.is_unwritten and (idle_loops := loops_without_a_pass(history)):
        mark.related.append(mark.step.site)
        mark.step = idle_loops[0]
    for site, remark in early_return(history):
        mark.add(site, remark)
    add_stored_copy(mark, history, result, focus.part_name)
    add_caught_errors(mark, history)
    add_unused_values(mark, history)
    if focus.kind != "shape" and result is not None:
        add_origins(mark, history, mark.step)
    _add_what_any_run_shows(mark, history)
    return mark


def _add_what_any_run_shows(mark: LineMark, history: History) -> None:
    for step in loops_without_a_pass(history):
        if step is not mark.step or not mark.line:  # a loop that raised had no chance to run
            mark.add(step.site, message("trace.no-pass", step.site.named()))
    add_discarded_arrays(mark, history)
    add_spent_loops(mark, history)
    add_used_up_iterators(mark, history)
    add_lost_values(mark, history)
    add_odd_indices(mark, history)
    add_caller(mark, history)


def _operands(step: TracedStep) -> list[str]:
    """Return what a line that raised was working with: the parts that it took, and the rest."""
    taken = [each for each in step.own_accesses if not (each.is_store or each.has_failed)]
    indexed = {label_of(node) for each in taken for node in ast.walk(each.node)}
    seen = [(str(each), glimpse(each.value)) for each in taken]
    seen += [(each.label, each.glimpse) for each in step.reads if each.label not in indexed]
    return equations(dict(seen).items())[:_MOST_ACCESSES]


def moment_of(history: History, marked: TracedStep) -> Iterator[Text]:
    """Yield which pass of its loops the marked step was, and what it and its sources indexed."""
    setters = {each.label: history.setter(each.label, marked) for each in marked.reads}
    numbers = [each for each in marked.reads if isinstance(each.value, (int, np.integer))]
    changing = [each for each in numbers if history.runs_repeatedly(setters[each.label])]
    if values := equations((each.label, each.glimpse) for each in changing):
        yield message("trace.values", marked.site.named(), "; ".join(values))
    sources = [step for step in setters.values() if step and step.site.loops]
    latest = {each.site: each for each in sorted([*sources, marked], key=history.steps.index)}
    for site, step in latest.items():
        read = list(dict.fromkeys(str(e) for e in step.own_accesses if _reads_an_input(step, e)))
        if site.loops and 0 < len(read) <= _MOST_ACCESSES:
            yield message("trace.indexed", site.named(), "; ".join(read))


def _reads_an_input(step: TracedStep, access: Access) -> bool:
    only_measured = map(ast.dump, passed_over(step.site.node))
    if type(access.base) is tuple or ast.dump(access.node) in only_measured:
        return False
    return all(each.base is not access.base for each in step.writes)
