"""An instructor's own course: edits take effect, and slips are reported with file and cause."""

import re
import zipfile

import jupytext
import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.handout import split_cells
from convgrader.course.layout import PACKAGE, Course
from convgrader.errors import UsageError
from convgrader.release.build import build_release
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    assignment,
    convgrader,
    edit,
    exercise,
    write_files,
)

SPEC = f"assignments/{FIRST}/assignment.yaml"
HANDOUT = f"assignments/{FIRST}/handout.md"
REFERENCE = f"solutions/{FIRST}/reference.py"


@pytest.mark.slow
def test_a_new_assignment_passes_audit_and_overwrites_nothing(course):
    for name in ("06-one", "07-two"):
        convgrader("new", name, cwd=course)
    assert "FAIL" not in convgrader("audit", "07-two", cwd=course).stdout
    assert "exists already" in convgrader("new", "06-one", cwd=course, expect=2).stderr
    assert "not empty" in convgrader("init", course, expect=2).stderr
    assert "convgrader init" in convgrader("new", "x", cwd=course.parent, expect=2).stderr


def test_points_are_scaled_to_each_total_and_the_title_is_written_once(course, grade):
    edit(course / SPEC, "total_points: 100", "total_points: 7")
    edit(course / SPEC, "  corr1d:\n", "  corr1d:\n    total_points: 85\n")
    edit(course / SPEC, "title: The sliding window", "title: Homework 1")
    loaded = assignment(FIRST, course)
    assert loaded.spec.exercises["corr1d"].points == 3.5
    assert loaded.handout[0].source.startswith("# Homework 1\n")
    assert [(r.score, r.max_score) for r in [grade(CORRECT, loaded)]] == [(7, 7)]


def test_a_criterion_without_points_gives_feedback_and_costs_nothing(course, grade):
    text = re.sub(r"view: \{points: [\d.]+", "view: {points: 0", (course / SPEC).read_text())
    (course / SPEC).write_text(text)
    loaded = assignment(FIRST, course)
    no_views = """
def corr2d(x, k, f=corr2d):
    assert x.flags.c_contiguous or x.size != 16
    return f(x, k)"""
    for code in (CORRECT, FLIPPED):
        plain, refusing = (
            exercise(grade(code + more, loaded), "corr2d") for more in ("", no_views)
        )
        assert plain.score == refusing.score and refusing.status == "crashed"


def test_a_forbidden_name_catches_only_the_students_calls(course, grade):
    edit(course / SPEC, "  - scipy", "  - numpy.dot\n  - scipy")
    answer = """
def corr1d(x, k):
    w = np.lib.stride_tricks.sliding_window_view(x, len(k))
    return """
    calls = ["np.tensordot(w, k, 1)", "np.dot(w, k)", "np.apply_along_axis(np.dot, 1, w, k)"]
    results = [grade(CORRECT + answer + each, assignment(FIRST, course)) for each in calls]
    assert [each.exercises[0].status for each in results] == ["correct", "forbidden", "forbidden"]


def test_dicts_are_compared_by_key(course, grade):
    edit(
        course / SPEC,
        "exercises:\n",
        "exercises:\n  both:\n    criteria:\n      only: {points: 1, title: T}\n",
    )
    with (course / REFERENCE).open("a") as reference:
        reference.write(
            "\nfrom convgrader.authoring import Examples, Exercise\n"
            "def both(x, by):\n    'Both.'\n    return {'a': x * by['n'], 'b': 1}\n"
            "CASES = {'only': Examples([(np.ones(2), {'n': 3})])}\n"
            "EXERCISES = {'both': Exercise(CASES, sums=True)}"
        )
    answers = {
        "{'b': 1, 'a': x * by['n']}": None,
        "{'b': 1, 'a': x}": "under the key `'a'`. 2 of the 2 values are wrong",
        "{'a': x * by['n']}": "keys `['a', 'b']`",
        "{'b': 1, 'a': x * by.pop('n')}": "changed",
    }
    for answer, message in answers.items():
        result = grade(f"def both(x, by): return {answer}", assignment(FIRST, course))
        evidence = result.exercises[0].criteria[0].evidence
        assert (message in evidence.message if message else not evidence) and not result.flags


def test_parts_may_come_in_a_dict_and_a_cache_is_not_compared(course, grade):
    added = "  f: {parts: {a: 1, b: 1, cache: 9}, criteria: {only: {points: 25, title: T}}}\n"
    edit(course / SPEC, "exercises:\n", f"exercises:\n{added}")
    with (course / REFERENCE).open("a") as reference:
        reference.write(
            "\nfrom convgrader.authoring import Examples, Exercise\n"
            "def f(x):\n    'F.'\n    return {'a': x, 'b': [x, x[1:]], 'cache': object()}\n"
            "EXERCISES = {'f': Exercise({'only': Examples([(np.ones(2),)])}, sums=True)}"
        )
    build_release(loaded := assignment(FIRST, course), course)
    answers = ["{'cache': len, 'b': [x, x[1:]], 'a': x}", "{'a': x, 'B': 0}", "x, [x, x[1:]], 0"]
    scores = [grade(f"def f(x): return {each}", loaded).score for each in answers]
    assert scores == [20, 10, 0]


def test_the_release_follows_the_yaml(course, grade):
    text = (course / SPEC).read_text()
    dropped = re.sub(r"  corr1d:\n.*?\n\n", "", text, count=1, flags=re.S)
    (course / SPEC).write_text(dropped.replace("vertical: {points: 8", "vertical: {points: 23"))
    loaded = assignment(FIRST, course)
    release = build_release(loaded, course)
    for suffix in (".ipynb", ".py"):
        content = (release / f"{FIRST}{suffix}").read_text()
        assert "corr1d" not in content and "the 31 points of" in content
    with zipfile.ZipFile(release / "selfcheck.pyz") as archive:
        assert "selfcheck/data/corr1d.json" not in archive.namelist()
        assert b",23.0," in archive.read("selfcheck/data/edge_kernel.json")
    result = grade(CORRECT, loaded)
    assert (result.score, len(result.exercises)) == (100, 5)


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        (SPEC, "{points: 5", "{points: -5", "corr1d.criteria.baseline.points"),
        (SPEC, "{points: 5", "{points: many", "corr1d.criteria.baseline.points"),
        (SPEC, "memory_mb", "memory_md", "limits.memory_md: unknown key; did you mean memory_mb"),
        (SPEC, "  even-kernel", "  baseline", "baseline appears twice"),
        (SPEC, "  even-kernel", "  odd-kernel", "criteria.odd-kernel: has no cases"),
        (SPEC, "title: The", "title: [The", "not valid YAML"),
        (SPEC, "call: [corr1d]", "call: [convolve2d]", "convolve2d is not an earlier exercise"),
        (REFERENCE, "    length =", "    1 / 0\n    length =", "line 14: ZeroDivisionError"),
        (REFERENCE, "def corr2d(x:", "def corr2d(image:", "differs from the skeleton's corr2d(x"),
        (REFERENCE, "def corr1d", "def corr1d def", "line 12"),
        (HANDOUT, "def corr1d", "def corr_1d", "needs one skeleton for corr1d"),
        (HANDOUT, "def corr2d", "def corr1d", "needs one skeleton for corr1d"),
        (HANDOUT, 'role="helpers"', 'role="helper"', "unknown role"),
        ("solutions/mistakes.yaml", "flipped-kernel:", "flipped:", "flipped-kernel: missing"),
    ],
)
def test_a_slip_is_one_line_with_its_file(course, file, old, new, cause):
    edit(course / file, old, new)
    with pytest.raises(UsageError) as caught:
        Assignment(Course(course), FIRST)
    message = str(caught.value)
    assert file in message and cause in message and "\n" not in message


@pytest.mark.parametrize("assignment_id", IDS)
def test_a_handout_is_read_as_jupytext_reads_it(assignment_id):
    path = assignment(assignment_id).public / "handout.md"
    cells = jupytext.read(path).cells
    theirs = [(cell.cell_type == "code", cell.source, cell.metadata.get("needs")) for cell in cells]
    ours = split_cells(path, path.read_text())
    assert [(is_code, source, options.get("needs")) for is_code, source, options in ours] == theirs


def test_the_engine_names_no_exercise():
    names = "|".join(name for each in IDS for name in assignment(each).tasks)
    naming = [path.name for path in PACKAGE.rglob("*.py") if re.search(names, path.read_text())]
    assert naming == ["pytorch.py"]  # where they are the names of PyTorch's own operators


def test_only_named_files_and_imported_modules_are_released(course):
    strays = ["my-answers.ipynb", "handout.md~", "my_try.py", "photo.npy"]
    write_files(course / "assignments" / FIRST, dict.fromkeys(strays, "stray"))
    edit(course / SPEC, "limits:", "files: [photo.npy]\nlimits:")
    release = build_release(assignment(FIRST, course), course)
    with zipfile.ZipFile(release / "selfcheck.pyz") as archive:
        modules = [name for name in archive.namelist() if "/" not in name]
    assert modules == ["behaviour.py", "draw.py", "scenery.py"]
    assert [name for name in strays if (release / name).exists()] == ["photo.npy"]


@pytest.mark.parametrize(
    "result, argument, cause",
    [
        ("{1: x}", "np.ones(2)", "returns an object of type `dict`"),
        ("{'dW': x * np.nan}", "np.ones(2)", "returns nan or inf"),
        ("(x, object())", "np.ones(2)", "returns an object of type `object`"),
        ("x * 1j", "np.ones(2)", "returns an array of `complex128`"),
        ("'a' * 300", "np.ones(2)", "returns a text of over 200"),
        ("x * np.nan", "np.ones(2)", "returns nan or inf"),
        ("np.ones((600, 600))", "np.ones(2)", "returns a value that is far too large"),
        ("1", "np.ones((600, 600))", "arguments hold a value that is far too large"),
        ("1", "{'stride': {1}}", "arguments hold an object of type `set`"),
        ("np.ones(90_000)", "np.ones(2)", "over limits.result_mb"),
    ],
)
def test_a_case_that_cannot_be_sent_or_compared_is_an_authoring_error(
    course, result, argument, cause
):
    added = "  odd:\n    criteria:\n      only: {points: 1, title: Odd}\n"
    edit(course / SPEC, "exercises:\n", f"exercises:\n{added}")
    edit(course / SPEC, "total_points: 100", "total_points: 101")
    with (course / REFERENCE).open("a") as reference:
        reference.write(
            f"\nfrom convgrader.authoring import Examples, Exercise\n"
            f"def odd(x):\n    'Odd.'\n    return {result}\n"
            f"EXERCISES = {{'odd': Exercise({{'only': Examples([({argument},)] * 10)}})}}\n"
        )
    with pytest.raises(UsageError, match=cause):
        Assignment(Course(course), FIRST)
