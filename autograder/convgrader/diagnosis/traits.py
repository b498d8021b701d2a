"""How one wrong array differs from the right one, as a whole. The most telling trait is first."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..judging.agreement import TrialPart
from ..judging.compare import as_array, split, tolerance
from ..records import Index, Outcome
from .axes import Axes
from .observation import Observation, seen

Array = NDArray[Any]
_NAMED_RATIOS = {"2": "seen.twice", "0.5": "seen.half", "-1": "seen.negative"}
_MOST_AXES_TO_REORDER = 4
_WELL_BEYOND_TOLERANCE = 100


def traits_of(sample: TrialPart, right: Outcome) -> list[Observation]:
    """`right` is the reference's outcome, or that of the mistakes that are known already."""
    (trial, part), suite = sample, sample.trial.suite
    wanted, returned = (split(each.value, len(suite.parts)) for each in (right, trial.outcome))
    if wanted is None or trial.case.criterion in suite.judges:
        return []
    if returned is None:
        return [seen("seen.none" if trial.outcome.value is None else "seen.part-count")]
    expected, actual = _numbers(wanted[part]), _numbers(returned[part])
    if expected is None or actual is None:
        has_more = isinstance(wanted[part], np.ndarray) and type(returned[part]) is tuple
        return [seen("seen.none")] if returned[part] is None else [seen("seen.tuple")] * has_more
    axes = Axes.of(suite, list(suite.parts)[part], expected.ndim)
    pair = _Pair(expected, actual, suite.oracle.magnitudes(trial.case)[part], axes)
    if not isinstance(wanted[part], np.ndarray):
        return [*pair.scaling()] if actual.shape == expected.shape else []
    arguments = zip(suite.parameters, trial.case.arguments)
    arrays = {name: value for name, value in arguments if isinstance(value, np.ndarray)}
    found = [seen("seen.argument", n) for n, a in arrays.items() if np.array_equal(a, actual)]
    found += pair.rearrangement()
    if actual.shape == expected.shape:
        return [*pair.blanks(), *found, *pair.repeats(), *pair.scaling(), *pair.regions()]
    return [*found, *pair.unsummed(), *shape_traits(sample, expected.shape, actual.shape)]


def _numbers(value: Any) -> Array | None:
    array = as_array([value] if type(value) in (int, float) else value)
    return None if array is None else array.astype(float)


def _all_alike(array: Array) -> bool:
    """Along its first axis."""
    return bool(((array == array[0]) | (abs(array - array[0]) <= 1e-6 * abs(array[0]))).all())


def shape_traits(sample: TrialPart, expected: Index, actual: Index) -> list[Observation]:
    suite, arguments = sample.trial.suite, sample.trial.case.arguments
    if 0 in actual:
        return [seen("shape.empty")]
    if len(actual) != len(expected):
        return [seen("shape.more-axes" if len(actual) > len(expected) else "shape.fewer-axes")]
    axes = Axes.of(suite, list(suite.parts)[sample.part], len(expected))
    found = [seen("shape.order")] * (sorted(actual) == sorted(expected))
    if wrong := [axes.names[axis] for axis in axes.depth if actual[axis] != expected[axis]]:
        return [*found, seen("shape.depth", wrong[0])]
    for name, value in zip(suite.parameters, arguments):
        if isinstance(value, np.ndarray) and value.ndim >= len(axes.plane):
            plane = [value.shape[axis] for axis in Axes.of(suite, name, value.ndim).plane]
            if plane == [actual[axis] for axis in axes.plane]:
                found.append(seen("shape.as-argument", name))
    excess = {actual[axis] - expected[axis] for axis in axes.plane} - {0}
    if excess in ({-1}, {1}):
        found.append(seen("shape.one-short" if excess == {-1} else "shape.one-over"))
    if max(excess) < 0 or min(excess) > 0:
        found.append(seen("shape.too-small" if max(excess) < 0 else "shape.too-large"))
    return found


class _Pair:
    def __init__(self, expected: Array, actual: Array, magnitude: float, axes: Axes) -> None:
        self.expected, self.actual, self.axes = expected, actual, axes
        self.limit = tolerance(expected, magnitude)

    def close(self, one: Any, other: Any) -> bool:
        return bool((np.abs(one - other) <= self.limit).all())

    def blanks(self) -> Iterator[Observation]:
        if np.isnan(self.actual).any():
            yield seen("seen.all-nan" if np.isnan(self.actual).all() else "seen.nan")
        elif np.isinf(self.actual).any():
            yield seen("seen.infinite")
        elif not self.actual.any():
            yield seen("seen.zeros")

    def rearrangement(self) -> Iterator[Observation]:
        expected, actual = self.expected, self.actual
        if actual.size != expected.size or not actual.size:
            return
        if actual.shape != expected.shape and self.close(actual.ravel(), expected.ravel()):
            yield seen("seen.only-shape")
        elif self.close(np.sort(actual, None), np.sort(expected, None)):
            is_few = actual.ndim <= _MOST_AXES_TO_REORDER
            turned = map(actual.transpose, permutations(range(actual.ndim))) if is_few else ()
            if any(each.shape == expected.shape and self.close(each, expected) for each in turned):
                yield seen("seen.axis-order")
            yield seen("seen.reordered")

    def unsummed(self) -> Iterator[Observation]:
        lengths = enumerate(self.actual.shape)
        totals = [self.actual.sum(axis) for axis, length in lengths if length > 1]
        if any(t.shape == self.expected.shape and self.close(t, self.expected) for t in totals):
            yield seen("seen.adds-up")

    def repeats(self) -> Iterator[Observation]:
        """What goes wrong along one axis when the loop over it does."""
        for axis, name in enumerate(self.axes.names):
            expected, actual = self.expected.swapaxes(axis, 0), self.actual.swapaxes(axis, 0)
            if len(actual) < 2 or not actual.any():
                continue
            for end, at, rest in (("first", 0, slice(1, None)), ("last", -1, slice(-1))):
                if self.close(actual, expected[at]):
                    yield seen(f"along.{end}-for-all", name)
                elif self.close(actual[at], expected[at]) and not actual[rest].any():
                    yield seen(f"along.{end}-only", name)
            if self.close(actual, expected.cumsum(0)):
                yield seen("along.running", name)
            elif self.close(actual, expected.sum(0)):
                yield seen("along.summed", name)
            elif _all_alike(actual) and not self.close(expected, expected[0]):
                yield seen("along.same", name)
        expected, actual = (self.planes(each) for each in (self.expected, self.actual))
        if len(actual) > 1 and self.close(actual[0], expected[0]) and not actual[1:].any():
            yield seen("seen.first-map")
        flat = [each.reshape(len(each), -1) for each in (expected, actual)]
        totals = [flat[0].cumsum(1), flat[0].cumsum().reshape(flat[0].shape)]
        if any(self.close(flat[1], each) for each in totals):
            yield seen("seen.running")

    def planes(self, array: Array) -> Array:
        """(planes, rows, columns)."""
        moved = array.transpose(*self.axes.depth, *self.axes.plane)
        return moved.reshape(-1, *(1, 1, *moved.shape)[-2:])

    def scaling(self) -> Iterator[Observation]:
        expected, actual = self.expected.ravel(), self.actual.ravel()
        if not (actual.any() and np.isfinite(actual).all()):
            return
        ratio = actual[largest := np.abs(expected).argmax()] / expected[largest]
        if np.isfinite(ratio) and ratio and self.close(actual / ratio, expected):
            text = f"{ratio:.4g}" if abs(ratio - 1) > 1e-3 else f"{ratio:.7g}"
            yield seen(_NAMED_RATIOS.get(text, "seen.multiple"), text)
            yield from [seen("seen.scaled")] * (actual.size > 1)
        offset = actual[0] - expected[0]
        if self.close(actual - offset, expected):
            yield seen("seen.too-large" if offset > 0 else "seen.too-small", f"{abs(offset):.4g}")
        if actual.size > 1 and self.close(actual, np.abs(expected)):
            yield seen("seen.absolute")
        is_varied = np.ptp(actual) > _WELL_BEYOND_TOLERANCE * self.limit
        if is_varied and self.close(actual, expected.clip(actual.min(), actual.max())):
            yield seen("seen.clipped")
        if actual.size > 1 and np.all(np.abs(actual - expected) < 1) and not np.any(actual % 1):
            yield seen("seen.whole")

    def regions(self) -> Iterator[Observation]:
        is_wrong = ~(np.abs(self.actual - self.expected) <= self.limit)
        is_blank = not self.actual[is_wrong].any()
        anywhere = np.asarray(self.planes(is_wrong).any(0))
        rows, columns = (np.flatnonzero(~anywhere.all(axis)) for axis in (1, 0))
        inner = anywhere[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if rows.size else 1
        if self.actual.ndim > 1 and anywhere.any() and not np.any(inner):
            before = rows[0], columns[0]
            after = len(anywhere) - 1 - rows[-1], len(anywhere.T) - 1 - columns[-1]
            side = "border" if any(before) == any(after) else "start" if any(before) else "end"
            is_rim = all(
                2 * max(a, b) < n and n > 2 for a, b, n in zip(before, after, anywhere.shape)
            )
            if is_rim or (is_blank and side != "border"):
                yield seen(f"region.{side}-blank" if is_blank else f"region.{side}")
            if side != "border" and max(*before, *after) == 1:
                yield seen(f"region.{side}-line")
        if is_blank and is_wrong.any():
            yield seen("region.blank")
