"""A model-written sample: unfolded windows and `einsum`."""

import torch
import torch.nn.functional as F


def corr2d_multi_in(x, k):
    return corr2d_multi_in_out(x, k.unsqueeze(0)).squeeze(0)


def corr2d_multi_in_out(x, w):
    windows = x.double().unfold(1, w.size(2), 1).unfold(2, w.size(3), 1)
    return torch.einsum("cijuv,ocuv->oij", windows, w)


def conv1x1(x, w, b):
    pixels = x.double().flatten(1)
    return (w.flatten(1) @ pixels + b.unsqueeze(1)).unflatten(1, x.shape[1:])


def conv2d_forward(x, w, b, stride=1, padding=0):
    padded = F.pad(x.double(), [padding] * 4)
    windows = padded.unfold(2, w.size(2), stride).unfold(3, w.size(3), stride)
    return torch.einsum("ncijuv,ocuv->noij", windows, w) + b.view(-1, 1, 1)


def count_operations(w_shape, out_height, out_width):
    entries, terms = w_shape[0] * out_height * out_width, torch.Size(w_shape[1:]).numel()
    return entries * terms, entries * (terms - 1)
