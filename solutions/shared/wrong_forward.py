"""A forward convolution: each stage, then the slips made in it."""

import numpy as np

from convgrader.authoring import Array

from .stages import Made, Right, Stage
from .windows import Pair, lands_on_the_end, plane
from .wrong_windows import as_far_as_the_loops_go, patches

KERNEL_SLIPS = (
    "transposed-kernel/first",
    "transposed-kernel/broadcast",
    "transposed-kernel/indexed",
    "transposed-kernel/flattened",
    "assumes-square/kernel",
    "mean-not-sum/window",
    "integer-truncation",
)
CHANNEL_SLIPS = ("last-channel-only", "first-channel-only", "mean-not-sum/channels")
BIAS_SLIPS = ("bias-missing", "bias-repeated/channel")


def forward(
    made: Made,
    x: Array,
    w: Array,
    b: Array | None = None,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
) -> Array:
    """(N, C, H, W) with (F, C, kh, kw)."""
    w = kernel(made, w)
    seen = patches(made, x, plane(w), stride, padding, dilation)
    w = as_multiplied(made, w)
    y = reduce(made, seen, w)
    if b is not None:
        y += bias(made, b, w)[:, None, None]
    y = as_far_as_the_loops_go(made, y, lands_on_the_end(x, w, stride, padding))
    return stored(made, y, x)


def forward_2d(
    made: Made, x: Array, k: Array, stride: Pair = (1, 1), padding: Pair = (0, 0)
) -> Array:
    y: Array = forward(made, x[None, None], k[None, None], None, stride, padding)[0, 0]
    return y


@Stage
def kernel(w: Array) -> Array:
    """The weights, from which the windows take their size."""
    return w


@kernel.slip("flipped-kernel")
def flipped(right: Right, w: Array) -> object:
    return right(w)[..., ::-1, ::-1]


@kernel.slip("assumes-square/kernel")
def square_windows(right: Right, w: Array) -> object:
    if w.shape[2] != w.shape[3]:
        raise ValueError("the window and the kernel differ in shape")
    return right(w)


@kernel.slip("transposed-kernel/first")
def transposed(right: Right, w: Array) -> object:
    return right(w).swapaxes(2, 3)


@kernel.slip("transposed-kernel/flattened")
def flattened_by_column(right: Right, w: Array) -> object:
    w = right(w)
    return w.swapaxes(2, 3).reshape(w.shape)


@Stage
def as_multiplied(w: Array) -> Array:
    """The weights, as they meet a window of the right size."""
    return w


as_multiplied.slip("transposed-kernel/broadcast")(transposed)


@as_multiplied.slip("transposed-kernel/indexed")
def indices_swapped(right: Right, w: Array) -> Array:
    if w.shape[2] != w.shape[3]:
        raise IndexError("the kernel has no such entry")
    return w.swapaxes(2, 3)


@Stage
def reduce(seen: Array, w: Array) -> Array:
    y: Array = np.einsum("ncijuv,fcuv->nfij", seen, w)
    return y


@reduce.slip("first-channel-only")
def first_channel(right: Right, seen: Array, w: Array) -> object:
    return right(seen[:, :1], w[:, :1])


@reduce.slip("last-channel-only")
def last_channel(right: Right, seen: Array, w: Array) -> object:
    return right(seen[:, -1:], w[:, -1:])


@reduce.slip("mean-not-sum/window", "mean-not-sum/all")
def mean_over_the_window(right: Right, seen: Array, w: Array) -> object:
    return right(seen, w) / w[0, 0].size


@reduce.slip("mean-not-sum/channels", "mean-not-sum/all")
def mean_over_the_channels(right: Right, seen: Array, w: Array) -> object:
    return right(seen, w) / w.shape[1]


@reduce.slip("mean-not-sum/batch")
def divided_by_the_batch(right: Right, seen: Array, w: Array) -> object:
    return right(seen, w) / len(seen)


@Stage
def bias(b: Array, w: Array) -> Array:
    return b


@bias.slip("bias-repeated/weight")
def once_for_each_weight(right: Right, b: Array, w: Array) -> object:
    return b * w[0].size


@bias.slip("bias-repeated/tap")
def once_for_each_tap(right: Right, b: Array, w: Array) -> object:
    return b * w[0, 0].size


@bias.slip("bias-repeated/channel")
def once_for_each_channel(right: Right, b: Array, w: Array) -> object:
    return b * w.shape[1]


@bias.slip("bias-missing")
def left_out(right: Right, b: Array, w: Array) -> Array:
    return np.zeros_like(b)


@Stage
def stored(result: Array, image: Array) -> Array:
    return result


@stored.slip("integer-truncation")
def in_the_images_dtype(right: Right, result: Array, image: Array) -> Array:
    # Through int64, since a negative float has no defined value as a uint8.
    return result if image.dtype.kind == "f" else result.astype(np.int64).astype(image.dtype)
