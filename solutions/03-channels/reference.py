"""Reference solutions: channels."""

import math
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
    seen: Array = np.ndarray((*x.shape[:-2], *counts, *size), float, x, strides=steps)
    return seen.copy()  # which einsum reads far faster


def corr2d_multi_in(x: Array, k: Array) -> Array:
    return np.asarray(np.einsum("cijuv,cuv->ij", _windows(x, k.shape[1:]), k))


def corr2d_multi_in_out(x: Array, w: Array) -> Array:
    return np.asarray(np.einsum("cijuv,fcuv->fij", _windows(x, w.shape[2:]), w))


def conv1x1(x: Array, w: Array, b: Array) -> Array:
    return np.asarray(np.einsum("cij,fcuv->fij", x, w) + b[:, None, None])


def conv2d_forward(x: Array, w: Array, b: Array, stride: int = 1, padding: int = 0) -> Array:
    batch, channels, height, width = x.shape
    padded = np.zeros((batch, channels, height + 2 * padding, width + 2 * padding))
    padded[..., padding : padding + height, padding : padding + width] = x
    seen = _windows(padded, w.shape[2:], stride)
    return np.asarray(np.einsum("ncijuv,fcuv->nfij", seen, w) + b[:, None, None])


def count_operations(w_shape: tuple[int, ...], out_height: int, out_width: int) -> tuple[int, int]:
    outputs, terms = w_shape[0] * out_height * out_width, math.prod(w_shape[1:])
    return outputs * terms, outputs * (terms - 1)
