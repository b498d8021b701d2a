"""Every member of a group gets its one grade, whatever happens between runs."""

import shutil

import pytest

from convgrader.classroom.groups.members import read_groups
from convgrader.errors import UsageError
from convgrader.grading.grader import SubmissionGrader
from support.course import CORRECT, FLIPPED, ROOT, released
from support.lms import zip_members
from support.marking import Desk, answering, course_with_a_question, fill_in, refusal, sheet_rows


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, ROOT)


def grouped(desk, *marks, options=(), **groups):
    rows = [f"{student},{name}\n" for name, members in groups.items() for student in members]
    desk.write({"groups.csv": "student,group\n" + "".join(rows)})
    return desk.grade(*marks, groups="groups.csv", **dict(options))


def attempt(student, day, file="hw.py"):
    return f"class/HW_{student}_attempt_2026-10-{day:02}-10-00-00_{file}"


def test_the_work_is_graded_once_and_the_groups_are_remembered(desk, monkeypatch):
    graded, grade = [], SubmissionGrader.grade
    monkeypatch.setattr(SubmissionGrader, "grade", lambda *given: graded.append(1) or grade(*given))
    desk.write({"class/a.py": FLIPPED, "class/Two.py": CORRECT, "class/e.py": CORRECT})
    scores = grouped(desk, one="Ab", two="cd", idle="fg")
    assert scores == {"a": 86, "b": 86, "c": 100, "d": 100, "e": 100} and len(graded) == 3
    assert desk.page("a") == desk.page("b") and "Group: one" in desk.page("b")
    assert [row["group"] for row in desk.table()] == ["one", "one", "two", "two", ""]
    files = desk.files()
    assert desk.grade() == scores and desk.files() == files


@pytest.mark.slow
def test_a_mark_on_the_work_is_the_groups_whichever_member_it_names(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    desk.write({"class/b.py": answering("Locality is lost.", FLIPPED)})
    assert desk.mark("b,corr2d,22.8,\n") == {"b": 93}
    assert grouped(desk, one="abc") == dict.fromkeys("abc", 93)
    [question, _] = sheet_rows(desk.out / "marking.xlsx")
    assert (question["student"], question["name"]) == ("b", "Group: one")
    for points in (5, 7):  # the marker changes their mind
        fill_in(desk.out / "marking.xlsx", tmp_path / "mine.xlsx", {"b": (points, "")})
        assert desk.grade("mine.xlsx") == dict.fromkeys("abc", 93 + points)
    assert desk.mark("one,adjustment,-10,\n") == dict.fromkeys("abc", 90)
    with pytest.raises(UsageError, match="no mark was taken"):
        desk.mark("a,corr1d,1,\nc,corr1d,2,\n")
    desk.write({"late/c.py": answering("Locality is lost.", FLIPPED + "\n# tidied")})
    assert desk.grade(paths=["late"]) == desk.grade() == dict.fromkeys("abc", 90)
    assert desk.result("a").sender == "c" and desk.result("a").unmarked == ["group-adjustment"]
    marks = {"Group: one": (-10, "")}
    fill_in(desk.out / "marking.xlsx", tmp_path / "again.xlsx", marks, item="adjustment")
    assert desk.upload("again.xlsx", students="abc") == dict.fromkeys("abc", 90)


def test_a_members_adjustment_and_its_comment_are_theirs_alone(desk, capsys):
    desk.write({"class/lab_1005_9005_hw.py": CORRECT, "class/solo_1007_9007_hw.py": CORRECT})
    grouped(desk, lab=["1005", "1006"])
    lines = "1005,adjustment,-30,Misconduct\nlab,adjustment,-5,Untidy"
    assert desk.mark(lines) == {"1005": 65, "1006": 95, "1007": 100}
    assert "Misconduct" in desk.page("1005") and "Misconduct" not in desk.page("1006")
    assert "Untidy" in desk.page("1005") and "Untidy" in desk.page("1006")
    for_both = zip_members(desk.out / "upload" / "canvas-feedback.zip")["feedback_1005_9005_hw.py"]
    assert b"Misconduct" not in for_both and b"95 / 100" in for_both
    assert desk.upload(students=["1005", "1006"]) == {"1005": 71.5, "1006": 104.5}
    assert "to each student individually" in capsys.readouterr().out
    assert "the whole group's" in refusal(lambda: desk.mark("1006,adjustment,remove,", "x.csv"))
    assert desk.mark("1005,adjustment,remove,", "undo.csv")["1005"] == 95


def test_a_wrong_groups_file_can_be_put_right(desk):
    desk.write({attempt("a", 1): FLIPPED, attempt("b", 2): CORRECT})
    assert desk.grade() == {"a": 86, "b": 100}
    assert grouped(desk, one="abc") == dict.fromkeys("abc", 100)
    assert "What a handed in differs" in desk.result("c").flags[0]
    assert grouped(desk, one="bd") == {"a": 86, "b": 100, "d": 100}
    assert not (desk.out / "c").exists()
    desk.write({"late/e.py": CORRECT})
    assert grouped(desk, options={"paths": ["late"]}) == {"a": 86, "b": 100, "e": 100}
    assert desk.result("b").group == ""


def test_marks_stay_with_the_work_when_groups_change(desk):
    desk.write({"class/a.py": CORRECT, "class/b.py": CORRECT, "class/c.py": FLIPPED})
    alone = desk.mark("a,corr2d,5,\nb,adjustment,5,\n", "first.csv")
    assert grouped(desk, one="ab") == {"a": 80, "b": 85, "c": 86} and grouped(desk) == alone
    grouped(desk, one="ad", two="ce")
    scores = desk.mark("two,adjustment,-6,\n")
    assert scores == {"a": 80, "d": 80, "b": 105, "c": 80, "e": 80}
    assert grouped(desk, "marks.csv", two="ad", one="ce") == scores
    assert grouped(desk, "marks.csv", one="c", three="be") == {"a": 80, "b": 105, "c": 80, "e": 100}


def test_a_teammates_resubmission_goes_where_that_teammate_goes(desk):
    desk.write({"class/a.py": FLIPPED, "class/3.py": FLIPPED, "mail/b.py": CORRECT})
    grouped(desk, **{"one": "ab", "3": "de"})
    desk.grade(paths=["mail"])
    assert grouped(desk, renamed="abc") == {"3": 86} | dict.fromkeys("abc", 100)
    assert grouped(desk, renamed="ac") == {"3": 86, "a": 86, "b": 100, "c": 86}


def test_a_leaver_takes_no_marks_along_even_if_they_handed_in_first(desk):
    desk.write({"class/a.py": FLIPPED, "mail/b.py": CORRECT})
    grouped(desk, one="abc")
    desk.grade(paths=["mail"])
    assert desk.mark("b,corr2d,5,\n", paths=["mail"]) == dict.fromkeys("abc", 80)
    desk.write({"class/c.py": FLIPPED})
    assert grouped(desk, two="cd") == {"a": 86, "b": 80, "c": 86, "d": 86}


def test_a_mark_on_the_same_work_counts_whoever_handed_that_in(desk):
    desk.write({"class/a.py": CORRECT, "again/b.py": CORRECT, "late/z.py": CORRECT})
    desk.mark("a,corr2d,5,\n")
    assert grouped(desk, options={"paths": ["again"]}, one="ab") == {"a": 80, "b": 80}
    shutil.rmtree(desk.out / "a")
    assert desk.grade(paths=["late"])["b"] == 80


def test_a_teammates_report_adds_to_the_work_and_never_replaces_it(desk):
    report = {attempt("b", 2, "answer.txt"): "Locality is lost, and so is translation invariance."}
    desk.write({attempt("a", 1): CORRECT} | {f"only-{name}": text for name, text in report.items()})
    assert grouped(desk, one="ab") == desk.grade(paths=["only-class"]) == {"a": 100, "b": 100}
    desk.write(report)
    assert desk.grade()["b"] == 100 and "Locality" in desk.result("a").written_answer


def test_no_member_keeps_a_grade_once_it_is_unclear_which_work_counts(desk):
    desk.write({"class/a.py": CORRECT})
    grouped(desk, one="abc")
    desk.write({"class/b.py": FLIPPED})
    assert desk.upload(students="abc") == {} and desk.held() == {each: ["tie"] for each in "abc"}
    assert "write the member" in refusal(lambda: desk.mark("c,submission,accept,"))
    assert desk.mark("a,submission,accept,") == dict.fromkeys("abc", 100) and not desk.held()


def test_a_resubmission_replaces_all_that_the_group_handed_in(desk):
    desk.write(
        {attempt("a", 1): FLIPPED + "# mine", attempt("b", 2): FLIPPED, "mail/b.py": CORRECT}
    )
    assert grouped(desk, one="ab")["a"] == 86
    assert desk.grade(paths=["mail"]) == desk.grade() == {"a": 100, "b": 100}


def test_which_of_a_groups_submissions_counts(desk):
    same = {attempt("a", 1): FLIPPED, attempt("b", 9): FLIPPED}
    with_a_blank = {attempt("c", 1): CORRECT, attempt("d", 9): released(suffix=".py").read_text()}
    unclear = {attempt("e", 1): CORRECT, attempt("f", 1): FLIPPED}
    extended = {attempt("h", 9): CORRECT, "more.csv": "student,days\ni,7\n"}
    desk.write(same | with_a_blank | unclear | extended)
    options = {"due": ("2026-10-05", "50%"), "extensions": "more.csv"}
    scores = grouped(desk, options=options, one="ab", two="cd", three="efg", four="hi")
    assert scores == dict.fromkeys("abf", 86) | dict.fromkeys("cdeghi", 100)
    assert desk.held() == {each: ["time" if each in "cd" else "tie"] for each in "cdefg"}
    desk.write({attempt("c", 3): FLIPPED, attempt("d", 2): CORRECT})
    assert desk.grade()["d"] == 86
    (desk.path / attempt("c", 3)).unlink()
    assert desk.grade()["d"] == 86  # the folder keeps the later upload
    assert desk.mark("c,submission,remove,")["d"] == 100
    assert desk.result("a").flags == () and "different submissions" in desk.result("e").flags[0]


def test_canvas_gets_no_member_of_a_group_in_which_staff_changed_a_grade(desk):
    desk.write({"class/a.py": CORRECT, "class/c.py": CORRECT})
    desk.grade(book=desk.export(dict.fromkeys("abcd", "")))
    desk.write({"class/a.py": FLIPPED, "class/c.py": FLIPPED})
    # Canvas gave each grade to the teammate too, and then staff raised one.
    cells = {"a": "110.00", "b": "110.00", "c": "110.00", "d": "115"}
    grouped(desk, options={"book": desk.export(cells)}, one="ab", two="cd")
    assert desk.uploaded() == cells | {"a": "94.60", "b": "94.60"}


def test_a_groups_file_as_people_save_it(tmp_path):
    path = tmp_path / "groups.csv"
    path.write_text("\ufeffTeams\n\nName;Student ID;Team\nA;007; Lab\xa01\nB;8;lab  1\nC;9;-\n;;\n")
    assert read_groups(path) == {"007": "Lab 1", "8": "Lab 1"}
    for text, cause in {
        "student,group\na,1\nA,2\n": "line 3: 'A' is already in the group '1'",
        "student,group\n,1\n": "line 2: has a group but no student",
        "student,group\n1.23E+11,1\n": "line 2: a spreadsheet has turned an id",
        "a,1\n": "expected the columns student and group",
    }.items():
        path.write_text(text)
        with pytest.raises(UsageError, match=cause):
            read_groups(path)
