"""A model-written sample: plain loops."""

import numpy as np


def corr1d(x, k):
    y = np.zeros(len(x) - len(k) + 1)
    for i in range(len(y)):
        for u in range(len(k)):
            y[i] += k[u] * x[i + u]
    return y


def corr2d(x, k):
    height, width = x.shape
    kh, kw = k.shape
    y = np.zeros((height - kh + 1, width - kw + 1))
    for i in range(y.shape[0]):
        for j in range(y.shape[1]):
            for u in range(kh):
                for v in range(kw):
                    y[i, j] += k[u, v] * x[i + u, j + v]
    return y


def convolve2d(x, k):
    kh, kw = k.shape
    flipped = np.zeros((kh, kw))
    for u in range(kh):
        for v in range(kw):
            flipped[u, v] = k[kh - 1 - u, kw - 1 - v]
    return corr2d(x, flipped)


def edge_kernel(direction):
    if direction == "vertical":
        return np.array([[1.0, -1.0]])
    return np.array([[1.0], [-1.0]])


def dense_weights(height, width, channels, units):
    inputs = height * width * channels
    return inputs * units


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    return dense_weights(kernel_height, kernel_width, in_channels, out_channels)
