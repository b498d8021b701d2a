"""Values and indices as short pieces of Python, which read the same in every language."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..tensors import is_view_of_a_tensor

_MOST_ITEMS = 6
_SHORT_ROWS = [(length,) for length in range(13)]


class Glimpse(NamedTuple):
    form: str  # such as "{}.shape", where {} stands for the variable
    text: str
    dtype: str = ""  # of an array that does not hold floats


def glimpse(value: Any) -> Glimpse | None:
    """Return what is worth showing of a value. Looking at it runs no code of the student's."""
    if type(value) is np.ndarray and value.dtype.kind == "i" and value.shape in _SHORT_ROWS:
        entries = f"{_kind_of(value)}({value.tolist()})"  # they are likely to be indices
        return Glimpse("{}", entries, value.dtype.name)
    if type(value) is np.ndarray:
        # PyTorch refuses to mix its two kinds of float, so there the difference matters.
        is_usual = value.dtype == float if is_view_of_a_tensor(value) else value.dtype.kind == "f"
        return Glimpse("{}.shape", str(value.shape), "" if is_usual else value.dtype.name)
    if (text := _literal(value)) is not None:
        return Glimpse("{}", text)
    if type(value) in (list, tuple):
        return Glimpse("len({})", str(len(value)))
    return None


def _kind_of(array: object) -> str:
    return "tensor" if is_view_of_a_tensor(array) else "array"


def _literal(value: Any, depth: int = 0) -> str | None:
    kind = type(value)
    if kind is int:
        return str(value) if abs(value) < 10**15 else None
    if kind in (float, np.float64, np.float32):
        text = f"{value + 0.0:.6g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if value is None or kind in (bool, np.bool_) or issubclass(kind, np.integer):
        return str(value)
    if kind is slice:
        return index_as_code(value)
    if kind is range or (kind is str and len(value) < 60):
        return repr(value)
    if kind in (list, tuple) and len(value) <= _MOST_ITEMS and depth < 2:
        items = [_literal(each, depth + 1) for each in value]
        if None not in items:
            text = ", ".join(map(str, items))
            return f"[{text}]" if kind is list else f"({text}{',' if len(items) == 1 else ''})"
    return None


def number_as_code(value: Any) -> str:
    return f"{float(value) + 0.0:.6g}"


def index_as_code(index: Any) -> str:
    """Return an index as it would be typed with numbers, such as `0, 1:4`."""
    if type(index) is tuple:
        return ", ".join(map(index_as_code, index)) or "()"
    if type(index) is slice:
        ends = [index.start, index.stop] + ([] if index.step is None else [index.step])
        return ":".join("" if each is None else index_as_code(each) for each in ends)
    if type(index) is np.ndarray:
        return _literal(index.tolist()) or f"{_kind_of(index)}(\N{HORIZONTAL ELLIPSIS})"
    return "..." if index is Ellipsis else _literal(index) or "?"


def in_turn(every: list[str], beside: Collection[list[str]] = ()) -> str:
    """Return the values in the order in which they came. Of a long run, repeats are left out.

    A cycle is shown once only if the runs `beside` it have it too, so that they stay in step.
    """
    cycles = [n for n in range(2, _MOST_ITEMS + 1) if all(_repeats(e, n) for e in (every, *beside))]
    shown = every[:1] if _repeats(every, 1) else every[: min(cycles, default=len(every))]
    if len(shown) > _MOST_ITEMS:
        changes = [value for value, _ in groupby(every)]
        shown = list(dict.fromkeys(every))
        is_total = any("." in each for each in every)  # its repeats matter, unlike an index's
        if is_total or len(shown) > _MOST_ITEMS or not _repeats(changes, len(shown)):
            shown = [*every[: _MOST_ITEMS - 2], "\N{HORIZONTAL ELLIPSIS}", every[-1]]
    return ", ".join(shown)


def _repeats(run: list[str], length: int) -> bool:
    """Return True if the run is its first `length` values, over and over."""
    return run == run[:length] * (len(run) // length)


def equations(seen: Iterable[tuple[str, Glimpse | None]]) -> list[str]:
    """Return a text such as `i = 0, 1, 2` or `y.shape = (2, 2)` for each variable."""
    texts: dict[str, list[str]] = {}
    for label, each in seen:
        if each:
            texts.setdefault(each.form.format(label), []).append(each.text)
            if each.dtype:
                texts.setdefault(f"{label}.dtype", []).append(each.dtype)
    return [f"{left} = {in_turn(right, texts.values())}" for left, right in texts.items()]
