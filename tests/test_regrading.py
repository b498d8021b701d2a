"""A run can be interrupted and repeated, and the grades come out the same."""

import errno
import os
import signal
import subprocess
import sys

import pytest

from convgrader.classroom import student_folder
from convgrader.cli.grade import GradeRun
from convgrader.errors import UsageError
from convgrader.grading import grader
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    SHAPES,
    UNCONFINED,
    convgrader,
    edit,
    scores_in,
    write_files,
)
from support.processes import started_with, wait_until

CLASS = {f"s{n:02}.py": f"{FLIPPED if n % 2 else CORRECT}\n# {n}" for n in range(16)}


def everything_in(out):
    """But for the store and its stamp, which know how many runs it took."""
    exports = [path for path in out.rglob("*") if path.name not in ("records.db", "run.json")]
    return {path.relative_to(out): path.read_bytes() for path in exports if path.is_file()}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    convgrader(
        "grade", FIRST, write_files(folder / "class", CLASS), "--out", folder / "out", "--jobs", 1
    )
    return everything_in(folder / "out")


# The command, but it waits at the fifth student of one step. Else it could end before the signal.
WAITING_COMMAND = """
import itertools, pathlib, time
from convgrader.classroom import exports
from convgrader.classroom.store.database import Store
from convgrader.cli import main

def waiting(step, calls=itertools.count(1)):
    def call(*arguments):
        if next(calls) == 5:
            pathlib.Path("waiting").touch()
            for _ in range(1200):
                time.sleep(0.1)
        return step(*arguments)
    return call

{step} = waiting({step})
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("step", ["Store.add_earned", "exports.write_student"])
@pytest.mark.parametrize("stop, workers", [("SIGINT", 1), ("SIGINT", 2), ("SIGKILL", 2)])
def test_the_same_command_finishes_an_interrupted_run(tmp_path, clean, stop, workers, step):
    out, scratch = tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["grade", FIRST, write_files(tmp_path / "class", CLASS), "--out", out]
    arguments += ["--jobs", str(workers)]
    with subprocess.Popen(
        [sys.executable, "-c", WAITING_COMMAND.format(step=step), *arguments, *UNCONFINED],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until((tmp_path / "waiting").exists)
        # A terminal signals the whole group; `kill -9` only the process that it names.
        (os.killpg if stop == "SIGINT" else os.kill)(process.pid, getattr(signal, stop))
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode in (130, -9)
    wait_until(lambda: not started_with(scratch) and not list(scratch.iterdir()))
    assert "unchanged and skipped" in convgrader(*arguments).stdout
    assert everything_in(out) == clean


def grade_here(folder, course=None):
    run = GradeRun(FIRST, [folder / "class"], folder / "out", course)
    return run.grade(jobs=1, unconfined=bool(UNCONFINED))


def test_the_same_command_finishes_after_a_full_disk(tmp_path, clean, monkeypatch):
    write_files(tmp_path / "class", CLASS)
    replace = os.replace

    def fills_up(source, target):
        if "s03/result" in str(target):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "replace", fills_up)
        grade_here(tmp_path)
    assert grade_here(tmp_path) == 0
    assert everything_in(tmp_path / "out") == clean


@pytest.mark.slow
def test_only_what_changed_is_graded_anew(tmp_path, course, capsys, monkeypatch):
    def report():
        assert grade_here(tmp_path, course) == 0
        return capsys.readouterr().out

    write_files(tmp_path / "class", {"a.py": FLIPPED, "b.py": FLIPPED})
    assert "2 graded." in report()
    assert "0 graded, 2 unchanged" in report()
    write_files(tmp_path / "class", {"b.py": CORRECT})
    assert "Score moved, b: 86 -> 100\n1 graded, 1 unchanged" in report()
    edit(course / "assignments" / FIRST / "assignment.yaml", "once: true", "once: false")
    assert "Score moved, a: 86 -> 66\n2 graded." in report()
    edit(
        course / "solutions" / FIRST / "reference.py",
        "channels * units",
        "channels * units + units",
    )
    assert "Score moved, a: 66 -> 70.8\nScore moved, b: 100 -> 88" in report()
    monkeypatch.setattr(grader, "grader_version", lambda: "another")
    assert "2 graded." in report()


def test_only_the_pages_that_may_have_changed_are_made_anew(tmp_path, monkeypatch):
    def pages_made(*marks):
        made.clear()
        run = GradeRun(FIRST, [tmp_path / "class"], tmp_path / "out", None)
        run.use_marks(marks)
        run.grade(jobs=1, unconfined=bool(UNCONFINED))
        return made

    def noting(result):
        made.append(result.student)
        return feedback_page(result)

    made, feedback_page = [], student_folder.feedback_page
    monkeypatch.setattr(student_folder, "feedback_page", noting)
    write_files(tmp_path, {"class/a.py": FLIPPED, "class/b.py": CORRECT})
    write_files(tmp_path, {"marks.csv": "student,item,points\na,corr1d,3"})
    assert pages_made() == ["a", "b"]
    assert pages_made() == []
    assert pages_made(tmp_path / "marks.csv") == ["a"]
    whole = everything_in(tmp_path / "out" / "b")
    for damage in (lambda path: path.write_text("edited"), os.unlink):
        damage(tmp_path / "out" / "b" / "work.html")
        assert pages_made() == ["b"]
        assert everything_in(tmp_path / "out" / "b") == whole
    monkeypatch.setattr(student_folder, "_digest_of_layout", lambda language: "another")
    assert pages_made() == ["a", "b"]


def test_a_straggler_joins_the_class_and_another_assignment_does_not(tmp_path):
    write_files(tmp_path, {"class/a.py": CORRECT, "late.py": FLIPPED})
    grade_here(tmp_path)
    GradeRun(FIRST, [tmp_path / "late.py"], tmp_path / "out", None).grade(unconfined=True)
    assert scores_in(tmp_path / "out") == {"a": 100, "late": 86}
    assert "From an earlier run" in (tmp_path / "out" / "grades.csv").read_text().splitlines()[1]
    with pytest.raises(UsageError, match=f"holds the grades of {FIRST}"):
        GradeRun(SHAPES, [tmp_path / "late.py"], tmp_path / "out", None).grade()


def test_grades_by_another_rubric_are_never_mixed_in(tmp_path, course):
    write_files(tmp_path, {"class/a.py": FLIPPED, "late.py": FLIPPED})
    grade_here(tmp_path, course)
    edit(course / "assignments" / FIRST / "assignment.yaml", "once: true", "once: false")
    GradeRun(FIRST, [tmp_path / "late.py"], tmp_path / "out", course).grade(unconfined=True)
    assert scores_in(tmp_path / "out") == {"a": 66, "late": 66}
    edit(course / "assignments" / "course.yaml", "convolution", "another")
    with pytest.raises(UsageError, match="graded by the course convolution"):
        grade_here(tmp_path, course)
