"""What students receive, used as they would use it: without convgrader."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from convgrader.course.task import PUBLIC_SEED
from convgrader.release.notebook import code_cell
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    ROOT,
    SHAPES,
    assignment,
    earlier_notebook,
    exercise,
    notebook,
    released,
    run,
    sample,
    write_files,
)
from support.kernel import WITHOUT_US, install_bare_kernel


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*") if path.suffix != ".pyz"}


@pytest.mark.parametrize("assignment_id", IDS)
def test_the_committed_release_is_up_to_date(assignment_id):
    fresh = contents(released(assignment_id).parent)
    assert contents(ROOT / "release" / assignment_id) == fresh, "run `make release`"


@pytest.mark.slow
def test_a_second_release_is_byte_identical(course):
    def release(hash_seed):
        run("convgrader", "release", cwd=course, env=os.environ | {"PYTHONHASHSEED": hash_seed})
        return {path.name: path.read_bytes() for path in (course / "release" / FIRST).iterdir()}

    first = release("1")
    shutil.rmtree(course / "source")  # else the self-check would be kept
    assert release("2") == first
    assert b"HIDDEN" not in first[f"{FIRST}.ipynb"]


def test_the_self_check_holds_no_kernel_for_a_behaviour_graded_exercise():
    with zipfile.ZipFile(released().with_name("selfcheck.pyz")) as archive:
        assert json.loads(archive.read("selfcheck/data/edge_kernel.json"))["values"] == [None]


@pytest.fixture
def run_in_jupyter(tmp_path, monkeypatch):
    kernel = install_bare_kernel(tmp_path, monkeypatch)

    def run_in_jupyter(book, assignment_id, with_archive=True):
        if with_archive:
            shutil.copy(released(assignment_id).with_name("selfcheck.pyz"), tmp_path)
        absent = "import importlib.util\nassert not importlib.util.find_spec('convgrader')"
        book["cells"].append(code_cell(absent, id="absent"))
        client = NotebookClient(nbformat.reads(json.dumps(book), 4), kernel_name=kernel)
        executed = client.execute(cwd=str(tmp_path))
        executed.cells.pop()
        return executed

    return run_in_jupyter


def shown_by_checks(book, kind):
    checks = [cell for cell in book.cells if re.match(r"check\(\w", cell.source)]
    return [cell.outputs[0].data[kind] for cell in checks]


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_a_filled_notebook_runs_through_and_scores_100(assignment_id, run_in_jupyter, grade):
    reference = (assignment(assignment_id).hidden / "reference.py").read_text()
    book = run_in_jupyter(notebook(reference, assignment_id), assignment_id)
    verdicts = [shown.split(", ")[-1] for shown in shown_by_checks(book, "text/plain")]
    assert verdicts == ["correct"] * len(assignment(assignment_id).tasks)
    assert "Self-check score: 100 / 100" in book.cells[-1].outputs[0].data["text/plain"]
    assert "stopped with" not in str([cell.get("outputs") for cell in book.cells])
    result = grade(nbformat.writes(book), assignment_id, "run.ipynb")
    assert (result.score, result.notes) == (100, ())


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_an_untouched_notebook_runs_to_its_total_and_binds_no_name(assignment_id, run_in_jupyter):
    book = json.loads(released(assignment_id).read_text())
    book["cells"].append(code_cell("print(*(n for n in dir() if n[0] != '_'))", id="names"))
    *cells, total, names = run_in_jupyter(book, assignment_id).cells
    assert "Self-check score: 0 / 100" in total.outputs[0].data["text/plain"]
    shown = [each.data.get("text/html", "") for c in cells for each in c.get("outputs", [])]
    assert any("This cell needs your" in each for each in shown)
    assert not any("<svg" in each for each in shown)  # an untrusted notebook would lose it
    modules = {"contextlib", "importlib", "os", "sys", "zipfile"}
    modules |= {"np", "draw", "scenery", "pen_strokes"}
    helpers = {"check", "practice", "show_figure", "check_gradients", "pad_images"}
    given = {*modules, *helpers, *assignment(assignment_id).tasks}
    kernels = {"In", "Out", "exit", "quit", "get_ipython", "open"}
    assert set(names.outputs[0].text.split()) <= given | kernels


@pytest.mark.slow
def test_a_check_forgets_a_syntax_error_that_was_mended_and_marks_the_line(run_in_jupyter):
    wrong = "def corr1d(x, k):\n    y = np.zeros(len(x))\n    return y"
    book = json.loads(released().read_text())
    broken = code_cell(wrong.replace(":", ""), id="broken")
    broken["metadata"]["tags"] = ["raises-exception"]
    set_up = next(cell for cell in book["cells"] if cell["cell_type"] == "code")
    book["cells"] = [set_up, broken, code_cell(wrong, id="a"), code_cell("check(corr1d)", id="b")]
    [shown] = shown_by_checks(run_in_jupyter(book, FIRST), "text/plain")
    assert "syntax" not in shown.lower() and re.search(r">\s+2 +y = np.zeros", shown)


def test_a_helper_keeps_its_name_when_a_figure_of_an_earlier_release_took_it(grade):
    helper = "\ndef cross(x, k): return corr2d(x, k)"
    book = earlier_notebook(f"{CORRECT}{helper}\ndef convolve2d(x, k): return cross(x, np.flip(k))")
    assert exercise(grade(json.dumps(book), name="a.ipynb"), "convolve2d").score == 20


def self_check(tmp_path, files, expect, assignment_id=FIRST):
    folder = write_files(shutil.copytree(released(assignment_id).parent, tmp_path / "desk"), files)
    command = [sys.executable, "-S", "-m", "pytest", "-W", "error"]
    return run(*command, cwd=folder, env=WITHOUT_US, expect=expect).stdout


@pytest.mark.parametrize(
    "files, expect, lines",
    [
        ({}, 1, ["score: 0 / 100"]),
        ({f"{FIRST}.py": sample("unusual")}, 0, ["score: 100 / 100"]),
        ({f"{FIRST}.ipynb": notebook()}, 0, [f"Checked: {FIRST}.ipynb"]),
        ({f"{FIRST}.ipynb": notebook(), f"{FIRST}.py": FLIPPED}, 1, ["Not checked", "flipped"]),
        ({f"{FIRST}.py": FLIPPED}, 1, ["`convolve2d` calls your corr2d"]),
        (
            {f"{FIRST}.py": FLIPPED},
            1,
            ["corr2d: 15.8 / 25", "x.shape = (3, 3)", "The kernel is flipped", "Your terms"],
        ),
        (
            {
                f"{FIRST}.py": CORRECT
                + "\ndef edge_kernel(d, f=edge_kernel): return -np.array(f(d))"
            },
            1,
            ["The sign is reversed"],
        ),
        ({f"{FIRST}.py": CORRECT.replace("corr1d(x, k):", "corr1d(x, k)")}, 1, ["score: 85 /"]),
        (
            {f"{FIRST}.py": CORRECT + "\ndef corr1d(x, k): return np.correlate(x, k)"},
            1,
            ["`corr1d` calls `numpy.", "score: 85 /"],
        ),
    ],
    ids=[
        "untouched",
        "right",
        "notebook",
        "both",
        "builds-on",
        "read-back",
        "sign",
        "mistyped",
        "forbidden",
    ],
)
def test_pytest_in_the_release_folder(tmp_path, files, expect, lines):
    report = self_check(tmp_path, files, expect)
    assert [line for line in lines if line not in report] == []


@pytest.mark.parametrize("assignment_id", IDS[1:4])
def test_the_self_check_names_what_the_grader_names(tmp_path, grade, assignment_id):
    [flawed] = assignment(assignment_id).hidden.glob("samples/flawed/*.py")
    files = {f"{assignment_id}.py": flawed.read_text()}
    report = " ".join(self_check(tmp_path, files, 1, assignment_id).split())
    titles = [
        advice.title for each in grade(flawed, assignment_id).exercises for advice in each.advice
    ]
    assert titles and [title for title in titles if title not in report] == []


@pytest.mark.slow
def test_running_the_py_file_needs_numpy_alone(tmp_path):
    folder = shutil.copytree(released(SHAPES).parent, tmp_path / "desk")
    (tmp_path / "only").mkdir()
    (tmp_path / "only" / "numpy").symlink_to(Path(np.__file__).parent)
    for libraries in Path(np.__file__).parents[1].glob("numpy.libs"):
        (tmp_path / "only" / libraries.name).symlink_to(libraries)
    environment = {"PYTHONPATH": str(tmp_path / "only"), "PYTHONIOENCODING": "ascii"}
    shown = run(sys.executable, "-S", folder / f"{SHAPES}.py", cwd=tmp_path, env=environment).stdout
    assert shown.count("not attempted") == 6 and "Self-check score: 0 / 100" in shown


def test_hard_coding_the_public_cases_earns_only_the_worked_examples(grade):
    source = "def key(a): return repr([getattr(v, 'tolist', lambda: v)() for v in a])\n"
    exec(source, helpers := {})
    for name in ("corr2d", "dense_weights"):
        cases = assignment().tasks[name].suite(PUBLIC_SEED).cases
        table = {helpers["key"](c.arguments): np.asarray(c.expected.value).tolist() for c in cases}
        source += f"def {name}(*a): return {table!r}[key(a)]\n"
    assert grade(source).score == 3 + 2  # the worked examples
