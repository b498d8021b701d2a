"""What earlier releases stored opens whole.

The folders in tests/stored were written by those releases. Never regenerate them.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from convgrader.classroom.migrations.store import upgrade_from_format_1
from convgrader.classroom.store.database import PackedEarned
from convgrader.classroom.student_folder import read_result
from convgrader.feedback import text
from convgrader.feedback.exercise import exercise_blocks
from support.course import CORRECT, ROOT, edit, needs_landlock, scores_in
from support.forked import forked
from support.marking import Desk, course_with_a_question, refusal
from support.results import holds_all

STORED = ROOT / "tests" / "stored"
CLASS = [str(number) for number in range(1001, 1008)]
# 1001 was late, and 1002 and 1003 are a group with marks. 1004 resubmitted by email, and 1005's
# deduction was removed. 1006's answer is with a marker, and 1007 was late with an extension.
SECOND = {"1001": 50, "1002": 94, "1003": 94, "1004": 100, "1005": 100, "1006": 95, "1007": 100}


def stored_desk(path, release):
    shutil.copytree(STORED / release, path, dirs_exist_ok=True)
    if (dump := path / "gradebook.sql").exists():
        with closing(sqlite3.connect(path / "gradebook.db")) as book:
            book.executescript(dump.read_text())
    return Desk(path, path, "sums")


@pytest.fixture
def second(tmp_path):
    return stored_desk(tmp_path, "second-release")


@pytest.mark.parametrize("paths", [[], ["submissions"], ["submissions", "mail"], ["mail/1004.py"]])
def test_every_mark_group_and_deadline_comes_through(second, paths):
    for _ in range(2):
        assert second.grade("m.csv", paths=paths) == SECOND
        assert second.held() == {"1004": ["time"], "1006": ["unmarked"], "1007": ["time"]}
    assert "Say why." in second.page("1003") and "Untidy." in second.page("1002")
    assert second.result("1001").late.due.isoformat() == "2027-03-01T17:00:00+01:00"
    assert second.grade(paths=["submissions"]) == SECOND
    assert (second.out / "marks-format-1.json").is_file() and not list(second.out.rglob("*kept*"))


@pytest.mark.parametrize("first_run", [None, [], ["submissions"]])
@pytest.mark.parametrize("paths", [[], ["submissions"]])
def test_a_sheet_that_was_out_with_a_marker_is_taken(second, first_run, paths):
    if first_run is not None:
        second.grade(paths=first_run)
    marked = SECOND | {"1002": 92, "1003": 92, "1006": 107}
    assert second.grade("with-a-marker.xlsx", paths=paths) == marked
    assert second.grade(paths=["submissions"]) == marked and "1006" not in second.held()


def test_a_sheet_from_before_is_no_mark_on_work_that_came_since(second):
    edit(second.path / "submissions" / "f_1006_9006_hw.py", "It is spread out.", "No idea.")
    second.grade("with-a-marker.xlsx", paths=["submissions"])
    assert "question" in second.result("1006").unmarked


def test_what_was_uploaded_is_still_known_as_ours(second):
    book = second.export({"1005": "100.00", "1004": "77"})
    second.mark("1005,adjustment,1,\n1004,submission,accept,", paths=[], book=book)
    assert second.uploaded() == {"1005": "101.00", "1004": "77"}


def test_work_that_was_not_kept_is_held_after_a_rubric_fix_until_it_is_given_again(second):
    edit(second.path / "assignments" / "sums" / "assignment.yaml", "Windows of 2", "Windows from 2")
    assert second.upload(paths=[], students=CLASS) == {}
    assert "1004" not in second.upload(paths=["submissions"], students=CLASS)
    uploaded = second.upload(paths=["mail"], students=CLASS, submitted_at="2027-03-01 12:00")
    assert uploaded == {each: SECOND[each] for each in CLASS[:5]}


def test_a_refused_run_leaves_the_folder_as_the_earlier_release_had_it(second):
    before = second.files()
    assert "unknown student" in refusal(lambda: second.mark("nobody,adjustment,1,", paths=[]))
    assert second.files() == before


def test_marks_that_an_earlier_release_adds_afterwards_stop_the_run(second):
    second.grade(paths=[])
    shutil.copy(second.out / "marks-format-1.json", second.out / "marks.json")
    assert second.grade(paths=[]) == SECOND
    second.write({"out/marks.json": '{"format": 1}'})
    assert "from an earlier release" in refusal(lambda: second.grade(paths=[]))


def test_the_first_releases_penalties_stand_until_a_policy_is_given(tmp_path):
    desk = stored_desk(tmp_path, "first-release")
    edit(desk.out / "grades.csv", "1005,100", "1005,99")
    scores = {"1001": 50, "1002": 90, "1004": 90, "1005": 100, "1006": 90, "1007": 50}
    assert desk.upload(paths=[], students=CLASS) == {}  # its totals leave out the question
    assert desk.grade(paths=[]) == desk.grade(paths=["submissions"]) == scores
    assert "1005,99" in (desk.out / "grades-kept-1.csv").read_text()
    assert not (desk.out / "grades-kept-2.csv").exists()
    assert desk.grade(paths=[], due=(None, "10%"))["1001"] == 90


def test_new_work_that_may_be_late_waits_for_the_policy_that_the_first_release_lost(tmp_path):
    desk = stored_desk(tmp_path, "first-release")
    code = (tmp_path / "solutions" / "sums" / "reference.py").read_text()
    names = ["a_LATE_1011_90011_hw.py", "b_1012_90012_hw.py"]
    desk.write({f"later submissions/{name}": code for name in names})
    desk.grade(paths=["submissions", "later submissions"])
    assert "grading" in desk.held()["1011"] and "grading" not in desk.held().get("1012", [])
    assert desk.grade(paths=[], due=(None, "50%"))["1011"] == 50
    assert "grading" not in desk.held().get("1011", [])


def stored_store(path, name):
    desk = stored_desk(path, "second-release")
    shutil.rmtree(desk.out)
    shutil.copytree(STORED / name, desk.out)
    with closing(sqlite3.connect(desk.out / "records.db")) as store:
        store.executescript((desk.out / "records.sql").read_text())
    return desk


def earned_in(store):
    records = store.execute("SELECT record FROM earned")
    return [PackedEarned("", "", False, record).unpacked() for [record] in records]


def test_the_store_of_format_1_opens_whole(tmp_path):
    """It is the second release's class, with a decision, a member's deduction and a sheet out."""
    desk = stored_store(tmp_path, "store-format-1")
    scores = SECOND | {"1003": 84}
    assert desk.grade(paths=[]) == desk.grade("m.csv", paths=["submissions"]) == scores
    assert desk.held() == {"1006": ["unmarked"], "1007": ["time"]}
    sheet = shutil.move(desk.out / "with-a-marker.xlsx", tmp_path / "new.xlsx")
    assert desk.grade(sheet, paths=[]) == scores | {"1002": 95, "1003": 85, "1006": 102}


def test_the_cases_in_a_store_of_format_1_are_still_shown(tmp_path):
    desk = stored_store(tmp_path, "store-format-1")
    with closing(sqlite3.connect(desk.out / "records.db")) as store:
        upgrade_from_format_1(store)
        wrong = [e for earned in earned_in(store) for e in earned.exercises if e.status == "wrong"]
    assert wrong and all("We called" in text.render(exercise_blocks(each, {})) for each in wrong)


def test_the_store_of_format_2_opens_whole(tmp_path):
    """s1 has a traced mistake and a mark, and s2 cannot be read."""
    desk = stored_store(tmp_path, "store-format-2")
    stored = json.loads((desk.out / "s1" / "result.json").read_text())
    assert holds_all(json.loads(read_result(desk.out / "s1").as_file()), stored | {"messages": []})
    with closing(sqlite3.connect(desk.out / "records.db")) as store:
        [traced] = [e for earned in earned_in(store) for e in earned.exercises if e.trace]
    assert "`y[0]`" in text.render(exercise_blocks(traced, {})) and traced.trace.line == 7
    assert desk.grade(paths=[]) == {"s1": 5, "s2": 0} and list(desk.held()) == ["s2"]


def test_the_store_with_a_roster_and_two_attempts_opens_whole(tmp_path):
    """Participant 7 is s1, who has an extra day. Their first attempt is the better one."""
    desk = stored_store(tmp_path, "store-format-2-with-roster")
    stored = json.loads((desk.out / "7" / "result.json").read_text())
    assert holds_all(json.loads(read_result(desk.out / "7").as_file()), stored | {"messages": []})
    shutil.move(desk.out / "roster.csv", tmp_path)
    shutil.move(desk.out / "course.yaml", tmp_path / "assignments" / "course.yaml")
    assert desk.grade(paths=[]) == {"7": 90}
    result = desk.result("7")
    assert (result.roster_id, [each.score for each in result.attempts]) == ("s1", [90, 80])
    assert "s2 (Bo Müller)" in (desk.out / "index.html").read_text()


def exported(desk):
    forked("nbgrader", "export", cwd=desk.path)
    with (desk.path / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["score"]]
    return {row["student_id"]: float(row["score"]) for row in rows}


@pytest.mark.slow
@needs_landlock
@pytest.mark.parametrize("release", ["first-release", "second-release"])
@pytest.mark.parametrize("begin_with", ["nbgrader", "grade"])
def test_nbgraders_gradebook_comes_through(tmp_path, release, begin_with):
    """s1 has marks from formgrader, s2 was late, s3 is unread, and s4 had an extension."""
    desk, scores = stored_desk(tmp_path, release), {"s1": 99, "s2": 80, "s4": 100}
    desk.out = tmp_path / "with-nbgrader"
    if begin_with == "nbgrader":
        assert exported(desk) == (scores if release == "second-release" else {})
        forked("nbgrader", "autograde", "sums", cwd=tmp_path)
        assert exported(desk) == scores
    if release == "second-release":
        scores["s4"] += 2  # a mark that only the results folder had
    assert desk.grade(paths=["submitted"]) == scores | {"s3": 100}
    assert exported(desk) == scores and "Say why." in desk.page("s1")


@pytest.mark.parametrize(
    "name, student, score",
    [
        ("format-1", "s1", 0),
        ("format-1-with-code", "s1", 13.5),
        ("format-1-with-written", "s1", 0),
        ("format-1-with-groups", "1002", 15),
    ],
)
def test_each_stored_result_opens_whole(tmp_path, name, student, score):
    desk = Desk(tmp_path, ROOT)
    shutil.copytree(STORED / name, desk.out)
    stored = json.loads((desk.out / student / "result.json").read_text())
    assert holds_all(read_result(desk.out / student).model_dump(mode="json"), stored)
    desk.write({"class/new.py": CORRECT})
    assert desk.grade()[student] == scores_in(desk.out)[student] == score
    again = json.loads((desk.out / student / "result.json").read_text())
    assert holds_all(again["exercises"], stored["exercises"])
    assert again["group"] == stored.get("group", "")


def test_marks_on_the_shipped_assignment_come_through(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    shutil.copytree(STORED / "format-1-with-marks", tmp_path, dirs_exist_ok=True)
    assert desk.grade("filled.xlsx", book=desk.export({"s1": "20.00"})) == {"s1": 22}
    assert desk.uploaded() == {"s1": "22.00"} and desk.result("s1").flags == ()


def test_a_blank_that_was_an_answer_in_another_language_goes_to_a_person(second):
    stored = second.out / "1005" / "result.json"
    edit(stored, "WRITTEN_ANSWER = ''", "# Vira uma rampa.")
    second.grade(paths=[])
    assert second.held()["1005"] == ["unmarked"]
