"""Laying one failing case out so that a person can redo it by hand."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..explained import Evidence, Grid
from ..judging.agreement import TrialPart
from ..judging.compare import Mismatch
from ..judging.scoring import Trial
from ..judging.shape_errors import is_about_shapes
from ..records import Formula, Index, Term
from ..wording import Message, Text, message
from .axes import RESULT, Axes
from .findings import ORDER_EXPLAINS_IT
from .formulas import Entries, Points, as_read, names_in, product, term_values
from .inquiry import ExaminedCause
from .pictures import Picture, number, side_by_side
from .plain_errors import meaning_of
from .traits import border_of
from .wrong_entry import WrongEntry, differing_entries

_MOST_TERMS = 20
_ABOUT_THE_PICTURE = ("shape.border", "shape.part", "shape.empty", "seen.unset")
_SAID_BY_THE_MISMATCH = ("seen.none", "seen.part-count", "seen.tuple", "seen.nan", "seen.infinite")


def brief(sample: TrialPart, mismatch: Mismatch | None = None) -> Evidence:
    """Return the call, and what was wrong with it."""
    (trial, part), suite = sample, sample.trial.suite
    mismatch, name = mismatch or trial.mismatches[part], list(suite.parts)[part]
    assert mismatch
    named = list(zip(suite.parameters, trial.case.arguments))
    arguments = [n if isinstance(value, np.ndarray) else f"{n}={value!r}" for n, value in named]
    is_about_part = name and mismatch.kind not in ("no-value", "changed", "parts")
    return Evidence(
        f"{suite.scenario or suite.name}({', '.join(arguments)})",
        message("wrong.in-part", name, mismatch.message) if is_about_part else mismatch.message,
        traceback=tuple(trial.outcome.traceback),
        sizes=tuple(_sizes(trial)),
    )


def _sizes(trial: Trial) -> Iterator[Message]:
    for name, value in zip(trial.suite.parameters, trial.case.arguments):
        if isinstance(value, np.ndarray):
            yield message("size", name, str(value.shape))
            if value.dtype != float:
                yield message("size.dtype", name, value.dtype.name)
            if not value.flags.c_contiguous:
                yield message("size.view", name)


def pictured(found: ExaminedCause) -> Evidence:
    """Return the same, with the arrays and the findings that help to see what went wrong."""
    sample, wrong = found.exhibit.sample, found.wrong
    trial, evidence = sample.trial, brief(sample)
    mismatch = trial.mismatches[sample.part]
    if mismatch and mismatch.kind == "behaviour":
        return replace(evidence, outputs=_drawn_by_the_judge(trial))
    has_border = any(each.id == "shape.border" for each in found.traits)
    is_reordered = any(each.id == "seen.part-order" for each in found.traits)
    axes = [] if is_reordered else _right_axes(sample)
    evidence = replace(
        evidence,
        remarks=(*meaning_of(trial.outcome), *_right_shapes(sample), *axes, *_remarks(found)),
    )
    # A picture would give the student's axes the names of the right ones.
    if not any(each.id in ORDER_EXPLAINS_IT for each in found.traits):
        evidence = replace(evidence, outputs=_outputs(sample, wrong, has_border))
    if not wrong:
        return evidence
    evidence = replace(evidence, inputs=tuple(_inputs(wrong)), differences=tuple(found.differences))
    return _with_terms(evidence, wrong)


def _remarks(found: ExaminedCause) -> Iterator[Message]:
    """Yield the most telling trait and any condition, unless the mistake's name says as much."""
    cause, trait = found.cause, found.traits[0] if found.traits else None
    if trait and trait.id not in _SAID_BY_THE_MISMATCH:
        is_said = trait in found.stated or bool(cause.variants)
        if not is_said or trait.id in _ABOUT_THE_PICTURE:
            yield trait
    if cause.condition and not cause.has_lookalikes and cause.condition not in found.stated:
        yield cause.condition


def _drawn_by_the_judge(trial: Trial) -> tuple[Grid, ...]:
    verdict = trial.suite.judges[trial.case.criterion](trial.outcome.value, *trial.case.arguments)
    arrays = {label: np.asarray(array) for label, array in (verdict or ("", {}))[1].items()}
    pictures = [Picture(n, a, Axes.of(trial.suite, n, a.ndim)) for n, a in arrays.items()]
    return tuple(grid for each in pictures for grid in each.grids())


def _outputs(sample: TrialPart, wrong: WrongEntry | None, has_border: bool) -> tuple[Grid, ...]:
    trial, name = sample.trial, list(sample.trial.suite.parts)[sample.part]
    expected, actual = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    if expected is None or actual is None or not trial.case.size:
        return ()
    if expected.ndim != actual.ndim or not actual.size:
        return ()
    # Entries of arrays that differ in shape do not face each other, so they get no crosses.
    crossed = border_of(sample) if has_border else []
    if wrong or expected.shape == actual.shape:
        crossed = differing_entries(sample, trial.case.expected, trial.outcome)
    axes, focus = Axes.of(trial.suite, name, expected.ndim), [wrong.index] if wrong else []
    label = message("grid.expected-part" if name else "grid.expected", name)
    right = Picture(label, expected, axes, focus, used=focus)
    label = message("grid.yours" if name else "grid.your-result", name)
    own = Picture(label, actual, axes, focus, read=focus, wrong=crossed)
    return tuple(side_by_side(right, own))


def _right_shapes(sample: TrialPart) -> Iterator[Message]:
    """Yield the shape that each result should have, if an error left nothing to compare."""
    trial = sample.trial
    if not is_about_shapes(trial.outcome):
        return
    for part, name in enumerate(trial.suite.parts):
        expected = TrialPart(trial, part).array_in(trial.case.expected)
        if expected is not None and expected.ndim and trial.case.size:
            key = "wrong.part-would-have" if name else "wrong.would-have"
            yield message(key, str(expected.shape), name)


def _right_axes(sample: TrialPart) -> list[Message]:
    """Return what the axes of the right shape stand for, if the shape is wrong."""
    trial, name = sample.trial, list(sample.trial.suite.parts)[sample.part]
    expected, mismatch = sample.array_in(trial.case.expected), trial.mismatches[sample.part]
    if expected is None or not mismatch or mismatch.kind != "shape":
        return []
    names = trial.suite.axes.get(name or RESULT, ())
    is_known = len(names) == expected.ndim > 0
    return [message("wrong.axes", len(names), list(names))] if is_known else []


def _inputs(wrong: WrongEntry) -> Iterator[Grid]:
    suite, case = wrong.sample.trial.suite, wrong.sample.trial.case
    places, padding = Entries(case.arguments).places, suite.oracle.padding(case)

    def indices(formula: Formula | None, position: int) -> set[Index]:
        entries = {each for term in (formula.terms if formula else ()) for each in _reads(term)}
        return {places[each][1] for each in entries if places[each][0] == position}

    reads = [
        (indices(wrong.expected, i), indices(wrong.own, i)) for i in range(len(case.arguments))
    ]
    held = [suite.parameters[position] for position in wrong.held]
    is_known = any(used or read for used, read in reads)
    for name, value, (used, read) in zip(suite.parameters, case.arguments, reads):
        if isinstance(value, np.ndarray) and (used or read or not is_known or name in held):
            axes = Axes.of(suite, name, value.ndim)
            picture = Picture(name, value, axes, used | read, used, read)
            yield from replace(picture, padding=padding.get(name, picture.padding)).grids()


def _reads(term: Term) -> Index:
    return (*term.factors, *([] if term.winner is None else [term.winner]), *term.beats, *term.ties)


def _with_terms(evidence: Evidence, wrong: WrongEntry) -> Evidence:
    sample, trial = wrong.sample, wrong.sample.trial
    entry = f"{list(trial.suite.parts)[sample.part] or RESULT}{list(wrong.index)}"
    arrays = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    right, own = [number(float(array[wrong.index])) for array in arrays if array is not None]
    evidence = replace(evidence, entry=entry, working=message("sum.entry", entry, right, own))
    if not wrong.expected:
        return evidence
    formula = wrong.own
    own_total = "returned"
    if formula and len(formula.terms) > 1 and not formula.ending:
        own_total = formula.combine
    totals = message(f"sum.{wrong.expected.combine}", right), message(f"sum.{own_total}", own)
    rows = [*_rows_of_terms(wrong, wrong.expected), totals]
    differences = list(evidence.differences)
    if wrong.is_right_on_floats:
        differences.append(message("sum.right-on-floats"))
    if differences:
        differences += [message("sum.for-this", trial.suite.parameters[at]) for at in wrong.held]
    terms = tuple(row if wrong.comparison else row[:1] for row in rows)
    return replace(evidence, terms=terms, differences=tuple(differences))


def _rows_of_terms(wrong: WrongEntry, expected: Formula) -> Iterator[tuple[Text, Text]]:
    trial, comparison = wrong.sample.trial, wrong.comparison
    facing = comparison.facing if comparison else [(term, None) for term in expected.terms]
    if len(facing) > _MOST_TERMS:
        facing = sorted(facing, key=lambda pair: (pair[0] == pair[1], pair[0] is None))
    entries = Entries(trial.case.arguments)
    names = entries.names(trial.suite.parameters)
    own_names = names_in(wrong.own, names) if wrong.own else names
    own_values = as_read(wrong.own, entries.values[None])[0] if wrong.own else entries.values
    for right, own in facing[:_MOST_TERMS]:
        yield _written(right, entries.values, names), _written(own, own_values, own_names)
    if left_out := facing[_MOST_TERMS:]:
        counts = [sum(map(bool, column)) for column in zip(*left_out)]
        more: list[Text] = [message("sum.more", count) if count else "" for count in counts]
        yield more[0], more[1]


def _written(term: Term | None, point: Points, names: list[str]) -> Text:
    if term is None:
        return ""
    text = product(term.coefficient, [names[factor] for factor in term.factors])
    if term.winner is not None:
        [[value]] = term_values([term], point[None])
        count = len(term.beats) + len(term.ties) + 1
        return message("sum.contested", text, names[term.winner], count, number(value))
    values = [point[factor] for factor in term.factors]
    is_alone = len(values) == 1 and term.coefficient == 1
    shown = [number(v) if v >= 0 or is_alone else f"({number(v)})" for v in values]
    return f"{text} = {product(term.coefficient, shown)}" if values else text
