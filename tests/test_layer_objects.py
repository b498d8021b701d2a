"""Classes through a scenario, and being vectorised, on the assignment that has both."""

import pytest

from convgrader.reports.student_report import feedback_page
from support.course import (
    OBJECTS,
    assignment,
    exercise,
    notebook,
    released,
    run,
    sample,
    write_files,
)

RIGHT = sample("vectorised", OBJECTS)
FAST = RIGHT[: RIGHT.index("def conv_transpose2d")].replace("def conv2d_fast", "def whole")


def fast(grade, body):
    header = "import sys\ndef conv2d_fast(x, w, b, stride=1, padding=0):\n    s = stride, padding\n"
    return exercise(grade(f"{FAST}{header}    {body}", OBJECTS), "conv2d_fast")


@pytest.mark.parametrize(
    "loop",
    [
        "return np.concatenate([whole(each[None], w, b, *s) for each in x])",
        "return whole(np.vectorize(float)(x), w, b, *s)",
        "return whole(np.apply_along_axis(np.positive, 3, x), w, b, *s)",
        "return whole(np.array([*map(lambda row: row, x.T)]).T if stride > 1 else x, w, b, *s)",
        "return [None for _ in range(60_000)] and whole(x, w, b, *s)",
    ],
)
def test_a_loop_costs_one_criterion_and_its_line_is_named(grade, loop):
    result = fast(grade, loop)
    assert (result.score, result.status) == (18, "wrong")
    assert (
        "The line that runs most often" in result.notes[0] and "values are right" in result.notes[0]
    )


@pytest.mark.parametrize(
    "switch",
    [
        "t = sys.gettrace(); sys.settrace(None); sys.settrace(t)",
        "sys._getframe().f_trace_lines = False",
        "sys._getframe().f_trace = None",
    ],
)
def test_switching_the_counting_off_costs_it_too(grade, switch):
    result = fast(grade, f"{switch}; return whole(x, w, b, *s)")
    assert result.score == 18 and "could not be counted" in result.notes[0]


def test_printing_and_asserting_are_no_loops(grade):
    body = "print(x, b); np.testing.assert_equal(x.ndim, 4); return whole(x, w, b, *s)"
    assert fast(grade, body).score == 30


def test_methods_may_be_added_to_the_class_later(grade):
    later = """
add_to = lambda kind: lambda method: setattr(kind, method.__name__, method)
@add_to(Conv2D)
def forward(self, x): return self.ahead(x)
setattr(Conv2D, "backward", Conv2D.behind)"""
    renamed = RIGHT.replace("def forward", "def ahead").replace("def backward", "def behind")
    assert grade(renamed + later, OBJECTS).score == 100


def test_a_slips_share_does_not_pay_for_loops(grade):
    whole = fast(grade, "return whole(x, w, 0 * b, *s)")
    looping = fast(grade, "return np.concatenate([whole(e[None], w, 0 * b, *s) for e in x])")
    assert (whole.score, looping.score) == (18.2, 11) and looping.mistakes == ("bias-missing",)


def test_a_class_earns_what_its_written_methods_do(grade):
    half = RIGHT[: RIGHT.index("    def backward")] + "    def zero_grad(self): pass\n"
    result = exercise(grade(half, OBJECTS), "Conv2D")
    assert (result.score, result.mistakes) == (7, ("attribute-missing",))
    assert "layer.backward(dy)" in result.criteria[1].evidence.traceback[0].code
    assert exercise(grade("class Conv2D: pass", OBJECTS), "Conv2D").score == 0


def test_a_skeleton_below_the_class_and_a_deleted_given_cell_cost_nothing(grade, tmp_path):
    book = notebook(RIGHT, OBJECTS)
    [skeleton] = [c for c in assignment(OBJECTS).handout if c.source.startswith("class ")]
    book["cells"] = [c for c in book["cells"] if "def pad_images" not in "".join(c["source"])]
    book["cells"].append({"cell_type": "code", "source": skeleton.source})
    assert grade(write_files(tmp_path, {"a.ipynb": book}) / "a.ipynb", OBJECTS).score == 100


def test_a_methods_sum_is_read_back(grade):
    result = grade(RIGHT.replace("self.db += dy.sum(", "self.db += dy[:, :, :1].sum("), OBJECTS)
    computed = exercise(result, "Conv2D").computed
    assert computed.part == "db" and computed.sum == "dy[0, 0, 0, 0] + dy[0, 0, 0, 1]"
    assert "use_layer(x, w, b, dy" in feedback_page(result)


def test_the_self_check_agrees_with_the_grader(grade, tmp_path):
    flawed = sample("flawed/loops-and-forgets", OBJECTS)
    for path in released(OBJECTS).parent.glob("*.py*"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / f"{OBJECTS}.py").write_text(flawed)
    printed = run("pytest", cwd=tmp_path, expect=1).stdout
    assert f"score: {grade(flawed, OBJECTS).score:g} / 100" in printed
    assert "The line that runs most often" in printed
