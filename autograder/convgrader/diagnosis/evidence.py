"""Laying one failing case out so that a person can redo it by hand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..judging.compare import Mismatch, as_array, describe, split, tolerance
from ..judging.scoring import Trial, changed_arguments
from ..records import ARGUMENTS_UNCHANGED, Case, Evidence, Grid, Suite
from ..wording import say

_MOST_PLANES = 8
_MOST_LINES = 10
_MOST_TERMS = 40
_MOST_SOURCES = 9
Index = tuple[int, ...]


def easiest(trials: Sequence[Trial]) -> Trial:
    """The trial that is least work to follow."""
    return min(
        trials, key=lambda t: (t.outcome.ending == "skipped", not t.case.simple, t.case.size)
    )


@np.errstate(all="ignore")
def evidence_for(criterion: str, trials: Sequence[Trial]) -> Evidence | None:
    """The easiest case on which a criterion was lost."""
    if criterion == ARGUMENTS_UNCHANGED:
        if not (changed := [trial for trial in trials if trial.outcome.changed]):
            return None
        trial = easiest(changed)
        return _evidence(trial, 0, changed_arguments(trial.suite, trial.outcome))
    trial = easiest([each for each in trials if each.case.criterion == criterion and each.failed])
    part, mismatch = next((part, each) for part, each in enumerate(trial.mismatches) if each)
    return None if trial.outcome.ending == "skipped" else _evidence(trial, part, mismatch)


def _evidence(trial: Trial, part: int, mismatch: Mismatch) -> Evidence:
    suite, case, name = trial.suite, trial.case, list(trial.suite.parts)[part]
    inputs: list[Grid] = []
    outputs, working, used = _Outputs([])
    if mismatch.kind == "behaviour":
        verdict = suite.judges[case.criterion](trial.outcome.value, *case.arguments)
        for label, array in (verdict[1] if verdict else {}).items():
            outputs += _grids(label, "", np.asarray(array))
    elif mismatch.kind in ("shape", "finite", "values", "type"):
        outputs, working, used = _outputs(trial, part)
    for position, value in enumerate(case.arguments):
        if isinstance(value, np.ndarray):
            kind = "" if value.dtype == float else f" {value.dtype}"
            kind += "" if value.flags.c_contiguous else ", " + say("grid.view")
            inputs += _grids(suite.parameters[position], kind, value, used=used.get(position, ()))
    is_about_part = name and mismatch.kind not in ("no-value", "changed")
    message = f"{name}: {mismatch.message}" if is_about_part else mismatch.message
    frames = tuple(trial.outcome.traceback)
    return Evidence(_call(suite, case), message, tuple(inputs), tuple(outputs), working, frames)


def _call(suite: Suite, case: Case) -> str:
    named = zip(suite.parameters, case.arguments)
    arguments = [n if isinstance(value, np.ndarray) else f"{n}={value!r}" for n, value in named]
    return f"{suite.name}({', '.join(arguments)})"


class _Outputs(NamedTuple):
    grids: list[Grid]  # expected, then actual
    working: str = ""  # the sum behind one wrong entry
    used: Mapping[int, set[Index]] = {}  # its factors, by the argument's position


def _outputs(trial: Trial, part: int) -> _Outputs:
    suite, name = trial.suite, list(trial.suite.parts)[part]
    wanted = split(trial.case.expected.value, len(suite.parts))
    if wanted is None or not isinstance(expected := wanted[part], np.ndarray):
        return _Outputs([])
    returned = split(trial.outcome.value, len(suite.parts))
    actual = as_array(returned[part]) if returned else None
    wrong: list[Index] = []
    if actual is not None and actual.shape == expected.shape:
        limit = tolerance(expected, suite.oracle.magnitudes(trial.case)[part])
        close = np.abs(actual.astype(float) - expected) <= limit
        wrong = [tuple(index) for index in np.argwhere(~close).tolist()]
    grids = _grids(
        say("grid.expected-part" if name else "grid.expected", name), "", expected, used=wrong[:1]
    )
    if actual is not None:
        grids += _grids(say("grid.yours" if name else "grid.your-result", name), "", actual, wrong)
    if actual is None or not wrong:
        return _Outputs(grids)
    entry = wrong[0]
    products = list(_products(suite, trial.case, part, entry)) if trial.case.simple else []
    sources, terms, used = _written_sum(suite, trial.case, products, expected[entry])
    target = f"{name or say('sum.result')}{list(entry)}"
    key = "sum.sources" if name and 0 < len(sources) <= _MOST_SOURCES else "sum"
    values = _number(expected[entry]), _number(actual[entry])
    working = say(key if terms else "sum.unknown", target, *values, terms, ", ".join(sources))
    return _Outputs(grids, working, used)


_Product = list[tuple[int, Index]]
"""The factors of one term, each as an argument's position and an index into it."""


def _products(suite: Suite, case: Case, part: int, entry: Index) -> Iterator[_Product]:
    def factor(position: int, flat: int) -> tuple[int, Index]:
        return position, tuple(map(int, np.unravel_index(flat, case.arguments[position].shape)))

    for term in suite.oracle.terms(case, part):
        partners = np.moveaxis(term.table, 0, -1)[entry].tolist()
        for partner, flat in sorted((p, flat) for flat, p in enumerate(partners) if p):
            first = [] if term.first is None else [factor(term.first, int(partner) - 1)]
            yield [*first, factor(term.last, flat)]


def _written_sum(
    suite: Suite, case: Case, products: list[_Product], expected: float
) -> tuple[list[str], str, dict[int, set[Index]]]:
    values = [[float(case.arguments[at][index]) for at, index in each] for each in products]
    # The terms were found by probing the reference, so show them only if they do add up.
    adds_up = np.isclose(sum(np.prod(each) for each in values), expected)
    if not 0 < len(products) <= _MOST_TERMS or not adds_up:
        return [], "", {}
    used: dict[int, set[Index]] = {}
    for position, index in [factor for each in products for factor in each]:
        used.setdefault(position, set()).add(index)
    factors = [[f"({_number(v)})" if v < 0 else _number(v) for v in each] for each in values]
    text = " + ".join(map("*".join, factors))
    return [f"{suite.parameters[each[0][0]]}{list(each[0][1])}" for each in products], text, used


def _number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def _grids(
    name: str,
    kind: str,
    array: NDArray[Any],
    wrong: Collection[Index] = (),
    used: Collection[Index] = (),
) -> list[Grid]:
    if not array.size or array.ndim > 6:
        return [Grid(f"{name}: {describe(array)}", ())]
    planes = list(np.ndindex(*array.shape[:-2]))
    if len(planes) > _MOST_PLANES:
        marked = {index[:-2] for index in (*wrong, *used)}
        chosen = sorted(sorted(planes, key=lambda plane: plane not in marked)[:_MOST_PLANES])
        kind += ", " + say("grid.planes", _MOST_PLANES, len(planes))
        planes = chosen

    def within(indices: Collection[Index], plane: Index) -> tuple[tuple[int, int], ...]:
        cells = [(0, 0, *index)[-2:] for index in sorted(indices) if index[:-2] == plane]
        return tuple((row, column) for row, column in cells if max(row, column) < _MOST_LINES)

    grids = []
    for plane in planes:
        values = np.atleast_2d(array[plane]).astype(float)
        label = f"{name}{list(plane)}" if plane else name
        if plane == planes[0]:
            label = say("grid.plane" if plane else "grid.whole", label, array.shape) + kind
        if max(values.shape) > _MOST_LINES:
            label += ", " + say("grid.corner")
        rows = [tuple(map(_number, row)) for row in values[:_MOST_LINES, :_MOST_LINES].tolist()]
        grids.append(Grid(label, tuple(rows), within(wrong, plane), within(used, plane)))
    return grids
