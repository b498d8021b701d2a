"""Known mistakes: backpropagation."""

from convgrader.authoring import Array, Mistakes

from ..shared.anywhere import Right, add_image_mistakes
from ..shared.windows import correlate
from ..shared.wrong_backward import (
    BATCH_SLIPS,
    CHANNEL_SLIPS,
    CROP_SLIPS,
    KERNEL_SLIPS,
    POSITION_SLIPS,
    backward,
    weight_gradient,
)
from ..shared.wrong_forward import BORDER_SLIPS, Made, form, truncated

mistakes = Mistakes()

add_image_mistakes(
    mistakes, "corr2d_backward", "learn_kernel", controls=["even-kernel", "kernel-extremes"]
)
add_image_mistakes(mistakes, "conv1x1_backward")
add_image_mistakes(mistakes, "conv2d_backward", controls=["kernel-sizes"])


@mistakes.model("corr2d_backward", *KERNEL_SLIPS, *POSITION_SLIPS)
def corr2d_backward(made: Made, dy: Array, x: Array, k: Array) -> tuple[Array, Array]:
    dx, dw, _ = backward(made, dy[None, None], x[None, None], k[None, None])
    return dx[0, 0], dw[0, 0]


@mistakes.model(
    "conv1x1_backward",
    *POSITION_SLIPS,
    *CHANNEL_SLIPS,
    "channels-swapped",
    *(f"wrong-sum-axes/{axes}" for axes in ["012", "013", "01", "02", "03", "0123"]),
)
def conv1x1_backward(made: Made, dy: Array, x: Array, w: Array) -> tuple[Array, Array, Array]:
    dx, dw, db = backward(made, dy[None], x[None], w)
    return dx[0], dw.swapaxes(0, 1) if "channels-swapped" in made else dw, db


@mistakes.model(
    "conv2d_backward",
    *CROP_SLIPS,
    *KERNEL_SLIPS,
    *POSITION_SLIPS,
    *CHANNEL_SLIPS,
    *BATCH_SLIPS,
    *BORDER_SLIPS,
    "stride-ignored/dx",
    "stride-ignored/dw",
    "output-off-by-one/with-db",
    "output-off-by-one/range",
    *(
        f"wrong-sum-axes/{axes}"
        for axes in ["123", "012", "013", "23", "0", "01", "02", "03", "12", "0123"]
    ),
)
def conv2d_backward(
    made: Made, dy: Array, x: Array, w: Array, stride: int, padding: int
) -> tuple[Array, Array, Array]:
    return backward(made, dy, x, w, (stride, stride), (padding, padding))


@mistakes.model(
    "learn_kernel",
    "missing-factor-two",
    "mean-not-sum/dw-positions",
    "flipped-kernel/dw",
    "flipped-kernel/forward",
    "flipped-kernel/throughout",
    "transposed-kernel/dw",
    "overwrites-gradient/dw-position",
    "output-off-by-one",
    "integer-truncation",
    "assumes-square",
    "gradient-ascent",
    "stale-gradient",
    "step-count/fewer",
    "step-count/more",
)
def learn_kernel(made: Made, x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    if "assumes-square" in made and y.shape[0] != y.shape[1]:
        raise ValueError("the prediction and the target differ in shape")
    flip = -1 if form(made, "flipped-kernel") in ("forward", "throughout") else 1
    made |= {"flipped-kernel/dw"} if "flipped-kernel/throughout" in made else set()
    rate = lr * (1 if "missing-factor-two" in made else 2) * (-1) ** ("gradient-ascent" in made)
    k = k0.copy()
    for _ in range(steps + ("step-count/more" in made) - ("step-count/fewer" in made)):
        used = k0 if "stale-gradient" in made else k
        error = truncated(made, correlate(x, used[::flip, ::flip]), x) - y
        if "output-off-by-one" in made:
            error[-1] = error[:, -1] = 0
        kernel = k.shape[0], k.shape[1]
        k -= rate * weight_gradient(made, error[None, None], x[None, None], kernel, (1, 1))[0, 0]
    return k


@mistakes.variant("mutates-input/k0", "learn_kernel")
def steps_in_place(right: Right, x: Array, y: Array, k0: Array, lr: float, steps: int) -> Array:
    k0[...] = right(x, y, k0, lr, steps)
    return k0
