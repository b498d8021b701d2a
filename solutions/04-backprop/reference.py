"""Reference solutions: backpropagation."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def corr2d_backward(dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    dx, (rows, columns) = np.zeros(x.shape), dy.shape
    for (u, v), weight in np.ndenumerate(k):
        dx[u : u + rows, v : v + columns] += weight * dy
    return dx, np.einsum("uvij,ij->uv", sliding_window_view(x, dy.shape), dy)


def conv1x1_backward(dy: Array, x: Array, w: Array) -> tuple[Array, Array, Array]:
    dw = np.einsum("fij,cij->fc", dy, x).reshape(w.shape)
    return np.einsum("fij,fcuv->cij", dy, w), dw, dy.sum(axis=(1, 2))


def conv2d_backward(
    dy: Array, x: Array, w: Array, stride: int = 1, padding: int = 0
) -> tuple[Array, Array, Array]:
    (batch, channels, height, width), (rows, columns) = x.shape, dy.shape[2:]
    inside = ..., slice(padding, padding + height), slice(padding, padding + width)
    padded = np.zeros((batch, channels, height + 2 * padding, width + 2 * padding))
    padded[inside] = x
    seen = sliding_window_view(padded, (1, *w.shape[1:]))[:, 0, ::stride, ::stride, 0]
    shares, dx = np.einsum("nfij,fcuv->uvncij", dy, w), np.zeros(padded.shape)
    for u, v in np.ndindex(w.shape[2:]):
        dx[..., u : u + rows * stride : stride, v : v + columns * stride : stride] += shares[u, v]
    return dx[inside], np.einsum("nfij,nijcuv->fcuv", dy, seen), dy.sum(axis=(0, 2, 3))


def learn_kernel(x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    seen = sliding_window_view(x.astype(float), k0.shape).reshape(y.size, k0.size)
    learned = k0.flatten()
    for _ in range(steps):
        learned -= 2 * lr * (seen @ learned - y.ravel()) @ seen
    return learned.reshape(k0.shape)
