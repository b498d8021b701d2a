# Fast layers, and layers as objects
#
# The handout, with the formulas and the rules, is 06-layer-objects.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 06-layer-objects

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-06-layer-objects"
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
#     practice("conv2d_fast")
#     practice("conv_transpose2d")
#     practice("separable_conv2d")
# <!-- handout 3119a4dd -->


def pad_images(x, padding):
    """A float copy of the (N, C, H, W) array x, with `padding` zeros around each plane."""
    border = [(0, 0), (0, 0), (padding, padding), (padding, padding)]
    return np.pad(np.asarray(x, dtype=float), border)


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 30 points of conv2d_fast:
#    5  Square float images, 3x3 kernel, stride 1, padding 1
#    1  Wide and tall images
#    1  A single image, channel or filter
#    3  No padding, and the default arguments
#    1  Padding of 2 or more
#    1  Strides that divide evenly
#    1  Strides that leave a remainder
#    1  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Integer images (int64 and uint8)
#  0.5  Images that are non-contiguous views
#    1  Several of these at once
#   12  Right on larger inputs, with no Python loop that grows
#  0.5  Arguments are left unchanged
# <!-- handout 8263d019 -->
def conv2d_fast(x, w, b, stride=1, padding=0):
    """Apply a convolutional layer to a batch, with no Python loop that grows with the input.

    A loop over the kernel's offsets is allowed.

    Args:
        x: (N, C_in, H, W) array.
        w: (C_out, C_in, kh, kw) array.
        b: (C_out,) array.
        stride: positive int.
        padding: int, 0 or more, the zeros on each side.

    Returns:
        (N, C_out, H', W') array, where H' = (H + 2 * padding - kh) // stride + 1,
        and W' likewise.
    """
    raise NotImplementedError


# What earns the 20 points of conv_transpose2d:
#    1  The handout's worked example
#    5  Square float maps, 3x3 kernel, stride 1, padding 1
#    1  Wide and tall maps
#    1  A single image, input channel or output channel
#    3  No padding, and the default arguments
#    1  Padding of 2 or more
#    3  Strides of 2 or more
#    1  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Integer maps (int64 and uint8)
#  0.5  Maps that are non-contiguous views
#    1  Several of these at once
#  0.5  Arguments are left unchanged
# <!-- handout 611361e6 -->
def conv_transpose2d(x, w, stride=1, padding=0):
    """Stamp the kernels onto a larger map, once for each input entry. Loops are fine here.

    Args:
        x: (N, C_in, H, W) array.
        w: (C_in, C_out, kh, kw) array. The input channel comes FIRST.
        stride: positive int, the distance between stamps.
        padding: int, 0 or more, the rows and columns that are removed from each side.
            At least one of each is always left.

    Returns:
        (N, C_out, H', W') array, where H' = (H - 1) * stride - 2 * padding + kh,
        and W' likewise.

    Example:
        With one image and channel, x = [[1, 10]], the kernel [[1, 2, 3], [4, 5, 6]] and
        stride 2 give [[1, 2, 13, 20, 30], [4, 5, 46, 50, 60]].
    """
    raise NotImplementedError


# What earns the 15 points of separable_conv2d:
#    6  Square float images, 3x3 kernels
#    1  Wide and tall images
#    1  A single image, channel or filter
#    1  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    1  Integer images (int64 and uint8)
#  0.5  Images that are non-contiguous views
#    1  Several of these at once
#  0.5  Arguments are left unchanged
# <!-- handout 7347db46 -->
def separable_conv2d(x, depthwise, pointwise):
    """Filter each channel by itself, and then mix the channels. Loops are fine here.

    There is no padding and no bias, and the stride is 1.

    Args:
        x: (N, C, H, W) array.
        depthwise: (C, kh, kw) array, one kernel for each channel.
        pointwise: (C_out, C) array.

    Returns:
        (N, C_out, H - kh + 1, W - kw + 1) array.
    """
    raise NotImplementedError


# What earns the 35 points of Conv2D:
#    4  forward, with any stride and padding
#    6  backward: square float images, stride 1, padding 1
#    3  backward: no padding, and the default arguments
#    3  backward: strides, with and without a remainder
#    3  backward: other shapes, integer images and views
#    3  backward belongs to this layer's latest forward, of any size
#    4  Each further backward adds to this layer's dw and db
#    3  dw and db are arrays of zeros at the start and after zero_grad
#    3  step moves w and b, for any lr, and changes nothing else
#    2  The layer keeps its own copies of w and b
#    1  x and dy are left unchanged
# A criterion's points are shared among the results that its cases return.
#
# The check and the grader use your `Conv2D` through this function, and compare what it
# returns:
#
#     def use_layer(Conv2D, x, w, b, dy, stride, padding, steps):
#         """Take `steps`, such as "forward backward step=0.1", and return the latest results."""
#         w, b = w.copy(), b.copy()
#         layer = Conv2D(w, b) if (stride, padding) == (1, 0) else Conv2D(w, b, stride, padding)
#         for step in steps.split():
#             if step == "forward":
#                 results = {"y": layer.forward(x)}
#             elif step == "backward":
#                 results = {"dx": layer.backward(dy), "dw": layer.dw, "db": layer.db}
#             elif step == "zero_grad":
#                 layer.zero_grad()
#             elif step.startswith("step="):
#                 layer.step(float(step.removeprefix("step=")))
#                 results = {"new_w": layer.w, "new_b": layer.b}
#             elif step == "read-w-and-b":
#                 results = {"new_w": layer.w, "new_b": layer.b}
#             elif step == "read-dw-and-db":
#                 results = {"dw": layer.dw, "db": layer.db}
#             elif step == "forward-on-other-images":
#                 layer.forward(-2.0 * x)
#             elif step == "backward-with-another-dy":
#                 layer.backward(3.0 * dy)
#             elif step == "use-on-a-larger-batch":  # its dy is zero, so it adds nothing to dw and db
#                 layer.backward(np.zeros_like(layer.forward(np.tile(x, (2, 1, 2, 2)))))
#             elif step == "use-on-a-smaller-batch":
#                 layer.backward(np.zeros_like(layer.forward(x[:1, :, 1:, 1:])))
#             elif step == "use-another-layer":
#                 other = Conv2D(2 * w, 2 * b, stride, padding)
#                 other.forward(3.0 * x)
#                 other.backward(3.0 * dy)
#             elif step == "make-another-layer":
#                 Conv2D(-w, -b, stride + 1, padding + 1)
#             elif step == "double-the-callers-w-and-b":
#                 w *= 2
#                 b *= 2
#         return results
# <!-- handout 4774dec8 -->
class Conv2D:
    """A convolutional layer that can be trained. Loops are fine here.

    Attributes:
        w: (C_out, C_in, kh, kw) array, the layer's own copy of the weights.
        b: (C_out,) array, its own copy of the biases.
        dw, db: arrays of the same shapes, the gradients so far. They start at zero.
    """

    def __init__(self, w, b, stride=1, padding=0):
        """Copy w and b, and keep the stride and the padding (per side)."""
        raise NotImplementedError

    def forward(self, x):
        """Return the (N, C_out, H', W') output for the (N, C_in, H, W) array x.

        N, H and W may change from one call to the next.
        """
        raise NotImplementedError

    def backward(self, dy):
        """Return dx for the latest forward, and ADD the other two gradients to dw and db.

        dy has the shape of that forward's output, and dx the shape of its input.
        It may be called several times after one forward.
        """
        raise NotImplementedError

    def zero_grad(self):
        """Set dw and db back to arrays of zeros."""
        raise NotImplementedError

    def step(self, lr):
        """Move w and b against their gradients, by lr times dw and db.

        dw and db stay as they are.
        """
        raise NotImplementedError


# Written question
#
# A training loop calls `forward`, `backward` and `step` for each batch, but never
# `zero_grad`. What does the third `step` move the weights by, and what will you see as
# training goes on? Then explain why a library has `backward` add to the gradients all the
# same, and why a network needs much more memory for training than for prediction. Answer in
# four to six sentences.
#
# <!-- question 8df07174 -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(conv2d_fast)
    check(conv_transpose2d)
    check(separable_conv2d)
    check(Conv2D)
    check()
