"""Known mistakes: real layers."""

import numpy as np

from convgrader.authoring import Array, Mistakes

from ..shared.anywhere import add_image_mistakes, add_square_pattern
from ..shared.stages import Made, Right, Stage
from ..shared.windows import Pair, padded_size, plane, scatter, windows
from ..shared.wrong_backward import last_tap_wins, last_window_wins, steps_by_one
from ..shared.wrong_forward import BIAS_SLIPS, CHANNEL_SLIPS, KERNEL_SLIPS, flipped, forward, stored
from ..shared.wrong_padding import CROP_SLIPS, PADDING_SLIPS, cropped
from ..shared.wrong_windows import SIZE_SLIPS, as_far_as_the_loops_go, patches, tap_spacing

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


@Stage
def column_axes() -> list[int]:
    """The order in which the axes (N, C, H', W', kh, kw) are flattened."""
    return [0, 1, 4, 5, 2, 3]


@column_axes.slip("transposed-kernel")
def taps_by_column(right: Right) -> list[int]:
    return [0, 1, 5, 4, 2, 3]


@column_axes.slip("column-order/channels")
def channels_innermost(right: Right) -> list[int]:
    images, channels, *taps, rows, columns = right()
    return [images, *taps, channels, rows, columns]


@column_axes.slip("column-order/pixels")
def positions_by_column(right: Right) -> list[int]:
    return [*right()[:4], 3, 2]


tap_order = Stage[Array](np.asarray)
tap_order.slip("flipped-kernel")(flipped)

scatter_stride = Stage[Pair](tuple)
scatter_stride.slip("stride-ignored")(steps_by_one)

accumulate = Stage(scatter)
accumulate.slip("overwrites-gradient/window")(last_window_wins)
accumulate.slip("overwrites-gradient/tap")(last_tap_wins)


@accumulate.slip("overwrites-gradient/entry")
def last_share_wins(right: Right, spread: Array, size: Pair, stride: Pair, gaps: Pair) -> Array:
    image = np.zeros((*spread.shape[:2], *size))
    for n, c, i, j, u, v in np.argwhere(spread):
        image[n, c, i * stride[0] + u, j * stride[1] + v] = spread[n, c, i, j, u, v]
    return image


@accumulate.slip("mean-not-sum")
def mean_of_the_overlaps(right: Right, spread: Array, size: Pair, *steps: Pair) -> object:
    return right(spread, size, *steps) / np.maximum(scatter(np.ones(spread.shape), size, *steps), 1)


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
    seen = tap_order(made, patches(made, x, kernel, stride, padding, dilation))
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
    shape = (*x_shape[:2], *window_grid(made, size, kernel, stride, dilation))
    axes = column_axes(made)
    spread = tap_order(
        made, cols.reshape([shape[axis] for axis in axes]).transpose(np.argsort(axes))
    )
    steps = scatter_stride(made, stride), tap_spacing(made, dilation)
    return cropped(made, accumulate(made, spread, size, *steps), padding)


@Stage
def window_grid(size: Pair, kernel: Pair, stride: Pair, dilation: Pair) -> tuple[int, ...]:
    """(H', W', kh, kw)."""
    return tuple(windows(np.empty(size), kernel, stride, dilation).shape)


@window_grid.slip("assumes-square")
def from_a_square_root(right: Right, *geometry: Pair) -> object:
    grid = right(*geometry)
    if grid[0] != grid[1]:
        raise ValueError("the columns do not fill a square")
    return grid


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
    blocks = zip(group_inputs(made, x, groups), np.split(w, groups), np.split(b, groups))
    return np.concatenate([forward(made, *each, stride, padding, dilation) for each in blocks], 1)


@Stage
def group_inputs(x: Array, groups: int) -> list[Array]:
    return list(np.split(x, groups, axis=1))


@group_inputs.slip("groups-interleaved")
def dealt_in_turn(right: Right, x: Array, groups: int) -> list[Array]:
    return [x[:, group::groups] for group in range(groups)]


@group_inputs.slip("groups-share-input")
def all_take_the_first(right: Right, x: Array, groups: int) -> object:
    return right(x, groups)[:1] * groups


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
    return as_far_as_the_loops_go(made, pool(made, patches(made, x, kernel, stride, (0, 0))))


@Stage
def pool(seen: Array) -> Array:
    y: Array = seen.max((4, 5), initial=-np.inf)
    return y


@pool.slip("maximum-starts-at-zero")
def never_below_zero(right: Right, seen: Array) -> object:
    return seen.max((4, 5), initial=0)


@pool.slip("average-pooling")
def mean_of_the_window(right: Right, seen: Array) -> object:
    return seen.mean((4, 5))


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
    shares = routing(made, seen == seen.max((4, 5), keepdims=True))
    spread = shares * dy[:, :, : seen.shape[2], : seen.shape[3], None, None]
    dx = accumulate(made, spread, plane(x), scatter_stride(made, stride), (1, 1))
    return stored(made, dx, x)


@Stage
def routing(is_largest: Array) -> Array:
    """Each pixel's share of its window's gradient: all of it goes to the first of the largest."""
    by_row = is_largest.reshape(*is_largest.shape[:4], -1)
    is_first: Array = by_row & (by_row.cumsum(-1) == 1)
    return is_first.reshape(is_largest.shape)


@routing.slip("tie-rule/by-column")
def first_by_column(right: Right, is_largest: Array) -> object:
    return right(is_largest.swapaxes(4, 5)).swapaxes(4, 5)


@routing.slip("tie-rule/last")
def last_of_the_largest(right: Right, is_largest: Array) -> object:
    return right(is_largest[..., ::-1, ::-1])[..., ::-1, ::-1]


@routing.slip("tie-rule/shared")
def shared_by_the_largest(right: Right, is_largest: Array) -> object:
    return is_largest / is_largest.sum((4, 5), keepdims=True)


@routing.slip("tie-rule/all")
def whole_to_each_of_the_largest(right: Right, is_largest: Array) -> Array:
    return is_largest


@routing.slip("average-pooling")
def shared_by_the_window(right: Right, is_largest: Array) -> Array:
    return np.full(is_largest.shape, 1 / (is_largest.shape[4] * is_largest.shape[5]))
