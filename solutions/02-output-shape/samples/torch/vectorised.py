"""A model-written sample: unfolded windows."""

import torch
import torch.nn.functional as F


def output_size(n, k, total_padding=0, stride=1):
    if stride < 1 or k > n + total_padding:
        raise ValueError("the window has no place")
    return len(range(0, n + total_padding - k + 1, stride))


def same_padding(k):
    return (k - 1) // 2, k // 2


def corr2d_same(x, k):
    padded = F.pad(x, (*same_padding(k.size(1)), *same_padding(k.size(0))))
    return corr2d_strided(padded, k)


def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    padded = F.pad(x.double(), (padding[1], padding[1], padding[0], padding[0]))
    windows = padded.unfold(0, k.size(0), stride[0]).unfold(1, k.size(1), stride[1])
    return torch.einsum("ijuv,uv->ij", windows, k)


def output_shape(x_shape, w_shape, stride=1, padding=0):
    if x_shape[0] != w_shape[1]:
        raise ValueError("the channels differ")
    sizes = [output_size(n, k, 2 * padding, stride) for n, k in zip(x_shape[1:], w_shape[2:])]
    return torch.Size([w_shape[0], *sizes])


def receptive_field(layers):
    span = 1
    for kernel, stride in reversed(layers):
        span = (span - 1) * stride + kernel
    return span
