"""Model-written: plain loops wherever they are allowed."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def conv2d_fast(x, w, b, stride=1, padding=0):
    p = padding
    xp = np.pad(x.astype(float), ((0, 0), (0, 0), (p, p), (p, p)))
    patches = sliding_window_view(xp, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]
    y = np.tensordot(patches, w, axes=([1, 4, 5], [1, 2, 3])) + b
    return y.transpose(0, 3, 1, 2)


def conv_transpose2d(x, w, stride=1, padding=0):
    N, C, H, W = x.shape
    _, F, kh, kw = w.shape
    full_h, full_w = (H - 1) * stride + kh, (W - 1) * stride + kw
    out = np.zeros((N, F, full_h, full_w))
    for n in range(N):
        for c in range(C):
            for i in range(H):
                for j in range(W):
                    top, left = i * stride, j * stride
                    out[n, :, top : top + kh, left : left + kw] += x[n, c, i, j] * w[c]
    return out[:, :, padding : full_h - padding, padding : full_w - padding]


def separable_conv2d(x, depthwise, pointwise):
    N, _, H, W = x.shape
    _, kh, kw = depthwise.shape
    out = np.zeros((N, len(pointwise), H - kh + 1, W - kw + 1))
    for n in range(N):
        for i in range(H - kh + 1):
            for j in range(W - kw + 1):
                filtered = (x[n, :, i : i + kh, j : j + kw] * depthwise).sum(axis=(1, 2))
                out[n, :, i, j] = pointwise @ filtered
    return out


class Conv2D:
    def __init__(self, w, b, stride=1, padding=0):
        self.w = w.copy()
        self.b = b.copy()
        self.stride = stride
        self.padding = padding
        self.dw = np.zeros_like(w)
        self.db = np.zeros_like(b)

    def forward(self, x):
        self.x = x
        return conv2d_fast(x, self.w, self.b, self.stride, self.padding)

    def backward(self, dy):
        s, p = self.stride, self.padding
        _, _, kh, kw = self.w.shape
        xp = np.pad(self.x.astype(float), ((0, 0), (0, 0), (p, p), (p, p)))
        dxp = np.zeros(xp.shape)
        for n, f, i, j in np.ndindex(dy.shape):
            rows, columns = slice(i * s, i * s + kh), slice(j * s, j * s + kw)
            dxp[n, :, rows, columns] += dy[n, f, i, j] * self.w[f]
            self.dw[f] += dy[n, f, i, j] * xp[n, :, rows, columns]
            self.db[f] += dy[n, f, i, j]
        return dxp[:, :, p : p + self.x.shape[2], p : p + self.x.shape[3]]

    def zero_grad(self):
        self.dw[...] = 0
        self.db[...] = 0

    def step(self, lr):
        self.w = self.w - lr * self.dw
        self.b = self.b - lr * self.db
