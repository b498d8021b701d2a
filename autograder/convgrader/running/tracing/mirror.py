"""Showing the tracer a NumPy view of each tensor, so that it follows both kinds in one way."""

from typing import Any

from ..tensors import is_tensor, view_of


class Mirror:
    """Gives the same object each time for the same value, since the tracer goes by identity."""

    def __init__(self) -> None:
        # By a value's id: the value, which so stays alive; its state; and what stands for it.
        self._known: dict[int, tuple[Any, object, Any]] = {}

    def __call__(self, value: Any) -> Any:
        """Return an array for a tensor, also within a tuple or a slice, and a number for 0 axes."""
        if (type(value).__module__, type(value).__name__) == ("torch", "Size"):
            return self._kept(value, None, tuple(value))
        if type(value) in (tuple, slice):
            parts = value if type(value) is tuple else (value.start, value.stop, value.step)
            images = tuple(map(self, parts))
            if (state := [*map(id, images)]) == [*map(id, parts)]:
                return value
            return self._kept(value, state, images if type(value) is tuple else slice(*images))
        if not is_tensor(value) or (view := view_of(value)) is value:
            return value
        if view.ndim:
            return self._kept(value, id(view), view)
        return self._kept(value, view.tobytes(), view[()])

    def _kept(self, value: Any, state: object, image: Any) -> Any:
        if id(value) not in self._known or self._known[id(value)][1] != state:
            self._known[id(value)] = value, state, image
        return self._known[id(value)][2]
