"""Is a returned value right? In order: type, exact shape, finiteness, values."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..records import Case, Outcome, Suite
from ..running.wire import Opaque
from ..wording import Message, Text, message

RELATIVE_TOLERANCE = 1e-5
"""Of the summed magnitudes of the terms. Adding n terms in float32 errs by at most 6e-8 * n of
that sum, so this admits 160 terms at worst, and still rejects results rounded to two decimals."""

MismatchKind = Literal[
    "parts", "type", "shape", "finite", "values", "behaviour", "no-error", "no-value", "changed"
]


@dataclass(frozen=True)
class Mismatch:
    kind: MismatchKind
    message: Text = field(compare=False)
    verdict: str = ""  # tells one complaint of a course's judge from another


Mismatches = tuple["Mismatch | None", ...]
"""One entry for each separately scored part; None where the part is right."""


def describe(value: Any) -> Text:
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, np.ndarray):
        return message("value.array", str(value.shape))
    if isinstance(value, (list, tuple)) and (
        len(value) > 8 or set(map(type, value)) - {int, float}
    ):
        return message(f"value.{type(value).__name__}", len(value))
    if isinstance(value, dict):
        return message("value.dict", repr(list(value))[:80])
    return message("value.plain", repr(value)[:80])


def as_array(value: Any) -> NDArray[Any] | None:
    """Return an array or a nested list of real numbers as an array, and anything else as None."""
    if isinstance(value, (list, tuple)):
        try:
            value = np.array(value)
        except (ValueError, OverflowError):
            return None
    return value if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" else None


def has_fractions(array: NDArray[Any] | None) -> bool:
    return array is not None and bool(np.any(array.astype(float) % 1))


def split(value: Any, count: int) -> list[Any] | None:
    """Return the `count` separately scored parts of a result, or None if it lacks them."""
    if count == 1:
        return [value]
    return _items(value, count)


def _items(value: Any, count: int) -> list[Any] | None:
    if isinstance(value, np.ndarray) and value.ndim:
        value = list(value) if value.ndim > 1 else value.tolist()
    return list(value) if isinstance(value, (list, tuple)) and len(value) == count else None


def tolerance(expected: Any, magnitude: float) -> float:
    sizes = np.abs(expected).ravel()
    size = max(magnitude, float(sizes[sizes.argmax()]) if sizes.size else 0)
    return RELATIVE_TOLERANCE * (size or 1.0)


def compare(expected: Any, actual: Any, magnitude: Callable[[], float]) -> Mismatch | None:
    if isinstance(expected, np.ndarray):
        return _compare_arrays(expected, actual, magnitude)
    if isinstance(expected, (list, tuple)):
        items = _items(actual, len(expected))
        if items is None:
            return Mismatch("type", _contrast(expected, actual))
        for wanted, item in zip(expected, items):
            if mismatch := compare(wanted, item, magnitude):
                if isinstance(wanted, np.ndarray):
                    return mismatch
                is_a_float = type(wanted) is int and type(item) is float
                key = "wrong.floats" if is_a_float else "wrong.value"
                whole = message(key, describe(expected), describe(tuple(items)))
                return Mismatch("type" if mismatch.kind == "type" else "values", whole)
        return None
    if isinstance(expected, dict):
        return _compare_by_key(expected, actual, magnitude)
    if isinstance(actual, np.ndarray) and actual.ndim == 0:
        actual = actual.item()
    if type(expected) is float and type(actual) in (int, float):
        close = abs(actual - expected) <= tolerance(expected, magnitude())
        return None if close else Mismatch("values", _contrast(expected, actual))
    if type(expected) is int and type(actual) is float:
        return Mismatch("type", message("wrong.float", expected, actual))
    if type(actual) is not type(expected) or isinstance(expected, Opaque):
        return Mismatch("type", _contrast(expected, actual))
    return None if actual == expected else Mismatch("values", _contrast(expected, actual))


def _compare_by_key(
    expected: dict[str, Any], actual: Any, magnitude: Callable[[], float]
) -> Mismatch | None:
    if not isinstance(actual, dict) or actual.keys() != expected.keys():
        return Mismatch("type", _contrast(expected, actual))
    for key, wanted in expected.items():
        if mismatch := compare(wanted, actual[key], magnitude):
            return Mismatch(mismatch.kind, message("wrong.at-key", key, mismatch.message))
    return None


def _contrast(expected: Any, actual: Any) -> Message:
    return message("wrong.value", describe(expected), describe(actual))


def _compare_arrays(
    expected: NDArray[Any], actual: Any, magnitude: Callable[[], float]
) -> Mismatch | None:
    array = np.array(float(actual)) if type(actual) in (int, float) else as_array(actual)
    if array is None:
        return Mismatch("type", _contrast(expected, actual))
    if array.shape != expected.shape:
        return Mismatch("shape", message("wrong.shape", str(expected.shape), str(array.shape)))
    if not array.size:
        return None
    wanted = expected.ravel().astype(float, copy=False)
    errors = array.ravel() - wanted
    # Nearly every answer is right, and this proves it in a third of the time.
    if errors.dot(errors) * array.size < RELATIVE_TOLERANCE**2 * wanted.dot(wanted):
        return None
    errors = np.abs(errors)
    worst = errors[errors.argmax()]
    if not math.isfinite(worst):
        return Mismatch("finite", message("wrong.not-finite"))
    # The magnitude costs a call of the reference, and can only widen the tolerance.
    if worst <= tolerance(wanted, 0) or worst <= (limit := tolerance(wanted, magnitude())):
        return None
    count = np.count_nonzero(errors > limit)
    # An entry within the tolerance may still look different where it is printed.
    is_clear = count == np.count_nonzero(errors > limit / 1000)
    key = "wrong.values" if is_clear else "wrong.values-at-least"
    return Mismatch("values", message(key, count, array.size))


def parts_asked_for(suite: Suite, case: Case) -> list[bool]:
    """Return, for each part of the result, whether the case asks for it.

    A scenario that stops before the backward pass, for example, asks for no gradient.
    """
    values = split(case.expected.value, len(suite.parts)) if len(suite.parts) > 1 else None
    return [each is not None for each in values or suite.parts]


def mismatches(suite: Suite, case: Case, outcome: Outcome, expected: Outcome) -> Mismatches:
    """Return how each part of `outcome` differs from the reference's or a mistake's `expected`."""
    found = _mismatches(suite, case, outcome, expected)
    if len(found) == 1 or not any(found):
        return found
    return tuple(
        each if is_asked else None for each, is_asked in zip(found, parts_asked_for(suite, case))
    )


def _mismatches(suite: Suite, case: Case, outcome: Outcome, expected: Outcome) -> Mismatches:
    count = len(suite.parts)
    if expected.ending == "raised":
        if outcome.ending == "raised" and expected.errors[0] in outcome.errors:
            return (None,) * count
        if outcome.ending == "returned":
            accepted = message("wrong.no-error", expected.errors[0], describe(outcome.value))
            return (Mismatch("no-error", accepted),) * count
    if outcome.ending != "returned":
        return (Mismatch("no-value", how_it_ended(outcome)),) * count
    wanted, actual = split(expected.value, count), split(outcome.value, count)
    if wanted is not None and actual is not None:
        magnitudes = [partial(_magnitude, suite, case, part) for part in range(count)]
        found = tuple(map(compare, wanted, actual, magnitudes))
        # The rows of one array pass for the parts only if they have the parts' shapes.
        is_one_array = count > 1 and isinstance(outcome.value, np.ndarray)
        if not (is_one_array and all(each and each.kind in ("type", "shape") for each in found)):
            return found
    others = message("wrong.parts", count, list(suite.parts), describe(outcome.value))
    return (Mismatch("parts", others),) * count


def _magnitude(suite: Suite, case: Case, part: int) -> float:
    return suite.oracle.magnitudes(case)[part]


def how_it_ended(outcome: Outcome) -> Text:
    """Return a sentence on the error that a call raised, or on why it was stopped."""
    if outcome.ending != "raised":
        return outcome.message
    if isinstance(outcome.message, Message):
        return message("wrong.refused", outcome.errors[0], outcome.message)
    return message("wrong.raised", error_of(outcome))


def error_of(outcome: Outcome) -> str:
    """Return the error as Python prints it."""
    return f"{outcome.errors[0]}: {outcome.error_text}".removesuffix(": ")


def judge_case(suite: Suite, case: Case, outcome: Outcome) -> Mismatches:
    """Return what is wrong with each part of `outcome`, with None for a part that is right."""
    behaviour = suite.judges.get(case.criterion)
    if behaviour is None or outcome.ending != "returned":
        return mismatches(suite, case, outcome, case.expected)
    if not (verdict := behaviour(outcome.value, *case.arguments)):
        return (None,) * len(suite.parts)
    complaint, _, *complaint_id = verdict
    mismatch = Mismatch("behaviour", complaint, "".join(complaint_id) or complaint)
    return (mismatch,) * len(suite.parts)
