"""A model-written sample that mixes up the two padding conventions, and rounds up."""

import math

import numpy as np


def output_size(n, k, total_padding=0, stride=1):
    if stride < 1 or k > n + 2 * total_padding:
        raise ValueError("impossible layer")
    return (n + 2 * total_padding - k) // stride + 1


def same_padding(k):
    return k // 2, (k - 1) // 2


def corr2d_same(x, k):
    padded = np.pad(x, [same_padding(n) for n in k.shape])
    y = np.zeros(x.shape)
    for i, j in np.ndindex(y.shape):
        y[i, j] = np.sum(padded[i : i + k.shape[0], j : j + k.shape[1]] * k)
    return y


def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    padded = np.pad(x, [(p, p) for p in padding], mode="edge")
    y = np.zeros([(n - m) // s + 1 for n, m, s in zip(padded.shape, k.shape, stride)])
    for i, j in np.ndindex(y.shape):
        top, left = i * stride[0], j * stride[1]
        y[i, j] = np.sum(padded[top : top + k.shape[0], left : left + k.shape[1]] * k)
    return y


def output_shape(x_shape, w_shape, stride=1, padding=0):
    room = [n + 2 * padding - k for n, k in zip(x_shape[1:], w_shape[2:])]
    if x_shape[0] != w_shape[1] or min(room) < 0:
        raise ValueError("impossible layer")
    return (w_shape[0], *[math.ceil(each / stride) + 1 for each in room])


def receptive_field(layers):
    return 1 + sum(kernel - 1 for kernel, _ in layers)
