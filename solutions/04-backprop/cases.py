"""Cases: backpropagation."""

from dataclasses import replace
from typing import Any

import numpy as np

from convgrader.authoring import Array, Examples, Exercise, Shapes, Values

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
from ..shared.kinds import EXAMPLE_IMAGE, EXAMPLE_KERNEL, PADDED, POINTWISE, UNPADDED
from ..shared.layer import Layer
from ..shared.windows import correlate, plane, windows
from . import by_hand


def single(values: Values, **shape: Any) -> tuple[Array, ...]:
    layer = Layer(**shape)
    return values.reals(layer.output(padded=False)), layer.x(values), layer.w(values)


def pointwise(values: Values, **shape: Any) -> tuple[Array, ...]:
    layer = Layer(**{**shape, "kernel": 1})
    dy = values.reals((layer.filters, *layer.output(padded=False)))
    return dy, layer.x(values, layer.channels), layer.w(values, layer.filters, layer.channels)


def batched(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    dy = values.reals((layer.batch, layer.filters, *layer.output(padded=True)))
    x = layer.x(values, layer.batch, layer.channels)
    w = layer.w(values, layer.filters, layer.channels)
    return (dy, x, w) if layer.defaults else (dy, x, w, layer.stride, layer.padding)


def lesson(values: Values, **shape: Any) -> tuple[Any, ...]:
    layer = Layer(**shape)
    x, k0 = layer.x(values), layer.w(values)
    y = values.reals(layer.output(padded=False))
    # Stable, yet far from converged after a few steps, so that a wrong step size shows.
    lr = float(f"{0.2 / np.square(windows(x, plane(k0))).sum():.1g}")
    return x, y, k0, lr, layer.steps


STRIPES = np.tile([1.0, 1, 0, 0, 0, 0, 1, 1], (6, 1))
EDGES = correlate(STRIPES, np.array([[1.0, -1]]))
ONE_STEP = STRIPES, EDGES, np.zeros((1, 2)), 0.01, 1
# Code that stops once the loss is small fails here.
NEARLY_CONVERGED = STRIPES[:1], EDGES[:1], np.zeros((1, 2)), 0.18, 18
WEIGHTS = {"w": FILTERS, "dw": FILTERS, "db": "filter"}

EXERCISES = {
    "corr2d_backward": Exercise(
        make=single,
        by_hand=by_hand.CORR2D_BACKWARD,
        sums=True,
        axes=dict.fromkeys(["dy", "x", "k", "dx", "dk"], PLANE),
        conditions=lambda dy, x, k: unpadded(x, k),
        smaller=shrinking(small_kernel=True),
        criteria={
            "worked-example": Examples([(np.ones((3, 3)), EXAMPLE_IMAGE, EXAMPLE_KERNEL)]),
            **UNPADDED,
        },
    ),
    "conv1x1_backward": Exercise(
        make=pointwise,
        by_hand=by_hand.CONV1X1_BACKWARD,
        sums=True,
        axes={"dy": MAPS, "x": IMAGE, "dx": IMAGE, **WEIGHTS},
        conditions=lambda dy, x, w: unpadded(x, w),
        smaller=shrinking("channels", "filters"),
        criteria=POINTWISE,
    ),
    "conv2d_backward": Exercise(
        make=batched,
        by_hand=by_hand.CONV2D_BACKWARD,
        sums=True,
        axes={"dy": BATCH_OF_MAPS, "x": BATCH, "dx": BATCH, **WEIGHTS},
        padding=lambda dy, x, w, stride, padding: on_each_side(padding),
        conditions=lambda dy, *layer: padded(*layer),
        smaller=shrinking("batch", "channels", "filters"),
        criteria=PADDED,
    ),
    "learn_kernel": Exercise(
        make=lesson,
        conditions=lambda x, y, k0, lr, steps: unpadded(x, k0) | {"several-steps": steps > 1},
        smaller=shrinking(small_kernel=True),
        magnitude=lambda x, y, k0, lr, steps: 2 + float(np.abs(k0).max()),
        criteria={
            "worked-example": Examples([ONE_STEP, NEARLY_CONVERGED]),
            **UNPADDED,
            # The gradient's own corners belong to corr2d_backward, and each step repeats its work.
            "baseline": Shapes(UNPADDED["baseline"].fixed[:2]),
            "even-kernel": Shapes([{"image": 3, "kernel": 2}]),
            "kernel-extremes": Shapes([{"image": 3, "kernel": 3}, {"image": 3, "kernel": 1}]),
            "mixed": replace(UNPADDED["mixed"], fixed=UNPADDED["mixed"].fixed[:3]),
            "step-counts": Shapes(
                [{"steps": 1}, {"steps": 0}, {"steps": 5, "image": 3, "kernel": 2}]
            ),
        },
    ),
}
