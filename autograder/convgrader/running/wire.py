"""Plain values as JSON and bytes: the only form in which anything leaves student code."""

import math
import numbers
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..wording import MESSAGES, Message, Text, message, printable
from .tensors import is_tensor, numbers_of

_DTYPES = {np.dtype(f"<{code}").str: np.dtype(f"<{code}") for code in "?bBhHiIqQefd"}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_MOST_AXES = 12
_MOST_VIEW_AXES = 6  # a view takes 2**ndim times the memory
_DEEPEST_MESSAGE, _MOST_LISTED = 2, 12  # messages within a message, and items in one value
_MAX_DEPTH = 10
_MAX_ENTRIES = 100_000
_LONGEST_TEXT = 200
_MAX_INTEGER = 10**300  # still converts to a float
_TOO_LARGE = message("value.too-large", _MAX_ENTRIES)


class WireError(ValueError):
    """The data is not something that `encode` could have written."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data. It equals no expected value."""

    description: Text


def strided_view(array: NDArray[Any]) -> NDArray[Any]:
    """Return the same values as a view that is contiguous in no order."""
    spaced = np.full([2 * length for length in reversed(array.shape)], 77, array.dtype)
    view: NDArray[Any] = spaced[(slice(None, None, 2),) * array.ndim].T
    view[...] = array
    return view


def plain(value: Any) -> Any:
    """Return a trusted value as it would arrive from student code."""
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
        raise WireError(decode_text(sent["opaque"]))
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
    """Encode a trusted value for a request, which can hold bytes as they are."""
    return _encode(value, 0, [_MAX_ENTRIES], True, bytes)


def encode(value: object, keep_layout: bool = False, tail: list[bytes] | None = None) -> Any:
    """Reduce any value to JSON. Subclasses lose their methods, so none can claim to be equal.

    The arrays' bytes are added to `tail`, if there is one, and the JSON has only their lengths.
    """

    def carry(raw: bytes) -> str | int:
        if tail is None:
            return b2a_base64(raw, newline=False).decode()
        tail.append(raw)
        return len(raw)

    return _encode(value, 0, [_MAX_ENTRIES], keep_layout, carry)


def encode_text(text: Any) -> Any:
    """Reduce a text, or one of a message's values, to JSON."""
    if isinstance(text, Message):
        return {"id": text.id, "values": {k: encode_text(v) for k, v in text.values.items()}}
    return [encode_text(each) for each in text] if type(text) is tuple else text


def decode_text(data: Any, limit: int = 400) -> Text:
    """Undo `encode_text`. On any JSON, it returns a text or raises WireError."""
    if type(data) is str:
        return printable(data[:limit])[:limit]
    try:
        str(found := _decode_message(data, 0))  # so that it cannot fail on a page
    except (KeyError, TypeError, ValueError, OverflowError):
        raise WireError("malformed text") from None
    return found


def _decode_message(data: Any, depth: int) -> Message:
    def value_of(item: Any) -> Any:
        if type(item) is dict and depth < _DEEPEST_MESSAGE:
            return _decode_message(item, depth + 1)
        if type(item) not in (int, float, str):
            raise TypeError
        return item

    given = [data["values"][name] for name in MESSAGES[data["id"]][0]]
    lists = [
        [*map(value_of, each[:_MOST_LISTED])] if type(each) is list else value_of(each)
        for each in given
    ]
    return message(data["id"], *lists)


def _opaque(description: Text) -> dict[str, Any]:
    return {"opaque": encode_text(description)}


def _encode(
    value: Any, depth: int, room: list[int], keep_layout: bool, carry: Callable[[bytes], object]
) -> Any:
    room[0] -= value.size if isinstance(value, np.ndarray) else 1
    if depth > _MAX_DEPTH or room[0] < 0:
        return _opaque(_TOO_LARGE)
    if isinstance(value, np.ndarray):
        array = np.asarray(value)
        if array.ndim > _MOST_AXES:
            return _opaque(message("value.axes", array.ndim))
        if array.dtype not in _CODES:
            if array.dtype.kind == "O" and array.tolist() is not None:
                return _encode(array.tolist(), depth + 1, room, keep_layout, carry)
            if array.dtype.kind not in "iuf":
                return _opaque(message("value.dtype", array.dtype.name))
            array = array.astype("<f8" if array.dtype.kind == "f" else "<i8")
        data = carry(array.tobytes())
        view = keep_layout and not array.flags.c_contiguous
        return {"array": [_CODES[array.dtype], array.shape, data, view]}
    if _is_itself(value):
        return value
    if isinstance(value, (list, tuple)):
        if len(value) > room[0]:
            return _opaque(_TOO_LARGE)
        items = [_encode(item, depth + 1, room, keep_layout, carry) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if _has_names(value):
        if len(value) > room[0]:
            return _opaque(_TOO_LARGE)
        return {
            "dict": {k: _encode(v, depth + 1, room, keep_layout, carry) for k, v in value.items()}
        }
    if isinstance(value, str):
        is_short = len(value) <= _LONGEST_TEXT
        return str(value[:]) if is_short else _opaque(message("value.text", _LONGEST_TEXT))
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < _MAX_INTEGER else _opaque(message("value.integer"))
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Opaque):
        return _opaque(value.description)
    if is_tensor(value) and (entries := numbers_of(value)) is not None:
        return _encode(entries, depth, room, keep_layout, carry)
    return _opaque(message("value.object", type(value).__name__))


def decode(data: Any, tail: BytesIO | None = None, depth: int = 0) -> Any:
    """Undo `encode`. On any JSON, it returns plain data or raises WireError."""
    kind = type(data)
    if depth > _MAX_DEPTH + 1 or (kind is int and abs(data) >= _MAX_INTEGER):
        raise WireError("the value is too large")
    if kind is dict:
        if "array" in data:
            return _decode_array(data["array"], tail)
        if type(data.get("tuple")) is list:
            return tuple([decode(item, tail, depth + 1) for item in data["tuple"]])
        if type(data.get("dict")) is dict:
            return {
                decode(key): decode(item, tail, depth + 1) for key, item in data["dict"].items()
            }
        if "opaque" in data:
            return Opaque(decode_text(data["opaque"], 100))
        raise WireError("unknown kind of value")
    if kind is list:
        return [decode(item, tail, depth + 1) for item in data]
    # JSON can spell half of a character, which no file could then hold.
    return data.encode(errors="backslashreplace").decode() if kind is str else data


def _decode_array(fields: Any, tail: BytesIO | None) -> NDArray[Any]:
    try:
        dtype, shape, data, view = fields
        if len(shape) > _MOST_AXES:
            raise ValueError("too many axes")
        if type(data) is str:
            data = a2b_base64(data)
        raw = tail.read(data) if tail and type(data) is int else data
        array = np.frombuffer(raw, _DTYPES[dtype]).reshape(shape)
        # An empty array may claim any other lengths, and code that loops over them would hang.
        claimed = array.size or math.prod(filter(None, shape))
        if claimed > _MAX_ENTRIES or array.shape != tuple(shape):  # reshape also takes a -1
            raise ValueError("impossible shape")
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        raise WireError(f"malformed array: {error}") from None
    is_view = view is True and 0 < array.ndim <= _MOST_VIEW_AXES
    return strided_view(array) if is_view else array.copy()
