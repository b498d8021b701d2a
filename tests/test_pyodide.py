"""The released notebooks in Pyodide, where no child can start, beside the self-check on CPython."""

import ast
import json
import re
import shutil
import sys

import pytest

from convgrader.wording import say
from support.course import IDS, OBJECTS, assignment, notebook, released, run, sample, write_files
from support.kernel import WITHOUT_US, code_of
from support.pyodide import installed_tools, run_in_pyodide

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("pyodide")]
NO_CHILD = say("check.live-only", say("check.no-child"))


@pytest.fixture(scope="module", autouse=True)
def skip_before_any_work():
    installed_tools()


def first_exercise(assignment_id):
    return next(iter(assignment(assignment_id).tasks))


def flawed(assignment_id):
    return min(assignment(assignment_id).hidden.glob("samples/flawed/*.py")).read_text()


def crashing(assignment_id):
    """A real attempt at the first exercise, with a misspelt name. That earns a share."""
    tree = ast.parse(sample("loops", assignment_id))
    [function] = [n for n in tree.body if getattr(n, "name", "") == first_exercise(assignment_id)]
    function.body.insert(-1, ast.parse("misspelt").body[0])
    return ast.unparse(tree)


def script(assignment_id):
    """The `.py` file with the flawed answers, which checks them all at once."""
    head = released(assignment_id, ".py").read_text().split("\n    check(")[0]
    return head.replace("\nif __name__", f"\n{flawed(assignment_id)}\nif __name__") + "    check()"


def stages(assignment_id):
    """The cells that a student runs, one after the other, from the release to right answers."""
    reference = (assignment(assignment_id).hidden / "reference.py").read_text()
    name = first_exercise(assignment_id)
    # The set-up has been run, and the last cell does the work of all the other checks.
    filled = code_of(notebook(reference, assignment_id))[1:]
    return {
        "new": ["get_ipython().reset()"],
        "untouched": code_of(json.loads(released(assignment_id).read_text())),
        "wrong": [flawed(assignment_id), "check()"],
        "crashing": [crashing(assignment_id), f"check({name})"],
        "right": [cell for cell in filled if not re.match(r"check\(\w|practice\(", cell)],
    }


def session(folder, steps, has_shell):
    """Run each step's cells in one Pyodide. Return what each step's cells showed."""
    shown = iter(run_in_pyodide(folder, [c for cells in steps.values() for c in cells], has_shell))
    return {key: [next(shown) | {"cell": cell} for cell in cells] for key, cells in steps.items()}


@pytest.fixture(scope="module")
def in_jupyterlite(tmp_path_factory):
    """All the assignments in one kernel and one folder, as a browser names their archives."""
    folder = tmp_path_factory.mktemp("jupyterlite")
    for number, each in enumerate(IDS):
        shutil.copy(released(each).with_name("selfcheck.pyz"), folder / f"selfcheck ({number}).pyz")
    steps = {(each, key): cells for each in IDS for key, cells in stages(each).items()}
    steps["practice"] = [stages(IDS[0])["untouched"][0], 'practice("corr1d", [0], explain=True)']
    steps["forbidden"] = [
        "from numpy import correlate\ndef corr1d(x, k): return correlate(x, k)",
        "check(corr1d)",
        "print(correlate([1, 2], [3]), np.poly1d([4])(0))",
    ]
    return session(folder, steps, has_shell=True)


@pytest.fixture(scope="module")
def on_cpython(tmp_path_factory):
    """What the self-check says of the wrong and the crashing answers where a child can start."""
    shown = {}
    for each in IDS:
        desk = shutil.copytree(released(each).parent, tmp_path_factory.mktemp("cpython") / "desk")
        crash = f"{crashing(each)}\ncheck({first_exercise(each)})"
        head = script(each).removesuffix("    check()")
        write_files(desk, {"wrong.py": script(each), "crashing.py": head + crash})
        for key in ("wrong", "crashing"):
            done = run(sys.executable, "-S", f"{key}.py", cwd=desk, env=WITHOUT_US)
            shown[each, key] = words(done.stdout)
    return shown


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("assignment_id", IDS)
def test_an_untouched_notebook_runs_to_its_total(in_jupyterlite, assignment_id):
    cells = in_jupyterlite[assignment_id, "untouched"]
    assert [each["error"] for each in cells if each["error"]] == []
    checks = [words(each["text"]) for each in cells if re.match(r"check\(\w", each["cell"])]
    assert len(checks) == len(assignment(assignment_id).tasks)
    assert all("not attempted" in each and each.endswith(NO_CHILD) for each in checks)
    problems = [each["text"] for each in cells if each["cell"].startswith("practice(")]
    assert problems and all("practice, problem 1 of" in each for each in problems)
    assert any("This cell needs your" in each["html"] for each in cells)
    assert words(cells[-1]["text"]).endswith(f"Self-check score: 0 / 100 {NO_CHILD}")


@pytest.mark.parametrize("assignment_id", IDS)
def test_right_answers_score_100_and_draw_the_figures(in_jupyterlite, assignment_id):
    cells = in_jupyterlite[assignment_id, "right"]
    assert [each["error"] for each in cells if each["error"]] == []
    figures = [each for each in cells if each["cell"].startswith("@show_figure")]
    assert figures and all(each["html"] or each["text"] for each in figures)
    assert [each["text"] for each in figures if "This cell" in each["text"]] == []
    total = words(cells[-1]["text"])
    assert "Self-check score: 100 / 100" in total and total.count(NO_CHILD) == 1


@pytest.mark.parametrize("assignment_id", IDS)
def test_wrong_answers_get_the_same_scores_and_names(in_jupyterlite, on_cpython, assignment_id):
    expected = on_cpython[assignment_id, "wrong"]
    shown = words(in_jupyterlite[assignment_id, "wrong"][-1]["text"])
    assert "FAIL" in expected and shown == f"{expected} {NO_CHILD}"


@pytest.mark.parametrize("assignment_id", IDS)
def test_a_crash_gets_the_same_share_and_name(in_jupyterlite, on_cpython, assignment_id):
    shown = words(in_jupyterlite[assignment_id, "crashing"][-1]["text"])
    expected = on_cpython[assignment_id, "crashing"]
    assert shown.partition("We called")[0] == expected.partition("We called")[0]
    assert "misspelt" in shown and "partial credit" in shown


def test_loops_cost_the_points_for_vectorised_code(in_jupyterlite):
    shown = in_jupyterlite[OBJECTS, "wrong"][-1]["text"]
    assert re.search(r"FAIL .* conv2d_fast .*loop", shown), shown


def test_practice_checks_and_explains_an_answer(in_jupyterlite):
    shown = in_jupyterlite["practice"][-1]
    assert say("practice.yours") in shown["text"] and "| = " in shown["text"]


def test_a_forbidden_function_is_caught_and_then_works_again(in_jupyterlite):
    _, checked, afterwards = in_jupyterlite["forbidden"]
    assert "0 / 15" in checked["text"] and "calls `numpy.correlate`" in checked["text"]
    assert words(afterwards["text"]) == "[3 6] 4"


def test_without_ipython(tmp_path, on_cpython):
    shutil.copy(released(OBJECTS).with_name("selfcheck.pyz"), tmp_path)
    write_files(tmp_path, {"wrong.py": script(OBJECTS)})
    steps = stages(OBJECTS)
    del steps["new"]
    steps["script"] = ["runpy.run_path('wrong.py', run_name='__main__')"]
    shown = session(tmp_path, steps, has_shell=False)
    assert [each["error"] for cells in shown.values() for each in cells if each["error"]] == []
    last = {key: words(cells[-1]["text"]) for key, cells in shown.items()}
    assert "score: 0 / 100" in last["untouched"] and "score: 100 / 100" in last["right"]
    assert "misspelt" in last["crashing"]
    assert last["script"] == f"{on_cpython[OBJECTS, 'wrong']} {NO_CHILD}"
