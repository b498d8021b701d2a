"""Arrays as grids of numbers, one for each plane that matters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..explained import Grid
from ..records import Index, Margins
from ..wording import Text, message
from .axes import Axes

_MOST_PLANES = 4
_MOST_LINES = 10
_NO_MARGINS = (0, 0), (0, 0)


def number(value: float) -> str:
    return f"{value + 0.0:.6g}"


@dataclass
class Picture:
    name: Text
    array: NDArray[Any]
    axes: Axes
    focus: Collection[Index] = ()  # these are drawn, whatever else is left out
    used: Collection[Index] = ()
    read: Collection[Index] = ()
    wrong: Collection[Index] = ()
    padding: Margins = _NO_MARGINS

    def planes(self) -> list[Index]:
        every = list(np.ndindex(*(self.array.shape[axis] for axis in self.axes.depth)))
        marked = {self._plane_of(index) for index in self.focus}
        if len(every) <= _MOST_PLANES:
            return every
        return sorted(marked)[: 2 * _MOST_PLANES] or every[:_MOST_PLANES]

    def grids(self) -> list[Grid]:
        return [self.grid(plane) for plane in self.planes()] if self.array.size else []

    def grid(self, plane: Index) -> Grid:
        moved = self.array.transpose(*self.axes.depth, *self.axes.plane)
        values = np.atleast_2d(moved[plane]).astype(float)
        where = [
            message("grid.plane", self.axes.names[axis], at)
            for axis, at in zip(self.axes.depth, plane)
            if self.array.shape[axis] > 1  # the only image, or the only channel, needs no number
        ]
        focus = self._cells(self.focus, plane) or [(0, 0)]
        spans = [_span(length, cells) for length, cells in zip(values.shape, zip(*focus))]
        names = ["", *(self.axes.names[axis] for axis in self.axes.plane)][-2:]
        for span, length, name in zip(spans, values.shape, names):
            if len(span) < length:
                where.append(message("grid.span", name, span.start, span.stop - 1))
        (top, bottom), (left, right) = ((span.start, span.stop) for span in spans)

        def shown(indices: Collection[Index]) -> tuple[tuple[int, int], ...]:
            cells = self._cells(indices, plane)
            return tuple((r - top, c - left) for r, c in cells if r in spans[0] and c in spans[1])

        rows = tuple(tuple(map(number, row)) for row in values[top:bottom, left:right].tolist())
        label = message("grid.label", self.name, where) if where else self.name
        padding = self.padding if max(values.shape) <= _MOST_LINES else _NO_MARGINS
        return Grid(label, rows, shown(self.wrong), shown(self.used), shown(self.read), padding)

    def _plane_of(self, index: Index) -> Index:
        return tuple(index[axis] for axis in self.axes.depth)

    def _cells(self, indices: Collection[Index], plane: Index) -> list[tuple[int, int]]:
        within = [index for index in sorted(indices) if self._plane_of(index) == plane]
        cells = [(0, 0, *(index[axis] for axis in self.axes.plane)) for index in within]
        return [(cell[-2], cell[-1]) for cell in cells]


def _span(length: int, focus: Collection[int]) -> range:
    """Return the lines to draw: all that are in focus, and their neighbours up to the limit."""
    count = min(length, max(_MOST_LINES, max(focus) - min(focus) + 1))
    start = max(0, max(focus) + 1 - count)
    return range(start, start + count)


def side_by_side(expected: Picture, actual: Picture) -> list[Grid]:
    """Return the grids of both pictures, in pairs of the same plane if their planes match."""
    depths = [[each.array.shape[axis] for axis in each.axes.depth] for each in (expected, actual)]
    if depths[0] != depths[1] or not (expected.array.size and actual.array.size):
        return [*expected.grids(), *actual.grids()]
    pairs = [(expected.grid(plane), actual.grid(plane)) for plane in expected.planes()]
    return [grid for left, right in pairs for grid in (left, replace(right, is_beside=True))]
