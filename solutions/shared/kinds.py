"""The kinds of case that the array exercises share.

Each kind departs from its baseline in one way, and "mixed" departs in several. The fixed shapes
cover all that the random ones can reach, which is why a score does not depend on the seed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from convgrader.authoring import Array, Rng, Shape, Shapes, Values, strided_view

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
        settings = (
            self.image,
            self.kernel,
            self.stride,
            self.padding if padded else 0,
            self.dilation,
        )
        rows, columns = [
            (n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, s, p, d in zip(*map(pair, settings))
        ]
        return rows, columns


def between(rng: Rng, low: int, high: int) -> int:
    return low + int(rng.random() * (high - low + 1))


def unequal(rng: Rng, low: int, high: int) -> Pair:
    first, second = between(rng, low, high), between(rng, low, high - 1)
    return first, second + (second >= first)


def one_of(rng: Rng, *choices: Any) -> Any:
    return choices[between(rng, 0, len(choices) - 1)]


def depths(rng: Rng) -> dict[str, int]:
    return one_of(rng, {}, {"channels": 3}, {"filters": 3}, {"batch": 3})  # type: ignore[no-any-return]


def fixed(*shapes: Shape) -> list[Shape]:
    """Make each depth the largest in turn, so that none can stand in for another."""
    turns: list[Shape] = [{}, {"channels": 3}, {"filters": 3}, {"batch": 3}]
    return [{**turns[i % len(turns)], **shape} for i, shape in enumerate(shapes)]


def common(kernel: int, small: int) -> dict[str, Shapes]:
    """The kinds that leave the kernel alone. `small` is the side of the smallest image."""
    sides = [small, small + 1, small + 2, small + 1]

    def side(rng: Rng, **more: Any) -> Shape:
        return {"image": between(rng, small, small + 2), "kernel": kernel, **depths(rng), **more}

    def squares(*extras: Shape) -> list[Shape]:
        return fixed(*[{"image": n, "kernel": kernel, **e} for n, e in zip(sides, extras)])

    wide, tall = (small, small + 1), (small + 1, small)
    images = [wide, tall, (small, small + 3), (small + 3, small)]
    whole, tiny = {"dtype": "int64"}, {"dtype": "uint8"}
    return {
        "baseline": Shapes(squares({}, {}, {}, {}), side),
        "non-square": Shapes(
            squares(*[{"image": image} for image in images]),
            lambda rng: side(rng, image=unequal(rng, small, small + 2)),
        ),
        "single": Shapes(
            squares(
                {"batch": 1, "channels": 1, "filters": 1},
                {"channels": 1},
                {"filters": 1},
                {"batch": 1},
            ),
            lambda rng: side(rng, **{one_of(rng, "batch", "channels", "filters"): 1}),
            count=1,
        ),
        "integer-image": Shapes(
            squares(whole, tiny, whole, tiny),
            lambda rng: side(rng, **one_of(rng, whole, tiny)),
            count=1,
        ),
        "view": Shapes(squares({"view": True}, {"view": True}), lambda r: side(r, view=True), 1),
        "huge": Shapes(squares({"scale": 1e12}, {"scale": 1e12}), lambda r: side(r, scale=1e12), 1),
    }


def _anything(rng: Rng) -> Shape:
    storage = one_of(rng, {}, {"dtype": "int64"}, {"dtype": "uint8"}, {"view": True})
    return {"image": unequal(rng, 4, 6), "kernel": unequal(rng, 1, 4), **depths(rng), **storage}


# A mistake that fails any other kind must fail "mixed" on these shapes, not on a lucky draw.
_MIXED: list[Shape] = [
    {"image": (3, 4), "kernel": (2, 3), "dtype": "int64"},
    {"image": (4, 3), "kernel": (3, 2), "view": True},
    {"image": (4, 6), "kernel": (4, 1), "dtype": "uint8"},
    {"image": (6, 4), "kernel": (1, 4)},
    {"image": (5, 6), "kernel": (2, 4)},
    {"image": (6, 5), "kernel": (4, 3), "dtype": "uint8", "view": True},
]

_KERNEL_SHAPES = Shapes(
    fixed(
        {"image": 4, "kernel": (1, 3)},
        {"image": 4, "kernel": (3, 1)},
        {"image": 5, "kernel": (3, 5)},
        {"image": 5, "kernel": (5, 3)},
    ),
    lambda rng: {"image": between(rng, 4, 5), "kernel": one_of(rng, (1, 3), (3, 1))},
    count=1,
)

UNPADDED = {
    **common(kernel=3, small=4),
    "even-kernel": Shapes(
        fixed({"image": 3, "kernel": 2}, {"image": 4, "kernel": 2}, {"image": 5, "kernel": 4}),
        lambda rng: {"image": between(rng, 5, 6), "kernel": one_of(rng, 2, 4)},
        count=1,
    ),
    "non-square-kernel": _KERNEL_SHAPES,
    "kernel-extremes": Shapes(
        fixed(
            {"image": 3, "kernel": 3},
            {"image": 3, "kernel": 1},
            {"image": 6, "kernel": 5},
            {"image": 5, "kernel": 5},
            {"image": 1, "kernel": 1},
        )
    ),
    "mixed": Shapes(fixed(*_MIXED), _anything),
}

POINTWISE = {
    **common(kernel=1, small=2),
    "mixed": Shapes(
        fixed(
            {"image": (1, 3), "dtype": "int64"},
            {"image": (3, 1), "view": True},
            {"image": (2, 4), "dtype": "uint8", "channels": 1},
            {"image": (4, 3), "filters": 1, "channels": 4},
            {"image": 1, "filters": 4},
            {"image": (3, 4), "dtype": "uint8", "view": True},
        ),
        lambda rng: {**_anything(rng), "image": unequal(rng, 2, 4)},
    ),
}

_WITH_A_REMAINDER = [{"image": 4, "stride": 2}, {"image": 5, "stride": 3}]

PADDED = {
    **common(kernel=3, small=2),
    "no-padding": Shapes(
        fixed(
            {"image": 4, "padding": 0},
            {"image": 3, "padding": 0},
            {"image": 5, "padding": 0, "defaults": True},
        ),
        lambda rng: {"image": between(rng, 4, 5), "padding": 0, **depths(rng)},
        count=1,
    ),
    "wide-padding": Shapes(
        [{"image": 2, "padding": 2}, {"image": 3, "padding": 2}, {"image": 2, "padding": 3}],
        lambda rng: {"image": between(rng, 2, 3), "padding": 2, **depths(rng)},
        count=1,
    ),
    "stride": Shapes(
        fixed({"image": 3, "stride": 2}, {"image": 4, "stride": 3}, {"image": 5, "stride": 2}),
        lambda rng: {"image": (n := between(rng, 3, 5)), "stride": n - 1, **depths(rng)},
        count=1,
    ),
    "stride-remainder": Shapes(
        fixed(
            {"image": 6, "stride": 3},
            {"image": 4, "stride": 2},
            {"image": 5, "stride": 3},
            {"image": 4, "stride": 2},
        ),
        lambda rng: {**one_of(rng, *_WITH_A_REMAINDER), **depths(rng)},
        count=1,
    ),
    "kernel-sizes": Shapes(
        fixed(
            {"image": 2, "kernel": 2},
            {"image": 2, "kernel": 1},
            {"image": 4, "kernel": 5},
            {"image": 2, "kernel": 4},
        ),
        lambda rng: {"image": between(rng, 3, 4), "kernel": one_of(rng, 1, 2, 4)},
        count=1,
    ),
    "non-square-kernel": Shapes(
        [{**shape, "image": side} for shape, side in zip(_KERNEL_SHAPES.fixed, [2, 2, 4, 4])]
    ),
    "per-axis": Shapes(
        fixed(
            {"image": 3, "stride": (1, 2)},
            {"image": 3, "padding": (2, 1)},
            {"image": 5, "stride": (2, 1)},
            {"image": 3, "padding": (1, 2)},
        ),
        lambda rng: {"image": 5, "stride": one_of(rng, (1, 2), (2, 1), (2, 4))},
        count=1,
    ),
    "mixed": Shapes(
        fixed(
            *[
                {**shape, "stride": stride, "padding": padding}
                for shape, stride, padding in zip(_MIXED, [2, 1, 3, 2, 3, 2], [1, 0, 2, 0, 0, 2])
            ],
            {"image": (4, 5), "kernel": (3, 1), "stride": 3, "batch": 1, "channels": 1},
            {"image": (3, 2), "kernel": (2, 4), "padding": 2, "filters": 1},
            # With an output as large as the input, one mistake does not hide another.
            {"image": 2, "kernel": 1, "padding": 0},
            {"image": 2, "kernel": 5, "padding": 2},
        ),
        lambda r: {**_anything(r), "stride": between(r, 2, 3), "padding": between(r, 0, 2)},
    ),
}

EXAMPLE_IMAGE = np.array([[1.0, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]])
EXAMPLE_KERNEL = np.array([[1.0, 0], [0, -1]])


def image_and_kernel(values: Values, **shape: Any) -> tuple[Array, Array]:
    layer = Layer(**shape)
    return layer.x(values), layer.w(values)
