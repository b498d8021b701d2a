"""A second release keeps the slow part of the first, but never anything stale or edited."""

import json
import shutil

import pytest

from convgrader.cli.release import run_release
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from convgrader.errors import UsageError
from convgrader.release import selfcheck
from convgrader.release.build import build_release
from convgrader.release.selfcheck import SelfCheck
from support.course import FIRST, ROOT, copy_course, edit, write_files
from support.languages import in_language


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def release(course):
    run_release([Assignment(Course(course), each) for each in Course(course).assignment_ids()])
    return files_in(course / "release" / FIRST)


@pytest.fixture(autouse=True)
def untuned(monkeypatch):
    monkeypatch.setattr("convgrader.cli.release.tune_this_process", lambda: None)


@pytest.fixture(scope="module")
def released_once(tmp_path_factory):
    root = copy_course(tmp_path_factory.mktemp("released") / "course")
    build_release(Assignment(Course(root), FIRST), root)
    return root


@pytest.fixture
def course(released_once, tmp_path):
    return shutil.copytree(released_once, tmp_path / "course")


@pytest.fixture
def marking_new_archives(monkeypatch):
    monkeypatch.setattr(SelfCheck, "archive", lambda self: b"new")


def test_the_self_check_is_kept_and_an_edited_release_is_mended(course, marking_new_archives):
    folder = course / "release" / FIRST
    first = files_in(folder)
    write_files(folder, {"selfcheck.pyz": "edited", f"{FIRST}.py": "edited", "answers.py": "1"})
    (folder / f"{FIRST}.ipynb").unlink()
    assert release(course) == first


@pytest.mark.parametrize(
    "file, old, new",
    [
        (f"solutions/{FIRST}/reference.py", "channels * units", "units * channels"),
        (f"assignments/{FIRST}/assignment.yaml", "once: true", "once: false"),
        ("solutions/shared/kinds.py", "\n", "\n\n"),
        ("solutions/mistakes.yaml", "title: ", "title: Oh "),
        ("assignments/course.yaml", "id: convolution", "id: another"),
        ("assignments/course.yaml", "id:", "arrays: torch\nid:"),
        ("assignments/course.yaml", "id:", "language: pt-BR\nid:"),
    ],
)
def test_a_change_to_the_course_gives_a_new_self_check(
    course, marking_new_archives, file, old, new
):
    edit(course / file, old, new)
    assert release(course)["selfcheck.pyz"] == b"new"


def test_a_changed_translation_gives_a_new_self_check(course, monkeypatch):
    monkeypatch.setattr(SelfCheck, "archive", lambda self: self.made_from.encode())
    first = release(in_language(course, "pt-BR"))["selfcheck.pyz"]
    edit(course / "solutions" / "translations" / "pt-BR.po", "O kernel está", "O filtro está")
    assert release(course)["selfcheck.pyz"] != first


def test_another_engine_gives_a_new_self_check(course, marking_new_archives, monkeypatch):
    monkeypatch.setattr(selfcheck, "grader_version", lambda: "another")
    assert release(course)["selfcheck.pyz"] == b"new"


def test_an_edit_during_a_release_is_in_the_next_one(course, monkeypatch):
    loaded = Assignment(Course(course), FIRST)
    edit(loaded.hidden / "reference.py", "channels * units", "units * channels")
    run_release([loaded])
    monkeypatch.setattr(SelfCheck, "archive", lambda self: b"new")
    assert release(course)["selfcheck.pyz"] == b"new"


def test_a_self_check_of_unknown_origin_is_made_anew(course, marking_new_archives):
    listing = course / "source" / f".{FIRST}.json"
    listing.write_text(json.dumps({"format": 1, "files": json.loads(listing.read_text())["files"]}))
    assert release(course)["selfcheck.pyz"] == b"new"


def test_a_deleted_self_check_is_made_anew(course, marking_new_archives):
    (course / "source" / FIRST / "selfcheck.pyz").unlink()
    assert release(course)["selfcheck.pyz"] == b"new"


def test_a_new_solution_that_an_unchanged_handout_quotes_is_a_leak(course):
    helpers = (ROOT / "assignments" / FIRST / "behaviour.py").read_text()
    write_files(course / "solutions" / FIRST / "samples", {"quoted.py": helpers})
    with pytest.raises(UsageError, match=r"quoted\.py"):
        release(course)


def test_several_assignments_are_released_in_order_or_not_at_all(course, capsys):
    add_assignment(Course(course), "02-mine")
    write_files(course / "source" / "02-mine", {"notes.txt": "mine"})
    shutil.rmtree(course / "release")
    with pytest.raises(UsageError, match=r"notes\.txt"):
        release(course)
    assert not (course / "release").exists()
    shutil.rmtree(course / "source" / "02-mine")
    release(course)
    printed = capsys.readouterr().out
    assert printed.index(FIRST) < printed.index("02-mine")
    assert (course / "release" / "02-mine" / "selfcheck.pyz").is_file()
