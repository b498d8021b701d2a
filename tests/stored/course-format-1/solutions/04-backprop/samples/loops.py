"""A model-written sample: plain loops."""

import numpy as np


def corr2d(x, k):
    kh, kw = k.shape
    y = np.zeros((x.shape[0] - kh + 1, x.shape[1] - kw + 1))
    for i in range(y.shape[0]):
        for j in range(y.shape[1]):
            for u in range(kh):
                for v in range(kw):
                    y[i, j] += k[u, v] * x[i + u, j + v]
    return y


def corr2d_backward(dy, x, k):
    dx = np.zeros(x.shape)
    dk = np.zeros(k.shape)
    for i in range(dy.shape[0]):
        for j in range(dy.shape[1]):
            for u in range(k.shape[0]):
                for v in range(k.shape[1]):
                    dx[i + u, j + v] += dy[i, j] * k[u, v]
                    dk[u, v] += dy[i, j] * x[i + u, j + v]
    return dx, dk


def conv1x1_backward(dy, x, w):
    dx = np.zeros(x.shape)
    dw = np.zeros(w.shape)
    db = np.zeros(w.shape[0])
    for o in range(dy.shape[0]):
        for i in range(dy.shape[1]):
            for j in range(dy.shape[2]):
                db[o] += dy[o, i, j]
                for c in range(x.shape[0]):
                    dx[c, i, j] += dy[o, i, j] * w[o, c, 0, 0]
                    dw[o, c, 0, 0] += dy[o, i, j] * x[c, i, j]
    return dx, dw, db


def conv2d_backward(dy, x, w, stride=1, padding=0):
    batch, channels, height, width = x.shape
    filters, _, kh, kw = w.shape
    dx = np.zeros(x.shape)
    dw = np.zeros(w.shape)
    db = np.zeros(filters)
    for n in range(batch):
        for o in range(filters):
            # The stride skips some windows, whose outputs get no gradient.
            spread = np.zeros((height + 2 * padding - kh + 1, width + 2 * padding - kw + 1))
            for i in range(dy.shape[2]):
                for j in range(dy.shape[3]):
                    spread[i * stride, j * stride] = dy[n, o, i, j]
                    db[o] += dy[n, o, i, j]
            for c in range(channels):
                dpadded, dk = corr2d_backward(spread, np.pad(x[n, c], padding), w[o, c])
                dw[o, c] += dk
                for i in range(height):
                    for j in range(width):
                        dx[n, c, i, j] += dpadded[i + padding, j + padding]
    return dx, dw, db


def learn_kernel(x, y, k0, lr, steps):
    k = k0.copy()
    for _ in range(steps):
        dy = 2 * (corr2d(x, k) - y)
        dk = corr2d_backward(dy, x, k)[1]
        for u in range(k.shape[0]):
            for v in range(k.shape[1]):
                k[u, v] -= lr * dk[u, v]
    return k
