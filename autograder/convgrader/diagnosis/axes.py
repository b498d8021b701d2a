"""The names of an array's axes. Those called "row" and "column" make up its planes."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..records import Suite

RESULT = "result"
"""What a course calls the result of an exercise that has only one."""

_PLANE = ("row", "column")
_UNNAMED = ("stack", "block", "plane", *_PLANE)
USUAL_NAMES = ("position", "group", *_UNNAMED)
"""Those that axes get where the course names none."""


@dataclass(frozen=True)
class Axes:
    names: Sequence[str]

    @classmethod
    def of(cls, suite: Suite, name: str, ndim: int) -> "Axes":
        given = suite.axes.get(name or RESULT, ())
        if len(given) == ndim:
            return cls(given)
        more = ["group"] * (ndim - len(_UNNAMED))
        return cls(["position"] if ndim == 1 else [*more, *_UNNAMED[::-1][:ndim][::-1]])

    @property
    def plane(self) -> list[int]:
        """The axes that are drawn down and across; only the second for a 1-D array."""
        if set(_PLANE) <= set(self.names):
            return [self.names.index(name) for name in _PLANE]
        return list(range(len(self.names)))[-2:]

    @property
    def depth(self) -> list[int]:
        return [axis for axis in range(len(self.names)) if axis not in self.plane]
