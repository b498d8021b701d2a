"""The public modules that ship with the handouts, and the conventions that handouts keep."""

import ast
import base64
import dataclasses
import importlib
import io
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import jupytext
import numpy as np
import pytest
from matplotlib.image import imread
from scipy.signal import convolve2d, correlate2d

ASSIGNMENTS = Path(__file__).parents[1] / "assignments"
HANDOUTS = sorted(ASSIGNMENTS.glob("*/handout.md"))
each_handout = pytest.mark.parametrize("handout", HANDOUTS, ids=lambda path: path.parent.name)


@pytest.fixture
def public(monkeypatch):
    """Import public modules by their bare names, as a notebook does, and forget them after."""
    modules = list(ASSIGNMENTS.glob("*/*.py"))
    for folder in {module.parent for module in modules}:
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module
    for module in modules:
        sys.modules.pop(module.stem, None)


@pytest.fixture
def draw(public):
    return public("draw")


@pytest.fixture
def check_gradients(public):
    return public("gradient_check").check_gradients


def elements(figure, tag):
    drawings = re.findall(r"svg\+xml;base64,([^\"]+)", figure._repr_html_())
    trees = [ElementTree.fromstring(base64.b64decode(each)) for each in drawings]
    return [each for tree in trees for each in tree.iterfind(f".//{{*}}{tag}")]


def decoded_pixels(figure):
    data = re.search(r"base64,([^\"]+)", figure._repr_html_())[1]
    return (imread(io.BytesIO(base64.b64decode(data))) * 255).round().astype(int).tolist()


def test_grid_labels_cells_and_surrounds_them_with_padding(draw):
    figure = draw.grid([[1.0, -0.001], [2.345, "a"]], padding=((0, 1), (1, 0)))
    labels = [text.text for text in elements(figure, "text")]
    assert labels == ["0", "1", "0", "0", "2.35", "a", "0", "0", "0"]
    assert repr(figure) == "<figure: 3 by 3 grid>"


def test_grid_outlines_the_window(draw):
    figure = draw.grid(np.zeros((3, 4)), boxes=[(1, 2, 2, 1)])
    (box,) = [rect for rect in elements(figure, "rect") if rect.get("stroke-width")]
    assert [box.get(key) for key in ("x", "y", "width", "height")] == ["62", "32", "30", "60"]


def test_text_is_escaped_everywhere(draw):
    markup = '<b>"&'
    figure = draw.stack(draw.grid([markup], markup), markup, draw.curve({markup: [1]}, markup))
    assert elements(figure, "b") == [] and "<b>" not in figure._repr_html_()
    assert elements(figure, "text")[0].text == markup


def test_colour_image_survives_as_png(draw):
    pixels = np.arange(18, dtype=np.uint8).reshape(3, 2, 3) * 15
    assert decoded_pixels(draw.image(pixels)) == pixels.transpose(1, 2, 0).tolist()


@pytest.mark.parametrize(
    ("values", "limits", "greys"),
    [
        ([-1, 0, 4], None, [0, 51, 255]),
        ([-1, 1, 9], (5, 0), [255, 204, 0]),
        ([7, 7, 7], None, [0, 0, 0]),
        ([np.nan, np.inf, 2], None, [0, 0, 255]),
    ],
)
def test_grey_image_is_scaled_between_its_limits(draw, values, limits, greys):
    assert decoded_pixels(draw.image([values], limits=limits)) == [[[grey] * 3 for grey in greys]]


def test_signed_image_is_blue_white_and_red(draw):
    assert decoded_pixels(draw.image([[-2, 0, 2]], signed=True)) == [
        [[46, 117, 214], [255, 255, 255], [214, 69, 51]]
    ]


@pytest.mark.parametrize("shape", [(2, 4, 4), (0, 3)])
def test_an_array_that_cannot_be_drawn_is_named_by_its_shape(draw, shape):
    for drawing in (draw.grid, draw.image):
        with pytest.raises(ValueError, match=re.escape(str(shape))):
            drawing(np.zeros(shape))


def test_curve_spans_the_plot_and_skips_what_is_not_finite(draw):
    (line,) = elements(draw.curve({"loss": [4, 2, np.nan, np.inf, 0]}), "polyline")
    assert line.get("points") == "60.0,28.0 140.0,103.0 380.0,178.0"


def test_photo_has_a_blue_sky_a_red_roof_and_green_grass(public):
    photo = public("scenery").colour_photo()
    assert (photo.shape, photo.dtype) == ((3, 96, 128), np.uint8)
    assert photo[:, [4, 35, 76], [60, 60, 110]].argmax(axis=0).tolist() == [2, 0, 1]


def test_grey_photo_takes_any_size_and_is_repeatable(public):
    photo = public("scenery").grey_photo(30, 50)
    assert (photo.shape, photo.dtype) == ((30, 50), np.uint8)
    assert np.array_equal(photo, public("scenery").grey_photo(30, 50))


def test_strokes_run_the_way_that_their_labels_say(public):
    strokes = public("pen_strokes")
    images, labels = strokes.sample(40, seed=3)
    assert images.shape == (40, 1, 12, 12)
    assert np.bincount(labels).tolist() == [10] * 4
    steps = {"flat": (0, 2), "falling": (2, 2), "upright": (2, 0), "rising": (-2, 2)}
    likeness = [
        (images * np.roll(images, steps[name], axis=(2, 3))).sum(axis=(1, 2, 3))
        for name in strokes.NAMES
    ]
    assert np.argmax(likeness, axis=0).tolist() == labels.tolist()


def forward(x, k):
    return correlate2d(x, k, "valid")


def backward(dy, x, k):
    return convolve2d(dy, k), correlate2d(x, dy, "valid")


@pytest.fixture
def inputs():
    rng = np.random.default_rng(5)
    return {"x": rng.normal(size=(4, 6)), "k": rng.normal(size=(2, 3))}


@pytest.mark.parametrize("scale", [1e-3, 1, 255, 1e12])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_right_gradients_pass_and_wrong_ones_fail(check_gradients, inputs, scale, precision):
    def rounded_forward(x, k):
        return forward(x.astype(precision), k.astype(precision))

    def flipped_backward(dy, x, k):
        return backward(dy, x, k[::-1, ::-1])

    inputs["x"] *= scale
    assert check_gradients(rounded_forward, backward, **inputs)
    assert not check_gradients(rounded_forward, flipped_backward, **inputs)


def test_verdict_names_the_entry_and_holds_no_gradient(check_gradients, inputs):
    def one_entry_off(dy, x, k):
        dx, dk = backward(dy, x, k)
        dk[1, 2] *= 1.05
        return dx, dk

    assert dataclasses.asdict(check_gradients(forward, one_entry_off, **inputs)) == {
        "passed": False,
        "message": "Failed.\n"
        "  dx agrees with finite differences in every entry.\n"
        "  dk disagrees with finite differences in 1 of 6 entries, first at dk[1, 2].",
    }


@pytest.mark.parametrize(
    ("returned", "complaint"),
    [
        (None, "should return (dx, dk)"),
        ((np.zeros((4, 6)),), "should return (dx, dk)"),
        ((np.zeros((6, 4)), None), "dx has shape (6, 4), but x has shape (4, 6)"),
        ((np.full((4, 6), np.nan), None), "in 24 of 24 entries, first at dx[0, 0]"),
    ],
)
def test_malformed_gradients_are_explained(check_gradients, inputs, returned, complaint):
    verdict = check_gradients(forward, lambda *_: returned, **inputs)
    assert not verdict
    assert complaint in repr(verdict)


def test_bias_goes_to_the_forward_pass_only_and_settings_go_to_both(check_gradients):
    verdict = check_gradients(
        lambda x, b, gain: gain * x + b,
        lambda dy, x, gain: (gain * dy, dy),
        x=np.array([0, 255], dtype=np.uint8),
        b=[0.5, 2],
        gain=3,
    )
    assert verdict
    assert "db agrees" in repr(verdict)


def test_a_function_that_overwrites_its_input_spoils_nothing(check_gradients):
    values = np.array([1.0, 2.0])
    assert check_gradients(lambda x: np.multiply(x, 2, out=x), lambda dy, x: [2 * dy], x=values)
    assert values.tolist() == [1, 2]


def test_missing_work_is_reported_and_not_raised(check_gradients, inputs):
    def skeleton(*_):
        raise NotImplementedError

    without_forward = check_gradients(None, backward, **inputs)
    without_backward = check_gradients(forward, skeleton, **inputs)
    assert not without_forward
    assert "helpers cell" in repr(without_forward)
    assert not without_backward
    assert "NotImplementedError" in repr(without_backward)


def code_cells(handout):
    notebook = jupytext.reads(handout.read_text(encoding="utf-8"), "md")
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def skeletons(handout):
    cells = [cell for cell in code_cells(handout) if cell.source.endswith("NotImplementedError")]
    return {function.name: function for cell in cells for function in ast.parse(cell.source).body}


def names_in(cell, context):
    nodes = ast.walk(ast.parse(cell.source))
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is context}


@each_handout
def test_a_cell_declares_every_exercise_that_it_calls(handout):
    exercises = set(skeletons(handout))
    for cell in code_cells(handout):
        needs = set(cell.metadata.get("needs", "").split())
        assert names_in(cell, ast.Load) & exercises <= needs <= exercises, cell.source


@each_handout
def test_no_variable_of_a_handout_is_named_like_a_parameter(handout):
    nodes = [node for each in skeletons(handout).values() for node in ast.walk(each)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    for cell in code_cells(handout):
        assert names_in(cell, ast.Store) & parameters == set(), cell.source
