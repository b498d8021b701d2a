"""Cases: real layers."""

import math
from typing import Any

import numpy as np

from convgrader.authoring import Array, Examples, Exercise, Shapes, Values, strided_view

from ..shared.descriptions import (
    BATCH,
    BATCH_OF_MAPS,
    FILTERS,
    of_the_steps,
    on_each_side,
    padded,
    pooling,
    shrinking,
)
from ..shared.kinds import EXAMPLE_KERNEL, PADDED, common
from ..shared.layer import Layer, pair
from ..shared.shapes import fixed, unequal
from ..shared.windows import plane
from . import by_hand


def settings(layer: Layer) -> tuple[Any, ...]:
    return () if layer.defaults else tuple(map(pair, (layer.stride, layer.padding, layer.dilation)))


def unfolded(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    return layer.x(values, layer.batch, layer.channels), pair(layer.kernel), *settings(layer)


def folded(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    rows = layer.channels * math.prod(pair(layer.kernel))
    cols = values.reals((layer.batch, rows, math.prod(layer.output(padded=True))))
    x_shape = (layer.batch, layer.channels, *pair(layer.image))
    return cols, x_shape, pair(layer.kernel), *settings(layer)


def convolved(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x = layer.x(values, layer.batch, layer.channels * layer.groups)
    w = layer.w(values, layer.filters * layer.groups, layer.channels)
    groups = () if layer.defaults else (layer.groups,)
    return x, w, values.reals([len(w)]), *settings(layer), *groups


def pooled(values: Values, entries: str = "distinct", **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**{"stride": shape["kernel"], **shape})
    size = (layer.batch, layer.channels, *pair(layer.image))
    count = math.prod(size[2:])
    # Distinct by whole numbers, so that no rounding creates a tie or breaks one.
    ranks = values.rng.random((*size[:2], count)).argsort().reshape(size) + 1
    if entries == "ties":
        ranks = ranks % 2 + 1
        ranks[-1, -1, -1, -1] = 3  # else, by chance, all windows could have one maximum
    lowered = {"negative": count + 1, "from-zero": 1}.get(entries, 0)
    x: Array = (ranks - lowered).astype(layer.dtype)
    if layer.dtype == "float64" and not values.simple:
        x = x * (0.3 + values.rng.random())
    return strided_view(x) if layer.view else x, pair(layer.kernel), pair(layer.stride)


def routed(values: Values, entries: str = "distinct", **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**{"stride": shape["kernel"], **shape})
    dy = layer.weights(values, (layer.batch, layer.channels, *layer.output(padded=False)))
    return dy, *pooled(values, entries, **shape)


ONE_EACH = {"batch": 1, "channels": 1, "filters": 1}
LAYERS = {
    **PADDED,
    "dilation": Shapes(
        fixed({"image": 5, "dilation": 2}, {"image": 5, "dilation": 3}, {"image": 4, "dilation": 2})
    ),
    "per-axis": Shapes(
        [
            *PADDED["per-axis"].fixed,
            {"image": 3, "dilation": (1, 2)},
            {"image": 3, "dilation": (2, 1)},
        ]
    ),
    "groups": Shapes(
        [
            {"image": 2, "groups": 2, "channels": 1, "filters": 1},
            {"image": 2, "groups": 2, "filters": 3},
            {"image": 2, "groups": 3, "filters": 1},
            {"image": 2, "groups": 3, "channels": 1},
        ]
    ),
    "mixed": Shapes(
        [
            *PADDED["mixed"].fixed[:4],
            {"image": (5, 6), "kernel": (2, 3), "dilation": (3, 2), "stride": (1, 2), "groups": 2},
            {"image": (6, 4), "kernel": (3, 1), "dilation": (2, 1), "padding": (0, 2), **ONE_EACH},
            {"image": (4, 6), "kernel": 2, "dilation": 2, "stride": (3, 2), "padding": (2, 0)},
        ],
        lambda rng: {
            "image": unequal(rng, 5, 6),
            "kernel": unequal(rng, 1, 3),
            "stride": unequal(rng, 1, 3),
            "padding": unequal(rng, 0, 2),
            "dilation": unequal(rng, 1, 2),
        },
        count=1,
    ),
}


def pools(*shapes: tuple[Any, Any, Any], entries: str = "distinct") -> Shapes:
    """Return the kind that has these (image, kernel, stride)."""
    listed = [dict(zip(("image", "kernel", "stride"), each), entries=entries) for each in shapes]
    return Shapes(fixed(*listed))


def evenly(kind: Shapes, **more: Any) -> Shapes:
    """A common kind with its sides doubled, so that 2x2 windows tile the image."""

    def double(shape: Any) -> dict[str, Any]:
        height, width = pair(shape["image"])
        return {**shape, "image": (2 * height, 2 * width), **more}

    return Shapes([double(shape) for shape in kind.fixed])


COMMON = common(kernel=2, small=1)
POOLING = {
    **{name: evenly(kind) for name, kind in COMMON.items()},
    "integer-image": evenly(COMMON["integer-image"], entries="from-zero"),
    "baseline": pools((4, 2, 2), (6, 3, 3), (6, 2, 2), (2, 1, 1)),
    "non-square-kernel": pools((4, (1, 2), (1, 2)), (4, (2, 1), (2, 1)), (6, (2, 3), (2, 3))),
    "stride-remainder": pools((5, 2, 2), (5, 3, 3)),
    "other-strides": pools((3, 2, 1), (5, 3, 2), (5, 2, 3)),
    "negative": pools((4, 2, 2), (3, 3, 3), entries="negative"),
    "ties": pools((4, 2, 2), (6, 3, 3), entries="ties"),
    "mixed": Shapes(
        fixed(
            {"image": (3, 5), "kernel": (2, 3), "stride": (1, 2), "entries": "ties"},
            {"image": (5, 4), "kernel": (3, 2), "stride": (2, 1), "entries": "negative"},
            {"image": (6, 5), "kernel": (3, 2), "stride": (2, 2), "dtype": "uint8"},
            {"image": (5, 6), "kernel": (3, 3), "stride": (1, 2), "view": True},
            {"image": (6, 6), "kernel": (2, 3), "stride": (3, 1), "entries": "ties"},
            {"image": (2, 4), "kernel": (2, 2), "stride": (2, 1)},
        )
    ),
}

NINE = np.arange(1.0, 10).reshape(1, 1, 3, 3)
POOLED = np.array([[[[1.0, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 2]]]])
UPSTREAM = np.array([[[[1.0, 2], [3, 4]]]])

COLUMNS = "image row column"
MAP_SHRINKING = shrinking("batch", "channels")

EXERCISES = {
    "im2col": Exercise(
        make=unfolded,
        by_hand=by_hand.IM2COL,
        sums=True,
        axes={"x": BATCH, "result": COLUMNS},
        padding=lambda x, kernel, stride, padding, dilation: on_each_side(padding),
        conditions=lambda x, *geometry: of_the_steps(plane(x), *geometry),
        smaller=MAP_SHRINKING,
        criteria={"worked-example": Examples([(NINE, (2, 2))]), **LAYERS},
    ),
    "col2im": Exercise(
        make=folded,
        by_hand=by_hand.COL2IM,
        sums=True,
        axes={"cols": COLUMNS, "result": BATCH},
        conditions=lambda cols, x_shape, *geometry: of_the_steps(x_shape[2:], *geometry),
        smaller=MAP_SHRINKING,
        criteria={"worked-example": Examples([(np.ones((1, 4, 4)), NINE.shape, (2, 2))]), **LAYERS},
    ),
    "conv2d": Exercise(
        make=convolved,
        by_hand=by_hand.CONV2D,
        sums=True,
        axes={"x": BATCH, "w": FILTERS, "b": "filter", "result": BATCH_OF_MAPS},
        padding=lambda x, w, b, stride, padding, *others: on_each_side(padding),
        conditions=lambda x, w, b, *steps: (
            {"several-groups": steps[-1] > 1} | padded(x, w, *steps[:-1])
        ),
        smaller=shrinking("batch", "channels", "filters"),
        criteria={
            "worked-example": Examples([(NINE, EXAMPLE_KERNEL[None, None], np.ones(1))]),
            **LAYERS,
        },
    ),
    "maxpool_forward": Exercise(
        make=pooled,
        by_hand=by_hand.MAXPOOL_FORWARD,
        axes={"x": BATCH, "result": BATCH},
        conditions=pooling,
        smaller=MAP_SHRINKING,
        criteria={"worked-example": Examples([(POOLED, (2, 2), (2, 2))]), **POOLING},
    ),
    "maxpool_backward": Exercise(
        make=routed,
        by_hand=by_hand.MAXPOOL_BACKWARD,
        axes={"dy": BATCH, "x": BATCH, "result": BATCH},
        conditions=lambda dy, *layer: pooling(*layer),
        smaller=MAP_SHRINKING,
        criteria={"worked-example": Examples([(UPSTREAM, POOLED, (2, 2), (2, 2))]), **POOLING},
    ),
}
