"""Saying what was seen, where no known mistake fits. Every sentence is true of all the cases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compare import as_array, split, tolerance
from .scoring import Trial
from .suite import Case, Suite

_NUMPY_1 = {
    r"only 0-dimensional arrays can be converted|only length-1 arrays can be converted": (
        "NumPy 2 does not turn a one-element array into a number. Take the element out with "
        ".item(), or sum the array. (An array with more elements never was a number.)"
    ),
    r"`np\.\w+` was removed": "that name was removed from NumPy.",
}


def numpy_version_note(trials: Sequence[Trial]) -> str | None:
    for message in dict.fromkeys(trial.outcome.message for trial in trials if trial.failed):
        for pattern, advice in _NUMPY_1.items():
            if re.search(pattern, message):
                lead = "This code may have been written for NumPy 1, but it runs on NumPy 2: "
                return lead + advice
    return None


def observe(suite: Suite, trials: Sequence[Trial], wrong: Sequence[Trial]) -> list[str]:
    """Describe the `wrong` trials, in contrast to those that passed."""
    right = [trial for trial in trials if not trial.failed]
    with np.errstate(all="ignore"):
        found = [*_parts(suite, trials), *_condition(suite, right, wrong), *_endings(wrong)]
        for part, name in enumerate(suite.parts):
            pairs = _array_pairs(suite, wrong, part)
            prefix = f"In {name}, " if name else ""
            sentence = _shape_trend(pairs) or _value_trend(pairs)
            if sentence:
                found.append(prefix + sentence if name else sentence[0].upper() + sentence[1:])
    return found


def _parts(suite: Suite, trials: Sequence[Trial]) -> Iterator[str]:
    wrong = [name for i, name in enumerate(suite.parts) if any(t.faults[i] for t in trials)]
    right = [name for name in suite.parts if name not in wrong]
    if right and wrong:
        verbs = ["is" if len(names) == 1 else "are" for names in (right, wrong)]
        yield f"{' and '.join(right)} {verbs[0]} right, {' and '.join(wrong)} {verbs[1]} not."


def _facts(suite: Suite, case: Case) -> Iterator[str]:
    for name, value in {**suite.defaults, **dict(zip(suite.parameters, case.arguments))}.items():
        if type(value) is int:
            yield f"{name} > 0" if value > 0 else f"{name} is 0"
            if value in (1, 2):
                yield f"{name} is {value}"
            yield f"{name} > 1" if value > 1 else f"{name} < 2"
            yield f"{name} is odd" if value % 2 else f"{name} is even"
        elif isinstance(value, tuple) and len(value) == 2:
            yield f"{name} is {value}"
            if value[0] == value[1]:
                yield f"both entries of {name} are equal"
        elif isinstance(value, list):
            yield f"{name} has {'one entry' if len(value) == 1 else 'several entries'}"
        elif isinstance(value, np.ndarray):
            yield f"{name} holds {'floats' if value.dtype.kind == 'f' else 'integers'}"
            if value.flags.c_contiguous:
                yield f"{name} is contiguous in memory"
            if value.ndim >= 2:
                rows, columns = value.shape[-2:]
                if rows == columns:
                    yield f"{name} is square"
                    yield f"{name} is {rows}x{columns}"
                if rows % 2 and columns % 2:
                    yield f"the height and width of {name} are odd"
            for axis, length in enumerate(value.shape):
                yield f"{name}.shape[{axis}] {'is 1' if length == 1 else '> 1'}"


def _condition(suite: Suite, right: Sequence[Trial], wrong: Sequence[Trial]) -> Iterator[str]:
    if not right:
        return
    if all(trial.case.example for trial in right):
        yield "Right on the worked example only. Does the code rely on its particular numbers?"
        return
    if all(trial.case.expected.ending == "raised" for trial in wrong):
        error = wrong[0].case.expected.errors[0]
        yield f"Right whenever the arguments are valid, but some invalid ones raise no {error}."
        return
    excluded = {fact for trial in wrong for fact in _facts(suite, trial.case)}
    counts: dict[str, int] = {}
    for trial in right:
        for fact in _facts(suite, trial.case):
            if fact not in excluded:
                counts[fact] = counts.get(fact, 0) + 1
    best = max(counts, key=counts.__getitem__, default="")
    # A condition that covers few of the successes is more likely an accident than the cause.
    if counts.get(best, 0) >= max(3, 0.7 * len(right)):
        yield f"Right whenever {best}."


def _endings(wrong: Sequence[Trial]) -> Iterator[str]:
    errors = {trial.outcome.errors[0] if trial.outcome.errors else "" for trial in wrong}
    if len(errors) == 1 and "" not in errors:
        yield f"Every failing case raises {errors.pop()}."


_Pair = tuple[NDArray[Any], NDArray[Any], float]


def _array_pairs(suite: Suite, wrong: Sequence[Trial], part: int) -> list[_Pair]:
    """(expected, actual, tolerance) of every failure in `part`; none unless all are numbers."""
    pairs = []
    for trial in wrong:
        if trial.faults[part] is None:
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


def _shape_trend(pairs: Sequence[_Pair]) -> str | None:
    shapes = [(expected.shape, actual.shape) for expected, actual, _ in pairs]
    if not shapes or any(wanted == got for wanted, got in shapes):
        return None
    if all(len(wanted) != len(got) for wanted, got in shapes):
        flat = all(
            expected.size == actual.size and np.allclose(expected.flat, actual.flat, 0, limit)
            for expected, actual, limit in pairs
        )
        return ("the values are right, but " if flat else "") + "the number of axes is wrong."
    if all(sorted(wanted) == sorted(got) for wanted, got in shapes):
        return "the axes have the right lengths in the wrong order."
    return "every failing result has the wrong shape."


def _value_trend(pairs: Sequence[_Pair]) -> str | None:
    if len(pairs) < 2 or any(expected.shape != actual.shape for expected, actual, _ in pairs):
        return None
    expected = np.concatenate([pair[0].ravel() for pair in pairs])
    actual = np.concatenate([pair[1].ravel() for pair in pairs])
    limits = np.concatenate([np.full(pair[0].size, pair[2]) for pair in pairs])
    if not actual.any():
        return "every failing result is all zeros."
    largest = np.abs(expected).argmax()
    ratio, offset = actual[largest] / expected[largest], actual[0] - expected[0]
    if abs(ratio - 1) > 1e-3 and np.all(np.abs(actual - ratio * expected) <= 4 * limits):
        words = {"2": "twice", "0.5": "half", "-1": "the negative of"}
        factor = words.get(f"{ratio:.4g}", f"{ratio:.4g} times")
        return f"every value is {factor} the expected one."
    if abs(offset) > limits[0] and np.all(np.abs(actual - expected - offset) <= 1e-6):
        return (
            f"every wrong value is too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}."
        )
    return _region([np.abs(got - wanted) > limit for wanted, got, limit in pairs])


def _region(masks: Sequence[NDArray[Any]]) -> str | None:
    if min(mask.ndim for mask in masks) < 2 or not any((~mask).any() for mask in masks):
        return None
    every, first, rest = slice(None), slice(None, -1), slice(1, None)
    right_elsewhere = {
        "only the last column is wrong.": (every, first),
        "only the last row is wrong.": (first, every),
        "only the first column is wrong.": (every, rest),
        "only the first row is wrong.": (rest, every),
        "only the last row and the last column are wrong.": (first, first),
        "only the first row and the first column are wrong.": (rest, rest),
        "only the border is wrong.": (slice(1, -1), slice(1, -1)),
    }
    for sentence, (rows, columns) in right_elsewhere.items():
        inner = [mask[..., rows, columns] for mask in masks]
        if any(region.size for region in inner) and not any(region.any() for region in inner):
            return sentence
    return None
