"""Laying one failing case out so that a person can redo it by hand."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compare import Fault, as_array, describe, split, tolerance
from .findings import Evidence, Grid
from .scoring import Trial
from .suite import Case, Suite

_MOST_PLANES = 8
_MOST_LINES = 10
_MOST_TERMS = 40
Index = tuple[int, ...]


def easiest(trials: Sequence[Trial]) -> Trial:
    """The trial that is least work to follow."""
    return min(
        trials, key=lambda t: (t.outcome.ending == "skipped", not t.case.simple, t.case.size)
    )


def evidence(suite: Suite, trial: Trial, part: int, fault: Fault) -> Evidence:
    case, name = trial.case, list(suite.parts)[part]
    about_part = name and fault.kind not in ("no-value", "changed")
    shown = Evidence(
        _call(suite, case), f"{name}: {fault.message}" if about_part else fault.message
    )
    shown.traceback = list(trial.outcome.traceback)
    used: dict[int, set[Index]] = {}
    if fault.kind == "behaviour":
        verdict = suite.judges[case.criterion](trial.outcome.value, *case.arguments)
        for label, array in (verdict[1] if verdict else {}).items():
            shown.outputs += _grids(label, "", np.asarray(array))
    elif fault.kind in ("shape", "finite", "values", "type"):
        used = _add_outputs(shown, suite, trial, part)
    for position, value in enumerate(case.arguments):
        if isinstance(value, np.ndarray):
            kind = "" if value.dtype == float else f" {value.dtype}"
            kind += "" if value.flags.c_contiguous else ", a non-contiguous view"
            marks = used.get(position, ())
            shown.inputs += _grids(suite.parameters[position], kind, value, used=marks)
    return shown


def _call(suite: Suite, case: Case) -> str:
    arguments = [
        name if isinstance(value, np.ndarray) else f"{name}={value!r}"
        for name, value in zip(suite.parameters, case.arguments)
    ]
    return f"{suite.name}({', '.join(arguments)})"


def _add_outputs(shown: Evidence, suite: Suite, trial: Trial, part: int) -> dict[int, set[Index]]:
    """Add expected and actual grids and the written-out sum; give the inputs that it uses."""
    name = list(suite.parts)[part]
    wanted = split(trial.case.expected.value, len(suite.parts))
    if wanted is None or not isinstance(expected := wanted[part], np.ndarray):
        return {}
    returned = split(trial.outcome.value, len(suite.parts))
    actual = as_array(returned[part]) if returned else None
    wrong: list[Index] = []
    if actual is not None and actual.shape == expected.shape:
        limit = tolerance(expected, suite.oracle.magnitudes(trial.case)[part])
        close = np.abs(actual.astype(float) - expected) <= limit
        wrong = [tuple(index) for index in np.argwhere(~close).tolist()]
    shown.outputs = _grids(f"expected {name}".strip(), "", expected, used=wrong[:1])
    if actual is None:
        return {}
    shown.outputs += _grids(f"your {name or 'result'}", "", actual, wrong=wrong)
    if not wrong:
        return {}
    entry = wrong[0]
    products = list(_products(suite, trial.case, part, entry)) if trial.case.simple else []
    sum_text, used = _written_sum(suite, trial.case, products, expected[entry], bool(name))
    shown.working = (
        f"{name or 'result'}{list(entry)}{sum_text} = {_number(expected[entry])}, "
        f"you returned {_number(actual[entry])}"
    )
    return used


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
    suite: Suite, case: Case, products: list[_Product], expected: float, name_sources: bool
) -> tuple[str, dict[int, set[Index]]]:
    values = [[float(case.arguments[at][index]) for at, index in each] for each in products]
    # The terms were found by probing the reference, so show them only if they do add up.
    adds_up = np.isclose(sum(np.prod(each) for each in values), expected)
    if not 0 < len(products) <= _MOST_TERMS or not adds_up:
        return "", {}
    used: dict[int, set[Index]] = {}
    for position, index in [factor for each in products for factor in each]:
        used.setdefault(position, set()).add(index)
    text = " + ".join(
        "*".join(f"({_number(value)})" if value < 0 else _number(value) for value in each)
        for each in values
    )
    if name_sources and len(products) <= 9:
        sources = [f"{suite.parameters[each[0][0]]}{list(each[0][1])}" for each in products]
        return f", from {', '.join(sources)}, = {text}", used
    return f" = {text}", used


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
        return [Grid(f"{name}: {describe(array)}", [])]
    planes = list(np.ndindex(*array.shape[:-2]))
    if len(planes) > _MOST_PLANES:
        marked = {index[:-2] for index in (*wrong, *used)}
        chosen = sorted(sorted(planes, key=lambda plane: plane not in marked)[:_MOST_PLANES])
        kind += f", {_MOST_PLANES} of {len(planes)} planes"
        planes = chosen

    def within(indices: Collection[Index], plane: Index) -> list[tuple[int, int]]:
        cells = [(0, 0, *index)[-2:] for index in sorted(indices) if index[:-2] == plane]
        return [(row, column) for row, column in cells if max(row, column) < _MOST_LINES]

    grids = []
    for plane in planes:
        values = np.atleast_2d(array[plane]).astype(float)
        label = f"{name}{list(plane)}" if plane else name
        if plane == planes[0]:
            label += f" of {array.shape}{kind}" if plane else f" {array.shape}{kind}"
        if max(values.shape) > _MOST_LINES:
            label += ", top left corner"
        rows = [list(map(_number, row)) for row in values[:_MOST_LINES, :_MOST_LINES].tolist()]
        grids.append(Grid(label, rows, within(wrong, plane), within(used, plane)))
    return grids
