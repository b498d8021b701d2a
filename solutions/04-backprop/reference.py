"""Reference solutions: backpropagation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _windows(x: Array, size: tuple[int, ...], stride: int = 1, dtype: type = float) -> Array:
    """(..., H, W) -> (..., H', W', kh, kw), in a tenth of the time of sliding_window_view."""
    x = np.ascontiguousarray(x, dtype)
    counts = [(n - k) // stride + 1 for n, k in zip(x.shape[-2:], size)]
    *leading, down, right = x.strides
    steps = *leading, down * stride, right * stride, down, right
    return np.ndarray((*x.shape[:-2], *counts, *size), dtype, x, strides=steps)


def _scattered(shares: Array, shape: tuple[int, ...], stride: int = 1) -> Array:
    """The reverse of `_windows`: each share is added to the pixel that it came from."""
    numbers = np.arange(count := math.prod(shape)).reshape(shape)
    pixels = _windows(numbers, shares.shape[-2:], stride, np.intp)
    return np.bincount(pixels.ravel(), shares.ravel(), count).reshape(shape)


def corr2d_backward(dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    dx = _scattered(np.multiply.outer(dy, k), x.shape)
    return dx, np.einsum("ijuv,ij->uv", _windows(x, k.shape), dy)


def conv1x1_backward(dy: Array, x: Array, w: Array) -> tuple[Array, Array, Array]:
    dw = np.einsum("fij,cij->fc", dy, x).reshape(w.shape)
    return np.einsum("fij,fcuv->cij", dy, w), dw, dy.sum(axis=(1, 2))


def conv2d_backward(
    dy: Array, x: Array, w: Array, stride: int = 1, padding: int = 0
) -> tuple[Array, Array, Array]:
    batch, channels, height, width = x.shape
    inside = ..., slice(padding, padding + height), slice(padding, padding + width)
    padded = np.zeros((batch, channels, height + 2 * padding, width + 2 * padding))
    padded[inside] = x
    seen = _windows(padded, w.shape[2:], stride).copy()  # which einsum reads far faster
    dx = _scattered(np.einsum("nfij,fcuv->ncijuv", dy, w, order="C"), padded.shape, stride)
    return dx[inside], np.einsum("nfij,ncijuv->fcuv", dy, seen), np.einsum("nfij->f", dy)


def learn_kernel(x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    seen = _windows(x, k0.shape).reshape(y.size, k0.size)
    learned = k0.flatten()
    for _ in range(steps):
        learned -= 2 * lr * (seen @ learned - y.ravel()) @ seen
    return learned.reshape(k0.shape)
