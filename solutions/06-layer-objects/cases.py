"""Cases: fast layers, and layers as objects."""

from typing import Any

import numpy as np

from convgrader.authoring import Array, Examples, Exercise, Shape, Shapes, Values, Vectorised

from ..shared.by_hand import ONE_OUTPUT_OF_A_LAYER
from ..shared.descriptions import (
    BATCH,
    BATCH_OF_MAPS,
    FILTERS,
    IMAGE,
    PLANE,
    of_the_arrays,
    of_the_kernel,
    on_each_side,
    padded,
    shrinking,
    unpadded,
)
from ..shared.kinds import PADDED, UNPADDED, common
from ..shared.layer import Layer
from ..shared.shapes import between, fixed, unequal
from ..shared.windows import plane
from . import by_hand

DEPTHS = "batch", "channels", "filters"
# A loop over chunks of 16 runs 71 times along this, which counts as growth. With its padding it
# is just below 1,125 = 9 * 125, so a search for a fast FFT length ends at once.
LONG = 1121
ONE_PIXEL: Shape = {"batch": 1, "channels": 1, "filters": 1, "image": 1}


def batched(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x = layer.x(values, layer.batch, layer.channels)
    w, b = layer.w(values, layer.filters, layer.channels), values.reals([layer.filters])
    return (x, w, b) if layer.defaults else (x, w, b, layer.stride, layer.padding)


def transposed(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x = layer.x(values, layer.batch, layer.channels)
    w = layer.w(values, layer.channels, layer.filters)
    return (x, w) if layer.defaults else (x, w, layer.stride, layer.padding)


def separable(values: Values, **shape: Any) -> tuple[Array, ...]:
    layer = Layer(**shape)
    x, depthwise = layer.x(values, layer.batch, layer.channels), layer.w(values, layer.channels)
    return x, depthwise, values.reals([layer.filters, layer.channels])


def in_use(values: Values, calls: str = "forward backward", **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x, w, b, stride, padding = batched(values, **shape | {"defaults": False})
    dy = values.reals((layer.batch, layer.filters, *layer.output(padded=True)))
    return x, w, b, dy, stride, padding, calls


def of_the_stamps(x: Array, w: Array, stride: int, padding: int) -> dict[str, bool]:
    return {
        "stride-over-1": stride > 1,
        "no-padding": not padding,
        "some-padding": padding > 0,
        "padding-over-1": padding > 1,
        **of_the_kernel(plane(x), plane(w)),
        **of_the_arrays(x, w),
    }


def called(*sequences: str) -> Shapes:
    """Return the kind that has each sequence of calls, on a small plain layer."""
    return Shapes(fixed(*({"image": 2, "calls": calls} for calls in sequences)))


# The small case has the largest kernel, since a loop over its offsets is allowed.
GROWING = Vectorised(
    {"image": 2, "kernel": 3},
    [
        {**ONE_PIXEL, "batch": LONG},
        {**ONE_PIXEL, "channels": LONG, "kernel": 2},
        {**ONE_PIXEL, "filters": LONG, "kernel": 2},
        {**ONE_PIXEL, "image": (LONG, 1)},
        {**ONE_PIXEL, "image": (1, LONG), "kernel": (2, 3)},
        # These find a loop that only some settings reach. A loop over the phases of the stride
        # is allowed, so the stride stays small, and the kernel is smaller to make up for it.
        {"image": (104, 1), "kernel": 1, "padding": 0},
        {**ONE_PIXEL, "image": (LONG, 2), "stride": 2, "kernel": 2},
        {**ONE_PIXEL, "image": (2, LONG), "stride": 2, "kernel": 2},
    ],
)

TRANSPOSED: dict[str, Examples | Shapes] = {
    "worked-example": Examples(
        [(np.array([[[[1.0, 10]]]]), np.arange(1.0, 7).reshape(1, 1, 2, 3), 2, 0)]
    ),
    **common(kernel=3, small=2),
    "no-padding": Shapes(
        fixed(
            {"image": 2, "padding": 0},
            {"image": 1, "padding": 0},
            {"image": 3, "padding": 0, "defaults": True},
        )
    ),
    "wide-padding": Shapes(fixed({"image": 3, "padding": 2}, {"image": 6, "padding": 3})),
    "stride": Shapes(fixed({"image": 3, "stride": 2}, {"image": 2, "stride": 4})),
    "kernel-sizes": Shapes(
        fixed({"image": 3, "kernel": 2}, {"image": 4, "kernel": 1}, {"image": 2, "kernel": 5})
    ),
    "non-square-kernel": Shapes(
        fixed({"image": 4, "kernel": (1, 3)}, {"image": 4, "kernel": (3, 1)})
    ),
    "mixed": Shapes(
        fixed(
            {"image": (2, 3), "kernel": (3, 2), "stride": 2, "dtype": "int64"},
            {"image": (3, 2), "kernel": (2, 3), "padding": 0, "view": True},
            {"image": (3, 4), "kernel": (4, 1), "stride": 3, "padding": 2, "dtype": "uint8"},
            {"image": (4, 2), "kernel": (2, 4), "stride": 2, "padding": 0, "channels": 1},
            {"image": (1, 2), "kernel": (3, 2), "stride": 3, "batch": 1, "filters": 1},
        ),
        lambda r: {
            "image": unequal(r, 3, 4),
            "kernel": unequal(r, 2, 4),
            "stride": between(r, 1, 3),
        },
        count=1,
    ),
}

IN_USE = {
    "forward": Shapes(
        [
            {**shape, "calls": "forward"}
            for shape in [{"image": 2}, {"image": 3, "padding": 0}, *PADDED["mixed"].fixed[:4]]
        ]
    ),
    "baseline": PADDED["baseline"],
    "no-padding": PADDED["no-padding"],
    "stride": Shapes([*PADDED["stride"].fixed, *PADDED["stride-remainder"].fixed]),
    "mixed": PADDED["mixed"],
    "latest-input": called(
        "forward-on-other-images forward backward",
        "forward use-another-layer make-another-layer backward",
        "use-on-a-larger-batch forward backward",
        "use-on-a-smaller-batch forward backward",
    ),
    "accumulates": called(
        "forward backward backward",
        "forward backward forward backward",
        "forward backward-with-another-dy backward backward",
        "forward backward use-on-a-larger-batch forward backward",
        "forward backward use-another-layer read-dw-and-db",
    ),
    "zero-grad": called(
        "forward-on-other-images backward zero_grad forward backward",
        "forward backward zero_grad backward",
        "forward backward zero_grad read-dw-and-db",
        "zero_grad read-dw-and-db",
        "read-dw-and-db",
    ),
    "step": called(
        "forward backward step=0.25",
        "forward backward step=0.1 step=2",
        "forward backward step=0.5 forward",
        "forward backward step=0.5 read-dw-and-db",
        "forward backward step=0.5 zero_grad forward backward",
    ),
    "own-copies": called(
        "double-the-callers-w-and-b forward",
        "double-the-callers-w-and-b read-w-and-b",
        "make-another-layer read-w-and-b",
    ),
}

EXERCISES = {
    "conv2d_fast": Exercise(
        make=batched,
        by_hand=ONE_OUTPUT_OF_A_LAYER,
        sums=True,
        axes={"x": BATCH, "w": FILTERS, "b": "filter", "result": BATCH_OF_MAPS},
        padding=lambda x, w, b, stride, padding: on_each_side(padding),
        conditions=lambda x, w, b, *steps: padded(x, w, *steps),
        smaller=shrinking(*DEPTHS),
        criteria={"vectorised": GROWING, **PADDED},
    ),
    "conv_transpose2d": Exercise(
        make=transposed,
        by_hand=by_hand.CONV_TRANSPOSE2D,
        sums=True,
        axes={"x": BATCH, "w": f"channel filter {PLANE}", "result": BATCH_OF_MAPS},
        conditions=of_the_stamps,
        smaller=shrinking(*DEPTHS),
        criteria=TRANSPOSED,
    ),
    "separable_conv2d": Exercise(
        make=separable,
        by_hand=by_hand.SEPARABLE_CONV2D,
        sums=True,
        axes={
            "x": BATCH,
            "depthwise": IMAGE,
            "pointwise": "filter channel",
            "result": BATCH_OF_MAPS,
        },
        conditions=unpadded,
        smaller=shrinking(*DEPTHS, small_kernel=True),
        criteria=UNPADDED,
    ),
    "Conv2D": Exercise(
        scenario="use_layer",
        make=in_use,
        sums=True,
        axes={
            **dict.fromkeys(["x", "dx"], BATCH),
            **dict.fromkeys(["y", "dy"], BATCH_OF_MAPS),
            **dict.fromkeys(["w", "dw", "new_w"], FILTERS),
            **dict.fromkeys(["b", "db", "new_b"], "filter"),
        },
        padding=lambda x, w, b, dy, stride, padding, steps: on_each_side(padding),
        conditions=lambda x, w, b, dy, stride, padding, steps: padded(x, w, stride, padding),
        smaller=shrinking(*DEPTHS),
        criteria=IN_USE,
    ),
}
