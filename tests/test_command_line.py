"""The public contract of `convgrader grade`, and of plain pytest."""

import csv
import json
import os
import sys

import pytest

from convgrader.cli.grade import GradeRun
from convgrader.files import zipped
from convgrader.grading import charge_once
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    UNCONFINED,
    convgrader,
    copy_course,
    edit,
    notebook,
    run,
    scores_in,
    write_files,
)
from support.processes import started_with


def grades(out):
    with (out / "grades.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_files_and_exit_codes(tmp_path):
    write_files(tmp_path, {"a.py": FLIPPED})
    command = ["grade", FIRST, "a.py", "--out", "out", "--seed", "123", "--fail-under"]
    shown = convgrader(*command, "86", cwd=tmp_path).stdout
    assert "Course convolution" in shown and "The kernel is flipped" in shown
    record = json.loads((tmp_path / "out" / "a" / "result.json").read_text())
    expected = {"format": 1, "assignment": FIRST, "student": "a", "seed": 123, "score": 86}
    assert record.items() >= expected.items()
    assert record["exercises"][1]["mistakes"] == ["flipped-kernel"]
    assert [(row["student"], row["score"]) for row in grades(tmp_path / "out")] == [("a", "86")]
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0
    assert "Under 86.5 points: a" in convgrader(*command, "86.5", cwd=tmp_path, expect=1).stdout


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["99-none", "a.py"], "unknown assignment '99-none'"),
        ([FIRST, "missing.py"], "missing.py: no such file"),
        ([FIRST, "a.py", "--course", "."], "not a course"),
        ([FIRST, "a.py", "--course", "course"], "assignment.yaml: charge_onse: unknown key"),
        ([FIRST, "a.py", "--seed", "-1"], "--seed"),
        ([FIRST, "a.py", "--due", "01/02/2027"], "--due"),
    ],
)
def test_a_wrong_call_is_one_line(tmp_path, course, arguments, cause):
    write_files(tmp_path, {"a.py": CORRECT})
    edit(course / "assignments" / FIRST / "assignment.yaml", "charge_once", "charge_onse")
    done = convgrader("grade", *arguments, "--out", "out", cwd=tmp_path, expect=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_course_or_a_config_inside_a_submission_is_never_taken(tmp_path):
    mine = copy_course(tmp_path / "class" / "mine")
    bomb = f"open({str(tmp_path / 'ran')!r}, 'w')"
    write_files(mine, {f"solutions/{FIRST}/cases.py": bomb, "conftest.py": bomb, "pytest.py": bomb})
    write_files(mine, {"pytest.ini": "[pytest]\naddopts = -x"})
    run("convgrader", "grade", FIRST, "..", "--out", tmp_path / "out", *UNCONFINED, cwd=mine)
    assert list(scores_in(tmp_path / "out")) == ["mine"]
    assert not (tmp_path / "ran").exists()


def test_our_own_fault_is_no_mark_and_is_graded_anew(tmp_path, monkeypatch):
    paths = [write_files(tmp_path / "class", {"a.py": CORRECT})]
    with monkeypatch.context() as patch:
        patch.setattr(charge_once, "best_run", lambda *arguments: 1 / 0)
        assert GradeRun(FIRST, paths, tmp_path / "out", None).grade(unconfined=True) == 3
    assert (scores_in(tmp_path / "out"), grades(tmp_path / "out")[0]["score"]) == ({"a": None}, "")
    assert GradeRun(FIRST, paths, tmp_path / "out", None).grade(unconfined=True) == 0
    assert scores_in(tmp_path / "out") == {"a": 100}


@pytest.mark.parametrize(
    "source, options, code, line",
    [
        (CORRECT, [], 0, "Score: 100 / 100"),
        (FLIPPED, [], 1, "Score: 86 / 100"),
        (FLIPPED, ["-x", "--tb=short"], 1, "The kernel is flipped"),
        (
            CORRECT.replace("corr1d(x, k):", "corr1d(x, k)"),
            ["-x"],
            1,
            "points\n  `corr1d` was not run",
        ),
        ("", ["-x"], 1, "stopping after 1 failures"),
        (FLIPPED, ["-k", "corr2d and baseline"], 1, "1 selected"),
        (CORRECT, ["--assignment", "none"], 2, "unknown assignment"),
    ],
    ids=["right", "wrong", "stopped", "syntax", "empty", "selected", "unknown"],
)
def test_plain_pytest(tmp_path, source, options, code, line):
    path = write_files(tmp_path, {"a.py": source}) / "a.py"
    arguments = ["--assignment", FIRST, "--submission", path, *options, *UNCONFINED]
    done = run(
        sys.executable, "-m", "pytest", *arguments, "--course", ROOT, cwd=tmp_path, expect=code
    )
    assert line in done.stdout + done.stderr and "Traceback" not in done.stdout + done.stderr


@pytest.mark.slow
def test_a_mixed_batch_changes_no_honest_score_and_leaves_nothing(tmp_path, impatient):
    ids = [
        "00123",
        "a b",
        "a+b@example.org",
        "DOMAIN\\s1",
        "=1+1",
        "..",
        "学生",
        "<b>",
        "a[1]",
        "upload",
    ]
    files = {f"{student}.py": FLIPPED for student in ids} | {
        "twice.py": FLIPPED,
        "twice.ipynb": notebook(),
        "venv/hw (1).IPYNB": notebook(FLIPPED),
        "zipped.zip": zipped({"hw/a.py": FLIPPED.encode(), "__MACOSX/._a.py": b"\0"}),
        "spins.py": f"while True: pass\n{FLIPPED}",
        "floods.py": f"print('x' * 50_000_000)\n{FLIPPED}",
        "hoards.py": f"hoard = [bytes(10**7) for _ in range(999)]\n{FLIPPED}",
        "litters.py": f"open('litter', 'w').write('x')\nimport os; os._exit(0)\n{FLIPPED}",
        "lingers.py": "import threading, time\n"
        f"threading.Thread(target=time.sleep, args=[999]).start()\n{FLIPPED}",
        "empty.py": "",
        f"deep/{'d/' * 300}a.py": "",
        "export.pdf": b"%PDF-1.7",
        "bomb.zip": zipped({"a.py": b"#" * 60_000_000}),
    }
    write_files(tmp_path / "class", files)
    (tmp_path / "class" / "link.py").symlink_to(tmp_path / "class" / "00123.py")
    (scratch := tmp_path / "scratch").mkdir()
    options = ["--out", "out", "--jobs", "2", "--course", impatient.course.root]
    environment = os.environ | {"TMPDIR": str(scratch)}
    convgrader("grade", FIRST, "class", *options, cwd=tmp_path, env=environment)

    rows, out = grades(tmp_path / "out"), tmp_path / "out"
    refused = {row["student"] for row in rows if row["problem"] and row["score"] == "0"}
    assert refused == {"empty", "deep", "export", "bomb", "link"}
    twice = [row for row in rows if row["student"] == "twice"]
    assert {row["score"] for row in twice} == {"86", "100"} and all(row["flags"] for row in twice)
    honest = [row for row in rows if row["student"] not in {*refused, "twice"}]
    assert [row["score"] for row in honest] == ["86"] * (len(ids) + 7)
    assert set(ids) <= scores_in(out).keys() and "'=1+1" in [row["student"] for row in rows]
    assert len(list(out.glob("*/feedback.html"))) == len(rows)
    assert (list(scratch.iterdir()), started_with(scratch), list(out.rglob(".*"))) == ([], [], [])


def test_an_lms_download_becomes_files_to_upload(tmp_path):
    prefix = "First Student_{}_assignsubmission_file/a.py"
    download = zipped({prefix.format(7): CORRECT.encode(), prefix.format(8): FLIPPED.encode()})
    worksheet = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),\
Last modified (grade)
Participant 7,First Student,Submitted,,10.00,Yes,"Friday, 2 April 2027, 9:00 AM",-
Participant 8,First Student,Submitted,,10.00,Yes,"Friday, 2 April 2027, 9:00 AM",-
Participant 9,Absent Student,No submission,,10.00,Yes,-,-
"""
    write_files(tmp_path, {"d.zip": download, "w.csv": worksheet, "e.csv": "student,days\n8,3"})
    options = "--gradebook w.csv --due 2027-03-31 --late-penalty 10%/day --extensions e.csv"
    done = convgrader("grade", FIRST, "d.zip", "--out", "out", *options.split(), cwd=tmp_path)
    with (tmp_path / "out" / "upload" / "w.csv").open() as file:
        assert [row["Grade"] for row in csv.DictReader(file)] == ["8.00", "8.60", ""]
    assert [row["raw_score"] for row in grades(tmp_path / "out")] == ["100", "86"]
    assert "No submission, so no grade is entered" in done.stdout
    assert (tmp_path / "out" / "upload" / "moodle-feedback.zip").exists()


@pytest.mark.slow
def test_the_demo_says_which_pages_to_open(course):
    shown = convgrader("demo", cwd=course).stdout
    assert "flipped-kernel" in shown and "Line 5 wrote `y[0, 0]`" in shown
    lines = shown.splitlines()
    assert len(lines) < 45
    assert all((course / line.split()[-1]).is_file() for line in lines[-3:])
