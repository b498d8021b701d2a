"""`grade` replaces only what it wrote, and loses track of no result."""

import json
import shutil

import pytest

from convgrader.cli.grade import GradeRun
from convgrader.errors import UsageError
from convgrader.platforms.interface import CiOutputs
from support.course import CORRECT, FIRST, FLIPPED, ROOT, scores_in, write_files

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


def test_an_edited_feedback_page_is_kept(desk, capsys):
    grade(desk)
    write_files(desk, {"out/a/feedback.html": "mine", "in/a.py": FLIPPED, "in/b/b.py": CORRECT})
    grade(desk)
    assert [path.read_text() for path in (desk / "out").rglob("*kept*")] == ["mine"]
    assert "kept as: a/feedback-kept-1.html" in capsys.readouterr().out


def test_an_upload_that_is_out_of_date_is_deleted(desk, capsys):
    grade(desk, gradebook="book.csv")
    grade(desk)
    assert (upload := desk / "out/upload/book.csv").exists()
    grade(write_files(desk, {"in/a.py": FLIPPED}))
    assert not upload.exists() and f"have been deleted: {upload}" in capsys.readouterr().out


def test_a_results_folder_is_no_class(desk):
    grade(desk, "in/a.py", out="in")
    with pytest.raises(UsageError, match="--out of an earlier run"):
        grade(desk)


def test_earlier_grades_among_the_submissions_are_no_student(desk, capsys):
    grade(desk)
    shutil.move(desk / "out", desk / "in" / "grades")
    grade(desk)
    assert scores_in(desk / "out") == {"a": 100, "b": 86}
    assert "Passed over" in capsys.readouterr().out


@pytest.mark.parametrize("damage", ["{", '{"format": 99}', "another's", None])
def test_a_damaged_or_deleted_result_is_written_again(desk, damage):
    grade(desk)
    stored = desk / "out" / "b" / "result.json"
    if damage == "another's":
        shutil.copy(desk / "out" / "a" / "result.json", stored)
    elif damage:
        stored.write_text(damage)
    else:
        shutil.rmtree(stored.parent)
    grade(desk, "in/a.py")
    assert scores_in(desk / "out") == {"a": 100, "b": 86}
