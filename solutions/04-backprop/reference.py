"""Reference solutions: backpropagation."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


@lru_cache(maxsize=256)
def _pixels(shape: tuple[int, ...], kernel: tuple[int, ...], stride: int = 1) -> Array:
    """(..., H', W', kh, kw): the number of the pixel that each tap of each window lands on."""
    numbers = np.arange(math.prod(shape)).reshape(shape)
    return sliding_window_view(numbers, kernel, (-2, -1))[..., ::stride, ::stride, :, :].copy()


def _scattered(shares: Array, pixels: Array, x: Array) -> Array:
    """The reverse of `x.take(pixels)`: each share is added to the pixel that it came from."""
    return np.bincount(pixels.ravel(), shares.ravel(), x.size).reshape(x.shape)


def corr2d_backward(dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    pixels = _pixels(x.shape, k.shape)
    dk = dy.ravel().astype(float).dot(x.take(pixels).reshape(dy.size, k.size))
    return _scattered(np.multiply.outer(dy, k), pixels, x), dk.reshape(k.shape)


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
    pixels = _pixels(padded.shape, w.shape[2:], stride)
    dx = _scattered(np.einsum("nfij,fcuv->ncijuv", dy, w, order="C"), pixels, padded)
    dw = np.einsum("nfij,ncijuv->fcuv", dy, padded.take(pixels))
    return dx[inside], dw, np.einsum("nfij->f", dy)


def learn_kernel(x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    seen = x.take(_pixels(x.shape, k0.shape)).reshape(y.size, k0.size)
    learned = k0.flatten()
    for _ in range(steps):
        learned -= 2 * lr * (seen @ learned - y.ravel()) @ seen
    return learned.reshape(k0.shape)
