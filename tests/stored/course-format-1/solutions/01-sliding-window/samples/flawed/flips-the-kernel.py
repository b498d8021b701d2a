"""A model-written sample: corr2d flips its kernel, and convolve2d builds on it."""

import numpy as np


def corr1d(x, k):
    return np.array([x[i : i + len(k)] @ k for i in range(len(x) - len(k) + 1)])


def corr2d(x, k):
    kh, kw = k.shape
    y = np.zeros((x.shape[0] - kh + 1, x.shape[1] - kw + 1))
    for i, j in np.ndindex(y.shape):
        y[i, j] = np.sum(x[i : i + kh, j : j + kw] * np.flip(k))
    return y


def convolve2d(x, k):
    return corr2d(x, np.rot90(k, 2))


def edge_kernel(direction):
    sobel = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
    return sobel if direction == "vertical" else sobel.T


def dense_weights(height, width, channels, units):
    return (height * width * channels + 1) * units


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    return out_channels * in_channels * kernel_width * kernel_height
