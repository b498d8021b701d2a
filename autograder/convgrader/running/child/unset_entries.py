"""Making what `np.empty` leaves behind visible, in calls that never count."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..tensors import is_tensor, numbers_of
from . import pytorch

# A NaN with a mark of its own in its spare bits. Arithmetic passes the mark on.
_MARK, _SPARE_BITS = 0x5E7 << 32, 0xFFF << 32
_UNSET = np.array(0x7FF8 << 48 | _MARK, np.uint64).view(np.float64)[()]


def holds_unset_entries(array: NDArray[Any]) -> bool:
    """Return True if some of its entries come from ones that `np.empty` left unset."""
    values = array.astype(np.float64)
    return bool(np.any(values[np.isnan(values)].view(np.uint64) & _SPARE_BITS == _MARK))


@contextmanager
def unset_entries_as_nan() -> Iterator[None]:
    """Left-over memory can hold the arguments' own numbers, and would be read back as a sum."""
    makers: list[tuple[Any, str]] = [(np, "empty"), (np, "empty_like")]
    if pytorch.is_loaded():
        torch = sys.modules["torch"]
        makers += [(torch, "empty"), (torch, "empty_like"), (torch.Tensor, "new_empty")]
    originals = [getattr(owner, name) for owner, name in makers]
    for (owner, name), make in zip(makers, originals):
        setattr(owner, name, _filling(make))
    try:
        yield
    finally:
        for (owner, name), make in zip(makers, originals):
            setattr(owner, name, make)


def _filling(make: Callable[..., Any]) -> Callable[..., Any]:
    def filled(*arguments: Any, **options: Any) -> Any:
        made = make(*arguments, **options)
        array = numbers_of(made) if is_tensor(made) else made
        if array is not None and array.dtype.kind == "f":
            array.fill(_UNSET)
        return made

    return filled
