"""Saying what was seen, where no known mistake fits. Every sentence is true of all the cases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..judging.compare import as_array, split, tolerance
from ..judging.scoring import Trial
from ..records import Case, Suite
from ..wording import say

_FEWEST_SUCCESSES = (
    3  # that a condition must cover, or it is more likely an accident than the cause
)
_LEAST_SHARE_OF_SUCCESSES = 0.7
_LEAST_RATIO_FROM_ONE = 1e-3
_OFFSET_TOLERANCE = 1e-6
_NAMED_RATIOS = {"2": "seen.twice", "0.5": "seen.half", "-1": "seen.negative"}


class Observation(NamedTuple):
    key: str  # of its sentence
    name: str = ""
    value: str = ""
    part: str = ""

    def __str__(self) -> str:
        sentence = say(self.key, self.name, self.value)
        return say("in-part", self.part, sentence) if self.part else sentence


@np.errstate(all="ignore")
def observe(suite: Suite, trials: Sequence[Trial], wrong: Sequence[Trial]) -> list[Observation]:
    """Describe the `wrong` trials, in contrast to those that passed."""
    right = [trial for trial in trials if not trial.failed]
    found = [*_parts(suite, trials), *_condition(suite, right, wrong), *_endings(wrong)]
    for part, name in enumerate(suite.parts):
        pairs = _array_pairs(suite, wrong, part)
        if trend := _shape_trend(pairs) or _value_trend(pairs):
            found.append(trend._replace(part=name))
    return found


def _parts(suite: Suite, trials: Sequence[Trial]) -> Iterator[Observation]:
    wrong = [name for i, name in enumerate(suite.parts) if any(t.mismatches[i] for t in trials)]
    if wrong and (right := [name for name in suite.parts if name not in wrong]):
        yield Observation("seen.parts", ", ".join(right), ", ".join(wrong))


def _facts(suite: Suite, case: Case) -> Iterator[tuple[str, ...]]:
    """What holds of its arguments, each as the fields of an Observation."""
    for name, value in {**suite.defaults, **dict(zip(suite.parameters, case.arguments))}.items():
        if type(value) is int:
            if value > 0:
                yield "right-if.positive", name
            if value in (0, 1, 2):
                yield "right-if.equal", name, str(value)
            yield "right-if.over-one" if value > 1 else "right-if.under-two", name
            yield "right-if.odd" if value % 2 else "right-if.even", name
        elif isinstance(value, tuple) and len(value) == 2:
            yield "right-if.equal", name, str(value)
            if value[0] == value[1]:
                yield "right-if.entries-equal", name
        elif isinstance(value, list):
            yield "right-if.one-entry" if len(value) == 1 else "right-if.several-entries", name
        elif isinstance(value, np.ndarray):
            yield "right-if.floats" if value.dtype.kind == "f" else "right-if.integers", name
            if value.flags.c_contiguous:
                yield "right-if.contiguous", name
            if value.ndim >= 2:
                rows, columns = value.shape[-2:]
                if rows == columns:
                    yield "right-if.square", name
                    yield "right-if.equal", name, f"{rows}x{columns}"
                if rows % 2 and columns % 2:
                    yield "right-if.odd-sides", name
            for axis, length in enumerate(value.shape):
                key = "right-if.equal" if length == 1 else "right-if.over-one"
                yield key, f"{name}.shape[{axis}]", "1"


def _condition(suite: Suite, right: Sequence[Trial], wrong: Sequence[Trial]) -> list[Observation]:
    if not right:
        return []
    if all(trial.case.example for trial in right):
        return [Observation("seen.example-only")]
    if all(trial.case.expected.ending == "raised" for trial in wrong):
        return [Observation("seen.valid-only", wrong[0].case.expected.errors[0])]
    excluded = {fact for trial in wrong for fact in _facts(suite, trial.case)}
    counts = Counter(fact for t in right for fact in _facts(suite, t.case) if fact not in excluded)
    enough = max(_FEWEST_SUCCESSES, _LEAST_SHARE_OF_SUCCESSES * len(right))
    return [Observation(*fact) for fact, count in counts.most_common(1) if count >= enough]


def _endings(wrong: Sequence[Trial]) -> Iterator[Observation]:
    errors = {trial.outcome.errors[0] if trial.outcome.errors else "" for trial in wrong}
    if len(errors) == 1 and "" not in errors:
        yield Observation("seen.raises", errors.pop())


_Pair = tuple[NDArray[Any], NDArray[Any], float]


def _array_pairs(suite: Suite, wrong: Sequence[Trial], part: int) -> list[_Pair]:
    """(expected, actual, tolerance) of every failure in `part`; none unless all are numbers."""
    pairs = []
    for trial in wrong:
        if trial.mismatches[part] is None:
            continue
        arrays = []
        for outcome in (trial.case.expected, trial.outcome):
            value = (split(outcome.value, len(suite.parts)) or [None] * (part + 1))[part]
            arrays.append(as_array([value] if type(value) in (int, float) else value))
        expected, actual = arrays
        if expected is None or actual is None or trial.case.criterion in suite.judges:
            return []
        limit = tolerance(expected, suite.oracle.magnitudes(trial.case)[part])
        pairs.append((expected.astype(float), actual.astype(float), limit))
    return pairs


def _shape_trend(pairs: Sequence[_Pair]) -> Observation | None:
    shapes = [(expected.shape, actual.shape) for expected, actual, _ in pairs]
    if not shapes or any(wanted == got for wanted, got in shapes):
        return None
    if all(len(wanted) != len(got) for wanted, got in shapes):
        flat = all(
            expected.size == actual.size and np.allclose(expected.flat, actual.flat, 0, limit)
            for expected, actual, limit in pairs
        )
        return Observation("seen.only-axes" if flat else "seen.axes")
    if all(sorted(wanted) == sorted(got) for wanted, got in shapes):
        return Observation("seen.axis-order")
    return Observation("seen.shape")


def _value_trend(pairs: Sequence[_Pair]) -> Observation | None:
    if len(pairs) < 2 or any(expected.shape != actual.shape for expected, actual, _ in pairs):
        return None
    expected = np.concatenate([pair[0].ravel() for pair in pairs])
    actual = np.concatenate([pair[1].ravel() for pair in pairs])
    limits = np.concatenate([np.full(pair[0].size, pair[2]) for pair in pairs])
    if not actual.any():
        return Observation("seen.zeros")
    largest = np.abs(expected).argmax()
    ratio, offset = actual[largest] / expected[largest], actual[0] - expected[0]
    is_multiple = np.all(np.abs(actual - ratio * expected) <= 4 * limits)
    if abs(ratio - 1) > _LEAST_RATIO_FROM_ONE and is_multiple:
        return Observation(_NAMED_RATIOS.get(f"{ratio:.4g}", "seen.multiple"), value=f"{ratio:.4g}")
    if abs(offset) > limits[0] and np.all(np.abs(actual - expected - offset) <= _OFFSET_TOLERANCE):
        key = "seen.too-large" if offset > 0 else "seen.too-small"
        return Observation(key, value=f"{abs(offset):.4g}")
    return _region([np.abs(got - wanted) > limit for wanted, got, limit in pairs])


def _region(masks: Sequence[NDArray[Any]]) -> Observation | None:
    if min(mask.ndim for mask in masks) < 2 or not any((~mask).any() for mask in masks):
        return None
    every, first, rest = slice(None), slice(None, -1), slice(1, None)
    right_elsewhere = {
        "seen.last-column": (every, first),
        "seen.last-row": (first, every),
        "seen.first-column": (every, rest),
        "seen.first-row": (rest, every),
        "seen.last-lines": (first, first),
        "seen.first-lines": (rest, rest),
        "seen.border": (slice(1, -1), slice(1, -1)),
    }
    for key, (rows, columns) in right_elsewhere.items():
        inner = [mask[..., rows, columns] for mask in masks]
        if any(region.size for region in inner) and not any(region.any() for region in inner):
            return Observation(key)
    return None
