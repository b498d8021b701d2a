"""Laying one failing case out so that a person can redo it by hand."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..judging.agreement import TrialPart
from ..judging.compare import Mismatch
from ..judging.scoring import Trial
from ..records import Evidence, Formula, Grid, Index, Term
from ..wording import joined, say
from .axes import Axes
from .formulas import Entries, names_in, product, term_values
from .observation import Observation, seen
from .pictures import Picture, number, side_by_side
from .traits import traits_of
from .wrong_entry import WrongEntry, wrong_indices

_MOST_TERMS = 20
_MOST_VARIABLES = 10


def brief(sample: TrialPart, mismatch: Mismatch | None = None) -> Evidence:
    """The call and what was wrong with it."""
    (trial, part), suite = sample, sample.trial.suite
    mismatch, name = mismatch or trial.mismatches[part], list(suite.parts)[part]
    assert mismatch
    named = list(zip(suite.parameters, trial.case.arguments))
    arguments = [n if isinstance(value, np.ndarray) else f"{n}={value!r}" for n, value in named]
    is_about_part = name and mismatch.kind not in ("no-value", "changed")
    return Evidence(
        f"{suite.scenario or suite.name}({', '.join(arguments)})",
        f"{name}: {mismatch.message}" if is_about_part else mismatch.message,
        traceback=tuple(trial.outcome.traceback),
        sizes=tuple(_sizes(trial)),
        variables=tuple(_variables(trial))[:_MOST_VARIABLES],
    )


def _sizes(trial: Trial) -> Iterator[str]:
    for name, value in zip(trial.suite.parameters, trial.case.arguments):
        if isinstance(value, np.ndarray):
            words = [Axes.of(trial.suite, name, value.ndim).lengths(value.shape)]
            words += [value.dtype.name] if value.dtype != float else []
            words += [say("grid.view")] * (not value.flags.c_contiguous)
            yield say("size", name, ", ".join(words))


def _variables(trial: Trial) -> Iterator[str]:
    line = trial.outcome.traceback[-1].code if trial.outcome.traceback else ""
    held = {each.name: each for each in trial.outcome.variables}
    for word in dict.fromkeys(re.findall(r"(?<![\w.])\w+", line.partition("#")[0])):
        if each := held.get(word):
            is_single = each.kind in ("int", "list") and each.numbers
            yield say(f"variable.{each.kind}", word, each.numbers[0] if is_single else each.numbers)


def pictured(sample: TrialPart, wrong: WrongEntry | None, trait: Observation | None) -> Evidence:
    """The same, with those arrays that help to see what went wrong."""
    trial, evidence = sample.trial, brief(sample)
    mismatch = trial.mismatches[sample.part]
    if mismatch and mismatch.kind == "behaviour":
        verdict = trial.suite.judges[trial.case.criterion](
            trial.outcome.value, *trial.case.arguments
        )
        arrays = {label: np.asarray(array) for label, array in (verdict or ("", {}))[1].items()}
        pictures = [Picture(n, a, Axes.of(trial.suite, n, a.ndim)) for n, a in arrays.items()]
        return replace(evidence, outputs=tuple(grid for each in pictures for grid in each.grids()))
    remarks = _lengths(sample) or ((say("trait.here", trait),) if trait else ())
    evidence = replace(evidence, outputs=_outputs(sample, wrong), remarks=remarks)
    if not wrong or not mismatch or mismatch.kind == "finite":
        return evidence
    return _with_terms(replace(evidence, inputs=tuple(_inputs(wrong))), wrong)


def _outputs(sample: TrialPart, wrong: WrongEntry | None) -> tuple[Grid, ...]:
    trial, name = sample.trial, list(sample.trial.suite.parts)[sample.part]
    expected, actual = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    if expected is None or actual is None or not trial.case.size:
        return ()
    if expected.ndim != actual.ndim or not actual.size:
        return ()
    axes, focus = Axes.of(trial.suite, name, expected.ndim), [wrong.index] if wrong else []
    label = say("grid.expected-part" if name else "grid.expected", name)
    right = Picture(label, expected, axes, focus, used=focus)
    label = say("grid.yours" if name else "grid.your-result", name)
    own = Picture(label, actual, axes, focus, read=focus, wrong=wrong_indices(sample))
    return tuple(side_by_side(right, own))


def _lengths(sample: TrialPart) -> tuple[str, ...]:
    """A wrong shape in words."""
    trial, name = sample.trial, list(sample.trial.suite.parts)[sample.part]
    expected, actual = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    if expected is None or actual is None or expected.shape == actual.shape or not trial.case.size:
        return ()
    axes, name = Axes.of(trial.suite, name, expected.ndim), name or say("sum.result")
    if expected.ndim != actual.ndim:
        return (say("lengths.axes", name, axes.lengths(expected.shape)),)
    wrong = [axis for axis in range(actual.ndim) if actual.shape[axis] != expected.shape[axis]]
    lengths = [
        joined(say("count-of", array.shape[axis], axes.names[axis]) for axis in wrong)
        for array in (actual, expected)
    ]
    return (say("lengths", name, *lengths),)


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
    entry = f"{list(trial.suite.parts)[sample.part] or say('sum.result')}{list(wrong.index)}"
    arrays = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    values = [number(float(array[wrong.index])) for array in arrays if array is not None]
    if not wrong.own:
        evidence = replace(evidence, working=say("sum.unknown", entry, *values))
    if not wrong.expected:
        return evidence
    comparison, entries = wrong.comparison, Entries(trial.case.arguments)
    facing = comparison.facing if comparison else [(term, None) for term in wrong.expected.terms]
    if len(facing) > _MOST_TERMS:
        facing = sorted(facing, key=lambda pair: pair[0] == pair[1])
    names, left_out = entries.names(trial.suite.parameters), facing[_MOST_TERMS:]
    facing = facing[:_MOST_TERMS]
    own_names = names_in(wrong.own, names) if wrong.own else names
    rows = [(_written(a, entries, names), _written(b, entries, own_names)) for a, b in facing]
    if left_out:
        counts = (sum(map(bool, column)) for column in zip(*left_out))
        more_right, more_own = (say("sum.more", count) if count else "" for count in counts)
        rows.append((more_right, more_own))
    own = "returned" if not wrong.own or wrong.own.ending else wrong.own.combine
    rows.append((say(f"sum.{wrong.expected.combine}", values[0]), say(f"sum.{own}", values[1])))
    words = [str(each) for each in comparison.differences] if comparison else []
    if other := _rightful_place(wrong):
        words.insert(0, say("terms.belongs-to", f"{entry.partition('[')[0]}{list(other)}"))
    words += [say("terms.right-on-floats")] * wrong.is_right_on_floats
    words += [say("terms.for-this", trial.suite.parameters[at]) for at in wrong.held]
    terms = tuple(row if comparison else row[:1] for row in rows)
    return replace(evidence, entry=entry, terms=terms, differences=tuple(words))


def _rightful_place(wrong: WrongEntry) -> Index | None:
    """Where this entry's sum belongs, if the right values are only in other places."""
    (trial, part), sample = wrong.sample, wrong.sample
    expected, actual = sample.array_in(trial.case.expected), sample.array_in(trial.outcome)
    if not wrong.own or expected is None or actual is None:
        return None
    if seen("seen.reordered") not in traits_of(sample, trial.case.expected):
        return None
    places = map(tuple, np.argwhere(np.isclose(expected, actual[wrong.index])).tolist())
    formula = partial(trial.suite.oracle.formula, trial.case, part)
    return next((place for place in places if formula(place) == wrong.own), None)


def _written(term: Term | None, entries: Entries, names: list[str]) -> str:
    if term is None:
        return ""
    text = product(term.coefficient, [names[factor] for factor in term.factors])
    if term.winner is not None:
        [[value]] = term_values([term], entries.values[None])
        count = len(term.beats) + len(term.ties) + 1
        return say("term.contested", text, names[term.winner], count, number(value))
    values = [entries.values[factor] for factor in term.factors]
    shown = [f"({number(v)})" if v < 0 and len(values) > 1 else number(v) for v in values]
    return f"{text} = {product(term.coefficient, shown)}" if values else text
