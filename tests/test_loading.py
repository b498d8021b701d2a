"""Which code is graded: what the answers need, in the state in which they were checked."""

import json

import pytest

from convgrader.files import zipped
from convgrader.release.notebook import code_cell
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    LAYERS,
    assignment,
    cell_of,
    earlier_notebook,
    edit,
    exercise,
    insert_after,
    notebook,
    sample,
)
from support.habits import SET_UPS, USES_K, WORKS_IN_GRADING, with_corr1d


def graded(grade, book, on=FIRST):
    result = grade(json.dumps(book), on, "hw.ipynb")
    return result.score, result.notes, result.flags, result.output


@pytest.mark.parametrize("set_up", SET_UPS)
def test_what_fills_in_a_global_is_run(grade, set_up):
    result = grade(f"{CORRECT}\n{set_up}\n{USES_K}\nK = None")
    assert (result.score, result.notes, result.flags) == (100, (), ())


@pytest.mark.parametrize("body", WORKS_IN_GRADING)
def test_what_honest_code_uses_works(grade, body):
    result = grade(with_corr1d(body))
    assert (result.score, result.notes, result.flags) == (100, (), ())


@pytest.mark.parametrize(
    "later",
    [
        "corr2d = corr2d(np.eye(3), np.eye(2))",
        "corr2d = np.eye(3)",
        "for corr2d in range(3): pass",
        "del corr2d",
        "from scipy.signal import convolve2d",
        "from numpy import convolve as corr1d",
        "try:\n    from scipy.signal import convolve2d\nexcept ImportError:\n    convolve2d = None",
        "def corr2d(x, k):\n    'Slide.'\n    raise NotImplementedError()",
        "if __name__ == '__main__':\n    edge_kernel = edge_kernel('vertical')",
        "np = None",
        "len = sum = range = 0",
        "print('never run')\nwhile True: pass",
        "this isn't (Python\n" * 500 + '"""',
        "if 0:\n" + " !echo a b c\n" * 2000,
        "pixels = [" + "1," * 300_000 + "]",
    ],
    ids=lambda code: code[:40],
)
def test_nothing_else_in_a_script_changes_a_grade(grade, later):
    for source in (f"{FLIPPED}\n{later}", f"{later}\n{FLIPPED}"):
        if not source.startswith("len"):
            result = grade(source)
            assert (result.score, result.notes, result.flags, result.output) == (86, (), (), "")


def test_a_checked_answer_keeps_its_marks_and_an_unchecked_one_is_replaced(grade):
    wrong = "def corr1d(x, k): return x * k[0]"
    assert graded(grade, insert_after(notebook(), "check(corr1d)", wrong))[0] == 100
    assert grade(f"{CORRECT}\n{wrong}").score < 100


def test_a_cell_that_failed_in_the_kernel_rebound_nothing(grade):
    cells = ["def flip(k): return k[::-1, ::-1]", "flip = corr2d(np.eye(2), np.eye(2))"]
    book = insert_after(notebook(), "# Helper functions", *cells, "from missing import flip")
    cell_of(book, "convolve2d")["source"] = "def convolve2d(x, k): return corr2d(x, flip(k))"
    assert graded(grade, book) == (100, (), (), "")


def test_code_in_a_string_has_what_it_reads(grade):
    assert grade(f"{CORRECT}\nK = 0\nexec('K = np.array([[1, -1]])')\n{USES_K}").score == 100


def test_a_check_in_a_loop_counts(grade):
    loop = "answers = [edge_kernel]\nfor each in answers: check(each)"
    source = f"{CORRECT}\nK = 0\n{USES_K}\nK = [[1, -1]]\n{loop}\nK = 1"
    assert grade(source).score == 100


def test_hundreds_of_experiments_cost_nothing(grade):
    book = notebook()
    experiment = "x = np.eye({0})\nk = np.ones((2, 2))\ny = corr2d(x, k)\nprint(x, k, y)"
    book["cells"] += [code_cell(experiment.format(n)) for n in range(1000)]
    assert graded(grade, book) == (100, (), (), "")


def test_one_answer_does_not_unsettle_the_next(grade):
    source = with_corr1d("import os\nos.makedirs('a', exist_ok=True)\nos.chdir('a')")
    files = {
        "a.py": f"{source}K = np.loadtxt('k.txt', ndmin=2)\n{USES_K}".encode(),
        "k.txt": b"1 -1",
    }
    assert grade(zipped(files), name="a.zip").score == 100


def test_an_open_docstring_costs_only_its_function(grade):
    source = CORRECT.replace("def corr1d(x, k):", 'def corr1d(x, k):\n    """Slide.')
    assert grade(f'{source}\nANSWER = r"""\nNone yet.\n"""').score == 85


def test_each_answer_sees_the_helper_that_it_was_checked_with(grade):
    book = notebook()
    cell_of(book, "dense_weights")["source"] = (
        "def f(a): return int(np.prod(a))\ndef dense_weights(*a): return f(a)"
    )
    cell_of(book, "conv_weights")["source"] = (
        "def conv_weights(a, b, c, d): return f(a * b, c * d)\ndef f(a, b): return a * b"
    )
    assert graded(grade, insert_after(book, "check(conv_weights)", "f = 3")) == (100, (), (), "")


def test_a_figure_cell_does_not_overwrite_a_helper(grade):
    book = insert_after(notebook(), "# Helper functions", "def cross(k): return k[::-1, ::-1]")
    cell_of(book, "convolve2d")["source"] = "def convolve2d(x, k): return corr2d(x, cross(k))"
    assert graded(grade, book) == (100, (), (), "")


def test_an_answer_may_use_what_a_figure_cell_of_an_earlier_release_made(grade):
    book = earlier_notebook(CORRECT)
    cell_of(book, "dense_weights")["source"] = (
        "def dense_weights(a, b, c, d): return a * b * c * d * int(cross[1, 1])"
    )
    assert graded(grade, book)[:2] == (100, ())


@pytest.mark.parametrize(
    "cell",
    [
        "%%writefile mine.py\nimport numpy as np\nK = np.array([[1.0, -1.0]])\nwhile True: pass",
        "%%file mine.py\nfrom numpy import array\nK = array([[1.0, -1.0]])",
    ],
)
def test_a_helper_that_the_notebook_writes(grade, cell):
    book = insert_after(notebook(), "# Helper functions", cell, "from mine import K")
    cell_of(book, "edge_kernel")["source"] = USES_K
    assert graded(grade, book) == (100, (), (), "")


def test_a_package_of_helpers_and_a_folder_of_data(grade):
    files = {
        "hw/a.py": f"{CORRECT}\nimport lib\nK = lib.load('data/edge.dat')\n{USES_K}",
        "hw/lib/__init__.py": "from .loading import load",
        "hw/lib/loading.py": "import numpy as np\ndef load(path): return np.loadtxt(path, ndmin=2)",
        "hw/data/edge.dat": "1 -1",
    }
    assert grade(zipped({k: v.encode() for k, v in files.items()}), name="a.zip").score == 100


def test_marimo(grade):
    cells = ["import numpy as np", *CORRECT.split("\n\n\n")]
    indented = [each.replace("\n", "\n    ") for each in cells]
    source = "".join(f"@app.cell\ndef _(np):\n    {each}\n    return\n" for each in indented)
    assert grade(f"import marimo\napp = marimo.App()\n{source}").score == 100


@pytest.mark.parametrize("shown", ["cols", "f'now {cols}'", "'now ' + str(cols)", "'%s' % cols"])
def test_an_array_printed_in_an_inner_loop_is_not_formatted_each_time(grade, shown):
    source = f"""{sample("vectorised", LAYERS)}
class Costly:
    count = 0
    def __repr__(self):
        Costly.count += 1
        assert Costly.count < 100
        return "x" * 200
def im2col(*a, right=im2col):
    cols, stack = Costly(), [1] * 50
    for _ in range(50):
        print({shown}, stack.pop())
    assert not stack
    return right(*a)
"""
    assert grade(source, LAYERS).score == 100


def test_removed_aliases_work_and_get_a_note_each(grade):
    source = with_corr1d("np.lib.pad(x, np.int(np.product([1])))")
    result = grade(f"{source}\nK = np.array([[1, -1]], np.float)\n{USES_K}")
    assert result.score == 100
    assert [note.split()[0] for note in result.notes] == [
        f"`np.{name}`" for name in ("float", "int", "lib.pad", "product")
    ]


def test_a_failed_import_is_noted_once_and_only_where_it_cost_points(grade):
    imports = "import yaml\nfrom sklearn.metrics import auc, f1_score"
    assert grade(f"{imports}\n{FLIPPED}").notes == ()
    uses = "".join(f"\ndef {name}(x, k): return yaml.dump(x + k)" for name in ("corr1d", "corr2d"))
    [note] = grade(f"{imports}\n{CORRECT}{uses}").notes
    assert "`import yaml` (answers.py, line 1)" in note and "`yaml` is neither a package" in note


def test_a_course_can_allow_a_package(grade, course):
    edit(course / "assignments" / FIRST / "assignment.yaml", "limits:", "packages: [yaml]\nlimits:")
    source = with_corr1d("import yaml; yaml.safe_load('1')")
    assert (grade(source).score, grade(source, assignment(FIRST, course)).score) == (85, 100)


def test_a_mistyped_helper_is_named(grade):
    result = grade(f"{with_corr1d('helper(x)')}\ndef helper(x) return x\ndef unused(:")
    [note] = result.notes
    assert result.score == 85 and "syntax error" in note and "def helper(x) return x" in note


def conflict(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> origin/main"


def test_a_merge_conflict_beside_the_answers_costs_nothing(grade):
    text = json.dumps(notebook(), indent=1)
    counts = conflict('"execution_count": 1,', '"execution_count": 7,')
    in_json = text.replace('   "execution_count": null,', counts)
    in_a_cell = notebook()
    in_a_cell["cells"].append(code_cell(conflict("x = 1", "x = 2")))
    in_a_script = CORRECT.replace("def corr2d", conflict("# a", "x = 2") + "\ndef corr2d")
    assert counts in in_json
    for result in (grade(in_json, name="a.ipynb"), grade(in_a_script)):
        assert (result.score, result.notes, result.flags) == (100, (), ())
    assert graded(grade, in_a_cell) == (100, (), (), "")


def test_a_merge_conflict_in_an_answer_is_named(grade):
    ours, theirs = "def corr1d(x, k): return x * k", "def corr1d(x, k): return x + k"
    cell_of(book := notebook(), "corr1d")["source"] = [ours]
    in_json = json.dumps(book, indent=0).replace(f'"{ours}"', conflict(f'"{ours}"', f'"{theirs}"'))
    for result in (grade(in_json, name="a.ipynb"), grade(f"{CORRECT}\n{conflict(ours, theirs)}")):
        assert result.score == 85 and "merge conflict" in result.flags[0]
        assert "merge conflict" in exercise(result, "corr1d").notes[0]
