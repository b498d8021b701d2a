"""`grade` replaces only what it wrote, and loses track of no result."""

import json
import shutil

import pytest
from convgrader.classroom.run import grade_class

from convgrader.classroom.output import OutputFolder
from convgrader.cli.grade import GradeRun
from convgrader.errors import GraderError, UsageError
from convgrader.grading.grader import Settings
from convgrader.platforms.interface import CiOutputs
from convgrader.platforms.registry import discover
from convgrader.reports.terminal import open_console
from support.course import CORRECT, FIRST, FLIPPED, ROOT, assignment, scores_in, write_files

BOOK = (
    f"Student,ID,SIS User ID,SIS Login ID,Section,{FIRST} (1)\nPoints Possible,,,,,100\nA,1,,a,S,\n"
)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"in/a.py": CORRECT, "in/b/b.py": FLIPPED, "book.csv": BOOK})


def grade(desk, paths="in", out="out", gradebook=None, **outputs):
    run = GradeRun(FIRST, [desk / path for path in paths.split()], desk / out, None)
    run.use_gradebook(gradebook and desk / gradebook, None)
    files = CiOutputs(**{option: desk / name for option, name in outputs.items()})
    return run.grade(jobs=1, unconfined=True, outputs=files)


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "files, options",
    [
        ({"out/grades.csv": "mine"}, {}),
        ({"out/index.html": "mine"}, {}),
        ({"out/run.json": "{}"}, {}),
        ({"out/a/feedback.html": "mine"}, {}),
        ({"out/b": "mine"}, {}),
        ({"out/upload": "mine"}, {"gradebook": "book.csv"}),
        ({"out/upload/book.csv": BOOK}, {"gradebook": "book.csv"}),
        ({"out/upload/book.csv": BOOK}, {"gradebook": "out/upload/book.csv"}),
        ({}, {"out": "in"}),
        ({}, {"out": "in/b"}),
        ({}, {"out": "in/new/grades"}),
        ({}, {"out": "in", "paths": "in/b"}),
        ({}, {"gradebook": "book.csv", "junit": "book.csv"}),
        ({}, {"gradebook": "book.csv", "summary": "book.csv"}),
        ({}, {"junit": "in/a.py"}),
        ({}, {"summary": "in/a.py"}),
        ({}, {"junit": "out/grades.csv"}),
        ({}, {"junit": "out/a/result.json"}),
        ({}, {"junit": "report", "summary": "report"}),
        ({}, {"junit": "in"}),
        ({}, {"junit": "out/a"}),
        ({}, {"out": str(ROOT / "release" / FIRST / "grades")}),
        ({}, {"junit": "in/ci/report.xml"}),
        ({}, {"summary": "book.csv"}),
        ({}, {"junit": "book.csv/report.xml"}),
        ({"tests.xml": '<?xml version="1.0"?><testsuites/>'}, {"junit": "tests.xml"}),
        ({"r.json": '{"score": 1}'}, {"paths": "in/a.py", "gradescope": "r.json"}),
    ],
    ids=str,
)
def test_it_refuses_before_writing_anything(desk, files, options):
    before = everything_in(write_files(desk, files))
    with pytest.raises(UsageError, match=r"--(out|junit|summary|gradescope)|run\.json"):
        grade(desk, **options)
    assert everything_in(desk) == before


def test_its_own_files_are_replaced_and_others_stay(desk):
    write_files(desk, {"out/notes.txt": "mine"})
    outputs = {"junit": "out/j.xml", "gradescope": "r.json", "summary": "s.md"}
    for source in (CORRECT, FLIPPED):
        write_files(desk, {"in/a.py": source})
        assert grade(desk, "in/a.py", gradebook="book.csv", **outputs) == 0
    assert json.loads((desk / "r.json").read_text())["score"] == 86
    assert (desk / "out" / "notes.txt").read_text() == "mine"


def test_an_edit_to_its_own_file_is_not_undone(desk):
    grade(desk)
    table = desk / "out" / "grades.csv"
    table.write_text(edited := table.read_text().replace("b,86", "b,70"))
    with pytest.raises(UsageError, match="edited since"):
        grade(desk)
    assert table.read_text() == edited
    table.rename(desk / "mine.csv")
    assert grade(desk) == 0


def test_a_folder_from_before_files_were_listed_is_still_ours(desk):
    grade(desk, gradebook="book.csv")
    manifest = json.loads((desk / "out" / "run.json").read_text())
    del manifest["written"]
    edited = (desk / "out" / "grades.csv").read_text().replace("b,86", "b,70")
    write_files(desk, {"out/run.json": manifest, "out/grades.csv": edited})
    assert (grade(desk), grade(desk, gradebook="book.csv")) == (0, 0)
    assert [path.read_text() for path in (desk / "out").rglob("*kept*")] == [edited]


def test_an_edited_feedback_page_is_kept(desk, capsys):
    grade(desk)
    write_files(desk, {"out/a/feedback.html": "mine", "in/a.py": FLIPPED, "in/b/b.py": CORRECT})
    grade(desk)
    assert [path.read_text() for path in (desk / "out").rglob("*kept*")] == ["mine"]
    assert "kept as: a/feedback-kept-1.html" in capsys.readouterr().out


def test_an_upload_that_is_out_of_date_is_named(desk, capsys):
    grade(desk, gradebook="book.csv")
    grade(write_files(desk, {"in/a.py": FLIPPED}))
    assert "from an earlier run: " + str(desk / "out/upload/book.csv") in capsys.readouterr().out


def test_deleting_a_students_results_takes_them_off_the_list(desk, capsys):
    grade(desk)
    shutil.rmtree(desk / "out" / "b")
    grade(desk, "in/a.py")
    assert "results folder was deleted: b" in capsys.readouterr().out
    assert len((desk / "out" / "grades.csv").read_text().splitlines()) == 2


def test_a_results_folder_is_no_class(desk):
    grade(desk, "in/a.py", out="in")
    with pytest.raises(UsageError, match="--out of an earlier run"):
        grade(desk)


def test_a_stored_run_lists_the_files_that_it_wrote(desk):
    """These files stand for what users have kept. Never regenerate them."""
    shutil.copytree(ROOT / "tests" / "stored" / "format-1-with-written", desk / "out")
    assert grade(desk) == 0
    assert scores_in(desk / "out") == {"s1": 0, "a": 100, "b": 86}


def test_earlier_grades_among_the_submissions_are_no_student(desk, capsys):
    grade(desk)
    shutil.move(desk / "out", desk / "in" / "grades")
    grade(desk)
    assert scores_in(desk / "out") == {"a": 100, "b": 86}
    assert "Passed over" in capsys.readouterr().out


@pytest.mark.parametrize("damage", ["{", '{"format": 99}', None])
def test_an_unreadable_stored_result_is_never_dropped_in_silence(desk, capsys, damage):
    grade(desk)
    stored = desk / "out" / "b" / "result.json"
    stored.write_text(damage) if damage else stored.unlink()
    grade(desk, "in/a.py")
    assert "missing or unreadable: b" in capsys.readouterr().out
    row = (desk / "out" / "grades.csv").read_text().splitlines()[2]
    assert row.startswith("b,,100") and "Its score was 86" in row
    grade(desk)
    assert ("was unreadable: b" in capsys.readouterr().out) == bool(damage)
    assert scores_in(desk / "out") == {"a": 100, "b": 86}


def test_another_students_stored_result_is_not_taken(desk, capsys):
    grade(desk)
    shutil.copy(desk / "out" / "a" / "result.json", desk / "out" / "b")
    grade(desk, "in/a.py")
    assert "missing or unreadable: b" in capsys.readouterr().out


def test_a_lost_result_never_shifts_the_others_to_the_wrong_students(desk):
    submissions = discover([desk / "in"], FIRST).submissions
    output, settings = OutputFolder(desk / "out", assignment()), Settings("none")
    run = grade_class(
        assignment(), submissions, output, settings, lambda *_: None, 1, open_console()
    )
    assert [(s.student, r.score) for s, r in run.graded()] == [("a", 100), ("b", 86)]
    (desk / "out" / "a" / "result.json").unlink()
    with pytest.raises(GraderError, match="changed during the run"):
        next(run.graded())
