"""A model-written sample: window views and matrix products."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def corr2d_multi_in(x, k):
    return np.tensordot(sliding_window_view(x, k.shape)[0], k, axes=3)


def corr2d_multi_in_out(x, w):
    return np.einsum("cijuv,ocuv->oij", sliding_window_view(x, w.shape[2:], axis=(1, 2)), w)


def conv1x1(x, w, b):
    return (w[:, :, 0, 0] @ x.reshape(len(x), -1) + b[:, None]).reshape(len(w), *x.shape[1:])


def conv2d_forward(x, w, b, stride=1, padding=0):
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    windows = sliding_window_view(padded, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]
    return (np.tensordot(windows, w, axes=([1, 4, 5], [1, 2, 3])) + b).transpose(0, 3, 1, 2)


def count_operations(w_shape, out_height, out_width):
    outputs = w_shape[0] * out_height * out_width
    terms = math.prod(w_shape[1:])
    return outputs * terms, outputs * (terms - 1)
