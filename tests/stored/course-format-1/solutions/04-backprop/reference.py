"""Reference solutions: backpropagation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _windows(x: Array, size: tuple[int, ...], stride: int = 1) -> Array:
    """(..., H, W) -> (..., H', W', kh, kw), in a tenth of the time of sliding_window_view."""
    x = np.ascontiguousarray(x, float)
    counts = [(n - k) // stride + 1 for n, k in zip(x.shape[-2:], size)]
    *leading, down, right = x.strides
    steps = *leading, down * stride, right * stride, down, right
    return np.ndarray((*x.shape[:-2], *counts, *size), float, x, strides=steps)


def corr2d_backward(dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    dx, (rows, columns) = np.zeros(x.shape), dy.shape
    for (u, v), weight in np.ndenumerate(k):
        dx[u : u + rows, v : v + columns] += weight * dy
    return dx, np.einsum("uvij,ij->uv", _windows(x, dy.shape), dy)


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
    seen = _windows(padded, w.shape[2:], stride)
    shares, dx = np.einsum("nfij,fcuv->uvncij", dy, w), np.zeros(padded.shape)
    for u, v in np.ndindex(w.shape[2:]):
        dx[..., u : u + rows * stride : stride, v : v + columns * stride : stride] += shares[u, v]
    return dx[inside], np.einsum("nfij,ncijuv->fcuv", dy, seen), dy.sum(axis=(0, 2, 3))


def learn_kernel(x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    seen = _windows(x, k0.shape).reshape(y.size, k0.size)
    learned = k0.flatten()
    for _ in range(steps):
        learned -= 2 * lr * (seen @ learned - y.ravel()) @ seen
    return learned.reshape(k0.shape)
