"""Staff change their minds, repeat a command or regroup, and work arrives out of order."""

import pytest

from support.course import CORRECT, FLIPPED, ROOT, released
from support.marking import HEADER, Desk, answering, course_with_a_question, fill_in, refusal

BOTH = ["1001", "1002"]
CANVAS = {"class/a_1001_9001_hw.py": FLIPPED, "class/b_1002_9002_hw.py": CORRECT}


@pytest.fixture
def desk(tmp_path):
    """Its Canvas column is out of 110, so 100 points are uploaded as 110."""
    return Desk(tmp_path, ROOT)


def regroup(desk, *teams, **options):
    rows = [f"{student},team {team}\n" for team in teams for student in team]
    desk.write({"groups.csv": "student,group\n" + "".join(rows)})
    return desk.grade(groups="groups.csv", **options)


def test_a_later_file_without_the_answers_is_held(desk):
    desk.write({"class/a.py": CORRECT, "mail/a.py": released(suffix=".py").read_text()})
    desk.grade()
    assert desk.upload(paths=["mail"], students="a") == {}
    assert desk.mark("a,submission,remove,", paths=[]) == {"a": 100} and not desk.held()


def test_a_members_report_does_not_bring_a_teammates_draft_back(desk):
    desk.write({"class/b.py": FLIPPED, "final/a.py": CORRECT, "report/a.pdf": "%PDF"})
    regroup(desk, "ab")
    assert desk.grade(paths=["final"]) == {"a": 100, "b": 100}
    assert desk.upload(paths=["report"], students="ab") == {}


def test_repeating_a_command_gives_no_earlier_file_its_time(desk):
    desk.write({"class/a.py": CORRECT})
    desk.grade(due=("2027-03-02", "50%"), submitted_at="2027-03-01")
    desk.write({"class/b.py": CORRECT})
    for _ in range(2):
        assert desk.grade(submitted_at="2027-03-05") == {"a": 100, "b": 50}
    assert "no file without a time" in refusal(lambda: desk.grade(submitted_at="2027-03-01 09:00"))


@pytest.mark.slow
def test_a_decision_that_reads_like_an_earlier_one_is_never_ignored_in_silence(desk, capsys):
    desk.write({"class/a.py": CORRECT, "one/a.py": FLIPPED, "two/a.py": FLIPPED + "# again"})
    desk.write(dict.fromkeys(["march.csv", "april.csv"], HEADER + "a,submission,remove,"))
    for path in ("class", "one"):
        desk.grade(paths=[path])
    assert desk.grade("march.csv", paths=[]) == {"a": 100}
    desk.grade(paths=["two"])
    assert desk.grade("march.csv", paths=[]) == {"a": 86} and "Not used" in capsys.readouterr().out
    assert "--replace-marks" in refusal(lambda: desk.grade("april.csv", paths=[]))
    assert desk.grade("april.csv", paths=[], replace_marks=True) == {"a": 100}


def test_each_fresh_sheet_counts_and_no_old_one_does(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    desk.write({"class/a.py": answering("A ramp.")})
    desk.grade()
    for turn, points in enumerate([5, 7, 5, 7, 5]):
        fill_in(desk.out / "marking.xlsx", tmp_path / f"{turn}.xlsx", {"a": (points, "")})
        assert desk.grade(f"{turn}.xlsx") == {"a": 100 + points}
    assert desk.grade("1.xlsx", "3.xlsx") == {"a": 105}


def test_a_corrected_mark_outlives_the_resubmission_that_it_was_given_on(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    desk.write({"class/a.py": answering("A ramp."), "mail/a.py": answering("A ramp.", FLIPPED)})
    desk.mark("a,question,3,")
    desk.grade(paths=["mail"])
    desk.mark("a,question,9,", paths=[], replace_marks=True)
    assert desk.mark("a,submission,remove,", paths=[]) == {"a": 109} and not desk.held()


def test_old_work_that_is_put_back_is_held(desk):
    for code in (FLIPPED, CORRECT, FLIPPED):
        desk.write({"class/a.py": code})
        desk.grade()
    assert desk.held() == {"a": ["choice"]}
    assert desk.mark("a,submission,remove,") == desk.grade() == {"a": 100} and not desk.held()


def test_a_download_that_comes_after_an_email_is_held(desk):
    desk.write(CANVAS | {"mail/1001.py": CORRECT, "mail/1002.py": CORRECT})
    desk.grade(paths=["mail"])
    assert desk.upload(students=BOTH) == {"1002": 110}
    desk.mark("1001,submission,remove,")
    assert desk.upload(students=BOTH) == {"1001": 110, "1002": 110}


@pytest.mark.parametrize("name", ["ana_2", "1001 (1)", "1001_v2", "hw_1001"])
def test_work_under_a_near_id_stops_the_upload(desk, name):
    export = "Student,ID,SIS Login ID,Section,01-sliding-window (1)\nPoints Possible,,,,100\n"
    export += "A,1001,ana,S,\nB,1002,bo,S,\n"
    desk.write(CANVAS | {"b.csv": export, f"mail/{name}.py": CORRECT})
    desk.grade(paths=["class", "mail"])
    assert "other work from 1001" in refusal(lambda: desk.grade(book="b.csv"))
    assert desk.mark(f"{name},submission,remove,", book="b.csv") == {"1001": 86, "1002": 100}


def test_one_who_joins_a_group_neither_replaces_its_work_nor_lifts_its_deduction(desk):
    desk.write({"class/a.py": FLIPPED, "late/c.py": CORRECT})
    regroup(desk, "ab")
    desk.mark("team ab,adjustment,-30,", paths=["class", "late"])
    regroup(desk, "abc")
    assert desk.upload(students="abc") == {}
    desk.mark("c,submission,accept,")
    assert desk.held() == {each: ["mark-again"] for each in "abc"}


def test_marks_on_the_same_work_survive_joining_and_splitting(desk):
    desk.write({"class/a.py": CORRECT, "class/b.py": CORRECT})
    assert desk.mark("a,corr1d,1,\nb,corr1d,2,") == {"a": 86, "b": 87}
    regroup(desk, "ab")
    assert desk.upload(students="ab") == {}
    assert desk.mark("b,corr1d,5,", replace_marks=True) == {"a": 90, "b": 90} and not desk.held()
    assert regroup(desk) == {"a": 90, "b": 90}
