"""A model-written sample: one slice for each weight."""

import itertools

import torch
import torch.nn.functional as F


def corr2d_backward(dy, x, k):
    dx, dk, _ = conv2d_backward(dy[None, None], x[None, None], k[None, None])
    return dx[0, 0], dk[0, 0]


def conv1x1_backward(dy, x, w):
    dw = dy.flatten(1) @ x.double().flatten(1).T
    return torch.einsum("oij,oc->cij", dy, w.flatten(1)), dw.view(w.shape), dy.sum(dim=(1, 2))


def conv2d_backward(dy, x, w, stride=1, padding=0):
    padded = F.pad(x.double(), [padding] * 4)
    windows = padded.unfold(2, w.size(2), stride).unfold(3, w.size(3), stride)
    dw = torch.einsum("noij,ncijuv->ocuv", dy, windows)
    shares, grown = torch.einsum("noij,ocuv->uvncij", dy, w), torch.zeros_like(padded)
    height, width = stride * dy.size(2), stride * dy.size(3)
    for u, v in itertools.product(range(w.size(2)), range(w.size(3))):
        grown[:, :, u : u + height : stride, v : v + width : stride] += shares[u, v]
    return F.pad(grown, [-padding] * 4), dw, dy.sum(dim=(0, 2, 3))


def learn_kernel(x, y, k0, lr, steps):
    windows = x.double().unfold(0, k0.size(0), 1).unfold(1, k0.size(1), 1)
    k = k0.clone()
    for _ in range(steps):
        k.sub_(2 * lr * torch.tensordot(torch.tensordot(windows, k) - y, windows))
    return k
