"""A model-written sample: FFTs, float32, Toeplitz matrices, a matrix power and lists."""

import numpy as np


def corr2d_backward(dy, x, k):
    errors, image, kernel = (np.fft.rfft2(np.float32(a), x.shape) for a in (dy, x, k))
    dx = np.fft.irfft2(errors * kernel, x.shape)
    dk = np.fft.irfft2(errors.conj() * image, x.shape)
    return [dx, dk[: k.shape[0], : k.shape[1]]]


def conv1x1_backward(dy, x, w):
    dx, dw, db = conv2d_backward(dy[None], x[None], w)
    return [dx[0].tolist(), dw.tolist(), db.tolist()]


def shifts(n, k, stride, padding):
    """One 0/1 matrix for each tap: it picks the pixel that the tap reads in each window."""
    matrices = [np.eye(n + 2 * padding - k + 1, n, u - padding) for u in range(k)]
    return np.array(matrices, dtype=np.float32)[:, ::stride]


def conv2d_backward(dy, x, w, stride=1, padding=0):
    dy, x, w = (a.astype(np.float32) for a in (dy, x, w))
    down, across = (shifts(x.shape[axis], w.shape[axis], stride, padding) for axis in (2, 3))
    spread = np.einsum("noij,uir,vjs->nouvrs", dy, down, across, optimize=True)
    dx = np.einsum("nouvrs,ocuv->ncrs", spread, w)
    dw = np.einsum("nouvrs,ncrs->ocuv", spread, x)
    return dx, dw, np.einsum("noij->o", dy)


def learn_kernel(x, y, k0, lr, steps):
    """A step is an affine map of the kernel, so all the steps are one matrix power."""
    height, width = y.shape
    taps = np.float32([x[u : u + height, v : v + width].ravel() for u, v in np.ndindex(k0.shape)])
    step = np.eye(k0.size + 1, dtype=np.float32)
    step[:-1, :-1] -= 2 * lr * taps @ taps.T
    step[:-1, -1] = 2 * lr * taps @ y.ravel()
    k = np.linalg.matrix_power(step, steps) @ np.float32([*k0.flat, 1])
    return k[:-1].reshape(k0.shape).tolist()
