"""Classes through a scenario, and being vectorised, on the assignment that has both."""

import functools
import json
import time
from contextlib import closing
from textwrap import dedent, indent

import numpy as np
import pytest

from convgrader.reading.documents import Cell, Document
from convgrader.reading.files import Files
from convgrader.reports.student_report import feedback_page
from convgrader.running.calling import call
from support.course import (
    OBJECTS,
    ROOT,
    assignment,
    exercise,
    insert_after,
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
    assert "values are right" in result.notes[0] and result.trace.source == loop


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


def test_a_magic_that_continues_the_class_is_named_as_the_cause(grade):
    head, rest = RIGHT.split("    def backward")
    book = notebook(head, OBJECTS)
    insert_after(book, "class Conv2D", "%%add_to Conv2D\n" + dedent(f"    def backward{rest}"))
    result = grade(json.dumps(book), OBJECTS, "a.ipynb", as_data=True)
    assert exercise(result, "Conv2D").instruction.id == "magic-extends"
    assert [each.id for each in result.flags] == ["flag.magic"]


def test_a_slips_share_does_not_pay_for_loops(grade):
    whole = fast(grade, "return whole(x, w, 0 * b, *s)")
    looping = fast(grade, "return np.concatenate([whole(e[None], w, 0 * b, *s) for e in x])")
    assert (whole.score, looping.score) == (18.2, 11) and looping.mistakes == ("bias-missing",)


def test_a_slips_share_does_not_pay_for_loops_that_run_before_an_error(grade):
    whole = fast(grade, "return whole(x, w, 0 * b, *s) + b")
    looping = fast(grade, "return np.concatenate([whole(e[None], w, 0 * b, *s) for e in x]) + b")
    assert (whole.score, looping.score) == (18.2, 11) and looping.mistakes == ("wrong-bias",)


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


@pytest.mark.slow
def test_the_self_check_agrees_with_the_grader(grade, tmp_path):
    flawed = sample("flawed/loops-and-forgets", OBJECTS)
    for path in released(OBJECTS).parent.glob("*.py*"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / f"{OBJECTS}.py").write_text(flawed)
    printed = run("pytest", cwd=tmp_path, expect=1).stdout
    assert f"score: {grade(flawed, OBJECTS).score:g} / 100" in printed
    assert "this line runs more often" in " ".join(printed.split())


@pytest.mark.parametrize(
    "loop",
    [
        "np.concatenate([whole(x[n : n + 16], w, b, *s) for n in range(0, len(x), 16)])",
        "[w[f : f + 16].sum() for f in range(0, len(w), 16)]",
        "[x[:, c : c + 16].sum() for c in range(0, x.shape[1], 16)]",
        "[x[:, :, i : i + 16].sum() for i in range(0, x.shape[2], 16)]",
        "[x[..., j : j + 2].sum() for j in range(0, x.shape[3], 2)]",
        "list(map(np.negative, x))",
        "sum(x.swapaxes(0, 1))",
        "list(itertools.starmap(np.multiply, zip(w, b)))",
        "list(itertools.accumulate(x.T))",
        "functools.reduce(np.add, w)",
        "fold(np.add, x)",
    ],
)
def test_loops_over_chunks_and_loops_in_c_are_loops(grade, loop):
    imports = "import functools, itertools\nfrom functools import reduce as fold"
    result = fast(grade, f"{loop}\n    return whole(x, w, b, *s)\n{imports}")
    assert (result.score, result.status) == (18, "wrong")


BY_MATRICES = """xp = pad_images(x, padding)
    rows, columns = [
        np.eye(n)[np.arange(0, n - k + 1, stride)[:, None] + np.arange(k)]
        for n, k in zip(xp.shape[2:], w.shape[2:])
    ]
    y = np.einsum("iuh,jvw,nchw,fcuv->nfij", rows, columns, xp, w, optimize=True)
    return y + b[:, None, None]"""
BY_FFT = """xp, size = pad_images(x, padding), []
    for n, k in zip(xp.shape[2:], w.shape[2:]):
        size.append(1)
        while size[-1] < n + k - 1:
            size[-1] *= 2
    spectra = np.fft.rfft2(xp, size), np.fft.rfft2(w, size).conj()
    y = np.fft.irfft2(np.einsum("ncij,fcij->nfij", *spectra), size)
    rows, columns = [n - k + 1 for n, k in zip(xp.shape[2:], w.shape[2:])]
    return y[:, :, :rows:stride, :columns:stride] + b[:, None, None]"""
BY_PHASES = """y = whole(x, 0 * w, b, *s)
    for p, q in np.ndindex(stride, stride):
        part = np.zeros(w.shape)
        for u, v in np.ndindex(w.shape[2:]):
            if (u % stride, v % stride) == (p, q):
                part[:, :, u, v] = w[:, :, u, v]
        y += np.einsum("ncijuv,fcuv->nfij", windows(x, w, *s), part)
    return y
def windows(x, w, stride, padding):
    view = np.lib.stride_tricks.sliding_window_view(pad_images(x, padding), w.shape[2:], (2, 3))
    return view[:, :, ::stride, ::stride]"""
BY_A_SUM_OVER_OFFSETS = """xp = pad_images(x, padding)
    size = whole(x, w, b, *s).shape[2:]
    term = lambda each: np.einsum("ncij,fc->nfij", xp[each[2]], w[:, :, each[0], each[1]])
    return sum(map(term, offsets(size, w.shape[2:], stride)), start=b[:, None, None])"""


@pytest.mark.parametrize(
    "body",
    [BY_MATRICES, BY_FFT, BY_PHASES, BY_A_SUM_OVER_OFFSETS],
    ids=["matrices", "fft", "phases", "offsets"],
)
def test_planning_and_short_loops_cost_nothing(grade, body):
    assert fast(grade, body).score == 30


def test_counting_puts_the_built_in_functions_back():
    namespace = {"total": sum}
    exec("def add_up(x): return total(map(abs, x)) + 1 / len(x)", namespace)
    before = map, sum, functools.reduce
    counted = call(namespace["add_up"], [[-1] * 100], lambda file: file == "<string>", True)
    assert counted.value == 100.01 and max(counted.line_counts.values()) == 100
    assert call(namespace["add_up"], [[]], lambda file: file == "<string>", True).errors
    assert (map, sum, functools.reduce) == before and namespace["total"] is sum


@pytest.mark.parametrize(
    "method, line, criterion",
    [
        ("step", "lr = 0.25", "step"),
        ("step", "lr = vars(self).setdefault('lr', lr)", "step"),
        ("step", "super().step(lr); return self.zero_grad()", "step"),
        ("step", "self.dw *= lr; self.db *= lr; lr = 1", "step"),
        ("zero_grad", "if hasattr(self, 'dw'): self.dw = self.db = 0; return", "zero-grad"),
        ("zero_grad", "self.xp = None", "zero-grad"),
        ("forward", "assert len(x) == vars(self).setdefault('n', len(x))", "latest-input"),
        ("forward", "assert x.size <= vars(self).setdefault('n', x.size)", "latest-input"),
        ("forward", "assert x.shape[2] >= vars(self).setdefault('n', x.shape[2])", "latest-input"),
        ("backward", "dy = vars(self).setdefault('dy', dy)", "accumulates"),
        ("backward", "dx = super().backward(dy); del self.xp; return dx", "accumulates"),
    ],
)
def test_each_promise_of_the_class_is_tested(grade, method, line, criterion):
    argument = {"step": "lr", "zero_grad": "", "forward": "x", "backward": "dy"}[method]
    wrong = f"""
class Conv2D(Layer):
    def {method}(self, {argument}):
        {line}
        return super().{method}({argument})"""
    result = exercise(
        grade(RIGHT.replace("class Conv2D", "class Layer") + wrong, OBJECTS), "Conv2D"
    )
    lost = [each.name for each in result.criteria if each.score < each.max_score]
    assert criterion in lost and "baseline" not in lost


@pytest.mark.parametrize("name", ["w", "b", "dw", "db"])
def test_layers_may_not_share_an_array(grade, name):
    shared = RIGHT.replace(f"self.{name}", f"Conv2D.{name}")
    criteria = exercise(grade(shared, OBJECTS), "Conv2D").criteria
    lost = [each.name for each in criteria if each.score < each.max_score]
    assert ("accumulates" if name.startswith("d") else "own-copies") in lost


def test_a_method_that_is_indented_into_another_is_marked(grade):
    head, rest = RIGHT.split("    def step")
    nested = head + indent(f"    def step{rest}", "    ")
    result = exercise(grade(nested, OBJECTS, as_data=True), "Conv2D")
    assert result.trace.source == "def step(self, lr):"
    assert [each.id for each in result.causes[0].run.remarks] == ["trace.nested"]


ATTACH = "def attach(kind, name, method): setattr(kind, name, method)\n"


@pytest.mark.parametrize(
    "attaching",
    [
        "def install(kind): kind.forward = ahead\ninstall(Conv2D)",
        "def install(method, to): to.forward = method\ninstall(ahead, to=Conv2D)",
        ATTACH + "for name in ['forward']: attach(Conv2D, name, ahead)",
        ATTACH + "def install(kind): attach(kind, 'forward', ahead)\ninstall(Conv2D)",
        ATTACH + "def install(): attach(Conv2D, 'forward', ahead)\ninstall()",
    ],
)
def test_a_call_that_attaches_methods_is_run(grade, attaching):
    without = RIGHT.replace("def forward", "def later")
    source = f"{without}\ndef ahead(self, x): return self.later(x)\n{attaching}"
    assert grade(source, OBJECTS).score == 100


@pytest.mark.parametrize(
    "experiment",
    [
        "def train(layer): layer.w = never()\ntrain(Conv2D(np.ones((1, 1, 1, 1)), np.ones(1)))",
        "def check(kind): never()\ncheck(Conv2D)",
        "def train(kind, log): log.loss = never()\ntrain(Conv2D, never)",
        "def train(layer): layer = layer(never()); layer.lr = 1\ntrain(Conv2D)",
        "class Trainer:\n    def __init__(self, kind): self.layer = never()\nTrainer(Conv2D)",
    ],
)
def test_an_experiment_with_the_class_is_not_needed_by_it(grader_for, experiment):
    grader = grader_for(assignment(OBJECTS))
    source = f"{RIGHT}\ndef never(): raise SystemExit\n{experiment}"
    files = Files([Document("answers.py", False, [Cell("answers.py", source)])])
    with closing(grader.sandbox.supervisor()) as supervisor:
        plan = grader.load(files, supervisor).answers["Conv2D"].plans[0]
    assert "conv2d_fast" in plan.names_used and "never" not in plan.names_used


def test_the_closing_figure_trains_a_slow_layer_too(monkeypatch):
    """The clock is one on which the layer takes 0.2 ms for each pixel, as plain loops do."""
    namespace = {}
    exec((assignment(OBJECTS).hidden / "reference.py").read_text(), namespace)
    pixels = []

    class Slow(namespace["Conv2D"]):
        def backward(self, dy):
            pixels.append(dy[0, 0].size)
            return super().backward(dy)

    monkeypatch.syspath_prepend(ROOT / "assignments" / "shared")
    figure = {"np": np, "Conv2D": Slow}
    exec("import draw, scenery", figure)
    monkeypatch.setattr(time, "perf_counter", lambda: 1e-4 * sum(pixels))
    exec(assignment(OBJECTS).handout[-1].source, figure)
    assert len(figure["losses"]) == 400 and time.perf_counter() < 20
    assert figure["after"] < figure["target"].var() / 4
