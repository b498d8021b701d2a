"""A model-written sample: right on square float images only, and not finished."""

import numpy as np


def corr1d(x, k):
    sums = [np.dot(x[i : i + len(k)], k) for i in range(len(x) - len(k) + 1)]
    return np.array(sums).astype(x.dtype)


def corr2d(x, k):
    size = x.shape[0] - k.shape[0] + 1
    y = np.zeros((size, size))
    for i in range(size):
        for j in range(size):
            y[i, j] = (x[i : i + k.shape[0], j : j + k.shape[1]] * k).sum()
    return y


def convolve2d(x, k):
    return corr2d(x, k[::-1])


def edge_kernel(direction):
    return np.array([[1, -1]])


def dense_weights(height, width, channels, units):
    return units * channels * height**2


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    raise NotImplementedError
