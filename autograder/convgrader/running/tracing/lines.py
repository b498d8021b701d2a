"""The functions that ran in a recorded call, line by line, with the values of each line."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...explained import LineState
from ...wording import Text, message
from .history import History
from .line_mark import LineMark
from .oddities import unused_names
from .sites import Site, nodes_in
from .steps import TracedStep
from .values import equations, in_turn


class LineReport(NamedTuple):
    place: str
    number: int
    state: LineState
    values: Sequence[Text]


def lines_of(history: History, mark: LineMark | None, is_cut_off: bool) -> Iterator[LineReport]:
    steps_at = defaultdict(list)
    for step in history.steps:
        steps_at[step.site].append(step)
    raising = [each.step for each in history.caught]
    if mark and mark.line:
        raising += mark.step.stack
    for function in _outermost_functions(history):
        states: dict[int, LineState] = {}
        values: dict[int, list[Text]] = defaultdict(list)
        previous_ran = True
        for site in (function, *function.descendants()):
            has_run = site in steps_at
            if has_run:
                values[site.line] += _values(site, steps_at, raising)
            elif previous_ran and not is_cut_off and site.line not in states:
                key = "trace.never-called" if site.is_function else "trace.never-ran"
                values[site.line].append(message(key))
            for number in site.lines:
                states.setdefault(number, "plain" if has_run or is_cut_off else "never-ran")
            if mark and site in mark.related:
                states.update({n: "related" for n in site.lines if states[n] != "marked"})
            if mark and site is mark.step.site:
                states.update(dict.fromkeys(site.lines, "marked"))
            previous_ran = has_run
        for number in _line_numbers(function):
            yield LineReport(function.place, number, states.get(number, "plain"), values[number])


def _outermost_functions(history: History) -> list[Site]:
    """Return those that ran, in the order of their first calls. A nested one goes with its own."""
    functions = []
    for site in dict.fromkeys(step.site for step in history.steps if step.site.is_function):
        while site.parent:
            site = site.parent
        functions.append(site)
    return list(dict.fromkeys(functions))


def _line_numbers(function: Site) -> list[int]:
    """Return its lines, without any string that only documents it."""
    prose: set[int] = set()
    for node in nodes_in(function.node):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    every = range(function.line, (function.node.end_lineno or function.line) + 1)
    return [number for number in every if number == function.line or number not in prose]


def _values(
    site: Site, steps_at: Mapping[Site, Sequence[TracedStep]], raising: Sequence[TracedStep]
) -> list[Text]:
    """Return what stands beside a line. `raising` are the steps that an error cut short."""
    steps = steps_at[site]
    # In a recursion, the step that began first gets its value last.
    ended = sorted(steps, key=lambda step: step.ended_as)
    bound = [(each.label, each.glimpse) for step in ended for each in step.bound]
    bound = [(label, seen) for label, seen in bound if label.strip("_")]
    values: list[Text] = [*equations(bound)]
    ranges = [repr(step.looped_over) for step in steps if step.looped_over is not None]
    if ranges and not bound:
        values.append(in_turn(ranges))
    if isinstance(site.node, ast.While):
        values.append(message("trace.passes", sum(each.is_entry for each in steps)))
    if isinstance(site.node, ast.If):
        body = [each for each in site.children if each.node in site.node.body]
        if body and not body[0].is_function:
            count = sum(not each.is_entry for each in steps_at.get(body[0], ()))
            tested = len([each for each in steps if each not in raising])
            if tested > 1:
                values.append(message("trace.was-true", count, tested))
            elif tested:
                values.append(message("trace.true" if count else "trace.false"))
    unused = "trace.unused-in-loop" if site.is_loop else "trace.unused"
    return values + [message(unused, name) for name in unused_names(site)]
