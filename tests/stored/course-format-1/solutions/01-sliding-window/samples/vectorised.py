"""A model-written sample: window views and matrix products."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def corr1d(x, k):
    return sliding_window_view(x, len(k)) @ k


def corr2d(x, k):
    return np.tensordot(sliding_window_view(x, k.shape), k, axes=2)


def convolve2d(x, k):
    return np.einsum("ijuv,uv->ij", sliding_window_view(x, k.shape), k[::-1, ::-1])


def edge_kernel(direction):
    sobel = np.outer([1.0, 2.0, 1.0], [1.0, 0.0, -1.0])
    return sobel if direction == "vertical" else sobel.T


def dense_weights(height, width, channels, units):
    return math.prod((height, width, channels, units))


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    return math.prod((kernel_height, kernel_width, in_channels, out_channels))
