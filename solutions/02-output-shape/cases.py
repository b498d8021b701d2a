"""Cases: output shapes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from convgrader.authoring import Examples, Exercise, Rng, Shape, Shapes, Values

from ..shared.descriptions import PLANE, of_the_steps, on_each_side, padded, shrinking, unpadded
from ..shared.kinds import PADDED, UNPADDED
from ..shared.layer import Layer, image_and_kernel, pair
from ..shared.shapes import between, one_of, unequal
from . import by_hand

Call = tuple[Any, ...]


def literal(values: Values, arguments: Call) -> Call:
    return arguments


def calls(fixed: list[Call], draw: Callable[[Rng], Call]) -> Shapes:
    """For exercises on sizes, where the shape of a case is its arguments."""
    shapes = [{"arguments": arguments} for arguments in fixed]
    return Shapes(shapes, lambda rng: {"arguments": draw(rng)})


def length(rng: Rng, k: int, total_padding: int, stride: int, remainder: bool = False) -> int:
    """An input length at which the stride leaves a remainder, or does not."""
    extra = between(rng, 1, stride - 1) if remainder else 0
    return k - total_padding + stride * between(rng, total_padding + 1, 40) + extra


def any_size(rng: Rng, padded: bool = False, strided: bool = False, rest: bool = False) -> Call:
    k = between(rng, 1, 7)
    padding, stride = padded * between(rng, 1, 6), between(rng, 2, 4) if strided else 1
    return length(rng, k, padding, stride, rest), k, padding, stride


def any_layer(rng: Rng, padding: int = 1, stride: int = 1, rest: bool = False) -> Call:
    (inputs, outputs), k = unequal(rng, 1, 16), between(rng, 1, 7)
    side = length(rng, k, 2 * padding, stride, rest)
    return (inputs, side, side), (outputs, inputs, k, k), stride, padding


def any_oblong(rng: Rng, stride: int, padding: int) -> Call:
    inputs, outputs = unequal(rng, 1, 16)
    return (inputs, *unequal(rng, 8, 64)), (outputs, inputs, *unequal(rng, 1, 7)), stride, padding


def any_stack(rng: Rng, depth: int, largest_stride: int) -> Call:
    return ([(between(rng, 1, 7), between(rng, 1, largest_stride)) for _ in range(depth)],)


def strided(values: Values, **shape: Any) -> Call:
    layer = Layer(**shape)
    settings = () if layer.defaults else (pair(layer.stride), pair(layer.padding))
    return layer.x(values), layer.w(values), *settings


def same(k: int) -> tuple[int, int]:
    return (k - 1) // 2, k // 2


def smaller_images(shape: Shape) -> list[Shape]:
    """A 3x3 image still has an interior."""
    shapes = list(shrinking()(shape))
    return [{**each, "image": 3} for each in shapes if each.get("image") == 4] + shapes


def of_one_axis(n: int, k: int, total_padding: int, stride: int) -> dict[str, bool]:
    return {
        "stride-over-1": stride > 1,
        "stride-remainder": stride > 1 and (n - k + total_padding) % stride > 0,
        "some-padding": total_padding > 0,
    }


def of_a_layer(x_shape: Call, w_shape: Call, stride: int, padding: int) -> dict[str, bool]:
    return of_the_steps(x_shape[1:], w_shape[2:], stride, padding)


MIXED = [*PADDED["mixed"].fixed, {"image": 3, "padding": (0, 1)}, {"image": 3, "padding": (2, 0)}]
# These tell one ring of padding from a padding that is only the same on both sides.
UNEVEN_MARGINS = [{"image": (5, 6), "kernel": (2, 4)}, {"image": (6, 5), "kernel": (4, 2)}]
AXES = dict.fromkeys(["x", "k", "result"], PLANE)

EXERCISES = {
    "output_size": Exercise(
        conditions=of_one_axis,
        make=literal,
        by_hand=by_hand.OUTPUT_SIZE,
        raises=(ValueError,),
        criteria={
            "baseline": calls([(10, 3), (5, 2), (4, 4), (7, 1), (1, 1, 0, 1)], any_size),
            "padding": calls(
                [(5, 3, 2), (5, 2, 1), (4, 3, 5, 1), (2, 5, 3), (3, 1, 4), (2, 5, 4)],
                lambda rng: any_size(rng, padded=True),
            ),
            "stride": calls(
                [(7, 3, 0, 2), (8, 2, 0, 3), (3, 3, 0, 2), (9, 1, 0, 4), (9, 3, 0, 2)],
                lambda rng: any_size(rng, strided=True),
            ),
            "stride-remainder": calls(
                [
                    (6, 3, 0, 2),
                    (8, 3, 0, 2),
                    (7, 3, 0, 3),
                    (8, 3, 0, 3),
                    (4, 2, 0, 4),
                    (9, 1, 0, 3),
                ],
                lambda rng: any_size(rng, strided=True, rest=True),
            ),
            # The valid calls at the boundary keep a function that always raises from scoring.
            "errors": calls(
                [
                    (2, 3),
                    (3, 3),
                    (2, 6, 3),
                    (5, 3, 0, 0),
                    (5, 3, 0, -1),
                    (3, 4, 0, 2),
                    (1, 9, 2, 3),
                ],
                lambda rng: (n := between(rng, 1, 30), n + between(rng, 0, 3)),
            ),
            "mixed": calls(
                [
                    (7, 3, 2, 2),
                    (8, 3, 2, 2),
                    (6, 3, 2, 2),
                    (9, 4, 3, 3),
                    (6, 1, 5, 3),
                    (2, 4, 2, 4),
                    (224, 7, 6, 2),
                ],
                lambda rng: any_size(rng, padded=True, strided=True, rest=one_of(rng, True, False)),
            ),
        },
    ),
    "same_padding": Exercise(
        conditions=lambda k: {"even-length": not k % 2},
        make=literal,
        by_hand=by_hand.SAME_PADDING,
        criteria={
            "odd": calls([(3,), (5,), (1,), (7,)], lambda rng: (2 * between(rng, 4, 50) + 1,)),
            "even": calls([(2,), (4,), (6,), (8,)], lambda rng: (2 * between(rng, 5, 50),)),
        },
    ),
    "corr2d_same": Exercise(
        make=image_and_kernel,
        by_hand=by_hand.CORR2D_SAME,
        sums=True,
        axes=AXES,
        padding=lambda x, k: {"x": (same(k.shape[0]), same(k.shape[1]))},
        conditions=unpadded,
        smaller=smaller_images,
        criteria={
            **UNPADDED,
            "kernel-extremes": Shapes(
                [*UNPADDED["kernel-extremes"].fixed, {"image": 2, "kernel": 3}, {"kernel": 5}]
            ),
            "mixed": replace(UNPADDED["mixed"], fixed=[*UNPADDED["mixed"].fixed, *UNEVEN_MARGINS]),
        },
    ),
    "corr2d_strided": Exercise(
        make=strided,
        by_hand=by_hand.CORR2D_STRIDED,
        sums=True,
        axes=AXES,
        padding=lambda x, k, stride, padding: on_each_side(padding),
        conditions=padded,
        smaller=shrinking(),
        criteria={**PADDED, "mixed": replace(PADDED["mixed"], fixed=MIXED)},
    ),
    "output_shape": Exercise(
        conditions=of_a_layer,
        make=literal,
        by_hand=by_hand.OUTPUT_SHAPE,
        raises=(ValueError,),
        criteria={
            "worked-example": Examples([((3, 10, 10), (1, 3, 3, 3)), ((3, 10, 10), (4, 3, 3, 3))]),
            "baseline": calls(
                [((2, 5, 5), (4, 2, 3, 3), 1, 1), ((6, 7, 7), (1, 6, 2, 2), 1, 1)], any_layer
            ),
            "padding": calls(
                [
                    ((2, 5, 5), (4, 2, 3, 3)),
                    ((2, 5, 5), (4, 2, 3, 3), 1, 2),
                    ((1, 2, 2), (3, 1, 6, 6), 1, 2),
                    ((3, 4, 4), (2, 3, 1, 1), 1, 3),
                ],
                lambda rng: any_layer(rng, padding=one_of(rng, 0, 2, 3)),
            ),
            "stride": calls(
                [
                    ((2, n, n), (4, 2, 3, 3), stride, 1)
                    for n, stride in [(7, 2), (8, 2), (6, 2), (8, 3), (9, 3), (2, 4)]
                ],
                lambda r: any_layer(r, stride=between(r, 2, 4), rest=one_of(r, True, False)),
            ),
            "non-square": calls(
                [
                    ((2, 5, 8), (4, 2, 3, 3), 1, 1),
                    ((2, 8, 5), (4, 2, 3, 3), 1, 1),
                    ((2, 6, 6), (4, 2, 1, 3), 1, 1),
                    ((2, 6, 6), (4, 2, 5, 2), 1, 1),
                    ((2, 2, 9), (4, 2, 1, 7), 1, 1),
                ],
                lambda rng: any_oblong(rng, 1, 1),
            ),
            "errors": calls(
                [
                    ((3, 5, 5), (4, 2, 3, 3)),
                    ((2, 5, 5), (2, 3, 3, 3)),
                    ((2, 2, 2), (4, 2, 3, 3)),
                    ((2, 2, 9), (4, 2, 3, 3)),
                    ((2, 9, 2), (4, 2, 3, 3)),
                    ((2, 2, 2), (4, 2, 5, 5), 2, 1),
                    ((2, 3, 3), (4, 2, 3, 3)),
                ],
                lambda rng: ((2, n := between(rng, 1, 9), n), (between(rng, 3, 9), 2, 5, 5)),
            ),
            "mixed": calls(
                [
                    ((3, 9, 12), (5, 3, 2, 3), 2, 0),
                    ((3, 12, 9), (5, 3, 4, 1), 3, 2),
                    ((1, 10, 7), (2, 1, 3, 5), 2, 3),
                    ((4, 8, 13), (1, 4, 1, 2), 4, 1),
                    ((3, 224, 160), (64, 3, 7, 5), 2, 3),
                ],
                lambda rng: any_oblong(rng, between(rng, 2, 4), between(rng, 0, 3)),
            ),
        },
    ),
    "receptive_field": Exercise(
        make=literal,
        by_hand=by_hand.RECEPTIVE_FIELD,
        criteria={
            "worked-example": Examples([([(3, 1), (3, 1)],)]),
            "one-layer": calls(
                [([(3, 1)],), ([(5, 2)],), ([(1, 3)],)], lambda rng: any_stack(rng, 1, 3)
            ),
            "unit-strides": calls(
                [([(3, 1), (5, 1)],), ([(2, 1), (1, 1), (4, 1)],), ([(3, 1)] * 5,)],
                lambda rng: any_stack(rng, between(rng, 2, 5), 1),
            ),
            "strides": calls(
                [
                    ([(3, 2), (3, 1)],),
                    ([(3, 1), (2, 2)],),
                    ([(2, 3), (4, 2), (3, 1)],),
                    ([(1, 2), (5, 3), (2, 2), (3, 3)],),
                    ([(7, 2), (3, 2), (3, 1), (1, 2), (3, 1)],),
                ],
                lambda rng: any_stack(rng, between(rng, 2, 5), 3),
            ),
        },
    ),
}
