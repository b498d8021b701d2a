# Real layers
#
# The handout, with the formulas and the rules, is 05-real-layers.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 05-real-layers

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-05-real-layers"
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
#     practice("im2col")
#     practice("col2im")
#     practice("conv2d")
#     practice("maxpool_forward")
#     practice("maxpool_backward")
# <!-- handout f80ed978 -->


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 22 points of im2col:
#    1  The handout's worked example
#    4  Square float images, 3x3 kernel, stride 1, padding 1
#    1  Wide and tall images
#    1  A single image or channel
#    3  No padding, and the default arguments
#    1  Padding of 2 or more
#    1  Strides that divide evenly
#    1  Strides that leave a remainder
#    2  Dilation of 2 or more
#    1  Different settings for rows and columns
#    1  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 2a64c28c -->
def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    """Copy every window of x into a column of a matrix, one matrix for each image.

    With xp the zero-padded input, row (c * kh + u) * kw + v and column i * W' + j of
    matrix n hold the pixel of xp in image n and channel c, at row i * sh + u * dh
    and column j * sw + v * dw. H' and W' count the windows whose taps all lie
    inside xp; there is at least one, and a remainder is dropped.

    Args:
        x: (N, C, H, W) array of float64, int64 or uint8.
        kernel: (kh, kw), positive ints, the number of taps down and across.
        stride: (sh, sw), positive ints, the distance between windows.
        padding: (ph, pw), ints >= 0, the zeros on EACH side.
        dilation: (dh, dw), positive ints, the distance between taps.

    Returns:
        cols: (N, C * kh * kw, H' * W') array.

    Example:
        1..9 in shape (1, 1, 3, 3) with kernel (2, 2) gives
        [[[1, 2, 4, 5], [2, 3, 5, 6], [4, 5, 7, 8], [5, 6, 8, 9]]].
    """
    raise NotImplementedError


# What earns the 22 points of col2im:
#    1  The handout's worked example
#    6  Square float images, 3x3 kernel, stride 1, padding 1
#    1  Wide and tall images
#    1  A single image or channel
#    3  No padding, and the default arguments
#    1  Padding of 2 or more
#    1  Strides that divide evenly
#    1  Strides that leave a remainder
#    2  Dilation of 2 or more
#    1  Different settings for rows and columns
#    1  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 9e143536 -->
def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    """Add every entry of cols to the pixel it stands for: the adjoint of im2col.

    Row (c * kh + u) * kw + v and column i * W' + j of matrix n stand for the pixel
    of the PADDED input in image n and channel c, at row i * sh + u * dh and column
    j * sw + v * dw. H' and W' count the windows whose taps all lie inside the padded
    input. Entries for the same pixel add up, entries for the padding are discarded,
    and a pixel that no window reads is 0.

    Args:
        cols: (N, C * kh * kw, H' * W') array of float64.
        x_shape: (N, C, H, W), the shape of the input without padding.
        kernel: (kh, kw), positive ints, the number of taps down and across.
        stride: (sh, sw), positive ints, the distance between windows.
        padding: (ph, pw), ints >= 0, the zeros on EACH side.
        dilation: (dh, dw), positive ints, the distance between taps.

    Returns:
        Real-valued array of shape x_shape.

    Example:
        Ones in shape (1, 4, 4), with x_shape (1, 1, 3, 3) and kernel (2, 2), give
        [[[[1, 2, 1], [2, 4, 2], [1, 2, 1]]]].
    """
    raise NotImplementedError


# What earns the 26 points of conv2d:
#    1  The handout's worked example
#    5  Square float images, 3x3 kernel, stride 1, padding 1
#    1  Wide and tall images
#    1  A single image, channel or filter
#    3  No padding, and the default arguments
#    1  Padding of 2 or more
#    1  Strides that divide evenly
#    1  Strides that leave a remainder
#    2  Dilation of 2 or more
#    3  Groups, down to one channel each
#    1  Different settings for rows and columns
#    1  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 127482b4 -->
def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    """Run a convolutional layer with stride, padding, dilation and groups.

    The input channels and the filters are each cut into `groups` equal blocks of
    consecutive indices, and a filter reads only the channels of its own block.
    With xp the zero-padded input and `first` the first channel of filter o's block,
    y[n, o, i, j] is b[o] plus the sum over c, u, v of
    w[o, c, u, v] * xp[n, first + c, i * sh + u * dh, j * sw + v * dw].
    It is meant as a matrix product, but any correct method earns the marks.

    Args:
        x: (N, C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in / groups, kh, kw) array of float64.
        b: (C_out,) array of float64.
        stride: (sh, sw), positive ints, the distance between windows.
        padding: (ph, pw), ints >= 0, the zeros on EACH side.
        dilation: (dh, dw), positive ints, the distance between taps.
        groups: positive int that divides both C_in and C_out.

    Returns:
        y: (N, C_out, H', W') real-valued array, even if x holds integers. H' and W'
        count the windows whose taps all lie inside xp; there is at least one, and
        a remainder is dropped.

    Example:
        1..9 in shape (1, 1, 3, 3), with w = [[[[1, 0], [0, -1]]]] and b = [1],
        gives [[[[-3, -3], [-3, -3]]]].
    """
    raise NotImplementedError


# What earns the 13 points of maxpool_forward:
#    1  The handout's worked example
#    4  Square positive images that the windows tile
#    1  Wide and tall images
#    1  Wide and tall kernels
#    1  Strides that leave a remainder
#    1  Windows that overlap or leave gaps
#    1  Negative values
#    1  Integer images (int64 and uint8)
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout d69d9744 -->
def maxpool_forward(x, kernel, stride):
    """Keep the largest value of each window, channel by channel.

    y[n, c, i, j] is the maximum over u < kh, v < kw of x[n, c, i * sh + u, j * sw + v].
    There is no padding. Windows may overlap, and values may be negative.

    Args:
        x: (N, C, H, W) array of float64, int64 or uint8.
        kernel: (kh, kw), positive ints, with kh <= H and kw <= W.
        stride: (sh, sw), positive ints, the distance between windows.

    Returns:
        y: (N, C, H', W') array. H' and W' count the windows that lie wholly inside x;
        a remainder is dropped.

    Example:
        [[1, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 2]] in shape (1, 1, 4, 4),
        with kernel (2, 2) and stride (2, 2), gives [[[[2, 3], [2, 2]]]].
    """
    raise NotImplementedError


# What earns the 17 points of maxpool_backward:
#    1  The handout's worked example
#    5  Square positive images that the windows tile
#    1  Wide and tall images
#    1  Wide and tall kernels
#    1  Strides that leave a remainder
#    2  Windows that overlap or leave gaps
#    1  Negative values
#    2  Ties within a window
#    1  Integer images (int64 and uint8)
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 01d25bca -->
def maxpool_backward(dy, x, kernel, stride):
    """Backpropagate through max pooling.

    Window (i, j) starts at row i * sh and column j * sw; there is no padding.
    dy[n, c, i, j] goes to the pixel that holds that window's maximum. On a tie, all
    of it goes to the FIRST maximum in row-major order. A pixel that wins several
    overlapping windows gets the sum, and a pixel that wins none gets 0.

    Args:
        dy: (N, C, H', W') array of float64, the loss's gradient for the pooled map.
        x: (N, C, H, W) array of float64, int64 or uint8. Values may be negative.
        kernel: (kh, kw), positive ints, with kh <= H and kw <= W.
        stride: (sh, sw), positive ints, the distance between windows.

    Returns:
        dx: (N, C, H, W) real-valued array, even if x holds integers.

    Example:
        For one image with one channel, kernel (2, 2) and stride (2, 2),
        x = [[1, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 2]] and
        dy = [[1, 2], [3, 4]] give [[0, 1, 0, 0], [0, 0, 2, 0], [3, 0, 0, 4], [0, 0, 0, 0]].
    """
    raise NotImplementedError


# Written question
#
# The matrix product buys speed with memory. For a large image and a 3×3 kernel, about how
# many times as many numbers do the columns hold as the image, at stride 1 and at stride 2?
# Does dilation change that? Then describe what `col2im(im2col(x))` does to each pixel of `x`,
# and give a kernel and a stride, other than a 1×1 kernel, for which it returns a 6×6 image
# unchanged. Explain each answer in a sentence or two.
#
# <!-- question 520a3a49 -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(im2col)
    check(col2im)
    check(conv2d)
    check(maxpool_forward)
    check(maxpool_backward)
    check()
