"""Reference solutions: fast layers, and layers as objects."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _framed(shape: tuple[int, ...], padding: int) -> tuple[tuple[int, ...], Any]:
    """The padded shape, and where the images lie in it."""
    batch, channels, height, width = shape
    inside = ..., slice(padding, padding + height), slice(padding, padding + width)
    return (batch, channels, height + 2 * padding, width + 2 * padding), inside


def _views(framed: Array, w: Array, stride: int) -> Array:
    """(N, C, H', W', kh, kw), in a tenth of the time of sliding_window_view."""
    (batch, channels, height, width), (kh, kw) = framed.shape, w.shape[-2:]
    shape = batch, channels, (height - kh) // stride + 1, (width - kw) // stride + 1, kh, kw
    image, channel, down, right = framed.strides
    steps = image, channel, down * stride, right * stride, down, right
    return np.ndarray(shape, framed.dtype, framed, strides=steps)


def _windows(x: Array, w: Array, stride: int = 1, padding: int = 0) -> Array:
    shape, inside = _framed(x.shape, padding)
    framed = np.zeros(shape)
    framed[inside] = x
    return _views(framed, w, stride).copy()  # which einsum reads far faster


def _stamped(x: Array, w: Array, stride: int, padding: int, height: int, width: int) -> Array:
    shape, inside = _framed((len(x), w.shape[1], height, width), padding)
    pixels = _views(np.arange(count := math.prod(shape)).reshape(shape), w, stride)
    stamps = np.einsum("ncij,cfuv->nfijuv", x, w)
    total: Array = np.bincount(pixels.ravel(), stamps.ravel(), count).reshape(shape)[inside]
    return total


def conv2d_fast(x: Array, w: Array, b: Array, stride: int = 1, padding: int = 0) -> Array:
    maps = np.einsum("ncijuv,fcuv->nfij", _windows(x, w, stride, padding), w)
    return np.asarray(maps + b[:, None, None])


def conv_transpose2d(x: Array, w: Array, stride: int = 1, padding: int = 0) -> Array:
    size = [(n - 1) * stride - 2 * padding + k for n, k in zip(x.shape[2:], w.shape[2:])]
    return _stamped(x, w, stride, padding, *size)


def separable_conv2d(x: Array, depthwise: Array, pointwise: Array) -> Array:
    seen = _windows(x, depthwise)
    return np.asarray(np.einsum("ncijuv,cuv,fc->nfij", seen, depthwise, pointwise))


class Conv2D:
    def __init__(self, w: Array, b: Array, stride: int = 1, padding: int = 0) -> None:
        self.w, self.b, self._steps = w.copy(), b.copy(), (stride, padding)
        self.zero_grad()

    def forward(self, x: Array) -> Array:
        self._x = x
        return conv2d_fast(x, self.w, self.b, *self._steps)

    def backward(self, dy: Array) -> Array:
        self.dw += np.einsum("nfij,ncijuv->fcuv", dy, _windows(self._x, self.w, *self._steps))
        self.db += np.einsum("nfij->f", dy)
        return _stamped(dy, self.w, *self._steps, *self._x.shape[2:])

    def zero_grad(self) -> None:
        self.dw: Array = np.zeros(self.w.shape)
        self.db: Array = np.zeros(self.b.shape)

    def step(self, lr: float) -> None:
        self.w -= lr * self.dw
        self.b -= lr * self.db
