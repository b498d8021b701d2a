"""Cases: channels."""

from typing import Any

import numpy as np

from convgrader.authoring import Array, Examples, Exercise, Rng, Shape, Shapes, Values

from ..shared.by_hand import ONE_OUTPUT_OF_A_LAYER
from ..shared.descriptions import (
    BATCH,
    BATCH_OF_MAPS,
    FILTERS,
    IMAGE,
    MAPS,
    PLANE,
    on_each_side,
    padded,
    shrinking,
    unpadded,
)
from ..shared.kinds import PADDED, POINTWISE, UNPADDED
from ..shared.layer import Layer
from ..shared.shapes import between, unequal
from . import by_hand


def multi_in(values: Values, **shape: Any) -> tuple[Array, Array]:
    layer = Layer(**shape)
    return layer.x(values, layer.channels), layer.w(values, layer.channels)


def multi_out(values: Values, **shape: Any) -> tuple[Array, Array]:
    layer = Layer(**shape)
    return layer.x(values, layer.channels), layer.w(values, layer.filters, layer.channels)


def pointwise(values: Values, **shape: Any) -> tuple[Array, ...]:
    x, w = multi_out(values, **{**shape, "kernel": 1})
    return x, w, values.reals([len(w)])


def batched(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x = layer.x(values, layer.batch, layer.channels)
    w, b = layer.w(values, layer.filters, layer.channels), values.reals([layer.filters])
    return (x, w, b) if layer.defaults else (x, w, b, layer.stride, layer.padding)


def sizes(values: Values, w_shape: tuple[int, ...], output: tuple[int, int]) -> tuple[Any, ...]:
    return (w_shape, *output)


def any_square(rng: Rng) -> Shape:
    k, side = between(rng, 1, 7), between(rng, 2, 16)
    return {"w_shape": (*unequal(rng, 1, 64), k, k), "output": (side, side)}


def any_oblong(rng: Rng) -> Shape:
    return {"w_shape": (*unequal(rng, 1, 64), *unequal(rng, 1, 7)), "output": unequal(rng, 1, 16)}


# The handout's example gives shapes alone; any values serve.
EXAMPLE = np.arange(300.0).reshape(3, 10, 10) % 7, np.arange(108.0).reshape(4, 3, 3, 3) % 5 - 2

EXERCISES = {
    "corr2d_multi_in": Exercise(
        make=multi_in,
        by_hand=by_hand.MULTI_IN,
        sums=True,
        axes={"x": IMAGE, "k": IMAGE, "result": PLANE},
        conditions=unpadded,
        smaller=shrinking("channels", small_kernel=True),
        criteria={
            **UNPADDED,
            "single": Shapes([{"image": 4, "channels": 1}, {"image": 5, "channels": 1}]),
        },
    ),
    "corr2d_multi_in_out": Exercise(
        make=multi_out,
        by_hand=by_hand.MULTI_IN_OUT,
        sums=True,
        axes={"x": IMAGE, "w": FILTERS, "result": MAPS},
        conditions=unpadded,
        smaller=shrinking("channels", "filters", small_kernel=True),
        criteria={"worked-example": Examples([EXAMPLE]), **UNPADDED},
    ),
    "conv1x1": Exercise(
        make=pointwise,
        by_hand=by_hand.CONV1X1,
        sums=True,
        axes={"x": IMAGE, "w": FILTERS, "b": "filter", "result": MAPS},
        conditions=unpadded,
        smaller=shrinking("channels", "filters"),
        criteria=POINTWISE,
    ),
    "conv2d_forward": Exercise(
        make=batched,
        by_hand=ONE_OUTPUT_OF_A_LAYER,
        sums=True,
        axes={"x": BATCH, "w": FILTERS, "b": "filter", "result": BATCH_OF_MAPS},
        padding=lambda x, w, b, stride, padding: on_each_side(padding),
        conditions=lambda x, w, b, *steps: padded(x, w, *steps),
        smaller=shrinking("batch", "channels", "filters"),
        criteria=PADDED,
    ),
    "count_operations": Exercise(
        make=sizes,
        by_hand=by_hand.COUNT_OPERATIONS,
        conditions=lambda w_shape, height, width: {
            "kernel-not-square": w_shape[2] != w_shape[3],
            "output-not-square": height != width,
        },
        criteria={
            "worked-example": Examples([((4, 3, 3, 3), 8, 8)]),
            "baseline": Shapes(
                [
                    {"w_shape": (3, 2, 2, 2), "output": (5, 5)},
                    {"w_shape": (2, 5, 3, 3), "output": (1, 1)},
                    {"w_shape": (4, 1, 1, 1), "output": (3, 3)},
                ],
                any_square,
            ),
            "non-square": Shapes(
                [
                    {"w_shape": (3, 2, 2, 2), "output": (4, 5)},
                    {"w_shape": (3, 2, 1, 3), "output": (4, 4)},
                    {"w_shape": (2, 4, 5, 3), "output": (7, 2)},
                ],
                any_oblong,
            ),
        },
    ),
}
