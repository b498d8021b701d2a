"""A model-written sample: unfolded windows, and one slice for each weight."""

import itertools

import torch
import torch.nn.functional as F


def windows_of(x, w, stride, padding):
    padded = F.pad(x.double(), (padding,) * 4)
    return padded.unfold(2, w.size(-2), stride).unfold(3, w.size(-1), stride)


def conv2d_fast(x, w, b, stride=1, padding=0):
    return torch.einsum("ncijuv,fcuv->nfij", windows_of(x, w, stride, padding), w) + b.view(
        -1, 1, 1
    )


def conv_transpose2d(x, w, stride=1, padding=0):
    (count, _, rows, columns), (_, filters, kh, kw) = x.shape, w.shape
    stamps = torch.einsum("ncij,cfuv->uvnfij", x.double(), w)
    z = w.new_zeros(count, filters, stride * (rows - 1) + kh, stride * (columns - 1) + kw)
    for u, v in itertools.product(range(kh), range(kw)):
        z[:, :, u::stride, v::stride][:, :, :rows, :columns] += stamps[u, v]
    return F.pad(z, (-padding,) * 4)


def separable_conv2d(x, depthwise, pointwise):
    maps = (windows_of(x, depthwise, 1, 0) * depthwise[:, None, None]).sum(dim=(4, 5))
    return torch.einsum("ncij,fc->nfij", maps, pointwise)


class Conv2D:
    def __init__(self, w, b, stride=1, padding=0):
        self.w, self.b, self.stride, self.padding = w.clone(), b.clone(), stride, padding
        self.zero_grad()

    def forward(self, x):
        self.x = x.clone()
        return conv2d_fast(x, self.w, self.b, self.stride, self.padding)

    def backward(self, dy):
        windows, p = windows_of(self.x, self.w, self.stride, self.padding), self.padding
        self.dw += torch.einsum("nfij,ncijuv->fcuv", dy, windows)
        self.db += dy.sum(dim=(0, 2, 3))
        seen = conv_transpose2d(dy, self.w, self.stride)
        height, width = self.x.shape[2:]
        whole = F.pad(seen, (0, width + 2 * p - seen.size(3), 0, height + 2 * p - seen.size(2)))
        return whole[:, :, p : p + height, p : p + width]

    def zero_grad(self):
        self.dw, self.db = torch.zeros_like(self.w), torch.zeros_like(self.b)

    def step(self, lr):
        self.w.sub_(self.dw, alpha=lr)
        self.b.sub_(self.db, alpha=lr)
