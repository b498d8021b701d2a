"""Plain values as JSON and bytes: the only form in which anything leaves student code."""

import math
import numbers
from binascii import a2b_base64, b2a_base64
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..wording import printable, say

_DTYPES = {np.dtype(f"<{code}").str: np.dtype(f"<{code}") for code in "?bBhHiIqQefd"}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_REAL = np.dtype(float)
_MOST_AXES = 12
_MOST_VIEW_AXES = 6  # a view takes 2**ndim times the memory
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
    for each in value if type(value) is tuple else [value]:
        if type(each) is not np.ndarray and not _is_itself(each):
            return decode(encode(value))
    return value


def require_sendable(value: Any) -> None:
    """Raises WireError unless all of `value` would arrive."""
    if _entries_of(value, 0) > _MAX_ENTRIES:
        raise WireError(_TOO_LARGE)


def _entries_of(value: Any, depth: int) -> int:
    if depth > _MAX_DEPTH:
        raise WireError(_TOO_LARGE)
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.ndim <= _MOST_AXES:
        return value.size
    if isinstance(value, (list, tuple)):
        return 1 + sum([_entries_of(each, depth + 1) for each in value])
    if _is_itself(value):
        return 1
    if _has_names(value):
        return _entries_of([*value.values()], depth)
    if type(sent := encode(value)) is dict and "opaque" in sent:
        raise WireError(sent["opaque"])
    return 1


def _is_itself(value: Any) -> bool:
    """JSON holds it as it is."""
    kind = type(value)
    return abs(value) < _MAX_INTEGER if kind is int else value is None or kind in (bool, float)


def _has_names(value: Any) -> bool:
    return isinstance(value, dict) and all(
        type(k) is str and len(k) <= _LONGEST_TEXT for k in value
    )


def pack(value: Any) -> Any:
    """An argument, for a request. The commonest kinds go as tuples, which are far quicker."""
    kind = type(value)
    if kind is np.ndarray and (code := _CODES.get(value.dtype)) and value.ndim <= _MOST_VIEW_AXES:
        return value.shape, code, value.tobytes(), not value.flags.c_contiguous
    is_whole = kind is int or (kind is tuple and {*map(type, value)} <= {int})
    return (value,) if is_whole or kind is float else encode(value, keep_layout=True)


def unpack(data: Any) -> Any:
    if type(data) is not tuple:
        return decode(data)
    if len(data) == 1:
        return data[0]
    shape, code, raw, is_view = data
    array = np.ndarray(shape, _DTYPES[code], raw)
    return strided_view(array) if is_view else array.copy()


def encode(value: object, keep_layout: bool = False, tail: list[bytes] | None = None) -> Any:
    """Reduce any value to JSON. Subclasses lose their methods, so none can claim to be equal.

    The arrays' bytes are added to `tail`, if there is one, and the JSON has only their lengths.
    """
    if tail is not None and type(value) is tuple and (shapes := _shapes_of_reals(value)):
        tail += [each.tobytes() for each in value if each is not None]
        return {"reals": shapes}
    return _encode(value, 0, [_MAX_ENTRIES], keep_layout, tail)


def _shapes_of_reals(values: tuple[Any, ...]) -> list[tuple[int, ...] | None]:
    """Most tuples hold only `float64` arrays, and None for a part left out. They go as one."""
    shapes: list[tuple[int, ...] | None] = []
    entries = 1
    for each in values:
        is_real = type(each) is np.ndarray and each.dtype is _REAL
        if each is not None and not (is_real and each.size and each.ndim <= _MOST_AXES):
            return []
        shapes.append(each.shape if is_real else None)
        entries += each.size if is_real else 1
    return shapes if entries <= _MAX_ENTRIES else []


def _encode(
    value: Any, depth: int, room: list[int], keep_layout: bool, tail: list[bytes] | None
) -> Any:
    room[0] -= value.size if isinstance(value, np.ndarray) else 1
    if depth > _MAX_DEPTH or room[0] < 0:
        return {"opaque": _TOO_LARGE}
    if isinstance(value, np.ndarray):
        array = np.asarray(value)
        if array.ndim > _MOST_AXES:
            return {"opaque": say("value.axes", array.ndim)}
        if array.dtype not in _CODES:
            if array.dtype.kind == "O":
                return _encode(array.tolist(), depth + 1, room, keep_layout, tail)
            if array.dtype.kind not in "iuf":
                return {"opaque": say("value.dtype", array.dtype.name)}
            array = array.astype("<f8" if array.dtype.kind == "f" else "<i8")
        raw = array.tobytes()
        data = b2a_base64(raw, newline=False).decode() if tail is None else len(raw)
        if tail is not None:
            tail.append(raw)
        view = keep_layout and not array.flags.c_contiguous
        return {"array": [_CODES[array.dtype], array.shape, data, view]}
    if _is_itself(value):
        return value
    if isinstance(value, (list, tuple)):
        if len(value) > room[0]:
            return {"opaque": _TOO_LARGE}
        items = [_encode(item, depth + 1, room, keep_layout, tail) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if _has_names(value):
        if len(value) > room[0]:
            return {"opaque": _TOO_LARGE}
        return {
            "dict": {k: _encode(v, depth + 1, room, keep_layout, tail) for k, v in value.items()}
        }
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


def decode(data: Any, tail: BytesIO | None = None, depth: int = 0) -> Any:
    """The inverse of `encode`. Safe on any JSON: it raises WireError or gives plain data."""
    kind = type(data)
    if depth > _MAX_DEPTH + 1 or (kind is int and abs(data) >= _MAX_INTEGER):
        raise WireError("the value is too large")
    if kind is dict:
        if tail and type(shapes := data.get("reals")) is list:
            return tuple([None if each is None else _decode_reals(each, tail) for each in shapes])
        if "array" in data:
            return _decode_array(data["array"], tail)
        if type(data.get("tuple")) is list:
            return tuple([decode(item, tail, depth + 1) for item in data["tuple"]])
        if type(data.get("dict")) is dict:
            return {
                decode(key): decode(item, tail, depth + 1) for key, item in data["dict"].items()
            }
        if type(data.get("opaque")) is str:
            return Opaque(printable(data["opaque"][:100]))
        raise WireError("unknown kind of value")
    if kind is list:
        return [decode(item, tail, depth + 1) for item in data]
    # JSON can spell half of a character, which no file could then hold.
    return data.encode(errors="backslashreplace").decode() if kind is str else data


def _decode_reals(shape: Any, tail: BytesIO) -> NDArray[Any]:
    is_shape = type(shape) is list and len(shape) <= _MOST_AXES and {*map(type, shape)} <= {int}
    if not (is_shape and min(shape, default=1) > 0 and math.prod(shape) <= _MAX_ENTRIES):
        raise WireError("impossible shape")
    array = np.empty(shape)
    if tail.readinto(array.data) != array.nbytes:
        raise WireError("too few bytes")
    return array


def _decode_array(fields: Any, tail: BytesIO | None) -> NDArray[Any]:
    try:
        dtype, shape, data, view = fields
        if len(shape) > _MOST_AXES:
            raise ValueError("too many axes")
        raw = tail.read(data) if tail and type(data) is int else a2b_base64(data)
        array = np.frombuffer(raw, _DTYPES[dtype]).reshape(shape)
        # An empty array may claim any other lengths, and code that loops over them would hang.
        claimed = array.size or math.prod(filter(None, shape))
        if claimed > _MAX_ENTRIES or array.shape != tuple(shape):  # reshape also takes a -1
            raise ValueError("impossible shape")
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        raise WireError(f"malformed array: {error}") from None
    is_view = view is True and 0 < array.ndim <= _MOST_VIEW_AXES
    return strided_view(array) if is_view else array.copy()
