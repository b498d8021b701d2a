"""Answers in PyTorch, graded in the sandbox and checked as a student would."""

import json
import shutil
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from convgrader.audit.run import run_checks
from convgrader.course.worksheet import rules_of, scenario_of
from convgrader.feedback import text
from convgrader.release.notebook import code_cell, filled_notebook
from convgrader.reports.student_report import feedback_blocks
from convgrader.running.child import pytorch
from convgrader.running.driving import driven
from convgrader.running.tensors import as_tensors
from support.corpus import read_corpus
from support.course import (
    BACKPROP,
    CORRECT,
    FIRST,
    IDS,
    LAYERS,
    OBJECTS,
    ROOT,
    assignment,
    convgrader,
    edit,
    exercise,
    run,
    write_files,
)
from support.kernel import install_bare_kernel
from support.pytorch import in_torch, needs_torch, torch_release, torch_sample

pytestmark = [pytest.mark.slow, needs_torch, pytest.mark.xdist_group("torch")]


def with_lines(assignment_id, name, lines, top=""):
    """The sample, with lines that run at the start of one exercise."""
    return (
        f"{torch_sample(assignment_id)}\n{top}\nright = {name}\n"
        "import torch.nn as nn, torch.nn.functional as F\n"
        f"def {name}(*arguments):\n    a = torch.ones(1, 1, 4, 4)\n    {lines}\n"
        "    return right(*arguments)\n"
    )


def is_true(computed, entry, loaded):
    """Does the sum give what the function does, on tensors that the grader never tried?"""
    import torch

    pytorch.reset()
    exec(entry.source, answers := {})
    task, rng = loaded.tasks[entry.exercise], np.random.default_rng(99)
    function = driven(task.name, task.driver, rules_of(loaded).scenarios, answers, arrays="torch")
    arrays = {key: rng.normal(size=shape) for key, shape in computed.shapes.items()}
    settings = [tuple(each) if type(each) is list else each for each in computed.settings.values()]
    result = function(*map(torch.tensor, arrays.values()), *settings)
    part = result[list(task.parts).index(computed.part)] if computed.part else result
    value = torch.as_tensor(part)[computed.entry].item()
    return np.isclose(value, eval(computed.sum, arrays), rtol=1e-4, atol=1e-4)


def test_answers_that_were_written_without_sight_of_the_grader(grade):
    misjudged, untrue, wrong = [], [], []
    for path in sorted((ROOT / "tests" / "corpus" / "torch").glob("*.txt")):
        for number, entry in enumerate(read_corpus(path)):
            result = grade(entry.source, in_torch(path.stem))
            graded, [label] = exercise(result, entry.exercise), entry.labels or ["correct"]
            found = graded.status if graded.status in ("correct", "forbidden") else "other"
            if found != label or result.doubts:
                misjudged.append((path.stem, number, graded.status))
            if graded.computed and not is_true(graded.computed, entry, in_torch(path.stem)):
                untrue.append((path.stem, number))
            if label == "other":
                wrong.append(graded)
    assert (misjudged, untrue, len(wrong)) == ([], [], 74)
    assert sum(bool(each.trace) for each in wrong) >= 73
    assert sum(bool(each.mistakes) for each in wrong) >= 52
    assert sum(bool(each.computed) for each in wrong) >= 29


@pytest.mark.parametrize(
    "lines",
    [
        "torch.conv2d(a, a)",
        "F.conv_transpose2d(a, a)",
        "nn.Conv2d(1, 1, 2)(a)",
        "nn.LazyConv1d(1, 2)(a[0])",
        "torch.ops.aten.convolution(a, a, None, [1], [0], [1], False, [0], 1)",
        "torch._C._nn.thnn_conv2d(a, a, (4, 4))",
        "nn.grad.conv2d_weight(a, (1, 1, 1, 1), a)",
        "torch.vmap(lambda each: F.conv2d(each, a))(a)",
        "F.conv2d(a.to('meta'), a.to('meta'))",
        "nn.MaxPool2d(2)(a)",
        "F.adaptive_avg_pool2d(a, 1)",
        "F.max_unpool2d(a, a.long(), 1)",
        "nn.Unfold(2)(a)",
        "torch.ops.aten.col2im(torch.ones(1, 1, 1), [1, 1], [1, 1], [1, 1], [0, 0], [1, 1])",
        "a.requires_grad_().sum().backward()",
        "torch.autograd.grad(a.requires_grad_().sum(), a)",
        "torch.autograd.functional.jacobian(torch.sum, a)",
        "torch.func.grad(torch.sum)(a)",
        "torch.func.jvp(torch.sum, (a,), (a,))",
        "np.convolve([1], [1])",
        "try: F.conv2d(a, a)\n    except Exception: pass",
    ],
)
def test_layers_and_autograd_are_forbidden_under_every_name(grade, lines):
    result = grade(with_lines(LAYERS, "maxpool_forward", lines), in_torch(LAYERS))
    assert (exercise(result, "maxpool_forward").status, result.score) == ("forbidden", 87)


@pytest.mark.parametrize(
    "lines, top",
    [
        ("a.requires_grad_().sum().backward()", ""),  # nothing here is a gradient to derive
        ("F.unfold(a, 2)", "print(F.conv2d(torch.ones(1, 1, 1), torch.ones(1, 1, 1, 1)))"),
        ("a @ a.double()", "torch.set_default_dtype(torch.float64)"),
        ("a @ a.double()", "def set_up(): torch.set_default_dtype(torch.float64)\nset_up()"),
        ("a + ONE", "with torch.no_grad():\n    ONE = torch.nn.Conv1d(1, 1, 1)(torch.ones(1, 1))"),
        ("twice(a)", "@torch.compile(dynamic=True)\ndef twice(x): return 2 * x"),
        ("twice(a)", "@torch.jit.script\ndef twice(x): return 2 * x"),
        ("torch.optim.SGD([a], lr=1).step()", ""),
    ],
)
def test_what_is_allowed_costs_nothing(grade, lines, top):
    assert grade(with_lines(FIRST, "corr1d", lines, top), in_torch()).score == 100


def test_one_answers_settings_do_not_reach_the_next(grade):
    changing = with_lines(FIRST, "corr1d", "torch.set_default_dtype(torch.float64)")
    needing = "\ndef dense_weights(*sizes):\n    assert torch.ones(1).dtype == torch.float32\n"
    assert grade(f"{changing}{needing}    return math.prod(sizes)", in_torch()).score == 100


@pytest.mark.parametrize("lines", ["arguments[1].zero_()", "arguments[0].unsqueeze_(0)"])
def test_a_change_in_place_is_noticed(grade, lines):
    source = with_lines(FIRST, "corr1d", f"y = right(*arguments)\n    {lines}\n    return y")
    assert exercise(grade(source, in_torch()), "corr1d").mistakes == ("mutates-input",)


def test_a_mistake_is_named_read_back_traced_and_charged_once(grade):
    source = torch_sample(name="flawed/flips-one-axis").replace("k, [0])", "k, [0, 1])")
    source = source.replace(
        "(x[i : i + h, j : j + w] * k)", "(x[i : i + h, j : j + w] * k.flip(1))"
    )
    result = grade(source, in_torch(), as_data=True)
    graded = exercise(result, "corr2d")
    assert graded.mistakes == ("flipped-kernel",) and "k.flip(1)" in graded.trace.source
    assert graded.computed and exercise(result, "convolve2d").score == 20
    assert "array" not in text.render(feedback_blocks(result))


def test_a_loop_costs_only_the_points_for_being_vectorised(grade):
    loop = "return torch.cat([right(image[None], *arguments[1:]) for image in arguments[0]])"
    result = grade(with_lines(OBJECTS, "conv2d_fast", loop), in_torch(OBJECTS))
    assert result.score == 88
    assert "whole tensors" in exercise(result, "conv2d_fast").instruction
    assert (
        grade(with_lines(OBJECTS, "conv2d_fast", "print(arguments)"), in_torch(OBJECTS)).score
        == 100
    )


def test_a_course_in_numpy_can_allow_pytorch(grade, course):
    edit(
        course / "assignments" / FIRST / "assignment.yaml", "limits:", "packages: [torch]\nlimits:"
    )
    head = (
        f"{CORRECT}\nimport torch\ndef corr1d(x, k):\n    x, k = torch.tensor(x), torch.tensor(k)\n"
    )
    bodies = ["x.double().unfold(0, len(k), 1) @ k", "torch.conv1d(x[None], k[None, None])[0]"]
    results = [grade(f"{head}    return {each}", assignment(FIRST, course)) for each in bodies]
    assert [each.exercises[0].status for each in results] == ["correct", "forbidden"]


@pytest.mark.parametrize("assignment_id", IDS)
def test_a_filled_notebook_runs_through_and_scores_100(assignment_id, grade, tmp_path, monkeypatch):
    release = torch_release(assignment_id)
    book = filled_notebook(release / f"{assignment_id}.ipynb", torch_sample(assignment_id))
    # Each check starts a Python that imports PyTorch, and the last cell checks them all again.
    book["cells"] = [each for each in book["cells"] if "check(" not in "".join(each["source"])[:6]]
    book["cells"].append(code_cell("check()", id="total"))
    shutil.copy(release / "selfcheck.pyz", tmp_path)
    kernel = install_bare_kernel(tmp_path, monkeypatch)
    book = NotebookClient(nbformat.reads(json.dumps(book), 4), kernel_name=kernel).execute(
        cwd=tmp_path
    )
    outputs = str([cell.get("outputs") for cell in book.cells])
    assert "Self-check score: 100 / 100" in outputs
    assert "stopped with" not in outputs and "stderr" not in outputs
    result = grade(nbformat.writes(book), in_torch(assignment_id), "run.ipynb")
    assert (result.score, result.notes) == (100, ())


def test_the_script_checks_a_flawed_answer_as_grading_does(grade, tmp_path):
    folder = shutil.copytree(torch_release(), tmp_path / "student")
    skeleton, main = (folder / f"{FIRST}.py").read_text().split('if __name__ == "__main__":')
    answers = skeleton + torch_sample(name="flawed/flips-one-axis").replace("import torch\n", "")
    main = "from selfcheck import check\ncheck(convolve2d)"
    printed = run(sys.executable, write_files(folder, {"a.py": answers + main}) / "a.py").stdout
    score = exercise(grade(answers, in_torch()), "convolve2d").score
    assert f"convolve2d: {score:g} / 20" in printed and "turned.shape = (2, 2)" in printed


def test_the_gradient_check_takes_tensors():
    import torch

    exec((ROOT / "assignments" / BACKPROP / "gradient_check.py").read_text(), names := {})
    exec(torch_sample(BACKPROP), names)
    exec(torch_sample(FIRST), names)
    check, inputs = names["check_gradients"], {"x": torch.randn(4, 5), "k": torch.randn(2, 3)}
    assert check(names["corr2d"], names["corr2d_backward"], **inputs)
    assert not check(names["convolve2d"], names["corr2d_backward"], **inputs)


def test_the_scenario_in_the_handout_runs_on_tensors():
    import torch

    exec(torch_sample(OBJECTS) + scenario_of(in_torch(OBJECTS), "Conv2D"), names := {})
    for case in in_torch(OBJECTS).tasks["Conv2D"].sample_suite.cases:
        results = names["use_layer"](names["Conv2D"], *as_tensors(case.arguments))
        expected = dict(zip(in_torch(OBJECTS).tasks["Conv2D"].parts, case.expected.value))
        assert all(
            torch.allclose(each, torch.tensor(expected[key])) for key, each in results.items()
        )


def test_the_audit_passes():
    checks = list(run_checks(in_torch(), 1))
    assert [finding for check in checks if check.binding for finding in check.findings] == []
    assert any("in PyTorch gets full marks" in check.claim for check in checks)


def test_a_class_is_graded_and_gets_a_quiz_on_its_own_code(course):
    edit(course / "assignments" / "course.yaml", "id:", "arrays: torch\nid:")
    files = {"ana.py": torch_sample(), "bo.py": torch_sample(name="flawed/flips-one-axis")}
    convgrader("grade", FIRST, write_files(course / "in", files), cwd=course)
    convgrader("quiz", FIRST, cwd=course)
    key = json.loads((course / "grades" / FIRST / "quiz" / "key.json").read_text())
    assert [sheet["questions"][-1]["kind"] for sheet in key["sheets"]] == ["own-code"] * 2


def test_a_check_without_source_catches_a_layer_and_then_gives_it_back():
    code = f"""
import sys
sys.path.insert(0, "selfcheck.pyz")
from selfcheck import check
{with_lines(LAYERS, "maxpool_forward", "nn.MaxPool2d(2)(a)")}
check(maxpool_forward)
check(im2col)
a = torch.ones(1, 1, 1, requires_grad=True)
F.max_pool1d(a, 1).backward()
print(a.grad.item())
"""
    printed = run(sys.executable, "-c", code, cwd=torch_release(LAYERS)).stdout
    assert "torch.nn.functional.max_pool2d" in printed and "im2col: 22 / 22" in printed
    assert printed.endswith("1.0\n")


def test_a_default_type_from_an_imported_file_counts(grade, tmp_path):
    files = {
        "mine.py": "import torch\ntorch.set_default_dtype(torch.float64)",
        "hw.py": with_lines(FIRST, "corr1d", "a @ a.double()", "import mine"),
    }
    assert grade(write_files(tmp_path / "ana", files), in_torch()).score == 100


@pytest.mark.parametrize(
    "forbidden, calls",
    [
        ("torch.softmax", ["F.softmax(a, 1)", "a.softmax(1)", "nn.Softmax(1)(a)"]),
        ("torch.nn.functional", ["F.conv2d(a, a)", "nn.Conv2d(1, 1, 1)(a)", "F.relu(a)"]),
    ],
)
def test_a_courses_own_choice_is_forbidden_under_every_name(grade, course, forbidden, calls):
    settings = f"  - {forbidden}\narrays: torch\npackages: [torch]\n"
    edit(course / "assignments" / FIRST / "assignment.yaml", "  - torch\n", settings)
    sources = [with_lines(FIRST, "corr1d", each) for each in calls]
    results = [grade(each, assignment(FIRST, course)) for each in sources]
    assert [each.exercises[0].status for each in results] == ["forbidden"] * len(calls)
