"""What earns points, and what does not."""

import numpy as np
import pytest

from convgrader.course.worksheet import rules_of
from convgrader.files import zipped
from convgrader.judging.compare import compare
from convgrader.judging.credit import Judgement
from convgrader.judging.scoring import total, trials_of
from convgrader.running.calling import call, copy_of
from convgrader.running.driving import driven
from convgrader.running.wire import Opaque, decode, encode
from support.course import (
    BACKPROP,
    CHANNELS,
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    SHAPES,
    assignment,
    exercise,
    released,
    sample,
)
from support.slips import RIGHT, edited


def score_here(function, suite):
    outcomes = [call(function, copy_of(case.arguments)) for case in suite.cases]
    for outcome in outcomes:
        outcome.value = decode(encode(outcome.value))
    return total(Judgement(suite, trials_of(suite, suite.cases, outcomes)).criteria)


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_samples_score_the_same_on_twenty_seeds(assignment_id):
    loaded = assignment(assignment_id)
    rules = rules_of(loaded)
    paths = [*loaded.samples.glob("*.py"), *loaded.samples.glob("flawed/*.py")]
    samples = {path: {} for path in paths}
    for path, functions in samples.items():
        exec("\n".join(["import numpy as np", *rules.given_cells, path.read_text()]), functions)
        for name, driver in rules.drivers.items():
            functions[name] = driven(name, driver, rules.scenarios, functions)
    scores = {path: set() for path in samples}
    for seed in range(100, 120):
        suites = [task.suite(seed) for task in loaded.tasks.values()]
        for path, functions in samples.items():
            scores[path].add(sum(score_here(functions[suite.name], suite) for suite in suites))
    correct = [found for path, found in scores.items() if path.parent.name == "samples"]
    flawed = [found for path, found in scores.items() if path.parent.name == "flawed"]
    assert correct == [{100}] * 3
    assert flawed and all(len(found) == 1 and max(found) < 100 for found in flawed)


@pytest.mark.parametrize(
    "name, right, wrong",
    [
        ("conv2d_forward", "np.ndindex(len(x), rows", "np.ndindex(len(w), rows"),
        ("conv2d_forward", "np.zeros((len(x), len(w)", "np.zeros((len(x), x.shape[1]"),
        ("conv2d_forward", "(window * w).sum", "(window * w)[:, :3].sum"),
        ("conv2d_forward", "sum((1, 2, 3)) + b", "sum((1, 2, 3)) + b * (np.arange(len(b)) < 3)"),
        ("conv2d_forward", "i * stride,", "i * min(stride, len(x)),"),
        ("conv2d_backward", "np.zeros(w.shape)", "np.zeros(w.swapaxes(0, 1).shape)"),
        ("conv2d_backward", "dy.sum((0, 2, 3))", "dy[: len(w)].sum((0, 2, 3))"),
        ("conv2d_backward", "p : p + height", "p : p + max(height, x.shape[1])"),
        ("im2col", "reshape(len(x), -1", "reshape(x.shape[1], -1"),
        ("maxpool_backward", "window.argmax()", "(-window).argmin()"),
    ],
)
def test_a_slip_that_few_cases_show_costs_the_same_on_every_seed(name, right, wrong):
    exec(edited(name, right, wrong), functions := {})
    task = assignment(RIGHT[name][0]).tasks[name]
    [score] = {score_here(functions[name], task.suite(seed)) for seed in range(12)}
    assert score < sum(each.points for each in task.criteria)


@pytest.mark.parametrize("name", ["corr1d", "corr2d"])
def test_a_stray_abs_fails_every_criterion_on_every_seed(name):
    task = assignment(FIRST).tasks[name]
    for seed in range(40):
        cases = [each for each in task.suite(seed).cases if not each.example]
        caught = {each.criterion for each in cases if (each.expected.value < 0).any()}
        assert caught == {each.criterion for each in cases}


@pytest.mark.parametrize("assignment_id", IDS)
def test_each_case_for_a_single_image_channel_or_filter_has_one(assignment_id):
    for task in assignment(assignment_id).tasks.values():
        for case in [each for each in task.sample_suite.cases if each.criterion == "single"]:
            values = [*case.arguments, case.expected.value]
            depths = [n for e in values if isinstance(e, np.ndarray) for n in e.shape[:-2]]
            assert 1 in depths, (task.name, case.shape)


@pytest.mark.parametrize("suffix", [".ipynb", ".py"])
def test_an_untouched_skeleton_is_not_attempted(grade, suffix):
    result = grade(released(FIRST, suffix))
    assert (result.score, result.problem, result.notes) == (0, None, ())
    assert {each.status for each in result.exercises} == {"not-attempted"}


@pytest.mark.parametrize(
    "expected, actual, kind",
    [
        (np.ones((2, 2)), [[1, 1], [1, 1]], None),
        (np.ones((2, 2)), np.ones((2, 2), np.float32), None),
        (np.ones((2, 2)), np.ones(2), "shape"),
        (np.ones((1, 1)), 1.0, "shape"),
        (np.ones(2), None, "type"),
        (np.ones(2), ["1", "1"], "type"),
        (np.ones(2), np.array([1, np.nan]), "finite"),
        (np.ones(2), np.array([1, 1.001]), "values"),
        (np.zeros(2), np.array([0, 1e-3]), "values"),
        (np.full(2, 1e-9), np.zeros(2), "values"),
        (Opaque("an object of type dict"), {}, "type"),
        (8, np.int32(8), None),
        (8, 8.0, "type"),
        (1, True, "type"),
        ((1, 2), [np.int64(1), 2], None),
        ((1, 2), np.array([1, 2]), None),
        ((1, 2), np.array([1.0, 2]), "type"),
        ((1, 2), (2, 1), "values"),
    ],
)
def test_comparison(expected, actual, kind):
    fault = compare(expected, decode(encode(actual)), lambda: 0)
    assert (fault and fault.kind) == kind


def test_float32_passes_where_large_terms_cancel():
    x, k = np.array([255.0, 255.0]), np.array([1.00000004, -1.0])
    single = x.astype("f4") @ k.astype("f4")
    assert compare(np.array([x @ k]), np.array([single]), lambda: abs(x) @ abs(k)) is None


@pytest.mark.parametrize(
    "assignment_id, name, condition",
    [
        (FIRST, "corr2d", "a[0].shape[0] != a[0].shape[1]"),
        (FIRST, "corr2d", "a[0].dtype != float"),
        (SHAPES, "corr2d_same", "a[1].shape[0] % 2 == 0"),
        (SHAPES, "corr2d_strided", "len(a) < 4 or 0 in a[3]"),
        (CHANNELS, "conv2d_forward", "len(a) < 5 or a[4] == 0"),
        (CHANNELS, "conv2d_forward", "len(a) == 5 and a[3] > 1"),
        (BACKPROP, "conv2d_backward", "len(a) < 5 or a[4] != 1"),
    ],
)
def test_a_slip_in_one_kind_of_case_keeps_half(grade, assignment_id, name, condition):
    slip = f"\nright = {name}\ndef {name}(*a):\n    assert not ({condition})\n    return right(*a)"
    graded = exercise(grade(sample("vectorised", assignment_id) + slip, assignment_id), name)
    assert graded.max_score / 2 <= graded.score < graded.max_score


def test_each_gradient_earns_its_own_points(grade):
    slip = """
right = conv1x1_backward
def conv1x1_backward(*a):
    dx, dw, db = right(*a)
    return dx + np.arange(1, dx.size + 1).reshape(dx.shape) * abs(dx).max(), dw, db
"""
    graded = exercise(grade(sample("vectorised", BACKPROP) + slip, BACKPROP), "conv1x1_backward")
    assert graded.score == pytest.approx(19 * 3 / 5 + 1)
    assert graded.mistakes == () and "`dx`" in graded.causes[0].evidence.message


def test_changing_an_argument_costs_its_criterion(grade):
    slip = "\nright = corr1d\ndef corr1d(x, k):\n    y = right(x, k)\n    k *= 2\n    return y"
    graded = exercise(grade(CORRECT + slip), "corr1d")
    assert (graded.score, graded.mistakes) == (14, ("mutates-input",))


@pytest.mark.parametrize(
    "kernel, points",
    [
        ("[[1, -1]]", 16),
        ("[[1, 0, -1]] * 3", 16),
        ("[[3, 0, -3], [10, 0, -10], [3, 0, -3]]", 16),
        ("[[0, 0]]", 0),
        ("[[-1, 1]]", 0),
        ("[[1, -2, 1]]", 0),
        ("[[1, 0], [0, -1]]", 0),
        ("[[1, 0, 0, 0, 0, -1]]", 0),
    ],
)
def test_edge_kernels_are_graded_by_behaviour(grade, kernel, points):
    source = (
        f"def edge_kernel(d):\n    k = np.array({kernel})\n    return k if d[0] == 'v' else k.T"
    )
    graded = exercise(grade("import numpy as np\n" + source), "edge_kernel")
    assert graded.score == points
    shown = [grid.label for c in graded.criteria if c.evidence for grid in c.evidence.outputs]
    assert not any("expected" in label for label in shown)


@pytest.mark.parametrize(
    "body, status",
    [
        ("1 / 0", "crashed"),
        ("raise SystemExit", "crashed"),
        ("import os; os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("return corr1d(x, k)", "crashed"),
        ("while True: pass", "out-of-time"),
    ],
)
def test_one_exercise_that_fails_badly_costs_only_itself(grade, impatient, body, status):
    result = grade(f"{CORRECT}\ndef corr1d(x, k):\n    {body}", impatient)
    assert (result.score, exercise(result, "corr1d").status) == (85, status)


def test_the_seed_follows_the_code(grade):
    first, again, edited = grade(FLIPPED), grade(FLIPPED), grade(FLIPPED + "# edited")
    assert first == again
    assert (edited.seed != first.seed, edited.score) == (True, first.score)


def test_the_seed_follows_data_files_too(grade):
    zips = [zipped({"a.py": CORRECT.encode(), "answers.json": data}) for data in (b"1", b"2")]
    assert len({grade(each, name="a.zip").seed for each in zips}) == 2


@pytest.mark.parametrize(
    "value",
    ["np.zeros((1,) * 64)", "np.zeros((0, 10**9))", "[[1], [1, 2]]", "10**400", "np.array(['a'])"],
)
def test_an_odd_value_is_wrong_and_is_explained(grade, value):
    result = grade(f"{CORRECT}\ndef corr2d(x, k): return {value}")
    assert (result.score, exercise(result, "corr2d").notes) == (75, ())


def test_looking_a_weight_up_by_its_value_costs_the_same_on_every_seed(grade):
    lookup = """
def corr1d(x, k):
    starts = range(len(x) - len(k) + 1)
    return np.array([sum(w * x[i + list(k).index(w)] for w in k) for i in starts])
"""
    [score] = {grade(f"{CORRECT}{lookup}# {edit}").score for edit in range(4)}
    assert score < 100
