"""A model-written sample: it numbers the pixels, and gathers or scatters by those numbers."""

import torch
import torch.nn.functional as F


def windows_of(planes, kernel, stride, dilation=(1, 1)):
    """Return a view of shape (..., H', W', kh, kw)."""
    for k, s, d in zip(kernel, stride, dilation):
        planes = planes.unfold(-2, d * (k - 1) + 1, s)
    return planes[..., :: dilation[0], :: dilation[1]]


def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    padded = F.pad(x.double(), (padding[1], padding[1], padding[0], padding[0]))
    windows = windows_of(padded, kernel, stride, dilation)
    return windows.permute(0, 1, 4, 5, 2, 3).flatten(4).flatten(1, 3)


def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    count = torch.Size(x_shape).numel()
    numbers = torch.arange(1, count + 1).view(x_shape)  # the padding gets the number 0
    places = im2col(numbers, kernel, stride, padding, dilation).long().flatten()
    return cols.new_zeros(count + 1).index_add_(0, places, cols.flatten())[1:].view(x_shape)


def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    padded = F.pad(x.double(), (padding[1], padding[1], padding[0], padding[0]))
    windows = windows_of(padded, w.shape[2:], stride, dilation).unflatten(1, (groups, -1))
    maps = torch.einsum("ngcijuv,gocuv->ngoij", windows, w.unflatten(0, (groups, -1)))
    return maps.flatten(1, 2) + b.view(-1, 1, 1)


def maxpool_forward(x, kernel, stride):
    return windows_of(x, kernel, stride).amax(dim=(4, 5))


def maxpool_backward(dy, x, kernel, stride):
    winners = windows_of(x, kernel, stride).flatten(4).argmax(dim=4, keepdim=True)
    numbers = windows_of(torch.arange(x.numel()).view(x.shape), kernel, stride).flatten(4)
    places = numbers.gather(4, winners).flatten()
    return dy.new_zeros(x.numel()).index_add_(0, places, dy.flatten()).view(x.shape)
