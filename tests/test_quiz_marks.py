"""With `quiz_points`, each student's quiz is an item of their grade."""

import csv
import re

import pytest

from support.course import CORRECT, FIRST, FLIPPED, needs_landlock, notebook
from support.exchange import gradebook
from support.forked import forked
from support.lms import zip_members
from support.marking import Desk, fill_in, refusal, sheet_rows
from support.quiz import course_with_a_quiz, make_quiz, questions_in, set_quiz_points


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path, course_with_a_quiz(tmp_path / "course", 10))
    desk.write({"class/1.py": CORRECT, "class/2.py": FLIPPED})
    return desk


def quiz_rows(desk):
    rows = sheet_rows(desk.out / "marking.xlsx")
    return {row["student"]: row["points"] for row in rows if row["item"] == "quiz"}


def test_a_grade_waits_for_its_quiz_and_then_counts_it(desk):
    assert desk.grade() == {"1": 100, "2": 86} and quiz_rows(desk) == {"1": None, "2": None}
    assert desk.held() == {"1": ["unmarked"], "2": ["unmarked"]}
    fill_in(desk.out / "marking.xlsx", desk.path / "a.xlsx", {"1": (7.5, "Flipped.")}, item="quiz")
    assert desk.upload("a.xlsx", students=["1", "2"]) == {"1": 107.5}
    assert desk.result("1").max_score == 110 and desk.result("1").raw_score == 100
    assert re.search(r"(?s)Paper quiz.*7.5 / 10.*Flipped\.", desk.page("1"))
    assert [row["quiz"] for row in desk.table()] == ["7.5", ""]
    assert desk.mark("2,Quiz,0,Absent") == {"1": 107.5, "2": 86} and not desk.held()
    fill_in(desk.out / "marking.xlsx", desk.path / "resit.xlsx", {"2": (9, "")}, item="quiz")
    assert desk.grade("resit.xlsx")["2"] == 95
    assert "takes 0 to 10" in refusal(lambda: desk.mark("1,quiz,11,", "more.csv"))
    assert "markers disagree" in refusal(lambda: desk.mark("1,quiz,3,", "other.csv"))


def test_the_mark_outlives_a_resubmission_and_no_late_penalty_touches_it(desk):
    desk.mark("1,quiz,10,\n2,quiz,5,")
    desk.write({"late/2.py": CORRECT})
    terms = {"due": ("2027-03-01 12:00", "10%/day"), "submitted_at": "2027-03-01 13:00"}
    assert desk.grade(paths=["late/2.py"], **terms)["2"] == 95
    assert "2" not in desk.held() and desk.result("2").grade.late_penalty == 10
    assert "paper quiz are not reduced" in desk.page("2")


@pytest.mark.slow
def test_other_points_need_another_look_and_none_need_no_mark(desk):
    desk.mark("1,quiz,8,")
    set_quiz_points(desk.course, 20, before=10)
    desk.grade()
    assert desk.held() == {"1": ["mark-again"], "2": ["unmarked"]}
    set_quiz_points(desk.course, 0, before=20)
    assert desk.grade() == {"1": 100, "2": 86} and not desk.held()
    assert "sets quiz_points" in refusal(lambda: desk.mark("2,quiz,3,", "late.csv"))
    set_quiz_points(desk.course, 10)
    assert desk.mark("2,quiz,3,", "late.csv") == {"1": 108, "2": 89} and not desk.held()


def test_each_member_has_a_mark_of_their_own_that_no_teammate_sees(desk):
    desk.write({"lms/lab_1005_9005_hw.py": CORRECT, "lms/solo_1007_9007_hw.py": CORRECT})
    desk.write({"groups.csv": "student,group\n1005,lab\n1006,lab\n"})
    desk.grade(paths=["lms"], groups="groups.csv")
    assert list(quiz_rows(desk)) == ["1005", "1006", "1007"]
    assert "each member" in refusal(lambda: desk.mark("lab,quiz,5,", paths=[]))
    assert desk.mark("1006,quiz,9,", paths=[]) == {"1005": 100, "1006": 109, "1007": 100}
    assert list(desk.held()) == ["1005", "1007"]
    fill_in(desk.out / "marking.xlsx", desk.path / "a.xlsx", {"1005": (2, "Weak")}, item="quiz")
    assert desk.grade("a.xlsx", paths=[]) == {"1005": 102, "1006": 109, "1007": 100}
    assert "Weak" in desk.page("1005") and "Weak" not in desk.page("1006")
    [for_both] = zip_members(desk.out / "upload" / "canvas-feedback.zip").values()
    assert b"100 / 100" in for_both and not re.search(b"Weak|quiz|Not final", for_both)


def test_the_class_report_shows_high_marks_for_code_beside_a_low_quiz(desk):
    desk.write(
        {"class/3.py": CORRECT, "class/4.py": "def corr1d(x, k): pass", "class/5.py": CORRECT}
    )
    desk.mark("1,quiz,4,\n2,quiz,1,\n3,quiz,6,\n4,quiz,0,")
    section = re.search(r'(?s)id="quiz".*?</section>', (desk.out / "index.html").read_text())[0]
    assert re.findall(r"\./(\d)/feedback", section) == ["2", "1"] and "4 of 5" in section


@pytest.mark.slow
@needs_landlock
def test_formgrader_has_the_quiz_even_if_its_points_are_set_after_grading(desk):
    course = desk.course

    def nbgrader(*arguments):
        forked("nbgrader", *arguments, cwd=course)

    def exported():
        nbgrader("export")
        with (course / "grades.csv").open() as file:
            return {r["student_id"]: (r["score"], r["max_score"]) for r in csv.DictReader(file)}

    set_quiz_points(course, 0, before=10)
    nbgrader("generate_assignment", FIRST)
    desk.write({f"course/submitted/{each}/{FIRST}/{FIRST}.ipynb": notebook() for each in "ab"})
    nbgrader("autograde", FIRST)
    set_quiz_points(course, 10)
    nbgrader("generate_assignment", FIRST)
    nbgrader("autograde", FIRST)
    assert "| Paper quiz | 10 |" in (course / "release" / FIRST / f"{FIRST}.ipynb").read_text()
    with gradebook(course) as book:
        grade = book.find_grade("quiz", FIRST, FIRST, "a")
        assert grade.needs_manual_grade
        grade.manual_score = 7
        book.db.commit()
    assert exported() == {"a": ("107.0", "110.0"), "b": ("", "110.0")}
    desk.mark("b,quiz,4,\nb,adjustment,-1,", paths=["course/submitted"])
    make_quiz(desk)
    assert list(questions_in(desk.out / "quiz")) == ["a", "b"]
    assert exported() == {"a": ("107.0", "110.0"), "b": ("103.0", "110.0")}
    nbgrader("generate_feedback", FIRST)
    assert "Paper quiz" in (course / "feedback" / "a" / FIRST / f"{FIRST}.html").read_text()
    set_quiz_points(course, 0, before=10)
    nbgrader("autograde", FIRST)
    assert exported() == {"a": ("100.0", "100.0"), "b": ("99.0", "100.0")}
