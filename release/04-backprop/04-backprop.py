# Backpropagation through a convolution
#
# The handout, with the formulas and the rules, is 04-backprop.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 04-backprop

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-04-backprop"
    paths = [os.path.abspath(each) for each in os.scandir(folder) if each.is_file()]
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with contextlib.suppress(Exception), zipfile.ZipFile(path) as archive:
            if label in archive.namelist() and archive.testzip() is None:
                return path
    return ""


_SELFCHECK = _find_selfcheck(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, _SELFCHECK)


# Before you code an exercise, try it by hand. That carries no points. Add one of these lines
# at the very end of this file, indented like `check()`, and run the file:
#
#     practice("corr2d_backward")
#     practice("conv1x1_backward")
#     practice("conv2d_backward")
# <!-- handout 03013588 -->


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 24 points of corr2d_backward:
#    2  The handout's worked example
#    6  Square float images, 3x3 kernel
#    2  Wide and tall images
#    1  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    4  Entries near 1e12, where a small step is lost
#    2  Several of these at once
#    1  Arguments are left unchanged
# Each result earns its own share of these points: `dx` 50%, `dk` 50%.
# <!-- handout bbbc88ff -->
def corr2d_backward(dy, x, k):
    """Backpropagate through y = corr2d(x, k).

    In the forward pass, y[i, j] is the sum over u, v of k[u, v] * x[i + u, j + v].
    Derive the gradients: entries may be near 1e12, where a small step is lost.

    Args:
        dy: (H - kh + 1, W - kw + 1) array of float64, the loss's gradient for y.
        x: (H, W) array of float64, int64 or uint8.
        k: (kh, kw) array of float64.

    Returns:
        (dx, dk), the loss's gradients for x and k. Each earns its own points.
        dx: (H, W) real-valued array, even if x holds integers.
        dk: (kh, kw) real-valued array.

    Example:
        x = [[1, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]],
        k = [[1, 0], [0, -1]] and a 3x3 dy of ones give dk = [[10, 11], [9, 10]] and
        dx = [[1, 1, 1, 0], [1, 0, 0, -1], [1, 0, 0, -1], [0, -1, -1, -1]].
    """
    raise NotImplementedError


# What earns the 20 points of conv1x1_backward:
#    6  Square float images
#    2  Wide and tall images
#    2  A single channel or filter
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    4  Entries near 1e12, where a small step is lost
#    2  Several of these at once
#    1  Arguments are left unchanged
# Each result earns its own share of these points: `dx` 40%, `dw` 40%, `db` 20%.
# <!-- handout 39e77c40 -->
def conv1x1_backward(dy, x, w):
    """Backpropagate through y = conv1x1(x, w, b).

    In the forward pass, y[o, i, j] is b[o] plus the sum over c of
    w[o, c, 0, 0] * x[c, i, j].
    Derive the gradients: entries may be near 1e12, where a small step is lost.

    Args:
        dy: (C_out, H, W) array of float64, the loss's gradient for y.
        x: (C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in, 1, 1) array of float64.

    Returns:
        (dx, dw, db), the loss's gradients for x, w and b. Each earns its own points.
        dx: (C_in, H, W) real-valued array, even if x holds integers.
        dw: (C_out, C_in, 1, 1) real-valued array, with all four axes of w.
        db: (C_out,) real-valued array.
    """
    raise NotImplementedError


# What earns the 38 points of conv2d_backward:
#    8  Square float images, 3x3 kernel, stride 1, padding 1
#    2  Wide and tall images
#    1  A single image, channel or filter
#    4  No padding, and the default arguments
#    3  Padding of 2 or more
#    3  Strides that divide evenly
#    2  Strides that leave a remainder
#    2  Other kernel sizes, from 1x1 up
#    2  Wide and tall kernels
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    5  Entries near 1e12, where a small step is lost
#    2  Several of these at once
#    1  Arguments are left unchanged
# Each result earns its own share of these points: `dx` 40%, `dw` 40%, `db` 20%. Only "No
# padding, and the default arguments" needs all of them right.
# <!-- handout d1c2a09a -->
def conv2d_backward(dy, x, w, stride=1, padding=0):
    """Backpropagate through y = conv2d_forward(x, w, b, stride, padding).

    In the forward pass, with xp the zero-padded input, y[n, o, i, j] is b[o] plus the
    sum over c, u, v of w[o, c, u, v] * xp[n, c, i * stride + u, j * stride + v].
    Windows that do not lie wholly inside xp are dropped.
    Derive the gradients: entries may be near 1e12, where a small step is lost.

    Args:
        dy: (N, C_out, H', W') array of float64, the loss's gradient for y.
        x: (N, C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in, kh, kw) array of float64.
        stride: positive int, for both axes.
        padding: int >= 0, the zeros on EACH of the four sides of every channel.

    Returns:
        (dx, dw, db), the loss's gradients for x, w and b. Each earns its own points.
        dx: (N, C_in, H, W) real-valued array, even if x holds integers. It has no
            padding, and is 0 at pixels that no window covers.
        dw: (C_out, C_in, kh, kw) real-valued array, summed over the batch.
        db: (C_out,) real-valued array, summed over the batch.
    """
    raise NotImplementedError


# What earns the 18 points of learn_kernel:
#    2  The handout's striped image
#    6  Square float images, 3x3 kernel, two steps
#    2  Other numbers of steps, 0 included
#    1  Wide and tall images
#    1  Kernels of even size
#    1  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    1  Integer images (int64 and uint8)
#    1  Several of these at once
#    2  Arguments are left unchanged
# <!-- handout 2bf63149 -->
def learn_kernel(x, y, k0, lr, steps):
    """Fit a kernel by plain gradient descent.

    The loss is the SUM, not the mean, of (corr2d(x, k) - y) ** 2, where
    corr2d(x, k)[i, j] is the sum over u, v of k[u, v] * x[i + u, j + v].
    Each step subtracts lr times the loss's exact gradient from the kernel.
    Take exactly `steps` steps, whether or not the loss has settled.

    Args:
        x: (H, W) array of float64, int64 or uint8.
        y: (H - kh + 1, W - kw + 1) array of float64, the target.
        k0: (kh, kw) array of float64, the starting kernel. Leave it unchanged.
        lr: positive float, the learning rate.
        steps: int >= 0. With 0 steps, the result equals k0.

    Returns:
        (kh, kw) array: the kernel after the last step.

    Example:
        Six rows [1, 1, 0, 0, 0, 0, 1, 1] as x, six rows [0, 1, 0, 0, 0, -1, 0] as y,
        k0 = [[0, 0]] and lr = 0.01 give [[0.12, -0.12]] after one step, and about
        [[0.998, -0.998]] after 50.
    """
    raise NotImplementedError


# Written question
#
# A kernel is being learned by gradient descent on the sum of squared errors, and a learning
# rate of 0.01 works well. You replace the image and its target with ones of the same kind
# that are ten times as high and ten times as wide. The kernel has as many weights as before,
# yet the loss now grows with every step. Explain why, from the way that shared weights
# collect their gradient. Give two changes, either of which would mend it.
#
# <!-- question fb99a88b -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(corr2d_backward)
    check(conv1x1_backward)
    check(conv2d_backward)
    check(learn_kernel)
    check()
