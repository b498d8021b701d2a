"""Known mistakes: real layers."""

import numpy as np

from convgrader.authoring import Array, Mistakes

from ..shared.anywhere import add_image_mistakes, add_square_pattern
from ..shared.windows import Pair, padded_size, plane, scatter, windows
from ..shared.wrong_backward import CROP_SLIPS, crop_wrongly, overwrite
from ..shared.wrong_forward import (
    BIAS_SLIPS,
    CHANNEL_SLIPS,
    KERNEL_SLIPS,
    PADDING_SLIPS,
    SIZE_SLIPS,
    Made,
    form,
    forward,
    patches,
    skip_last,
    truncated,
)

mistakes = Mistakes()
LAYERS = ("im2col", "col2im", "conv2d")
ORDER_SLIPS = (
    "flipped-kernel",
    "transposed-kernel",
    "column-order/channels",
    "column-order/pixels",
)
STEP_SLIPS = ("stride-ignored", "dilation-ignored")

add_image_mistakes(mistakes, *LAYERS, controls=["kernel-sizes"])
add_image_mistakes(mistakes, "maxpool_forward", "maxpool_backward", controls=["baseline"])
add_square_pattern(
    mistakes, *LAYERS, fails="per-axis", controls=["stride", "wide-padding", "dilation"]
)


def column_axes(made: Made) -> list[int]:
    """The order in which the axes (N, C, H', W', kh, kw) are flattened."""
    taps = [5, 4] if "transposed-kernel" in made else [4, 5]
    rows = [*taps, 1] if "column-order/channels" in made else [1, *taps]
    return [0, *rows, *([3, 2] if "column-order/pixels" in made else [2, 3])]


@mistakes.model(
    "im2col",
    *ORDER_SLIPS,
    *STEP_SLIPS,
    *PADDING_SLIPS,
    "output-off-by-one/size",
    "assumes-square/output",
)
def im2col(
    made: Made, x: Array, kernel: Pair, stride: Pair, padding: Pair, dilation: Pair
) -> Array:
    seen = patches(made, x, kernel, stride, padding, dilation)
    seen = seen[..., ::-1, ::-1] if "flipped-kernel" in made else seen
    rows, columns = x.shape[1] * kernel[0] * kernel[1], seen.shape[2] * seen.shape[3]
    return seen.transpose(column_axes(made)).reshape(len(x), rows, columns)


@mistakes.model(
    "col2im",
    *ORDER_SLIPS,
    *STEP_SLIPS,
    *CROP_SLIPS,
    "overwrites-gradient/window",
    "overwrites-gradient/tap",
    "mean-not-sum",
    "assumes-square",
)
def col2im(
    made: Made,
    cols: Array,
    x_shape: tuple[int, ...],
    kernel: Pair,
    stride: Pair,
    padding: Pair,
    dilation: Pair,
) -> Array:
    size = padded_size((x_shape[2], x_shape[3]), padding)
    shape = (*x_shape[:2], *windows(np.empty(size), kernel, stride, dilation).shape)
    if "assumes-square" in made and shape[2] != shape[3]:
        raise ValueError("the columns do not fill a square")
    axes = column_axes(made)
    spread = cols.reshape([shape[axis] for axis in axes]).transpose(np.argsort(axes))
    spread = spread[..., ::-1, ::-1] if "flipped-kernel" in made else spread
    stride = (1, 1) if "stride-ignored" in made else stride
    dilation = (1, 1) if "dilation-ignored" in made else dilation
    if loop := form(made, "overwrites-gradient"):
        image = overwrite(spread, size, stride, dilation, by_tap=loop == "tap")
    else:
        image = scatter(spread, size, stride, dilation)
    if "mean-not-sum" in made:
        image /= np.maximum(scatter(np.ones(shape), size, stride, dilation), 1)
    return crop_wrongly(made, image, padding)


@mistakes.model(
    "conv2d",
    "flipped-kernel",
    "groups-interleaved",
    "groups-share-input",
    *STEP_SLIPS,
    *KERNEL_SLIPS,
    *SIZE_SLIPS,
    *CHANNEL_SLIPS,
    *BIAS_SLIPS,
    *PADDING_SLIPS,
)
def conv2d(
    made: Made,
    x: Array,
    w: Array,
    b: Array,
    stride: Pair,
    padding: Pair,
    dilation: Pair,
    groups: int,
) -> Array:
    inputs = np.split(x, groups, axis=1)
    if "groups-interleaved" in made:
        inputs = [x[:, group::groups] for group in range(groups)]
    if "groups-share-input" in made:
        inputs = inputs[:1] * groups
    blocks = zip(inputs, np.split(w, groups), np.split(b, groups))
    return np.concatenate([forward(made, *each, stride, padding, dilation) for each in blocks], 1)


@mistakes.model(
    "maxpool_forward",
    *SIZE_SLIPS,
    "stride-ignored",
    "output-off-by-one/range-size",
    "ceil-not-floor/zero-filled",
    "maximum-starts-at-zero",
    "average-pooling",
)
def maxpool_forward(made: Made, x: Array, kernel: Pair, stride: Pair) -> Array:
    seen = patches(made, x, kernel, stride, (0, 0))
    floor = 0 if "maximum-starts-at-zero" in made else -np.inf
    y = seen.mean((4, 5)) if "average-pooling" in made else seen.max((4, 5), initial=floor)
    return skip_last(made, y)


@mistakes.model(
    "maxpool_backward",
    "tie-rule/all",
    "tie-rule/shared",
    "tie-rule/last",
    "tie-rule/by-column",
    "overwrites-gradient/entry",
    "overwrites-gradient/window",
    "average-pooling",
    "stride-ignored",
    "assumes-square/output",
    "integer-truncation",
)
def maxpool_backward(made: Made, dy: Array, x: Array, kernel: Pair, stride: Pair) -> Array:
    seen = patches(made, x, kernel, stride, (0, 0))
    rule = form(made, "tie-rule")
    order = np.arange(kernel[0] * kernel[1]).reshape(
        kernel, order="F" if rule == "by-column" else "C"
    )
    winners = seen == seen.max((4, 5), keepdims=True)
    if rule not in ("all", "shared"):
        rank = np.where(winners, -order if rule == "last" else order, order.size)
        winners = rank == rank.min((4, 5), keepdims=True)
    winners |= "average-pooling" in made
    shares = winners / (1 if rule == "all" else winners.sum((4, 5), keepdims=True))
    spread = shares * dy[:, :, : seen.shape[2], : seen.shape[3], None, None]
    stride = (1, 1) if "stride-ignored" in made else stride
    if "overwrites-gradient/window" in made:
        return overwrite(spread, plane(x), stride, (1, 1), by_tap=False)
    if "overwrites-gradient/entry" in made:
        dx = np.zeros(x.shape)
        for n, c, i, j, u, v in np.argwhere(winners):
            dx[n, c, i * stride[0] + u, j * stride[1] + v] = spread[n, c, i, j, u, v]
        return dx
    return truncated(made, scatter(spread, plane(x), stride), x)
