"""Model-written: index tables, float32, a base class, and gradients as properties."""

import numpy as np


def table(size, kernel, stride):
    """For each window and offset, the index along one axis."""
    return np.arange(0, size - kernel + 1, stride)[:, None] + np.arange(kernel)


def gather(x, w, stride, padding):
    xp = np.pad(np.asarray(x, np.float32), [(0, 0)] * 2 + [(padding, padding)] * 2)
    rows, columns = (table(n, k, stride) for n, k in zip(xp.shape[2:], w.shape[2:]))
    return xp, (slice(None), slice(None), rows[:, None, :, None], columns[None, :, None, :])


def conv2d_fast(x, w, b, stride=1, padding=0):
    xp, index = gather(x, w, stride, padding)
    return np.einsum("ncijuv,fcuv->nfij", xp[index], w, optimize=True) + b[:, None, None]


def conv_transpose2d(x, w, stride=1, padding=0):
    n, c, height, width = x.shape
    kh, kw = w.shape[2:]
    spread = np.zeros((n, c, (height - 1) * stride + 2 * kh - 1, (width - 1) * stride + 2 * kw - 1))
    spread[:, :, kh - 1 :: stride, kw - 1 :: stride][:, :, :height, :width] = x
    full = conv2d_fast(spread, w.swapaxes(0, 1)[..., ::-1, ::-1], np.zeros(w.shape[1]))
    return full[..., padding : -padding or None, padding : -padding or None].tolist()


def separable_conv2d(x, depthwise, pointwise):
    maps = [conv2d_fast(x[:, [c]], k[None, None], np.zeros(1)) for c, k in enumerate(depthwise)]
    return np.moveaxis(np.stack(maps, -1)[:, 0] @ pointwise.T, -1, 1)


class Trainable:
    dw = property(lambda self: sum((dw for dw, _ in self.history), 0 * self.w))
    db = property(lambda self: sum((db for _, db in self.history), 0 * self.b))

    def zero_grad(self):
        self.history = []

    def step(self, lr):
        self.w, self.b = self.w - self.dw * lr, self.b - self.db * lr


class Conv2D(Trainable):
    def __init__(self, w, b, stride=1, padding=0):
        self.w, self.b, self.settings, self.history = +w, +b, (stride, padding), []

    def forward(self, x):
        self.cache = gather(x, self.w, *self.settings)
        return conv2d_fast(x, self.w, self.b, *self.settings)

    def backward(self, dy):
        (xp, index), p = self.cache, self.settings[1]
        self.history.append((np.einsum("nfij,ncijuv->fcuv", dy, xp[index]), dy.sum((0, 2, 3))))
        dxp = np.zeros(xp.shape)
        np.add.at(dxp, index, np.einsum("nfij,fcuv->ncijuv", dy, self.w))
        return dxp[..., p : -p or None, p : -p or None]
