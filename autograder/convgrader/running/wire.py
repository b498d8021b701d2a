"""Plain values as JSON: the only form in which anything leaves student code."""

import math
import numbers
from binascii import a2b_base64, b2a_base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..wording import printable, say

_DTYPES = {np.dtype(f"<{code}").str: np.dtype(f"<{code}") for code in "?bBhHiIqQefd"}
_MOST_AXES = 12
_MAX_DEPTH = 10
_MAX_ENTRIES = 100_000
_LONGEST_TEXT = 200
_MAX_INTEGER = 10**300  # still converts to a float
_TOO_LARGE = say("value.too-large", _MAX_ENTRIES)


class WireError(ValueError):
    """The data is not something that `encode` could have written."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data. It equals no expected value."""

    description: str


def strided_view(array: NDArray[Any]) -> NDArray[Any]:
    """The same values as a view that is contiguous in no order."""
    spaced = np.full([2 * length for length in reversed(array.shape)], 77, array.dtype)
    view: NDArray[Any] = spaced[(slice(None, None, 2),) * array.ndim].T
    view[...] = array
    return view


def plain(value: Any) -> Any:
    """A trusted value as it would arrive from student code."""
    arrays = value if type(value) is tuple else [value]
    return value if all(type(each) is np.ndarray for each in arrays) else decode(encode(value))


def require_sendable(value: Any) -> None:
    """Raises WireError unless all of `value` would arrive."""
    pending, room = [(value, 0)], _MAX_ENTRIES
    while pending:
        item, depth = pending.pop()
        is_array = (
            type(item) is np.ndarray and item.dtype.kind in "biuf" and item.ndim <= _MOST_AXES
        )
        room -= item.size if is_array else 1
        if room < 0 or depth > _MAX_DEPTH:
            raise WireError(_TOO_LARGE)
        if isinstance(item, (list, tuple)):
            pending += [(each, depth + 1) for each in item]
        elif _has_names(item):
            pending += [(each, depth + 1) for each in item.values()]
        elif not is_array and type(sent := encode(item)) is dict and "opaque" in sent:
            raise WireError(sent["opaque"])


def _has_names(value: Any) -> bool:
    return isinstance(value, dict) and all(
        type(k) is str and len(k) <= _LONGEST_TEXT for k in value
    )


def encode(value: object, keep_layout: bool = False) -> Any:
    """Reduce any value to JSON. Subclasses lose their methods, so none can claim to be equal."""
    return _encode(value, keep_layout, 0, [_MAX_ENTRIES])


def _encode(value: Any, keep_layout: bool, depth: int, room: list[int]) -> Any:
    room[0] -= value.size if isinstance(value, np.ndarray) else 1
    if depth > _MAX_DEPTH or room[0] < 0:
        return {"opaque": _TOO_LARGE}
    if isinstance(value, np.ndarray):
        array = np.asarray(value)
        if array.ndim > _MOST_AXES:
            return {"opaque": say("value.axes", array.ndim)}
        if array.dtype.str not in _DTYPES:
            if array.dtype.kind == "O":
                return _encode(array.tolist(), keep_layout, depth + 1, room)
            if array.dtype.kind not in "iuf":
                return {"opaque": say("value.dtype", array.dtype.name)}
            array = array.astype("<f8" if array.dtype.kind == "f" else "<i8")
        data = b2a_base64(array.tobytes(), newline=False).decode()
        view = keep_layout and not array.flags.c_contiguous
        return {"array": [array.dtype.str, array.shape, data, view]}
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, (list, tuple)):
        if len(value) > room[0]:
            return {"opaque": _TOO_LARGE}
        items = [_encode(item, keep_layout, depth + 1, room) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if _has_names(value):
        if len(value) > room[0]:
            return {"opaque": _TOO_LARGE}
        return {"dict": {k: _encode(v, keep_layout, depth + 1, room) for k, v in value.items()}}
    if isinstance(value, str):
        is_short = len(value) <= _LONGEST_TEXT
        return str(value[:]) if is_short else {"opaque": say("value.text", _LONGEST_TEXT)}
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < _MAX_INTEGER else {"opaque": say("value.integer")}
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    return {"opaque": say("value.object", type(value).__name__)}


def decode(data: Any, depth: int = 0) -> Any:
    """The inverse of `encode`. Safe on any JSON: it raises WireError or gives plain data."""
    kind = type(data)
    if depth > _MAX_DEPTH + 1 or (kind is int and abs(data) >= _MAX_INTEGER):
        raise WireError("the value is too large")
    if kind is dict:
        if "array" in data:
            return _decode_array(data["array"])
        if type(data.get("tuple")) is list:
            return tuple([decode(item, depth + 1) for item in data["tuple"]])
        if type(data.get("dict")) is dict:
            return {decode(key): decode(item, depth + 1) for key, item in data["dict"].items()}
        if type(data.get("opaque")) is str:
            return Opaque(printable(data["opaque"][:100]))
        raise WireError("unknown kind of value")
    if kind is list:
        return [decode(item, depth + 1) for item in data]
    # JSON can spell half of a character, which no file could then hold.
    return data.encode(errors="backslashreplace").decode() if kind is str else data


def _decode_array(fields: Any) -> NDArray[Any]:
    try:
        dtype, shape, data, view = fields
        if len(shape) > _MOST_AXES:
            raise ValueError("too many axes")
        # An empty array may claim any other lengths, and code that loops over them would hang.
        if min(shape, default=0) < 0 or math.prod([n or 1 for n in shape]) > _MAX_ENTRIES:
            raise ValueError("impossible shape")
        array = np.frombuffer(a2b_base64(data), _DTYPES[dtype]).reshape(shape)
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        raise WireError(f"malformed array: {error}") from None
    # A view takes 2**ndim times the memory.
    return strided_view(array) if view is True and 0 < array.ndim <= 6 else array.copy()
