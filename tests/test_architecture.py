"""The code has the shape that docs/architecture.md gives it."""

import ast
import os
import re
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from convgrader import platforms
from convgrader.cli.grade import GradeRun
from convgrader.course.layout import PACKAGE
from convgrader.explained import CriterionResult
from convgrader.grading import pytest_items
from convgrader.intake.folders import one_submission
from convgrader.platforms import registry
from convgrader.release.selfcheck import SHIPPED
from support.course import CORRECT, FIRST, FLIPPED, ROOT, assignment, scores_in, write_files
from support.marking import Desk

TREES = {p.relative_to(PACKAGE): ast.parse(p.read_text()) for p in PACKAGE.rglob("*.py")}
GUIDE = (ROOT / "docs" / "architecture.md").read_text()


def functions_in(text):
    """Each `file: function` of the text, in order."""
    return re.findall(r"`([\w/]+\.py): ([\w.]+)`", text)


def walk_through(heading):
    return functions_in(GUIDE.split(f"\n## {heading}")[1].split("\n## ")[0])


def calls_during(action):
    """The (file, function) of each call within the engine, in order."""
    calls, prefix = [], f"{PACKAGE}{os.sep}"

    def record(frame, event, argument):
        if event == "call" and frame.f_code.co_filename.startswith(prefix):
            file = frame.f_code.co_filename.removeprefix(prefix).replace(os.sep, "/")
            calls.append((file, frame.f_code.co_qualname))

    sys.setprofile(record)
    try:
        action()
    finally:
        sys.setprofile(None)
    return calls


def test_every_function_in_the_guide_exists():
    for file, name in functions_in(GUIDE):
        node = TREES[Path(file)]
        for part in name.split("."):
            node = next((each for each in node.body if getattr(each, "name", "") == part), None)
            assert node, f"{file}: {name}"


def test_the_walk_through_is_the_order_of_a_real_run(tmp_path):
    write_files(tmp_path, {"in/a.py": CORRECT + "\ndef corr1d(x, k): return x[: 1 - len(k)]"})
    paths, out = [tmp_path / "in"], tmp_path / "out"
    calls = calls_during(lambda: GradeRun(FIRST, paths, out, None).grade(unconfined=True))
    first_calls = dict.fromkeys(calls)
    in_the_grader = [step for step in walk_through("One submission") if "/child/" not in step[0]]
    assert len(in_the_grader) > 20
    assert [call for call in first_calls if call in in_the_grader] == in_the_grader


def test_a_mark_takes_the_way_that_the_guide_describes(tmp_path):
    desk = Desk(tmp_path, None)
    desk.write({"class/1001.py": FLIPPED})
    desk.grade()
    book = desk.export({"1001": ""})
    calls = calls_during(lambda: desk.mark("1001,adjustment,2,\n", paths=(), book=book))
    assert ("grading/grader.py", "SubmissionGrader.grade") not in calls
    steps = walk_through("One mark")
    assert len(steps) > 5
    # Some are also called earlier, so each is looked for only after the one before it.
    for step in steps:
        assert step in calls
        calls = calls[calls.index(step) + 1 :]


def test_what_ships_imports_only_itself_and_numpy():
    # pytest runs the .py form, nbformat is tried only for a notebook in format 3, and Pygments
    # only colours the code.
    allowed = {*sys.stdlib_module_names, "numpy", "pytest", "nbformat", "pygments"}
    for path, tree in TREES.items():
        for node in ast.walk(tree) if path.parts[0] in SHIPPED else ():
            if isinstance(node, ast.ImportFrom) and node.level:
                top = [*path.parts[: -node.level], *(node.module or "").split(".")][0]
                assert top in SHIPPED or f"{top}.py" in SHIPPED, path
            elif isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                assert name.split(".")[0] in allowed, path


def test_no_two_classes_share_a_name():
    nodes = [node for tree in TREES.values() for node in ast.walk(tree)]
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_points_are_awarded_by_pytests_items_alone(grade, monkeypatch):
    runtest = pytest_items.CriterionItem.runtest

    def withholding(item):
        runtest(item)
        if item.name == "corr1d[worked-example]":
            item.awarded = CriterionResult.of(item.criterion, 0, "correct")

    monkeypatch.setattr(pytest_items.CriterionItem, "runtest", withholding)
    lost = assignment().spec.exercises["corr1d"].criteria["worked-example"].points
    assert grade(CORRECT).score == 100 - lost


@pytest.mark.parametrize(
    "runtest", [lambda item: None, lambda item: 1 / 0], ids=["idle", "raising"]
)
def test_an_item_that_gives_no_verdict_is_our_fault(grader_for, tmp_path, monkeypatch, runtest):
    monkeypatch.setattr(pytest_items.CriterionItem, "runtest", runtest)
    submission = one_submission(write_files(tmp_path, {"a.py": CORRECT}) / "a.py")
    grader = grader_for(assignment())
    earned = grader.grade(grader.read(submission))
    assert earned.raw_score is None and earned.fault


NEW_PLATFORM = """
from convgrader.platforms.common.layouts import GradebookLayout
from convgrader.platforms.common.lms import DownloadedFile, Lms

class Example(Lms):
    name, gradebook_name = "Example", "export"
    feedback_form = "Return files"
    id_headings = ["Learner"]

    def read_names(self, members, place, known_ids):
        return [DownloadedFile(m, *m.split("@@")) for m in members if "@@" in m]

    def is_header(self, cells):
        return cells[0] == "Learner"

    def layout(self, table, titles, column):
        return GradebookLayout(table, 1, 10, self.entries(table))

    def feedback_file(self, result, page):
        return f"{result.student}.html", page

PLATFORM = Example()
"""


def test_a_new_platform_is_one_new_module(tmp_path, monkeypatch, request):
    files = {"more/example.py": NEW_PLATFORM, "in/7@@hw.py": FLIPPED, "b.csv": "Learner,HW\n7,\n"}
    write_files(tmp_path, files)
    monkeypatch.setattr(platforms, "__path__", [*platforms.__path__, str(tmp_path / "more")])
    registry.all_platforms.cache_clear()
    request.addfinalizer(registry.all_platforms.cache_clear)
    run = GradeRun(FIRST, [tmp_path / "in"], tmp_path / "out", None)
    run.use_gradebook(tmp_path / "b.csv", None)
    assert run.grade(unconfined=True) == 0 and scores_in(tmp_path / "out") == {"7": 86}
    assert (tmp_path / "out" / "upload" / "b.csv").read_text() == "Learner,HW\n7,8.60\n"
    with zipfile.ZipFile(tmp_path / "out" / "upload" / "example-feedback.zip") as archive:
        assert archive.namelist() == ["7.html"]
