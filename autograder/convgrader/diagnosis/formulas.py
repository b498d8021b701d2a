"""A formula's value on given numbers, and its text as a Python expression."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..records import Formula, Index, Term

Points = NDArray[np.float64]
"""A row for each call, and a column for each entry of its arrays."""

ENDINGS: dict[str, tuple[str, Callable[[Points], Points]]] = {
    "": ("{}", lambda y: y),
    "positive": ("max(0, {})", lambda y: np.maximum(y, 0)),
    "absolute": ("abs({})", np.abs),
    "truncated": ("int({})", np.trunc),
    "rounded": ("round({})", np.round),
    "two-decimals": ("round({}, 2)", lambda y: np.round(y, 2)),
    "clipped": ("min(255, max(0, {}))", lambda y: np.clip(y, 0, 255)),
    "capped": ("min(255, {})", lambda y: np.minimum(y, 255)),
    "clipped-whole": ("int(min(255, max(0, {})))", lambda y: np.trunc(np.clip(y, 0, 255))),
    "byte": ("int({}) % 256", lambda y: np.trunc(y) % 256),
}
"""What code may do to a finished sum: as an expression, and as a function."""

_LARGEST_DENOMINATOR = 1000


class Entries:
    """The entries of one call's arrays, numbered in a row."""

    def __init__(self, arguments: Sequence[Any]) -> None:
        self.arguments = arguments
        self._arrays = {i: a for i, a in enumerate(arguments) if isinstance(a, np.ndarray)}
        self.owners = [i for i, array in self._arrays.items() for _ in range(array.size)]
        self.values = np.concatenate([np.empty(0), *(a.ravel() for a in self._arrays.values())])

    @cached_property
    def places(self) -> list[tuple[int, Index]]:
        """For each entry, its argument's position and its index there."""
        return [(i, at) for i, array in self._arrays.items() for at in np.ndindex(array.shape)]

    def call_with(self, point: Points) -> tuple[Any, ...]:
        arguments, start = list(self.arguments), 0
        for position, array in self._arrays.items():
            arguments[position] = point[start : (start := start + array.size)].reshape(array.shape)
        return tuple(arguments)

    def names(self, parameters: Sequence[str]) -> list[str]:
        return [f"{parameters[i]}[{', '.join(map(str, at)) or '()'}]" for i, at in self.places]


def term_values(terms: Sequence[Term], points: Points) -> Points:
    """Return the terms' values, with a row for each point and a column for each term."""
    values = np.empty((len(points), len(terms)))
    for column, term in enumerate(terms):
        value: Any = term.coefficient
        for factor in term.factors:
            value = value * points[:, factor]
        if term.winner is not None:
            own = points[:, [term.winner]]
            wins = (own > points[:, term.beats]).all(1) & (own >= points[:, term.ties]).all(1)
            value = value * wins
        values[:, column] = value
    return values


def as_read(formula: Formula, points: Points) -> Points:
    if formula.truncated:
        points = points.copy()
        points[:, formula.truncated] = np.trunc(points[:, formula.truncated])
    return points


def names_in(formula: Formula, names: Sequence[str]) -> list[str]:
    return [f"int({name})" if at in formula.truncated else name for at, name in enumerate(names)]


def evaluate(formula: Formula, points: Points) -> tuple[Points, Points]:
    """Return the formula's value at each point, and the size of the terms behind each value."""
    values = term_values(formula.terms, as_read(formula, points))
    combined = getattr(values, formula.combine)(1)
    sizes = np.abs(values).sum(1) if formula.combine == "sum" else np.abs(combined)
    return ENDINGS[formula.ending][1](combined), sizes


def tidy(coefficient: float) -> float:
    """Return the simple fraction that the coefficient is close to, or else round it."""
    if abs(coefficient - round(coefficient)) < 1e-4 * max(1, abs(coefficient)):
        return float(round(coefficient))
    near = float(Fraction(coefficient).limit_denominator(_LARGEST_DENOMINATOR // 4))
    return near if abs(near - coefficient) < 1e-5 * abs(near) else float(f"{coefficient:.9g}")


def product(coefficient: float, factors: Sequence[str]) -> str:
    fraction = Fraction(coefficient).limit_denominator(_LARGEST_DENOMINATOR)
    if float(fraction) != coefficient:
        return "*".join([f"{coefficient:.9g}", *factors])
    above, below = fraction.as_integer_ratio()
    is_unit = abs(above) == 1 and factors
    sign = "-" if above < 0 else ""
    text = sign + "*".join(factors) if is_unit else "*".join([str(above), *factors])
    return text if below == 1 else f"{text}/{below}"


def expression(formula: Formula, names: Sequence[str]) -> str:
    names = names_in(formula, names)

    def written(term: Term) -> str:
        own = names[term.winner or 0]
        tests = [f"({own} > {names[rival]})" for rival in term.beats]
        tests += [f"({own} >= {names[rival]})" for rival in term.ties]
        return product(term.coefficient, [*(names[each] for each in term.factors), *tests])

    terms = [written(term) for term in formula.terms] or ["0"]
    if formula.combine == "sum" or len(terms) == 1:
        text = " + ".join(terms).replace("+ -", "- ")
    else:
        text = f"{formula.combine}({', '.join(terms)})"
    return ENDINGS[formula.ending][0].format(text)
