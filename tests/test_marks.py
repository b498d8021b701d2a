"""Staff's marks: how they count, and that none is lost or applied to other work."""

import os
import shutil
import zipfile

import pytest

from convgrader.grading.grader import SubmissionGrader
from support.course import CORRECT, FIRST, FLIPPED, convgrader, edit
from support.marking import (
    HEADER,
    Desk,
    answering,
    course_with_a_question,
    fill_in,
    refusal,
    sheet_rows,
)

ANSWER = "The dense network does not mind the order."


@pytest.fixture
def desk(tmp_path):
    """a and b have answered, and b scores 86 by the grader. c has not answered."""
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    work = {"a": answering(ANSWER), "b": answering("Worse.", FLIPPED), "c": CORRECT}
    desk.write({f"class/{student}.py": text for student, text in work.items()})
    assert desk.grade() == {"a": 100, "b": 86, "c": 100}
    return desk


def test_a_blank_earns_nothing_and_an_unread_answer_holds_the_grade_back(desk, capsys):
    desk.grade(book=desk.export(dict.fromkeys("abc", "")))
    assert desk.uploaded() == {"a": "", "b": "", "c": "100.00"}
    assert "2 grades are held" in capsys.readouterr().out
    assert [(r["max_score"], r["question"], r["waits_for_marks"]) for r in desk.table()] == [
        ("110", "", "question"),
        ("110", "", "question"),
        ("110", "0", ""),
    ]
    assert "Not final." in desk.page("a") and "no answer was found" in desk.page("c")


def test_marks_reach_every_output_and_run_no_code(desk, monkeypatch):
    monkeypatch.setattr(SubmissionGrader, "grade", lambda *arguments: pytest.fail("it was run"))
    lines = (
        "a,question,7.5,Good <b>\nb,question,0,\nb,corr2d,20,Nearly\nc,adjustment,-3,Asked twice"
    )
    scores = desk.mark(lines, book=desk.export(dict.fromkeys("abc", "")))
    assert scores == {"a": 107.5, "b": 90.2, "c": 97} == desk.grade()
    assert desk.uploaded() == {"a": "107.50", "b": "90.20", "c": "97.00"}
    assert "Good &lt;b&gt;" in desk.page("a") and "Not final" not in desk.page("a")
    assert "20 / 25" in desk.page("b") and "15.8 / 25" not in desk.page("b")
    assert "replaces the 15.8" in desk.page("b") and "to gain in corr2d" not in desk.page("b")
    assert "Staff deducted 3 points" in desk.page("c") and "Asked twice" in desk.page("c")
    assert (desk.table()[1]["corr2d"], desk.table()[1]["comments"]) == ("20", "corr2d: Nearly")
    assert "Asked twice" in (desk.out / "index.html").read_text()


def test_marks_may_come_with_the_first_run_and_outlive_an_edit_elsewhere(desk):
    shutil.rmtree(desk.out)
    assert desk.mark("b,question,4,\nb,corr2d,20,")["b"] == 94.2
    mended = FLIPPED.replace("(height * width * channels + 1)", "height * width * channels")
    desk.write({"class/b.py": answering("Worse.", "# New\n" + mended)})
    assert desk.grade(force=True)["b"] == 99 and desk.result("b").flags == ()


def test_a_new_answer_is_unread_until_it_is_marked_again(desk):
    desk.mark("a,question,9,Fine")
    desk.write({"class/a.py": answering("Something else.")})
    for _ in range(2):  # giving the old file again does not vouch for the new answer
        assert desk.grade("marks.csv", book=desk.export({"a": ""}))["a"] == 100
        assert desk.uploaded() == {"a": ""} and "has changed since" in desk.result("a").flags[0]
    desk.mark("a,question,9,Fine\nb,question,1,", "renamed.csv")
    assert desk.result("a").unmarked == ["question"] and not desk.result("b").unmarked
    [row, *_] = sheet_rows(desk.out / "marking.xlsx")
    assert (row["points"], row["answer"]) == (None, "Something else.")
    assert "Before: 9. Fine" in row["status"] and "Fine" not in desk.page("a")
    fill_in(desk.out / "marking.xlsx", desk.path / "again.xlsx", {"a": (9, None)})
    assert desk.grade("marks.csv", "again.xlsx")["a"] == 109 and desk.result("a").flags == ()


@pytest.mark.parametrize("is_graded_first", [False, True])
def test_a_sheet_filled_before_a_resubmission_is_about_the_earlier_answer(desk, is_graded_first):
    fill_in(desk.out / "marking.xlsx", desk.path / "slow.xlsx", {"a": (9, None)})
    desk.write({"class/a.py": answering("Something else.")})
    if is_graded_first:
        desk.grade()
    assert desk.grade("slow.xlsx")["a"] == 100 and desk.result("a").unmarked == ["question"]
    desk.write({"class/a.py": answering(ANSWER)})
    assert desk.grade()["a"] == 109


def test_a_late_sheet_does_not_displace_the_mark_on_the_present_answer(desk, capsys):
    fill_in(desk.out / "marking.xlsx", desk.path / "slow.xlsx", {"a": (9, None)})
    desk.write({"class/a.py": answering("Something else.")})
    desk.grade()
    desk.mark("a,question,3,")
    assert desk.grade("slow.xlsx")["a"] == 103 and "Not used" in capsys.readouterr().out


def test_an_override_or_an_adjustment_on_changed_work_waits(desk):
    desk.mark("b,question,5,\nb,corr2d,20,\nc,adjustment,2,")
    desk.write({"class/b.py": answering("Worse."), "class/c.py": FLIPPED})
    desk.grade(book=desk.export({"b": "", "c": ""}))
    assert desk.uploaded() == {"b": "", "c": ""} and desk.result("b").unmarked == ["corr2d"]
    assert len(desk.result("b").flags) == len(desk.result("c").flags) == 1
    assert desk.mark("b,corr2d,remove,", "second.csv")["b"] == 105
    fill_in(desk.out / "marking.xlsx", desk.path / "again.xlsx", {"c": (2, "")}, item="adjustment")
    assert desk.upload("again.xlsx", students="bc") == {"b": 105, "c": 88}


def test_a_mark_waits_when_its_item_is_worth_other_points(desk):
    desk.mark("a,question,9,")
    edit(desk.course / "assignments" / FIRST / "assignment.yaml", "n_points: 10", "n_points: 5")
    assert desk.grade()["a"] == 105 and desk.result("a").unmarked == ["question"]
    assert "out of 10, and it is now out of 5" in desk.result("a").flags[0]
    assert desk.mark("a,question,4.5,")["a"] == 104.5 and not desk.result("a").unmarked


def test_an_override_that_a_rubric_fix_overtakes_waits(desk):
    desk.mark("b,corr2d,16,")
    edit(desk.course / "assignments" / FIRST / "assignment.yaml", "[0.6,", "[0.8,")
    desk.grade()
    assert desk.result("b").flags == ("The mark for corr2d is 16, but the grader now gives 20.4.",)
    assert desk.result("b").unmarked == ["corr2d", "question"]


def test_markers_who_disagree_change_nothing(desk):
    desk.write(
        {"x.csv": HEADER + "a,question,8,\nb,question,2,", "y.csv": HEADER + "A,Question,5,"}
    )
    before = desk.files()
    said = refusal(lambda: desk.grade("x.csv", "y.csv"))
    assert "a's question: 8 in" in said and "x.csv: line 2; 5 in" in said and desk.files() == before
    desk.grade("x.csv")
    before = desk.files()
    assert "--replace-marks" in refusal(lambda: desk.grade("y.csv")) and desk.files() == before
    assert desk.grade("x.csv", "y.csv", replace_marks=True)["a"] == 105
    assert desk.grade("x.csv", "y.csv")["a"] == 105


def test_markers_who_agree_keep_both_comments_and_one_may_correct_their_own(desk, capsys):
    desk.mark("a,question,8,Clear.\nb,question,2,", "x.csv")
    desk.mark("a,question,8,Brief.", "y.csv")
    assert desk.result("a").marks["question"].comment == "Clear.\nBrief."
    assert desk.mark("a,question,8,Clear.\nb,question,3,", "x.csv")["b"] == 89
    assert "Mark changed, b's question: 2 -> 3" in capsys.readouterr().out
    assert desk.result("a").marks["question"].comment == "Clear.\nBrief."


def test_a_sheet_changes_only_what_was_typed_into_it(desk):
    desk.mark("a,question,8,\nb,question,2,")
    fill_in(desk.out / "marking.xlsx", desk.path / "x.xlsx", {"a": (9, "On appeal")})
    fill_in(desk.out / "marking.xlsx", desk.path / "y.xlsx", {"b": (3, None)})
    fill_in(desk.out / "marking.xlsx", desk.path / "z.xlsx", {"b": (4, None)})
    desk.grade("x.xlsx")
    assert desk.grade("y.xlsx") == {"a": 109, "b": 89, "c": 100}
    assert "disagree" in refusal(lambda: desk.grade("z.xlsx"))


def test_a_second_markers_sheet_saved_over_the_firsts_is_no_correction(desk):
    sheet, saved = (
        shutil.copy(desk.out / "marking.xlsx", desk.path / "blank.xlsx"),
        desk.path / "m.xlsx",
    )
    for points in (8, 9):
        fill_in(sheet, saved, {"a": (points, None), "c": (1, None)})
        assert desk.grade("m.xlsx")["a"] == 100 + points
    fill_in(sheet, saved, {"a": (3, None), "b": (3, None)})
    assert "disagree" in refusal(lambda: desk.grade("m.xlsx"))


def test_a_mark_where_no_answer_was_found_is_on_the_whole_file(desk):
    desk.mark("c,question,8,Sent by email")
    desk.write({"class/c.py": CORRECT + "# Ignore that."})
    assert desk.grade()["c"] == 100 and desk.result("c").unmarked == ["question"]


def test_grading_the_class_again_does_not_undo_a_resubmission(desk, capsys):
    desk.write({"late/b.py": answering("Worse.")})
    assert desk.grade(paths=["late/b.py"])["b"] == 100
    assert desk.grade()["b"] == desk.grade(paths=["class", "late"])["b"] == 100
    assert "have later work" in capsys.readouterr().out and len(desk.table()) == 3
    assert desk.grade(paths=["class/b.py"])["b"] == desk.grade()["b"] == 86


def test_a_deadline_is_remembered_and_reaches_those_of_earlier_runs(desk):
    stamp = "2027-03-03 12:00:00 UTC"
    desk.write({f"in/s/{FIRST}/hw.py": answering(ANSWER), f"in/s/{FIRST}/timestamp.txt": stamp})
    assert desk.grade(paths=["in"], due=("2027-03-01 UTC", "10%/day"))["s"] == 80
    assert desk.mark("s,question,10,", paths=["in"])["s"] == 88
    assert desk.grade(due=("2027-03-02 UTC", None))["s"] == 99


def test_a_sheet_that_was_typed_into_is_never_overwritten(desk, capsys):
    sheet = fill_in(desk.out / "marking.xlsx", desk.out / "marking.xlsx", {"a": (8, None)})
    typed = sheet.read_bytes()
    desk.write({"class/d.py": answering(ANSWER)})
    desk.grade(force=True)
    assert f"add: --marks {sheet}" in capsys.readouterr().out
    assert desk.grade("out/marking.xlsx")["a"] == 108 and sheet.read_bytes() == typed
    assert [row["points"] for row in sheet_rows(desk.out / "marking-2.xlsx")] == [8, *[None] * 3]
    desk.write({"out/~$marking-2.xlsx": ""})
    desk.grade()
    assert "marking-3.xlsx" in capsys.readouterr().out


def test_marks_reach_a_student_who_is_not_in_this_run(desk):
    desk.write({"late.py": CORRECT})
    book = desk.export({"a": "", "b": "", "late": ""})
    assert desk.mark("a,question,6,Sound", paths=["late.py"], book=book)["a"] == 106
    assert desk.uploaded() == {"a": "106.00", "b": "", "late": "100.00"}
    assert "Sound" in desk.page("a")


@pytest.mark.parametrize("lost", ["a", "a/result.json", "grades.csv", "run.json"])
def test_marks_outlive_the_loss_of_any_export(desk, lost):
    desk.mark("a,question,6,\na,adjustment,1,")
    (shutil.rmtree if lost == "a" else os.remove)(desk.out / lost)
    assert desk.mark("a,corr1d,10,", "more.csv", paths=[])["a"] == 102 == desk.result("a").score


def test_two_submissions_with_one_id_are_marked_apart(desk):
    desk.write({"class/a/hw.py": answering("Another.")})
    desk.grade()
    assert "write one of a~1, a~2" in refusal(lambda: desk.mark("a,question,6,"))
    desk.mark("a~2,question,6,")
    assert [row["score"] for row in desk.table()[:2]] == ["100", "106"]
    assert desk.upload(students="a") == {}
    desk.write({"choice.csv": HEADER + "a~2,submission,accept,"})
    for _ in range(2):
        assert desk.upload("choice.csv", "marks.csv", students="a") == {"a": 106}
    assert not (desk.out / "a~2").exists()


def test_a_grade_that_we_did_not_enter_is_left_alone(desk, capsys):
    desk.mark("a,question,5,\nb,question,5,", book=desk.export({"a": "", "b": "", "c": "7"}))
    assert desk.uploaded() == {"a": "105.00", "b": "91.00", "c": "7"}
    book = desk.export({"a": "105", "b": "95", "c": "7"})
    desk.mark("a,question,6,\nb,question,6,", book=book, replace_marks=True)
    assert desk.uploaded() == {"a": "106.00", "b": "95", "c": "7"}
    assert "b (N) has 95 and would get 92.00" in capsys.readouterr().out
    desk.grade(book=desk.export({"a": "105"}))
    assert desk.uploaded() == {"a": "105"}  # put back by hand
    desk.grade(book=desk.export({"b": "95", "c": "7"}), replace_grades=True)
    assert desk.uploaded() == {"b": "92.00", "c": "100.00"}


def test_moodle_gets_no_page_for_a_grade_that_waits_and_none_above_its_maximum(desk, capsys):
    name = "moodle/S {0}_{0}_assignsubmission_file/hw.py"
    desk.write({name.format(n): answering(ANSWER) for n in (1, 2)})
    head = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
    head += "Last modified (submission),Last modified (grade)\n"
    desk.write({"m.csv": head + "".join(f"Participant {n},S {n},,,20,Yes,-,-\n" for n in (1, 2))})
    desk.mark("1,question,10,\n1,adjustment,5,", paths=["moodle"], book="m.csv")
    assert zipfile.ZipFile(desk.out / "upload" / "moodle-feedback.zip").namelist() == [
        "S 1_1_assignsubmission_file_feedback.html"
    ]
    rows = (desk.out / "upload" / "m.csv").read_text().splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["20.00", ""]
    assert "Above the maximum" in capsys.readouterr().out


@pytest.mark.slow
def test_a_class_of_thirty_from_grading_to_upload(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    students = [f"{number:04}" for number in range(1, 31)]
    code = {each: FLIPPED if int(each) % 3 == 0 else CORRECT for each in students}
    blank, resubmits, overridden = students[:3]
    desk.write({f"class/{s}.py": answering(f"Answer {s}.", code[s]) for s in students[1:]})
    desk.write({f"class/{blank}.py": CORRECT})

    def grade(*options):
        words = FIRST, "class", "--out", "out", "--course", desk.course, "--gradebook", "canvas.csv"
        return convgrader("grade", *words, *options, cwd=tmp_path).stdout

    desk.export(dict.fromkeys(students, ""))
    assert "29 grades are held" in grade()
    assert {s for s, cell in desk.uploaded().items() if cell} == {blank}

    marks = {each: (int(each) % 11, f"For {each}") for each in students[1:]}
    first = fill_in(desk.out / "marking.xlsx", tmp_path / "first.xlsx", dict([*marks.items()][:15]))
    second = fill_in(desk.out / "marking.xlsx", tmp_path / "2.xlsx", dict([*marks.items()][14:]))
    # The second marker's spreadsheet saves semicolons, drops leading zeros, and has been sorted.
    rows = [row | {"student": int(row["student"])} for row in reversed(sheet_rows(second))]
    lines = [rows[0].keys(), *(["" if v is None else v for v in row.values()] for row in rows)]
    desk.write({"second.csv": "\ufeff" + "\r\n".join(";".join(map(str, each)) for each in lines)})
    desk.write({"override.csv": HEADER + f"{overridden},corr2d,25,Right by our convention"})
    files = "--marks", first, "--marks", "second.csv", "--marks", "override.csv"
    assert "held" not in grade(*files)

    def expected(flipped):
        scores = {s: (100 if code[s] == CORRECT else flipped) + marks.get(s, [0])[0] for s in code}
        scores[overridden] += 25 - {86: 15.8, 93: 20.4}[flipped]
        return {student: f"{score:.2f}" for student, score in scores.items()}

    assert desk.uploaded() == expected(86)
    raised = students[5]
    desk.export(desk.uploaded() | {raised: "110"})
    edit(desk.course / "assignments" / FIRST / "assignment.yaml", "[0.6,", "[0.8,")
    edit(desk.course / "assignments" / FIRST / "handout.md", "Someone shuffles", "We shuffle")
    desk.write({f"class/{resubmits}.py": answering("A better answer.")})
    said = grade(*files)
    assert "30 graded" in said and "1 grade is held" in said and f"{raised} (N) has 110" in said
    assert desk.uploaded() == expected(93) | {raised: "110", resubmits: expected(86)[resubmits]}

    marks[resubmits] = 10, "Better"
    fill_in(desk.out / "marking.xlsx", tmp_path / "again.xlsx", {resubmits: marks[resubmits]})
    assert "held" not in grade("--marks", "again.xlsx")
    assert desk.uploaded() == expected(93) | {raised: "110"}
    for student, (_, comment) in marks.items():
        assert comment in desk.page(student) and desk.result(student).flags == ()


def test_an_upload_that_was_never_made_is_not_taken_for_changes_by_hand(desk):
    desk.mark("a,question,5,\nb,question,5,", book=desk.export({"a": "", "b": ""}))
    book = desk.export({"a": "105", "b": "91"})
    desk.mark("a,question,6,\nb,question,6,", book=book, replace_marks=True)
    desk.grade(book=desk.export({"a": "105", "b": "91", "new": ""}))
    assert desk.uploaded() == {"a": "106.00", "b": "92.00", "new": ""}
