"""Mistakes that look the same in many exercises."""

from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Any

from convgrader.authoring import Array, Mistakes

from .stages import Right

_FLOAT_FOR_A_SIZE = (
    r"'(numpy\.)?float(64)?' object cannot be interpreted as an integer"
    r"|`pad_width` must be of integral type|slice indices must be integers"
    r"|^only integers, slices"
    # As PyTorch words it.
    r"|must be (tuple of ints|int), (not|but found element of type) float"
    r"|type must be tuple of ints,but got float"
)


def add_image_mistakes(
    mistakes: Mistakes, *exercises: str, controls: Sequence[str] = (), square: bool = True
) -> None:
    """Register what any exercise on images can get wrong.

    `controls` are the criteria with square kernels of other sizes: if those fail as well, the
    cause of a failure on a non-square kernel may be its size.
    """
    mistakes.variant("mutates-input", *exercises)(_clears_its_argument)
    mistakes.error("float-size", *exercises, message=_FLOAT_FOR_A_SIZE)
    mistakes.pattern(
        "integer-truncation",
        *exercises,
        fails=["integer-image"],
        passes=["baseline"],
        spoils=["mixed"],
        unless=["result-clipped", "result-rounded"],
        whole_numbers=True,
    )
    if square:
        add_square_pattern(mistakes, *exercises, fails="non-square")
    if controls:
        add_square_pattern(mistakes, *exercises, fails="non-square-kernel", controls=controls)


def add_square_pattern(
    mistakes: Mistakes, *exercises: str, fails: str, controls: Sequence[str] = ()
) -> None:
    mistakes.pattern(
        "assumes-square",
        *exercises,
        fails=[fails],
        passes=["baseline", *controls],
        spoils=["mixed", "worked-example"],
        unless=["transposed-kernel"],
    )


def add_swaps(mistakes: Mistakes, exercise: str, count: int) -> None:
    """Each other order of an exercise's `count` results."""
    for order in list(permutations(range(count)))[1:]:
        label = f"results-swapped/{''.join(map(str, order))}"
        mistakes.variant(label, exercise)(partial(_in_another_order, order))


def _in_another_order(order: Sequence[int], right: Right, *arguments: Any) -> tuple[Any, ...]:
    results = right(*arguments)
    return tuple(results[each] for each in order)


def _clears_its_argument(right: Right, first: Array, *rest: Any) -> Any:
    result = right(first.copy(), *rest)
    first[...] = 0
    return result


def as_floats(right: Right, *arguments: Any) -> Any:
    result = right(*arguments)
    return tuple(map(float, result)) if isinstance(result, tuple) else float(result)
