"""From the shape of a case to its arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from convgrader.authoring import Array, Values, strided_view

from .windows import Pair


def pair(value: int | Pair) -> Pair:
    return (value, value) if isinstance(value, int) else value


@dataclass
class Layer:
    """Everything that a shape can set. An exercise uses the fields that it has a place for."""

    image: int | Pair = 4
    kernel: int | Pair = 3
    stride: int | Pair = 1
    padding: int | Pair = 1
    dilation: int | Pair = 1
    batch: int = 2
    channels: int = 2
    filters: int = 2
    groups: int = 1
    steps: int = 2
    dtype: str = "float64"
    view: bool = False
    scale: float = 1
    defaults: bool = False  # leave out the arguments that have a default

    def x(self, values: Values, *leading: int) -> Array:
        return self.signal(values, (*leading, *pair(self.image)))

    def signal(self, values: Values, shape: Sequence[int]) -> Array:
        real = self.dtype == "float64"
        x = self._scaled(values.reals(shape)) if real else values.integers(shape, self.dtype)
        return strided_view(x) if self.view else x

    def w(self, values: Values, *leading: int) -> Array:
        return self._scaled(self.weights(values, (*leading, *pair(self.kernel))))

    def _scaled(self, array: Array) -> Array:
        return array if self.scale == 1 else array * self.scale

    def weights(self, values: Values, shape: Sequence[int]) -> Array:
        return values.reals(shape) if self.dtype == "float64" else values.fractions(shape)

    def output(self, padded: bool) -> Pair:
        padding = self.padding if padded else 0
        return _output(self.image, self.kernel, self.stride, padding, self.dilation)


@cache
def _output(*settings: int | Pair) -> Pair:
    rows, columns = [
        (n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, s, p, d in zip(*map(pair, settings))
    ]
    return rows, columns


def image_and_kernel(values: Values, **shape: Any) -> tuple[Array, Array]:
    layer = Layer(**shape)
    return layer.x(values), layer.w(values)
