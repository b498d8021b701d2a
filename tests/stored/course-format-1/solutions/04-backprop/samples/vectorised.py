"""A model-written sample: window views and matrix products."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def corr2d(x, k):
    return np.tensordot(sliding_window_view(x, k.shape), k, axes=2)


def corr2d_backward(dy, x, k):
    padded = np.pad(dy, [(side - 1, side - 1) for side in k.shape])
    return corr2d(padded, k[::-1, ::-1]), corr2d(x, dy)


def conv1x1_backward(dy, x, w):
    dx = np.tensordot(w[:, :, 0, 0], dy, axes=(0, 0))
    dw = np.tensordot(dy, x, axes=([1, 2], [1, 2]))
    return dx, dw.reshape(w.shape), dy.sum(axis=(1, 2))


def conv2d_backward(dy, x, w, stride=1, padding=0):
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    windows = sliding_window_view(padded, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]
    dw = np.tensordot(dy, windows, axes=([0, 2, 3], [0, 2, 3]))
    dpadded = np.zeros(padded.shape)
    for u, v in np.ndindex(w.shape[2:]):
        taps = dpadded[:, :, u::stride, v::stride][:, :, : dy.shape[2], : dy.shape[3]]
        taps += np.einsum("noij,oc->ncij", dy, w[:, :, u, v])
    dx = dpadded[:, :, padding : padding + x.shape[2], padding : padding + x.shape[3]]
    return dx, dw, dy.sum(axis=(0, 2, 3))


def learn_kernel(x, y, k0, lr, steps):
    rows = sliding_window_view(x, k0.shape).reshape(y.size, k0.size).astype(float)
    k = k0.flatten()
    for _ in range(steps):
        k -= 2 * lr * rows.T @ (rows @ k - y.ravel())
    return k.reshape(k0.shape)
