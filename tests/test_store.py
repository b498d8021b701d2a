"""The one store: what it keeps, who may write to it, and that no path is part of a fact."""

import shutil
import subprocess
import sys

import pytest

from convgrader.classroom.store import lock
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from convgrader.grading.grader import SubmissionGrader
from support.course import CORRECT, FIRST, FLIPPED, convgrader, edit, write_files
from support.marking import HEADER, Desk, refusal

ON_A_MAC = """
import sys
import convgrader.cli.grade
from convgrader.cli import main
from convgrader.platforms.registry import all_platforms
all_platforms()
sys.platform = "darwin"
main()
"""


@pytest.fixture
def desk(tmp_path, course):
    desk = Desk(tmp_path / "desk", course)
    desk.write({"class/a.py": FLIPPED, "class/b.py": CORRECT, "mail/a.py": CORRECT})
    assert desk.grade() == {"a": 86, "b": 100}
    return desk


def moved(desk):
    return Desk(desk.path.rename(desk.path.with_name("elsewhere")), desk.course)


def test_a_resubmission_stands_wherever_the_folders_go(desk):
    desk.grade(paths=["mail/a.py"])
    desk.out = desk.out.rename(desk.path / "archive")
    assert desk.grade()["a"] == 100
    shutil.copytree(desk.path / "class", desk.path / "class (1)")
    assert desk.grade(paths=["class (1)"])["a"] == 100
    assert desk.grade(paths=["class/a.py", "class/b.py"])["a"] == 100


def test_an_old_command_undoes_nothing(desk):
    desk.write({"later/a.py": FLIPPED + "# Second thoughts"})
    steps = ["mail/a.py", "later/a.py", "mail/a.py"]
    assert [desk.grade(paths=[each])["a"] for each in steps] == [100, 86, 86]


def test_old_work_that_staff_put_back_counts(desk):
    desk.write({"class/a.py": CORRECT})
    assert desk.grade()["a"] == 100
    desk.write({"class/a.py": FLIPPED})
    assert desk.grade()["a"] == desk.grade()["a"] == 86


def test_removing_work_brings_back_the_earlier_and_then_takes_the_student_off_the_list(desk):
    desk.grade(paths=["mail"])
    assert desk.mark("a,submission,remove,") == desk.grade("marks.csv") == {"a": 86, "b": 100}
    assert desk.grade("marks.csv", replace_marks=True) == desk.grade("marks.csv") == {"b": 100}
    assert not (desk.out / "a").exists()
    assert desk.grade(paths=["mail/a.py"])["a"] == 100


@pytest.mark.parametrize("name", ["m.csv", "m (1).csv"])
def test_a_mark_that_was_removed_stays_removed(desk, name):
    assert desk.mark("b,adjustment,-20,", "m.csv")["b"] == 80
    desk.mark("b,adjustment,remove,", "undo.csv")
    desk = moved(desk)
    (desk.path / "m.csv").rename(desk.path / name)
    assert desk.grade(name)["b"] == 100
    assert desk.grade(name, replace_marks=True)["b"] == 80 == desk.grade("undo.csv")["b"]
    assert desk.mark("b,adjustment,remove,", "undo-again.csv")["b"] == 100


@pytest.mark.parametrize("first", ["a,adjustment,1,", "a,adjustment,1,\nb,adjustment,1,"])
@pytest.mark.parametrize("second", ["a,adjustment,2,", "a,adjustment,2,\nb,adjustment,2,"])
def test_a_second_markers_file_of_the_same_name_is_a_disagreement(desk, first, second):
    desk.mark(first)
    assert "disagree" in refusal(lambda: desk.mark(second))


def test_an_older_copy_of_a_corrected_file_is_a_disagreement(desk):
    for points in (1, 2):
        assert desk.mark(f"a,adjustment,{points},\nb,adjustment,1,")["a"] == 86 + points
    assert "disagree" in refusal(lambda: desk.mark("a,adjustment,1,\nb,adjustment,1,"))


def test_a_rubric_fix_reaches_stragglers_whose_files_are_gone(desk):
    desk.write({"late/c.py": FLIPPED})
    desk.grade(paths=["late"])
    for folder in ("class", "late"):
        shutil.rmtree(desk.path / folder)
    edit(desk.course / "assignments" / FIRST / "assignment.yaml", "once: true", "once: false")
    assert desk.grade(paths=[]) == {"a": 66, "b": 100, "c": 66}


def test_the_store_alone_gives_every_export_again(desk):
    desk.mark("a,adjustment,1,Well tried.", paths=[])
    before = desk.files()
    for path in desk.out.iterdir():
        if path.name != "records.db":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    desk.grade(paths=[])
    assert desk.files() == before


def test_a_folder_without_work_is_refused_and_not_made(tmp_path, course):
    assert "holds no work yet" in refusal(lambda: Desk(tmp_path / "new", course).grade(paths=[]))
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("accident", ["older", "deleted", "conflict", "damaged"])
def test_a_store_that_lacks_marks_stops_the_run(desk, accident):
    store, stamp = desk.out / "records.db", desk.out / "run.json"
    before = desk.files()
    desk.mark("a,adjustment,1,")
    if accident == "conflict":
        stamp.rename(desk.out / "run (conflicted copy).json")
        write_files(desk.out, before)
    elif accident == "deleted":
        store.unlink()
    else:
        store.write_bytes(before[store] if accident == "older" else b"no database" * 100)
    left = desk.files()
    assert "Put back" in refusal(desk.grade) and desk.files() == left


def test_a_second_run_waits_and_then_gives_up(desk, monkeypatch, capsys):
    monkeypatch.setattr(lock, "MOST_MINUTES", 0.01)
    with lock.locked(desk.out / "records.db", print) as connection:
        connection.execute("COMMIT")
        assert "another run" in refusal(lambda: desk.mark("a,adjustment,1,"))
    assert "Waiting for it" in capsys.readouterr().out
    assert desk.grade("marks.csv")["a"] == 87


@pytest.mark.slow
def test_marks_and_uploads_need_no_sandbox(desk):
    def on_a_mac(*words):
        command = [sys.executable, "-c", ON_A_MAC, "grade", FIRST, "--out", "out", *words]
        command += ["--course", desk.course]
        return subprocess.run(command, cwd=desk.path, capture_output=True, text=True).returncode

    desk.write({"m.csv": HEADER + "b,adjustment,-10,"})
    book = desk.export({"a": "", "b": ""})
    assert on_a_mac("class", "--marks", "m.csv", "--gradebook", book) == 0
    assert desk.uploaded() == {"a": "94.60", "b": "99.00"}
    assert on_a_mac("mail") == 2
    assert on_a_mac("mail", "--gradebook", book) == 0
    assert desk.uploaded() == {"a": "", "b": "99.00"} and desk.held() == {"a": ["ungraded"]}
    assert desk.grade(paths=[]) == {"a": 100, "b": 90}


def test_another_seed_or_sandbox_is_no_reason_to_run_code_for_a_mark(desk, monkeypatch):
    convgrader("grade", FIRST, "--out", desk.out, "--course", desk.course, "--seed", 5)
    monkeypatch.setattr(SubmissionGrader, "grade", lambda *arguments: pytest.fail("it was run"))
    assert desk.mark("a,adjustment,1,")["a"] == 87


def test_only_an_assignments_own_files_make_it_another_version(course):
    def version():
        return Assignment(Course(course), FIRST).version

    before = version()
    add_assignment(Course(course), "07-x")
    litter = [".DS_Store", f"{FIRST}/.DS_Store", f"{FIRST}/cases.py~", "shared/Thumbs.db"]
    litter += [f"{FIRST}/.ipynb_checkpoints/cases-checkpoint.py", "notes.txt", "lookup.py"]
    write_files(course / "solutions", dict.fromkeys(litter, ""))
    cases = course / "solutions" / FIRST / "cases.py"
    cases.write_bytes(cases.read_bytes().replace(b"\n", b"\r\n"))
    assert version() == before
    cases.write_text(f"{cases.read_text()}\nfrom .. import lookup")
    versions = [before, version()]
    write_files(course / "solutions", {"lookup.py": "TABLE = 1"})
    versions.append(version())
    edit(course / "solutions" / "mistakes.yaml", "The kernel is flipped", "It is flipped")
    assert len({*versions, version()}) == 4
