"""Reference solutions: backpropagation."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def _padded(x: Array, padding: int) -> Array:
    """Return a float copy of the batch x, with `padding` zeros on each side of each plane."""
    batch, channels, height, width = x.shape
    padded = np.zeros((batch, channels, height + 2 * padding, width + 2 * padding))
    padded[:, :, padding : padding + height, padding : padding + width] = x
    return padded


def corr2d_backward(dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    """Return dx and dk, the gradients of the loss for the image and for the kernel."""
    out_height, out_width = dy.shape
    dx, dk = np.zeros(x.shape), np.zeros(k.shape)
    for u, v in np.ndindex(k.shape):
        # These are the pixels that k[u, v] was multiplied by.
        rows, columns = slice(u, u + out_height), slice(v, v + out_width)
        dx[rows, columns] += dy * k[u, v]
        dk[u, v] = (dy * x[rows, columns]).sum()
    return dx, dk


def conv1x1_backward(dy: Array, x: Array, w: Array) -> tuple[Array, Array, Array]:
    """Return dx, dw and db for a 1x1 convolution of one image."""
    dx = np.einsum("fij,fc->cij", dy, w[:, :, 0, 0])
    dw = np.einsum("fij,cij->fc", dy, x).reshape(w.shape)
    db = dy.sum(axis=(1, 2))
    return dx, dw, db


def conv2d_backward(
    dy: Array, x: Array, w: Array, stride: int = 1, padding: int = 0
) -> tuple[Array, Array, Array]:
    """Return dx, dw and db for a layer's pass over the batch x."""
    height, width = x.shape[2:]
    out_height, out_width = dy.shape[2:]
    padded = _padded(x, padding)
    windows = sliding_window_view(padded, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]
    dw = np.einsum("nfij,ncijuv->fcuv", dy, windows)
    dwindows = np.einsum("nfij,fcuv->uvncij", dy, w)
    dpadded = np.zeros(padded.shape)
    for u, v in np.ndindex(w.shape[2:]):
        # These are the pixels that the weights at (u, v) were multiplied by.
        rows = slice(u, u + stride * out_height, stride)
        columns = slice(v, v + stride * out_width, stride)
        dpadded[:, :, rows, columns] += dwindows[u, v]
    dx = dpadded[:, :, padding : padding + height, padding : padding + width]
    db = dy.sum(axis=(0, 2, 3))
    return dx, dw, db


def learn_kernel(x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    """Return the kernel after `steps` steps of gradient descent on the summed squared error."""
    windows = sliding_window_view(x, k0.shape)
    k = k0.copy()
    for _ in range(steps):
        error = np.einsum("ijuv,uv->ij", windows, k) - y
        dk = np.einsum("ijuv,ij->uv", windows, 2 * error)
        k -= lr * dk
    return k
