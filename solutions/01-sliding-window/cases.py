"""Cases: the sliding window."""

from typing import Any

import numpy as np

from convgrader.authoring import (
    Array,
    Behaviour,
    ByHand,
    Examples,
    Exercise,
    Rng,
    Shape,
    Shapes,
    Values,
)

from ..shared.descriptions import PLANE, shrinking, unpadded
from ..shared.kinds import EXAMPLE_IMAGE, EXAMPLE_KERNEL, UNPADDED
from ..shared.layer import Layer, image_and_kernel
from ..shared.shapes import between, one_of, unequal
from . import by_hand

STEP = np.array([10.0, 10, 10, 0, 0, 0])
DIFFERENCE = np.array([1.0, -1])


def signal(values: Values, length: int, taps: int, **storage: Any) -> tuple[Array, Array]:
    layer = Layer(**storage)
    return layer.signal(values, [length]), layer.weights(values, [taps])


def signals(*sizes: tuple[int, int], **storage: Any) -> list[Shape]:
    return [{"length": length, "taps": taps, **storage} for length, taps in sizes]


def any_signal(rng: Rng) -> Shape:
    return {"length": between(rng, 6, 9), "taps": between(rng, 2, 5)}


def any_view(rng: Rng) -> Shape:
    return {**any_signal(rng), "view": True, "dtype": one_of(rng, "float64", "uint8")}


def counts(values: Values, plane: tuple[int, int], depths: tuple[int, int]) -> tuple[int, ...]:
    return (*plane, *depths)


def weight_counts(what: str, example: tuple[int, ...], largest: int, problem: ByHand) -> Exercise:
    def draw(rng: Rng, square: bool) -> Shape:
        height, width = unequal(rng, 2, largest)
        return {"plane": (height, height if square else width), "depths": unequal(rng, 2, 64)}

    def listed(*planes: tuple[int, int]) -> list[Shape]:
        depths = [(2, 5), (7, 4), (1, 6), (3, 1)]
        return [{"plane": plane, "depths": each} for plane, each in zip(planes, depths)]

    return Exercise(
        make=counts,
        by_hand=problem,
        conditions=lambda height, width, *depths: {f"{what}-not-square": height != width},
        criteria={
            "worked-example": Examples([example]),
            "square": Shapes(listed((3, 3), (2, 2), (5, 5), (1, 1)), lambda r: draw(r, True)),
            "non-square": Shapes(listed((2, 3), (5, 3), (1, 7)), lambda r: draw(r, False)),
        },
    )


ON_A_PLANE: dict[str, Any] = {
    "sums": True,
    "axes": dict.fromkeys(["x", "k", "result"], PLANE),
    "conditions": unpadded,
    "smaller": shrinking(small_kernel=True),
}

EXERCISES = {
    "corr1d": Exercise(
        make=signal,
        by_hand=by_hand.CORR1D,
        conditions=lambda x, k: {
            "even-length": not len(k) % 2,
            "length-1": len(k) == 1,
            "length-not-3": len(k) != 3,
        },
        sums=True,
        criteria={
            "worked-example": Examples([(STEP, DIFFERENCE)]),
            # Only the quiz draws from it, for its questions about a student's own code.
            "baseline": Shapes(signals((4, 3), (5, 3), (9, 5)), any_signal, count=0),
            "even-kernel": Shapes(signals((3, 2), (7, 4))),
            "kernel-extremes": Shapes(signals((3, 3), (3, 1), (1, 1))),
            "integer-image": Shapes(
                signals((4, 3), dtype="int64") + signals((5, 3), dtype="uint8")
            ),
            "mixed": Shapes(
                signals((4, 2), (8, 5), view=True, dtype="uint8") + signals((7, 3), view=True),
                any_view,
                count=1,
            ),
        },
    ),
    "corr2d": Exercise(
        make=image_and_kernel,
        by_hand=by_hand.CORR2D,
        **ON_A_PLANE,
        criteria={
            "worked-example": Examples(
                [(EXAMPLE_IMAGE, EXAMPLE_KERNEL), (np.tile(STEP, (4, 1)), DIFFERENCE[None])]
            ),
            **UNPADDED,
        },
    ),
    "convolve2d": Exercise(
        make=image_and_kernel,
        by_hand=by_hand.CONVOLVE2D,
        **ON_A_PLANE,
        criteria={"worked-example": Examples([(EXAMPLE_IMAGE, EXAMPLE_KERNEL)]), **UNPADDED},
    ),
    "edge_kernel": Exercise(
        criteria={
            "vertical": Behaviour("detects_edges", [("vertical",)]),
            "horizontal": Behaviour("detects_edges", [("horizontal",)]),
        }
    ),
    "dense_weights": weight_counts(
        "image", (224, 224, 3, 1000), largest=400, problem=by_hand.DENSE_WEIGHTS
    ),
    "conv_weights": weight_counts(
        "kernel", (3, 3, 3, 64), largest=11, problem=by_hand.CONV_WEIGHTS
    ),
}
