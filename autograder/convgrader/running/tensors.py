"""The boundary between the cases, which are NumPy's, and an answer that works with PyTorch.

Each conversion shares memory, so a change to an argument shows on both sides. The grader's own
process never imports PyTorch.
"""

import sys
import weakref
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class _View(NamedTuple):
    array: NDArray[Any]
    layout: tuple[Any, ...]  # of the tensor, which a method such as `unsqueeze_` changes in place


_views: dict[int, _View] = {}  # by the id of each tensor, for as long as that lives
_wholes: dict[int, NDArray[Any] | None] = {}  # what each view is a part of, by the view's id


def is_tensor(value: object) -> bool:
    # Where PyTorch is forbidden, the module of that name has no such entry.
    kind = getattr(sys.modules.get("torch"), "__dict__", {}).get("Tensor")
    return kind is not None and isinstance(value, kind)


def numbers_of(tensor: Any) -> NDArray[Any] | None:
    """Return a tensor's entries, or None if it has none to read, as inside `torch.vmap`."""
    try:
        dense = tensor.to_dense() if str(tensor.layout) != "torch.strided" else tensor
        readable = dense.float() if str(dense.dtype) == "torch.bfloat16" else dense
        array: NDArray[Any] = readable.numpy(force=True)
    except (RuntimeError, TypeError):
        return None
    return array


def view_of(tensor: Any) -> Any:
    """Return the same array each time for the same tensor, or the tensor if it cannot be read."""
    if (array := numbers_of(tensor)) is None:
        return tensor
    layout, known = (array.ctypes.data, array.shape, array.strides), _views.get(id(tensor))
    if known and known.layout == layout:
        return known.array
    if not known:
        weakref.finalize(tensor, _views.pop, id(tensor))
    whole = None if tensor._base is None else view_of(tensor._base)
    _views[id(tensor)], _wholes[id(array)] = _View(array, layout), whole
    weakref.finalize(array, _wholes.pop, id(array))
    return array


def is_view_of_a_tensor(value: object) -> bool:
    return id(value) in _wholes


def whole_of(array: NDArray[Any]) -> Any:
    """Return what an array is a part of, or None if it has memory of its own."""
    return _wholes.get(id(array), array.base)


def as_tensors(value: Any) -> Any:
    """Return the value with a tensor in place of each array in it."""
    return _converted(value, lambda each: type(each) is np.ndarray, _tensor_of)


def as_arrays(value: Any) -> Any:
    """Return the value with an array in place of each tensor in it."""
    return _converted(value, is_tensor, view_of)


def _tensor_of(array: NDArray[Any]) -> Any:
    is_shareable = array.flags.writeable and min(array.strides, default=0) >= 0
    return import_module("torch").from_numpy(array if is_shareable else array.copy())


def _converted(value: Any, is_wanted: Callable[[Any], bool], convert: Callable[[Any], Any]) -> Any:
    """Return the value with each wanted item in it converted, or itself if it has none."""
    if is_wanted(value):
        return convert(value)
    if type(value) not in (list, tuple, dict):
        return value
    old = list(value.values()) if type(value) is dict else value
    new = [_converted(each, is_wanted, convert) for each in old]
    if all(one is other for one, other in zip(old, new)):
        return value
    return dict(zip(value, new)) if type(value) is dict else type(value)(new)


class ForArrays:
    """Lets a scenario, which is written for NumPy, use a function, class or object for tensors."""

    def __init__(self, target: Any) -> None:
        vars(self)["_target"] = target

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        given = [_inward(each) for each in arguments]
        result = self._target(*given, **{key: _inward(each) for key, each in options.items()})
        return ForArrays(result) if isinstance(self._target, type) else as_arrays(result)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target, name)
        return ForArrays(value) if callable(value) else as_arrays(value)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._target, name, _inward(value))


def _inward(value: Any) -> Any:
    return value._target if isinstance(value, ForArrays) else as_tensors(value)
