"""A model-written sample: FFTs, float32, recursion, lists and NumPy integers."""

import numpy as np


def corr2d_multi_in(x, k):
    """A correlation in three dimensions, of which only the first slice is needed."""
    spectrum = np.fft.fftn(x) * np.fft.fftn(k, x.shape, axes=(0, 1, 2)).conj()
    circular = np.fft.ifftn(spectrum).real
    return circular[0, : x.shape[1] - k.shape[1] + 1, : x.shape[2] - k.shape[2] + 1].tolist()


def corr2d_multi_in_out(x, w):
    if len(w) == 0:
        return []
    return [np.float32(corr2d_multi_in(x, w[0])), *corr2d_multi_in_out(x, w[1:])]


def conv1x1(x, w, b):
    """The bias is the weight of one more channel, which holds ones."""
    channels = np.concatenate([x, np.ones((1, *x.shape[1:]))]).astype(np.float32)
    matrix = np.column_stack([w[:, :, 0, 0], b]).astype(np.float32)
    return (channels.T @ matrix.T).T


def conv2d_forward(x, w, b, stride=1, padding=0):
    size = (x.shape[2] + 2 * padding, x.shape[3] + 2 * padding)
    images = np.fft.rfft2(x.astype(np.float32), size)
    filters = np.fft.rfft2(w.astype(np.float32), size).conj()
    circular = np.fft.irfft2((images[:, None] * filters).sum(axis=2), size)
    circular = np.roll(circular, padding, axis=(2, 3))
    y = circular[..., : size[0] - w.shape[2] + 1 : stride, : size[1] - w.shape[3] + 1 : stride]
    return y + b.astype(np.float32)[:, None, None]


def count_operations(w_shape, out_height, out_width):
    products = np.prod([*w_shape, out_height, out_width], dtype=np.int64)
    return [products, products - w_shape[0] * out_height * out_width]
