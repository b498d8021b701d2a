"""A model-written sample with the commonest pair of mistakes, and two more."""

import numpy as np


def corr2d_backward(dy, x, k):
    dx, dk = np.zeros(x.shape), np.zeros(k.shape)
    for i, j in np.ndindex(dy.shape):
        window = slice(i, i + k.shape[0]), slice(j, j + k.shape[1])
        dx[window] = dy[i, j] * k
        dk += dy[i, j] * x[window]
    return dx, dk


def conv1x1_backward(dy, x, w):
    dw = dy.reshape(len(dy), -1) @ x.reshape(len(x), -1).T
    return np.tensordot(w[:, :, 0, 0].T, dy, 1), dw[..., None, None], dy.sum((1, 2))


def conv2d_backward(dy, x, w, stride=1, padding=0):
    p, (kh, kw) = padding, w.shape[2:]
    padded = np.pad(x, [(0, 0), (0, 0), (p, p), (p, p)])
    dx, dw = np.zeros_like(padded), np.zeros_like(w)
    for n, f, i, j in np.ndindex(dy.shape):
        rows, columns = slice(i * stride, i * stride + kh), slice(j * stride, j * stride + kw)
        dx[n, :, rows, columns] = dx[n, :, rows, columns] + dy[n, f, i, j] * w[f]
        dw[f] += dy[n, f, i, j] * padded[n, :, rows, columns]
    return dx[:, :, p:-p, p:-p], dw, dy.sum((0, 2, 3))


def learn_kernel(x, y, k0, lr, steps):
    k = k0.copy()
    windows = np.lib.stride_tricks.sliding_window_view(x, k.shape)
    for _ in range(steps):
        error = np.tensordot(windows, k) - y
        k -= lr * corr2d_backward(error, x, k)[1]
    return k
