"""The student's own code beside a case: traced where it can be, and else as it stands."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..explained import ListedLine, MarkedLine, TracedRun
from ..judging.agreement import TrialPart
from ..judging.scoring import Trial
from ..loading.program import Program
from ..reading.statements import Statement
from ..records import Case, Index, Outcome
from ..running.tracing.recorder import TooManySteps
from ..running.tracing.remarks import Focus
from ..running.tracing.report import RunReport
from ..wording import Text, message, quoted_line
from .causes import symptom

_MOST_LINES = 150
_DOCSTRING = re.compile(r"""\A([^'"]*:\s*\n)[ \t]*r?((\"\"\"|''').*?\3)""", re.DOTALL)

Numbered = tuple[tuple[int, str], ...]
Tracer = Callable[[Case, Focus], tuple[Outcome, RunReport | None]]
"""Calls the answer on one case, line by line."""


class Traced(NamedTuple):
    run: TracedRun | None = None
    marked: MarkedLine | None = None
    moment: tuple[Text, ...] = ()


def focus_on(sample: TrialPart, entry: Index | None) -> Focus:
    """Return where the tracer is to look, given what is wrong with the result."""
    (trial, part), parts = sample, list(sample.trial.suite.parts)
    mismatch, position = trial.mismatches[part], part if len(parts) > 1 else None
    expected, actual = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    if not mismatch or mismatch.kind == "changed":
        return Focus("changed")
    if entry is not None:
        return Focus("entry", position, parts[part], entry)
    if mismatch.kind == "no-error":
        return Focus("no-error")
    if mismatch.kind == "parts":
        return Focus("value" if trial.outcome.value is None else "results")
    if expected is None or actual is None:
        return Focus("value", position, parts[part])
    if mismatch.kind == "shape":
        lengths = zip(expected.shape, actual.shape)
        axes = [axis for axis, (right, own) in enumerate(lengths) if right != own]
        is_comparable = expected.ndim == actual.ndim
        return Focus("shape", position, parts[part], tuple(axes) if is_comparable else ())
    if position is None and type(trial.outcome.value) is tuple and expected.shape == actual.shape:
        position = int((expected != actual).argmax()) if actual.ndim == 1 else None
    return Focus("value", position, parts[part])


def traced(sample: TrialPart, focus: Focus, trace: Tracer, program: Program) -> Traced:
    """Return no run unless the traced call fails just as the case that is shown does."""
    outcome, report = trace(sample.trial.case, focus)
    if not report:
        return Traced()
    if not _is_the_same(sample, outcome):
        has_ended = sample.trial.outcome.ending in ("returned", "raised")
        is_fickle = has_ended and outcome.ending == "returned"
        return Traced(moment=(message("trace.other-result"),) if is_fickle else ())
    lines = [
        ListedLine(place, number, program.line(place, number), state, tuple(values))
        for place, number, state, values in report.lines
    ]
    marked = None
    if report.marked:
        place, number = report.marked
        marked = MarkedLine(number, program.line(place, number).strip(), place)
    return Traced(TracedRun(_shortened(lines), tuple(report.remarks)), marked, tuple(report.moment))


def _is_the_same(sample: TrialPart, outcome: Outcome) -> bool:
    shown = sample.trial.outcome
    if TooManySteps.__name__ in outcome.errors:
        return shown.ending == "out-of-time"
    again = TrialPart(Trial(sample.trial.suite, sample.trial.case, outcome), sample.part)
    if symptom(again) != symptom(sample) or list(outcome.errors) != list(shown.errors):
        return False
    first, second = sample.array_in(shown), sample.array_in(outcome)
    if first is None or second is None:
        return first is second
    return np.array_equal(first, second, equal_nan=True)


def _shortened(lines: Sequence[ListedLine]) -> tuple[ListedLine, ...]:
    """Return them without empty lines, and if they are many, only those that say most."""
    kept = [each for each in lines if each.code]
    if len(kept) > _MOST_LINES:
        kept = [each for each in kept if not each.code.lstrip().startswith("#")]
    marked = next((at for at, each in enumerate(kept) if each.state == "marked"), 0)
    start = max(0, marked + _MOST_LINES // 4 - _MOST_LINES)
    return tuple(kept[start : start + _MOST_LINES])


def numbered_lines(definition: Statement, needed: Sequence[Statement]) -> Numbered:
    """Return its lines, and those of the helpers that it needs from the same cell or file."""
    helpers = [each for each in needed if each.outline.kind in ("function", "class")]
    nearby = [each for each in helpers if each.at.place == definition.at.place]
    lines = [line for each in dict.fromkeys([definition, *nearby]) for line in _lines_of(each)]
    return tuple(lines[:_MOST_LINES])


def _lines_of(definition: Statement) -> Numbered:
    """Return its lines, without the docstring, which is the handout's, and without empty ones."""
    text = _DOCSTRING.sub(lambda found: found[1] + "\n" * found[2].count("\n"), definition.text, 1)
    lines = enumerate(text.split("\n"), definition.outline.first)
    kept = [(number, quoted_line(line)) for number, line in lines]
    return tuple(each for each in kept if each[1])
