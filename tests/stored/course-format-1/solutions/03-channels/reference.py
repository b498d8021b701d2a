"""Reference solutions: channels."""

import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def corr2d_multi_in(x: Array, k: Array) -> Array:
    seen = sliding_window_view(x, k.shape)[0]
    return np.asarray(np.einsum("ijcuv,cuv->ij", seen, k))


def corr2d_multi_in_out(x: Array, w: Array) -> Array:
    seen = sliding_window_view(x, w.shape[1:])[0]
    return np.asarray(np.einsum("ijcuv,fcuv->fij", seen, w))


def conv1x1(x: Array, w: Array, b: Array) -> Array:
    return np.asarray(np.einsum("cij,fcuv->fij", x, w) + b[:, None, None])


def conv2d_forward(x: Array, w: Array, b: Array, stride: int = 1, padding: int = 0) -> Array:
    batch, channels, height, width = x.shape
    padded = np.zeros((batch, channels, height + 2 * padding, width + 2 * padding))
    padded[..., padding : padding + height, padding : padding + width] = x
    seen = sliding_window_view(padded, (1, *w.shape[1:]))[:, 0, ::stride, ::stride, 0]
    return np.asarray(np.einsum("nijcuv,fcuv->nfij", seen, w) + b[:, None, None])


def count_operations(w_shape: tuple[int, ...], out_height: int, out_width: int) -> tuple[int, int]:
    outputs, terms = w_shape[0] * out_height * out_width, math.prod(w_shape[1:])
    return outputs * terms, outputs * (terms - 1)
