"""What passes the self-check is graded full marks, whatever else the file holds."""

import json
import re
import shutil
import sys

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jupyter_client.manager import start_new_kernel

from convgrader.release.notebook import code_cell
from support.course import (
    CORRECT,
    FIRST,
    assignment,
    cell_of,
    exercise,
    insert_after,
    notebook,
    released,
    run,
    sample,
    write_files,
)
from support.habits import CANNOT_WORK, CLUTTER, SET_UPS, USES_K, WORKS_IN_GRADING, with_corr1d
from support.kernel import WITHOUT_US, code_of, install_bare_kernel

pytestmark = pytest.mark.xdist_group("kernel")
EXERCISES = list(assignment().tasks)
one_of = st.sampled_from

# The oracle: the function as it is in the kernel, on the public cases. It reads no source.
AS_IT_IS = """
def check(function):
    from selfcheck.student.checking import _in_this_session
    from selfcheck.student.live import LiveAnswers

    live = LiveAnswers({}, {function.__name__: function}, is_guarded=False)
    status = _in_this_session(function.__name__, live).result.status
    print(f"{function.__name__}: ? / ?, {status}")
"""


@pytest.fixture(scope="module")
def run_from_the_top(tmp_path_factory):
    """Runs a notebook in a real kernel, past any error, and gives what each cell showed."""
    desk = shutil.copytree(released().parent, tmp_path_factory.mktemp("kernel") / "desk")
    with pytest.MonkeyPatch.context() as patch:
        kernel = install_bare_kernel(desk.parent, patch)
        manager, client = start_new_kernel(kernel_name=kernel, cwd=str(desk))

    def execute(source):
        shown = []

        def collect(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

        client.execute_interactive(
            source, output_hook=collect, allow_stdin=False, stop_on_error=False, timeout=120
        )
        return "".join(shown)

    def run_from_the_top(book, after_set_up=""):
        execute("get_ipython().reset()")
        set_up, *cells = code_of(book)
        return [execute(each) for each in [f"{set_up}\n{after_set_up}", *cells]]

    yield run_from_the_top
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def passed_in(outputs):
    return set(re.findall(r"^(\w+): \S+ / \S+, correct$", "\n".join(outputs), re.MULTILINE))


def cluttered(solution, helper, homes, set_up, clutter):
    """Correct answers, two of which need a global, among other cells."""
    book = notebook(sample(solution))
    cell_of(book, "edge_kernel")["source"] = USES_K
    cell_of(book, "convolve2d")["source"] = f"def convolve2d(a, k): return corr2d(a, {helper}(k))"
    insert_after(book, homes[0], f"def {helper}(k): return k[::-1, ::-1]")
    insert_after(book, homes[1], set_up)
    first = 1 + next(i for i, cell in enumerate(book["cells"]) if cell["cell_type"] == "code")
    for code, name, percent in clutter:
        at = first + (len(book["cells"]) - first) * percent // 100
        book["cells"].insert(at, code_cell(code.replace("NAME", name or helper)))
    return book


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(
    solution=one_of(["loops", "vectorised", "unusual"]),
    helper=one_of(["cross", "photo", "flip", "result", "x"]),
    homes=st.tuples(
        one_of(["# Helper functions", "def corr1d", "def convolve2d"]),
        one_of(["# Helper functions", "check(convolve2d)", "def edge_kernel"]),
    ),
    set_up=one_of(SET_UPS),
    clutter=st.lists(
        st.tuples(one_of(CLUTTER), one_of([*EXERCISES, "K", None]), one_of(range(100, -1, -2))),
        min_size=3,
        max_size=12,
    ),
)
def test_what_passes_in_a_real_kernel_is_graded_full_marks(
    run_from_the_top, grade, solution, helper, homes, set_up, clutter
):
    book = cluttered(solution, helper, homes, set_up, clutter)
    passed = passed_in(run_from_the_top(book, AS_IT_IS))
    result = grade(json.dumps(book), name="hw.ipynb")
    assert passed, "no check passed, so nothing was tested"
    assert {name for name in passed if exercise(result, name).status != "correct"} == set()
    assert result.score < 100 or (result.notes, result.flags) == ((), ())


@pytest.mark.parametrize(
    "cells, cause",
    [
        (["def corr1d(x, k, f=corr1d):\n    input()\n    return f(x, k)"], "input()"),
        (["import yaml", "def corr1d(x, k, f=corr1d): return yaml.dump(1) and f(x, k)"], "yaml"),
        (
            [
                "import yaml\nONE = yaml.safe_load('1')",
                "corr1d = lambda x, k, f=corr1d: f(x * ONE, k)",
            ],
            "yaml",
        ),
        (["def corr1d(x, k): return np.correlate(x, k)"], "forbidden"),
        (["def corr1d(x, k):\n    raise NotImplementedError"], "as it is in this session"),
    ],
    ids=["input", "package", "package-in-set-up", "forbidden", "since-replaced"],
)
def test_a_check_cell_fails_by_name_after_an_earlier_pass(run_from_the_top, cells, cause):
    book = notebook()
    insert_after(book, "check(corr1d)", *cells, "check(corr1d)  # again")
    del book["cells"][book["cells"].index(code_cell("check(corr1d)  # again")) + 1 :]
    *before, last = run_from_the_top(book)
    assert (passed_in(before), passed_in([last])) == ({"corr1d"}, set())
    assert cause in " ".join(last.split())


def self_check(tmp_path, source):
    desk = write_files(
        shutil.copytree(released().parent, tmp_path / "desk"), {f"{FIRST}.py": source}
    )
    shown = run(sys.executable, "-S", "-m", "pytest", cwd=desk, env=WITHOUT_US, expect=None).stdout
    return float(re.search(r"Self-check score: (\S+)", shown)[1]), " ".join(shown.split())


@pytest.mark.parametrize("body", CANNOT_WORK)
def test_what_cannot_work_in_grading_fails_the_self_check_too(grade, tmp_path, body):
    score, shown = self_check(tmp_path, source := with_corr1d(body))
    result = grade(source)
    assert (score, result.score) == (85, 85 if result.sandbox != "none" else result.score)
    assert CANNOT_WORK[body] in shown


def test_what_works_in_grading_passes_the_self_check_too(tmp_path):
    source = with_corr1d("\n".join([*WORKS_IN_GRADING, "np.int(1)"]))
    source += f"{SET_UPS[5]}\n{USES_K}\nK = None\ncorr2d = corr2d(1, 2)\nwhile True: pass"
    score, shown = self_check(tmp_path, source)
    assert score == 100 and "`np.int` is gone" in shown


def test_running_the_file_checks_it_as_grading_would(tmp_path):
    checks = "\nimport sys\nsys.path.append('selfcheck.pyz')\nfrom selfcheck import check\n"
    source = f"{CORRECT}\nimport yaml\ndef corr1d(x, k, f=corr1d): return yaml and f(x, k)"
    desk = shutil.copytree(released().parent, tmp_path / "desk")
    write_files(desk, {"mine.py": f"{source}{checks}check(corr1d)\ncheck(corr2d)"})
    shown = run(sys.executable, "-S", "mine.py", cwd=desk, env=WITHOUT_US).stdout
    assert passed_in([shown]) == {"corr2d"} and "`import yaml`" in " ".join(shown.split())
