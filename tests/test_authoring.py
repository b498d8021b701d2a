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
from support.course import CORRECT, FIRST, IDS, ROOT, assignment, convgrader, edit, run, write_files

SPEC = f"assignments/{FIRST}/assignment.yaml"
HANDOUT = f"assignments/{FIRST}/handout.md"
REFERENCE = f"solutions/{FIRST}/reference.py"


def test_the_walk_through_works_as_written(tmp_path, grade):
    guide = (ROOT / "docs" / "authoring.md").read_text()
    folder = tmp_path
    for kind, option, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", guide, re.M | re.S):
        if kind == "sh":
            run("bash", "-ec", body, cwd=folder)
            folder = tmp_path / "my-course"
        elif option:
            action, name = option.split("=")
            with (folder / name).open({"append": "a", "replace": "w"}[action]) as file:
                file.write(f"\n{body}")
    skeleton = (folder / "release" / "06-softmax" / "06-softmax.py").read_text()
    assert "Turn each row" in skeleton and "np.exp" not in skeleton and "moving_sum" not in skeleton
    one_sum = "(e := np.exp(scores - scores.max())) / e.sum()"
    source = skeleton.replace("raise NotImplementedError", f"return {one_sum}")
    result = grade(source, assignment("06-softmax", folder))
    assert (result.course, result.score) == ("my-course", 75)
    assert result.exercises[0].mistakes == ("normalised-over-everything",)


def test_a_new_assignment_passes_audit_and_overwrites_nothing(course):
    for name in ("06-one", "07-two"):
        convgrader("new", name, cwd=course)
    assert "FAIL" not in convgrader("audit", "07-two", cwd=course).stdout
    assert "exists already" in convgrader("new", "06-one", cwd=course, expect=2).stderr
    assert "not empty" in convgrader("init", course, expect=2).stderr
    assert "convgrader init" in convgrader("new", "x", cwd=course.parent, expect=2).stderr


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
        (SPEC, "{points: 5", "{points: 6", "total_points: is 100, but the criteria add up to 101"),
        (SPEC, "{points: 5", "{points: many", "corr1d.criteria.baseline.points"),
        (SPEC, "memory_mb", "memory_md", "limits.memory_md: unknown key; did you mean memory_mb"),
        (SPEC, "  even-kernel", "  baseline", "baseline appears twice"),
        (SPEC, "  even-kernel", "  odd-kernel", "criteria.odd-kernel: has no cases"),
        (SPEC, "title: The", "title: [The", "not valid YAML"),
        (SPEC, "call: [corr1d]", "call: [convolve2d]", "convolve2d is not an earlier exercise"),
        (REFERENCE, "    starts =", "    1 / 0\n    starts =", "line 13: ZeroDivisionError"),
        (REFERENCE, "def corr2d(x:", "def corr2d(image:", "differs from the skeleton's corr2d(x"),
        (REFERENCE, "def corr1d", "def corr1d def", "line 12"),
        (HANDOUT, "def corr1d", "def corr_1d", "needs one skeleton for corr1d"),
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
    assert [path for path in PACKAGE.rglob("*.py") if re.search(names, path.read_text())] == []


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
        ("{'dW': x}", "np.ones(2)", "returns an object of type dict"),
        ("(x, object())", "np.ones(2)", "returns an object of type object"),
        ("x * 1j", "np.ones(2)", "returns an array of complex128"),
        ("'a' * 300", "np.ones(2)", "returns a text of over 200"),
        ("x * np.nan", "np.ones(2)", "returns nan or inf"),
        ("np.ones((600, 600))", "np.ones(2)", "returns a value that is far too large"),
        ("1", "np.ones((600, 600))", "arguments hold a value that is far too large"),
        ("1", "{'stride': 1}", "arguments hold an object of type dict"),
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
