"""How the check and the grader use a student's class."""

from typing import Any


def use_layer(
    Conv2D: Any, x: Any, w: Any, b: Any, dy: Any, stride: int, padding: int, steps: str
) -> dict[str, Any]:
    """Make a layer, take each of `steps`, and return what the last one gave."""
    w, b = w.copy(), b.copy()
    layer = Conv2D(w, b) if (stride, padding) == (1, 0) else Conv2D(w, b, stride, padding)
    for step in steps.split():
        if step == "forward":
            results = {"y": layer.forward(x)}
        elif step == "backward":
            results = {"dx": layer.backward(dy), "dw": layer.dw, "db": layer.db}
        elif step == "zero_grad":
            layer.zero_grad()
        elif step == "step":
            layer.step(0.25)
            results = {"new_w": layer.w, "new_b": layer.b}
        elif step == "forward-on-other-images":
            layer.forward(-2.0 * x)
        elif step == "forward-in-another-layer":
            Conv2D(2 * w, 2 * b, stride, padding).forward(3.0 * x)
        elif step == "double-the-callers-w-and-b":
            w *= 2
            b *= 2
    return results
