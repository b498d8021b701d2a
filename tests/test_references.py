"""The references against independent answers: SciPy, finite differences and literal numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

from support.course import BACKPROP, CHANNELS, FIRST, IDS, LAYERS, SHAPES, assignment

IMAGE = np.array([[1.0, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]])
KERNEL = np.array([[1.0, 0], [0, -1]])


def valid(x, k):
    return signal.correlate(x.astype(float), k, "valid", "direct")


def layer(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    (sh, sw), (ph, pw), (dh, dw) = (np.broadcast_to(v, 2) for v in (stride, padding, dilation))
    spread = np.zeros((*w.shape[:2], dh * (w.shape[2] - 1) + 1, dw * (w.shape[3] - 1) + 1))
    spread[..., ::dh, ::dw] = w
    x = np.pad(x, [(0, 0), (0, 0), (ph, ph), (pw, pw)])
    blocks = [np.split(image, groups) for image in x]
    maps = [[valid(g[f * groups // len(w)], k)[0] for f, k in enumerate(spread)] for g in blocks]
    return np.array(maps)[..., ::sh, ::sw] + b[:, None, None]


def same(x, k):
    full = signal.correlate(x.astype(float), k, "full", "direct")
    top, left = k.shape[0] // 2, k.shape[1] // 2
    return full[top : top + x.shape[0], left : left + x.shape[1]]


def unfold(x, kernel, *settings):
    """Each row is the response to a kernel that holds a single 1."""
    count = x.shape[1] * kernel[0] * kernel[1]
    picks = np.eye(count).reshape(count, x.shape[1], *kernel)
    return layer(x, picks, np.zeros(count), *settings).reshape(len(x), count, -1)


def pool(x, kernel, stride):
    tops, lefts = (range(0, n - k + 1, s) for n, k, s in zip(x.shape[2:], kernel, stride))
    rows = [[x[..., i : i + kernel[0], j : j + kernel[1]].max((2, 3)) for j in lefts] for i in tops]
    return np.transpose(rows, (2, 3, 0, 1))


INDEPENDENT = {
    (FIRST, "corr1d"): valid,
    (FIRST, "corr2d"): valid,
    (FIRST, "convolve2d"): lambda x, k: signal.convolve2d(x, k, "valid"),
    (SHAPES, "corr2d_same"): same,
    (SHAPES, "corr2d_strided"): lambda x, k, *rest: layer(
        x[None, None], k[None, None], np.zeros(1), *rest
    )[0, 0],
    (CHANNELS, "corr2d_multi_in"): lambda x, k: valid(x, k)[0],
    (CHANNELS, "corr2d_multi_in_out"): lambda x, w: layer(x[None], w, np.zeros(len(w)))[0],
    (CHANNELS, "conv1x1"): lambda x, w, b: layer(x[None], w, b)[0],
    (CHANNELS, "conv2d_forward"): layer,
    (LAYERS, "im2col"): unfold,
    (LAYERS, "conv2d"): layer,
    (LAYERS, "maxpool_forward"): pool,
}


def cases(assignment_id, name):
    found = assignment(assignment_id).tasks[name].sample_suite.cases
    return [(case.arguments, case.expected.value) for case in found if case.criterion != "huge"]


def slope(function, point, direction):
    step = 1e-4
    return (function(point + step * direction) - function(point - step * direction)) / (2 * step)


@pytest.mark.parametrize("assignment_id, name", INDEPENDENT)
def test_forward_passes_agree_with_scipy(assignment_id, name):
    for arguments, expected in cases(assignment_id, name):
        independent = INDEPENDENT[assignment_id, name](*arguments)
        assert independent.shape == expected.shape
        assert_allclose(expected, independent, atol=1e-9)


@pytest.mark.parametrize("name", ["corr2d_backward", "conv1x1_backward", "conv2d_backward"])
def test_gradients_agree_with_finite_differences(name):
    rng = np.random.default_rng(0)
    forward = valid if name == "corr2d_backward" else layer
    forward = INDEPENDENT[CHANNELS, "conv1x1"] if name == "conv1x1_backward" else forward
    for (dy, x, w, *settings), gradients in cases(BACKPROP, name):
        inputs = [x, w, np.zeros(len(w))][: len(gradients)]
        for position, gradient in enumerate(gradients):

            def loss(value, position=position, inputs=inputs, settings=settings, dy=dy):
                changed = [*inputs[:position], value, *inputs[position + 1 :]]
                return np.sum(dy * forward(*changed, *settings))

            direction = rng.normal(size=inputs[position].shape)
            assert gradient.shape == direction.shape
            measured = slope(loss, inputs[position], direction)
            assert np.sum(gradient * direction) == pytest.approx(measured, rel=1e-6, abs=1e-5)


def test_learning_takes_plain_gradient_steps():
    for (x, y, k, rate, steps), expected in cases(BACKPROP, "learn_kernel"):
        for _ in range(steps):
            k = k - rate * 2 * valid(x, valid(x, k) - y)
        assert_allclose(expected, k, atol=1e-9)


def test_col2im_is_the_adjoint_of_im2col():
    rng = np.random.default_rng(0)
    for (cols, shape, *settings), folded in cases(LAYERS, "col2im"):
        x = rng.normal(size=shape)
        assert np.sum(folded * x) == pytest.approx(np.sum(cols * unfold(x, *settings)))


def test_pooling_gradient_goes_to_the_first_maximum():
    rng = np.random.default_rng(0)
    for (dy, x, *window), dx in cases(LAYERS, "maxpool_backward"):
        tilted = x - 1e-3 * np.arange(x[0, 0].size).reshape(x.shape[2:])
        direction = rng.uniform(-1, 1, x.shape)
        measured = np.sum(dy * slope(lambda v, w=window: pool(v, *w), tilted, direction))
        assert np.sum(dx * direction) == pytest.approx(measured, abs=1e-6)


def test_sizes_count_the_places_where_a_kernel_fits():
    for (n, k, *rest), size in cases(SHAPES, "output_size"):
        padding, stride = [*rest, *(0, 1)[len(rest) :]]
        places = range(0, n + padding - k + 1, stride) if stride > 0 else []
        assert size == (len(places) or None)


def test_receptive_field_is_the_shortest_input_with_an_output():
    for (layers,), span in cases(SHAPES, "receptive_field"):
        for length, outputs in [(span, 1), (span - 1, 0)]:
            for kernel, stride in layers:
                length = len(range(0, length - kernel + 1, stride))
            assert length == outputs


@pytest.mark.parametrize(
    "assignment_id, name, arguments, expected",
    [
        (FIRST, "corr2d", (IMAGE, KERNEL), [[0, -1, -1], [-1, 1, 1], [2, 0, -1]]),
        (FIRST, "corr1d", (np.repeat([10, 0], 3), np.array([1.0, -1])), [0, 0, 10, 0, 0]),
        (FIRST, "dense_weights", (224, 224, 3, 1000), 150_528_000),
        (FIRST, "conv_weights", (3, 5, 2, 4), 120),
        (SHAPES, "same_padding", (4,), (1, 2)),
        (SHAPES, "output_shape", ((3, 10, 10), (1, 3, 3, 3)), (1, 8, 8)),
        (SHAPES, "output_shape", ((3, 10, 7), (4, 3, 3, 2), 2, 1), (4, 5, 4)),
        (SHAPES, "receptive_field", ([(3, 1), (3, 1)],), 5),
        (CHANNELS, "count_operations", ((4, 3, 3, 3), 8, 8), (6912, 6656)),
    ],
)
def test_literal_numbers(assignment_id, name, arguments, expected):
    assert np.array_equal(assignment(assignment_id).tasks[name].reference(*arguments), expected)


@pytest.mark.parametrize("assignment_id", IDS)
def test_each_assignment_has_few_and_tiny_cases(assignment_id):
    found = [
        case
        for task in assignment(assignment_id).tasks.values()
        for case in task.sample_suite.cases
    ]
    assert len(found) <= 200
    assert max(case.size for case in found if case.criterion != "vectorised") <= 2000
