"""The question about a student's own code has one answer, and the page does not give it away."""

import sys

import numpy as np
import pytest

from convgrader.quiz.calls import telling_shapes
from support.course import ROOT, assignment, notebook
from support.marking import Desk
from support.quiz import make_quiz, questions_in

START = "import numpy as np\nfrom numpy.lib.stride_tricks import sliding_window_view as swv\n"
SIZES = """def corr2d(x, k):
    kh, kw = k.shape
    y = np.zeros((x.shape[0] - kh + 1, x.shape[1] - kw + 1))
"""
LOOPS = f"""{SIZES}    for i, j in np.ndindex(y.shape):
        y[i, j] = (x[i : i + kh, j : j + kw] * k).sum()
    return y
"""
ANSWERS = {
    "loops": LOOPS,
    "one-line": 'def corr2d(x, k): return np.einsum("ijuv,uv->ij", swv(x, k.shape), k)',
    "commented": '''def corr2d(x, k):
    """Its SECRET shape."""
    windows = swv(  # SECRET
        x, k.shape
    )
    "SECRET"
    tag = "#kept"
    return (windows * k).sum((2, 3))
''',
    "skips-zeros": f"""{SIZES}    for i, j, u, v in np.ndindex(*y.shape, kh, kw):
        if k[u, v] != 0:
            y[i, j] += k[u, v] * x[i + u, j + v]
    return y
""",
    "by-sign": f"""{SIZES}    for i, j in np.ndindex(y.shape):
        products = x[i : i + kh, j : j + kw] * k; above = products[products > 0]
        y[i, j] = above.sum() + products[products <= 0].sum()
    return y
""",
    "twice": f"def corr2d(x, k):\n    first_try = x[:1]\n    return x\n{LOOPS}",
    "wrong": LOOPS.replace("* k)", "* k[::-1, ::-1])"),
    "reshaped": """def corr2d(x, k):
    h, w = x.shape[0] - k.shape[0] + 1, x.shape[1] - k.shape[1] + 1
    y = np.zeros(h * w); y.shape = (h, w)
    y += np.tensordot(swv(x, k.shape), k)
    return y
""",
    "renamed": "def corr2d(k: np.ndarray, x=(1, 2)):\n    return np.tensordot(swv(k, x.shape), x)",
    "helper-below": """AXES = 2
def seen(x, k):
    return x
def corr2d(x, k):
    windows = seen(x, k)
    return np.tensordot(windows, k, AXES)
def seen(x, k):
    return swv(x, k.shape)
""",
    "charged-once": """def corr1d(x, k):
    return swv(x, len(k)) @ k
def corr2d(x, k):
    return np.tensordot(swv(x, k.shape), k)[1:]
def convolve2d(x, k):
    y = corr2d(x, np.flip(k))
    return y
""",
    "helper": """def windows_of(x, size):
    seen = swv(x, size)
    return seen
def corr2d(x, k):
    return np.tensordot(windows_of(x, k.shape), k)
""",
}
UNUSABLE = {
    "placeholder": "def corr2d(x, k):\n    y = np.zeros((7, 9))\n    return y",
    "syntax": LOOPS.replace("):", ")", 1),
    "crashes": LOOPS.replace("return y", "return y.nothing"),
    "forbidden": "def corr1d(x, k):\n    rest = x[1:]\n    return np.correlate(x, k)",
    "long": LOOPS.replace("    return y", "    y += 0\n" * 30 + "    return y"),
}


@pytest.fixture(scope="module")
def sittings(tmp_path_factory):
    """For each student, their last question in four sittings."""
    desk = Desk(tmp_path_factory.mktemp("own-code"), ROOT)
    desk.write({f"class/{name}.py": START + code for name, code in (ANSWERS | UNUSABLE).items()})
    desk.write({"class/cells.ipynb": notebook(START + ANSWERS["helper"]), "class/x.ipynb": "{"})
    desk.grade()
    for resit in range(1, 5):
        make_quiz(desk, resit)
    keys = list(map(questions_in, sorted((desk.out / "quiz").glob("resit-*"))))
    return {student: [key[student][-1] for key in keys] for student in keys[0]}


def answer_from_the_page(question, seed):
    """Runs the printed lines under Python's own tracer, on numbers of its own."""
    namespace, seen = {"np": np}, []
    exec(compile("\n".join(question["code"]), "page", "exec"), namespace)
    rng = np.random.default_rng(seed)
    arguments = [rng.integers(-1, 3, shape) * 1.0 for shape in question["shapes"].values()]
    is_a_name = question["expression"].isidentifier()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != "page":
            return None
        if is_a_name and event == "return" and question["expression"] in frame.f_locals:
            seen.append(frame.f_locals[question["expression"]])
        elif not is_a_name and event == "line" and frame.f_lineno == question["line"]:
            seen.append(eval(question["expression"] or "0", namespace, frame.f_locals))
        return trace

    sys.settrace(trace)
    try:
        namespace[question["exercise"]](*arguments)
    finally:
        sys.settrace(None)
    return len(seen) if question["asks"] == "runs" else list(*{each.shape for each in seen})


pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own-code")]


@pytest.mark.parametrize("student", [*ANSWERS, "cells"])
def test_the_printed_code_gives_the_keys_answer_on_any_numbers(sittings, student):
    for question in sittings[student]:
        assert question["kind"] == "own-code"
        assert [answer_from_the_page(question, seed) for seed in (1, 2)] == [question["answer"]] * 2


def test_loops_are_counted_and_vectorised_code_is_asked_for_a_shape(sittings):
    assert {each["line"] for each in sittings["loops"] if each["asks"] == "runs"} == {5}
    assert {each["expression"] for each in sittings["one-line"]} == {"swv(x, k.shape)"}
    assert all(each["asks"] == "shape" for each in sittings["skips-zeros"])


def test_the_page_uses_the_students_names_and_prefers_code_that_is_really_right(sittings):
    assert list(sittings["renamed"][0]["shapes"]) == ["k", "x"]
    assert {each["exercise"] for each in sittings["charged-once"]} == {"corr1d"}
    assert "    return x" not in sittings["helper-below"][0]["code"]


def test_no_call_is_drawn_whose_result_is_as_long_as_its_kernel():
    shapes = telling_shapes(assignment().tasks["corr1d"])
    assert len(shapes) >= 10
    assert all(each["length"] - each["taps"] + 1 != each["taps"] for each in shapes)


def test_only_the_graded_code_is_printed_and_no_comment(sittings):
    printed = "\n".join(sittings["commented"][0]["code"])
    assert "SECRET" not in printed and '"#kept"' in printed
    assert sittings["twice"][0]["code"] == LOOPS.splitlines()


@pytest.mark.parametrize("student", [*UNUSABLE, "x"])
def test_without_usable_code_there_is_another_problem_by_hand(sittings, student):
    assert {(each["kind"], each["exercise"]) for each in sittings[student]} == {
        ("by-hand", "convolve2d")
    }
