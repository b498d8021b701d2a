"""Reading back what a function computes for one entry of its result, by calling it.

Each method below guesses a formula. One is accepted only if it gives what every call returned,
which includes calls on random numbers that played no part in the guess.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby, product
from typing import Any

import numpy as np

from ..judging.compare import RELATIVE_TOLERANCE, as_array, split
from ..records import Formula, Index, Outcome, Term
from .formulas import ENDINGS, Entries, Points, evaluate, term_values, tidy

Caller = Callable[[Sequence[tuple[Any, ...]]], Sequence[Outcome]]
"""Calls one function on each of these arguments."""

_MOST_ENTRIES = 600  # of a call's arrays
_MOST_CALLS = 1000  # in one batch
_NO_CHANGE = 1e-5
_SAME_CHANGE = 1e-4
_SMALL_STEP = 0.02
_LEAST_BEND = 1e-9
_WINNING = 10.0  # above all of a probe's other numbers
_FAR_BELOW = -1000  # times any value that a running maximum is likely to start from


class FormulaReader:
    """For one function and one layout of its arguments. Calls are shared between entries."""

    def __init__(self, call: Caller, arguments: Sequence[Any], part_count: int) -> None:
        self._call, self._part_count, self.entries = call, part_count, Entries(arguments)
        self._results: dict[bytes, list[list[Any]]] = {}
        rng, count = np.random.default_rng(0), len(self.entries.values)
        # Doubling one of these makes it the largest.
        self.base = rng.uniform(1, 2, count)
        self.doubled = self.base * (1 + np.eye(count + 1, count, -1)) if self.is_small else None
        normal, owners = rng.normal(size=(3, count)), np.array(self.entries.owners)
        one_negated = [np.where(owners == each, -1, 1) * self.base for each in set(owners)]
        whole = [rng.integers(1, 3, count), rng.integers(1, 3, count), rng.integers(0, 256, count)]
        far = [100 * normal[2], -_FAR_BELOW * self.base, _FAR_BELOW * self.base]
        self.checks = np.array([*normal, *-normal[:2], *one_negated, *whole, *far])

    @property
    def is_small(self) -> bool:
        return 0 < len(self.entries.values) <= _MOST_ENTRIES

    @np.errstate(all="ignore")
    def formula(self, part: int, entry: Index) -> Formula | None:
        if self.doubled is None:
            return None
        probe = _Probe(self, part, entry, self.doubled)
        for method in (_products_by_doubling, _extremes, _products_by_units, _contests):
            if not probe.is_usable:
                break
            for guess in method(probe):
                if (ending := probe.ending_for(guess)) is not None:
                    return guess._replace(ending=ending)
        return None

    def values(self, points: Points, part: int, entry: Index) -> Points:
        """Return the entry at each of the points; NaN where the call gave no such entry."""
        if (key := points.tobytes()) not in self._results:
            outcomes = self._call([self.entries.call_with(point) for point in points.copy()])
            parts = [split(each.value, self._part_count) or [] for each in outcomes]
            self._results[key] = [[as_array(each) for each in result] for result in parts]
        return np.array([_at(result, part, entry) for result in self._results[key]])


def _at(result: list[Any], part: int, entry: Index) -> float:
    try:
        return float(result[part].item(entry)) if result[part].ndim == len(entry) else math.nan
    except (IndexError, AttributeError):
        return math.nan


class _Probe:
    """One entry of the result, and all that has been seen of it."""

    def __init__(self, reader: FormulaReader, part: int, entry: Index, doubled: Points) -> None:
        self._reader, self._part, self._entry = reader, part, entry
        self.base, self.owners, self.doubled = reader.base, reader.entries.owners, doubled
        self._points, self._values = np.empty((0, len(self.base))), np.empty(0)
        values = self.at(np.vstack([doubled, reader.checks]))
        self.value, self.far_below = values[0], values[-1]
        self.raised = values[1 : len(doubled)]
        self.changes = self.raised - self.value
        limit = _NO_CHANGE * max(1, abs(self.value))
        self.inputs: list[int] = np.flatnonzero(np.abs(self.changes) > limit).tolist()

    @property
    def is_usable(self) -> bool:
        return bool(np.isfinite(self._values).all())

    def at(self, points: Points) -> Points:
        values = self._reader.values(points, self._part, self._entry)
        self._points, self._values = np.vstack([self._points, points]), np.r_[self._values, values]
        return values

    def ending_for(self, guess: Formula) -> str | None:
        """Return the first last step with which the guess gives all that was seen, if any."""
        values, sizes = evaluate(guess, self._points)
        # A transform such as the FFT spreads its rounding over the whole result.
        limit = RELATIVE_TOLERANCE * sizes + 1e-11 * (1 + np.abs(self._points).max(1)) ** 2
        for ending, (_, finish) in ENDINGS.items():
            if (np.abs(finish(values) - self._values) <= limit).all():
                return ending
        return None


def _products_by_doubling(probe: _Probe) -> Iterator[Formula]:
    """Doubling a factor adds its term once more, so the factors of a term change it alike."""
    groups: list[list[int]] = []
    for each in sorted(probe.inputs, key=lambda each: probe.changes[each]):
        last = probe.changes[groups[-1][0]] if groups else math.inf
        if math.isclose(probe.changes[each], last, rel_tol=_SAME_CHANGE):
            groups[-1].append(each)
        else:
            groups.append([each])
    terms = [
        Term(tidy(probe.changes[group[0]] / probe.base[group].prod()), tuple(sorted(group)))
        for group in groups
    ]
    values = term_values(terms, probe.base[None])
    if abs(rest := probe.value - values.sum()) > _SAME_CHANGE * max(1, np.abs(values).sum()):
        terms.append(Term(tidy(rest)))
    yield _sum_of(terms)


def _sum_of(terms: Sequence[Term]) -> Formula:
    kept = [term for term in terms if term.coefficient]
    return Formula(tuple(sorted(kept, key=lambda term: (-len(term.factors), term.factors))))


def _extremes(probe: _Probe) -> Iterator[Formula]:
    """Yield guesses that the entry is a maximum or a minimum of some inputs.

    A maximum follows each of its inputs as that becomes the largest.
    """
    if len(set(probe.owners)) > 1:
        return
    terms = tuple(Term(1, (each,)) for each in probe.inputs)
    if terms:
        yield Formula(terms, "max")
        yield Formula((*terms, Term(tidy(probe.far_below))), "max")
    lowered = probe.at(-probe.doubled)
    if inputs := np.flatnonzero(np.isclose(lowered[1:], -2 * probe.base)).tolist():
        yield Formula(tuple(Term(1, (each,)) for each in inputs), "min")


def _products_by_units(probe: _Probe) -> Iterator[Formula]:
    """Yield guesses at a sum whose terms share factors.

    They come from calls on zeros, then on each single 1, each pair of 1s, and so on.
    """
    arrays = [[(), *zip(own)] for _, own in groupby(probe.inputs, probe.owners.__getitem__)]
    if math.prod(map(len, arrays)) > _MOST_CALLS or _is_curved(probe):
        return
    products = sorted((sum(choice, ()) for choice in product(*arrays)), key=len)
    points = np.zeros((len(products), len(probe.base)))
    for point, factors in zip(points, products):
        point[list(factors)] = 1
    found: dict[Index, float] = {}
    for factors, value in zip(products, np.nan_to_num(probe.at(points))):
        smaller = (each for size in range(len(factors)) for each in combinations(factors, size))
        found[factors] = tidy(value - sum(found[each] for each in smaller))
    formula = _sum_of([Term(coefficient, factors) for factors, coefficient in found.items()])
    # Zeros and ones also pass unharmed through an array of integers.
    for choice in product(*[[(), sum(own, ())] for own in arrays]):
        yield formula._replace(truncated=sum(choice, ()))


def _is_curved(probe: _Probe) -> bool:
    """Return True if the entry bends as one array grows, which no sum of products does."""
    owners, scales = np.array(probe.owners), 1 + _SMALL_STEP * np.arange(1, 5)[:, None]
    points = [probe.base * np.where(owners == each, scales, 1) for each in set(probe.owners)]
    bends = np.diff(probe.at(np.vstack(points)).reshape(len(points), -1), 2, prepend=probe.value)
    smallest = np.abs(bends).min(1)
    is_even = np.ptp(bends, axis=1) < smallest / 4
    return bool(np.any(is_even & (smallest > _LEAST_BEND * max(1, abs(probe.value)))))


def _contests(probe: _Probe) -> Iterator[Formula]:
    """Yield guesses that one array is passed on only where the other wins its window."""
    arrays = defaultdict(list)
    for each, owner in enumerate(probe.owners):
        arrays[owner].append(each)
    if len(arrays) == 2:
        first, second = arrays.values()
        for passed, compared in ((first, second), (second, first)):
            if terms := _contested_terms(probe, passed, compared):
                yield _sum_of(terms)
                yield _sum_of([_times_its_winner(term) for term in terms])


def _times_its_winner(term: Term) -> Term:
    factors = tuple(sorted([*term.factors, term.winner or 0]))
    return term._replace(coefficient=tidy(term.coefficient / _WINNING), factors=factors)


def _contested_terms(probe: _Probe, passed: list[int], compared: list[int]) -> list[Term]:
    top, terms = _WINNING, []
    # Whatever wins by chance in one order loses in the opposite one.
    orders = np.array([probe.base, probe.base])
    orders[1, compared] = 3 - orders[1, compared]

    def with_each(points: Points, entries: list[int], value: float) -> Points:
        varied = np.repeat(points[:, None], len(entries), 1)
        varied[:, range(len(entries)), entries] = value
        return probe.at(varied.reshape(-1, len(probe.base))).reshape(len(points), -1)

    winners = np.compress((with_each(orders, compared, top) != 0).all(0), compared).tolist()
    if len(winners) * len(passed) > _MOST_CALLS // 8:
        return []
    for winner in winners:
        alone = orders.copy()
        alone[:, passed], alone[:, winner] = 0, top
        for factor, (share, again) in zip(passed, with_each(alone, passed, 1).T):
            if not share or share != again or not probe.is_usable:
                continue
            point, rivals = alone[:1].copy(), [each for each in compared if each != winner]
            point[:, factor] = 1
            loses = with_each(point, rivals, 2 * top)[0] != share
            loses_tie = with_each(point, rivals, top)[0] != share
            beats, ties = (np.compress(loses & (loses_tie == is_so), rivals) for is_so in (1, 0))
            terms.append(
                Term(tidy(share), (factor,), winner, tuple(beats.tolist()), tuple(ties.tolist()))
            )
            if len(terms) * len(compared) > _MOST_CALLS:
                return []
    return terms
