"""Reference solutions: the sliding window."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def corr1d(x: Array, k: Array) -> Array:
    starts = np.arange(len(x) - len(k) + 1)
    return np.asarray(x[starts[:, None] + np.arange(len(k))] @ k)


def corr2d(x: Array, k: Array) -> Array:
    rows, columns = [np.arange(n - m + 1)[:, None] + np.arange(m) for n, m in zip(x.shape, k.shape)]
    return np.asarray(np.einsum("iujv,uv->ij", x[rows][..., columns], k))


def convolve2d(x: Array, k: Array) -> Array:
    return corr2d(x, k[::-1, ::-1])


def edge_kernel(direction: str) -> Array:
    difference = np.array([[1.0, -1.0]])
    return difference if direction == "vertical" else difference.T


def dense_weights(height: int, width: int, channels: int, units: int) -> int:
    return height * width * channels * units


def conv_weights(kernel_height: int, kernel_width: int, in_channels: int, out_channels: int) -> int:
    return kernel_height * kernel_width * in_channels * out_channels
