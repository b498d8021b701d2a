"""Reference solutions: output shapes."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]
Pair = tuple[int, int]


def output_size(n: int, k: int, total_padding: int = 0, stride: int = 1) -> int:
    if stride < 1 or k > n + total_padding:
        raise ValueError("the stride must be at least 1 and the kernel must fit")
    return (n - k + total_padding) // stride + 1


def same_padding(k: int) -> Pair:
    return (k - 1) // 2, k // 2


def corr2d_same(x: Array, k: Array) -> Array:
    padded = np.pad(x, [same_padding(length) for length in k.shape])
    return np.asarray(np.einsum("ijuv,uv->ij", sliding_window_view(padded, k.shape), k))


def corr2d_strided(x: Array, k: Array, stride: Pair = (1, 1), padding: Pair = (0, 0)) -> Array:
    (height, width), (top, left) = x.shape, padding
    padded = np.zeros((height + 2 * top, width + 2 * left))
    padded[top : top + height, left : left + width] = x
    seen = sliding_window_view(padded, k.shape)[:: stride[0], :: stride[1]]
    return np.asarray(np.einsum("ijuv,uv->ij", seen, k))


def output_shape(
    x_shape: tuple[int, ...], w_shape: tuple[int, ...], stride: int = 1, padding: int = 0
) -> tuple[int, ...]:
    if x_shape[0] != w_shape[1]:
        raise ValueError("the channels disagree")
    sizes = [output_size(n, k, 2 * padding, stride) for n, k in zip(x_shape[1:], w_shape[2:])]
    return (w_shape[0], *sizes)


def receptive_field(layers: list[Pair]) -> int:
    span = 1
    for kernel, stride in reversed(layers):
        span = (span - 1) * stride + kernel
    return span
