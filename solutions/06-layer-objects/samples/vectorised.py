"""Model-written: one slice of the image for each offset in the kernel."""

import numpy as np


def offsets(shape, kernel, stride):
    for u in range(kernel[0]):
        for v in range(kernel[1]):
            rows = slice(u, u + stride * (shape[0] - 1) + 1, stride)
            yield u, v, (..., rows, slice(v, v + stride * (shape[1] - 1) + 1, stride))


def conv2d_fast(x, w, b, stride=1, padding=0):
    xp = pad_images(x, padding)  # noqa: F821
    size = [(n - k) // stride + 1 for n, k in zip(xp.shape[2:], w.shape[2:])]
    y = np.zeros((len(x), len(w), *size)) + b.reshape(-1, 1, 1)
    for u, v, grid in offsets(size, w.shape[2:], stride):
        y += np.einsum("nchw,fc->nfhw", xp[grid], w[:, :, u, v])
    return y


def conv_transpose2d(x, w, stride=1, padding=0):
    height, width = [(n - 1) * stride + k for n, k in zip(x.shape[2:], w.shape[2:])]
    z = np.zeros((len(x), w.shape[1], height, width))
    for u, v, grid in offsets(x.shape[2:], w.shape[2:], stride):
        z[grid] += np.einsum("nchw,cf->nfhw", x, w[:, :, u, v])
    return z[:, :, padding : height - padding, padding : width - padding]


def separable_conv2d(x, depthwise, pointwise):
    return conv2d_fast(x, pointwise[:, :, None, None] * depthwise, np.zeros(len(pointwise)))


class Conv2D:
    def __init__(self, w, b, stride=1, padding=0):
        self.w, self.b = np.array(w), np.array(b)
        self.stride, self.padding = stride, padding
        self.zero_grad()

    def forward(self, x):
        self.xp = pad_images(x, self.padding)  # noqa: F821
        return conv2d_fast(self.xp, self.w, self.b, self.stride)

    def backward(self, dy):
        dxp, p = np.zeros_like(self.xp), self.padding
        for u, v, grid in offsets(dy.shape[2:], self.w.shape[2:], self.stride):
            self.dw[:, :, u, v] += np.einsum("nfhw,nchw->fc", dy, self.xp[grid])
            dxp[grid] += np.einsum("nfhw,fc->nchw", dy, self.w[:, :, u, v])
        self.db += dy.sum(axis=(0, 2, 3))
        return dxp[:, :, p : dxp.shape[2] - p, p : dxp.shape[3] - p]

    def zero_grad(self):
        self.dw, self.db = np.zeros(self.w.shape), np.zeros(self.b.shape)

    def step(self, lr):
        self.w, self.b = self.w - lr * self.dw, self.b - lr * self.db
