"""A model-written sample: window views and matrix products."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def output_size(n, k, total_padding=0, stride=1):
    if stride < 1 or k > n + total_padding:
        raise ValueError("no window fits")
    return (n + total_padding - k) // stride + 1


def same_padding(k):
    return (k - 1) // 2, k // 2


def corr2d_same(x, k):
    padded = np.pad(x, [same_padding(side) for side in k.shape])
    return np.tensordot(sliding_window_view(padded, k.shape), k, axes=2)


def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    padded = np.pad(x, [(p, p) for p in padding])
    windows = sliding_window_view(padded, k.shape)[:: stride[0], :: stride[1]]
    return np.einsum("ijuv,uv->ij", windows, k)


def output_shape(x_shape, w_shape, stride=1, padding=0):
    room = np.subtract(x_shape[1:], w_shape[2:]) + 2 * padding
    if x_shape[0] != w_shape[1] or (room < 0).any():
        raise ValueError("the weights do not fit the input")
    return (w_shape[0], *(room // stride + 1).tolist())


def receptive_field(layers):
    kernels, strides = np.transpose(layers)
    return int(1 + (kernels - 1) @ np.cumprod([1, *strides[:-1]]))
