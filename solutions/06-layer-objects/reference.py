"""Reference solutions: fast layers, and layers as objects."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def _padded(x: Array, padding: int) -> Array:
    return np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])


def _windows(x: Array, w: Array, stride: int = 1, padding: int = 0) -> Array:
    every: Any = sliding_window_view(_padded(x, padding), w.shape[-2:], (2, 3))
    return np.asarray(every[..., ::stride, ::stride, :, :])


def _stamped(x: Array, w: Array, stride: int, padding: int, height: int, width: int) -> Array:
    total = _padded(np.zeros((len(x), w.shape[1], height, width)), padding)
    rows, columns = (stride * np.arange(n) for n in x.shape[2:])
    for u, v in np.ndindex(w.shape[2:]):
        total[..., rows[:, None] + u, columns + v] += np.einsum("ncij,cf->nfij", x, w[..., u, v])
    return total[..., padding : padding + height, padding : padding + width]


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
        self.dw: Array = np.zeros_like(self.w)
        self.db: Array = np.zeros_like(self.b)

    def step(self, lr: float) -> None:
        self.w -= lr * self.dw
        self.b -= lr * self.db
