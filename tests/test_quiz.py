"""The pages that `convgrader quiz` writes, and their key."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from convgrader.audit.quiz import check_keys
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from support.browser import chromium, visit
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    ROOT,
    UNCONFINED,
    assignment,
    convgrader,
    edit,
    released,
    sample,
    write_files,
)
from support.marking import Desk, refusal
from support.quiz import course_with_a_quiz, make_quiz, questions_in
from support.results import holds_all

BLANK = "def corr1d(x, k):\n    raise NotImplementedError"


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path, ROOT)
    desk.write({"class/a.py": CORRECT, "class/b.py": sample("loops"), "class/c.py": BLANK})
    desk.grade()
    return desk


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*")}


def graded_class(tmp_path, assignment_id, copies):
    """The course's own samples, each handed in by several students, and a blank."""
    desk, hidden = Desk(tmp_path, ROOT, assignment_id), assignment(assignment_id).hidden
    desk.write({"class/blank.py": released(assignment_id, ".py").read_text()})
    samples = [*hidden.glob("samples/*.py"), *hidden.glob("samples/flawed/*.py")]
    for path in [hidden / "reference.py", *samples]:
        desk.write({f"class/{path.stem}-{n}.py": path.read_text() for n in range(copies)})
    desk.grade()
    make_quiz(desk)
    return desk


@pytest.mark.slow
@pytest.mark.parametrize(
    "assignment_id", [IDS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in IDS[1:])]
)
def test_each_page_is_as_hard_has_its_own_numbers_and_the_right_key(tmp_path, assignment_id):
    pages = questions_in(graded_class(tmp_path, assignment_id, 4).out / "quiz")
    kinds = {s: [each["kind"] for each in questions] for s, questions in pages.items()}
    assert kinds.pop("blank") == ["by-hand"] * 3
    assert list(kinds.values()) == [["by-hand", "by-hand", "own-code"]] * len(kinds)
    loops = {}  # a solution that shares no code with the reference
    exec(sample("loops", assignment_id), loops)
    by_hand = [each for page in pages.values() for each in page if each["kind"] == "by-hand"]
    assert len({repr(each["arguments"]) for each in by_hand}) == len(by_hand)
    for each in by_hand:
        arrays = assignment(assignment_id).tasks[each["exercise"]].sample_suite.axes or "xk"
        named = each["arguments"].items()
        result = loops[each["exercise"]](
            *(np.array(v, float) if n in arrays else v for n, v in named)
        )
        result = np.array(result if each["part"] is None else result[each["part"]])
        assert result[tuple(each["entry"])].tolist() == each["answer"]
        wrong = [mistake["answer"] for mistake in each["wrong_answers"]]
        assert wrong and each["answer"] not in wrong
    for number in (0, 1):
        work = {
            repr([(np.shape(v), np.sum(np.less(v, 0))) for v in page[number]["arguments"].values()])
            for page in pages.values()
        }
        assert len(work) == 1


@pytest.mark.slow
def test_the_same_command_gives_the_same_quiz_and_a_resit_or_another_class_does_not(desk):
    assert "another problem by hand" in make_quiz(desk)
    first, quiz = files_of(desk.out / "quiz"), desk.out / "quiz"
    desk.out = desk.out.rename(desk.path / "moved")
    desk.grade(force=True)
    make_quiz(desk, resit=1)
    assert "earlier" not in make_quiz(desk) and files_of(desk.out / "quiz") == first
    moved, desk.out = desk.out / "quiz", quiz.parent
    desk.grade()
    make_quiz(desk)
    draws = [questions_in(each)["a"][1]["arguments"] for each in (moved, moved / "resit-1", quiz)]
    assert len(set(map(repr, draws))) == 3


@pytest.mark.slow
def test_a_latecomer_changes_no_other_page_and_new_code_keeps_the_printed_key(desk):
    make_quiz(desk)
    quiz, before = desk.out / "quiz", questions_in(desk.out / "quiz")
    desk.write({"class/0.py": FLIPPED})
    desk.grade()
    assert "New since the last time: 0 (page 4)" in make_quiz(desk)
    assert questions_in(quiz).items() > before.items() and not (quiz / "earlier-1").exists()
    printed = files_of(quiz)
    desk.write({"class/c.py": CORRECT})
    desk.grade()
    assert "do not fit the new key: c (page 3)" in make_quiz(desk)
    assert (
        files_of(quiz / "earlier-1") == printed and questions_in(quiz)["c"][:2] == before["c"][:2]
    )
    edit(quiz / "sheets.html", "<body>", "<body>Our logo")
    make_quiz(desk)
    assert "Our logo" in (quiz / "earlier-2" / "sheets.html").read_text()


@pytest.mark.slow
def test_each_member_has_a_page_and_the_sheets_hold_only_text_and_no_answer(tmp_path):
    desk = Desk(tmp_path, ROOT)
    hostile = CORRECT + "\ndef corr2d(x, k, right=corr2d, s='</li><script>'):\n    y = x[:2, 1:]\n"
    files = {"<i>quiz.py": hostile + "    return right(x, k)", "quiz.py": CORRECT, "b.py": FLIPPED}
    write_files(tmp_path / "class", files)
    desk.write({"groups.csv": "student,group\nb,lab\nmate,lab\n"})
    desk.grade(groups="groups.csv")
    make_quiz(desk)
    pages = questions_in(desk.out / "quiz")
    assert list(pages) == ["<i>quiz", "b", "mate", "quiz"] and pages["b"][0] != pages["mate"][0]
    assert pages["b"][2]["code"] == pages["mate"][2]["code"]
    sheets, key = ((desk.out / "quiz" / name).read_text() for name in ("sheets.html", "key.html"))
    for text in (sheets, key):
        assert re.findall(r"<h\d><bdi>(.*?)</bdi>", text) == ["&lt;i&gt;quiz", "b", "mate", "quiz"]
        assert "<script" not in text
    assert re.findall("version (\\w{4})<", sheets) == re.findall("version (\\w{4})<", key)
    assert "&lt;script&gt;" in sheets and "You flipped" in key and "You flipped" not in sheets
    assert not (desk.out / "quiz" / "result.json").exists()


def test_a_page_has_the_name_that_the_gradebook_gave(tmp_path):
    desk = Desk(tmp_path, ROOT)
    desk.write({"class/aa_1005_9005_hw.py": CORRECT, "class/bb_1007_9007_hw.py": CORRECT})
    desk.grade(book=desk.export({"1005": ""}))
    desk.grade(paths=[])
    make_quiz(desk)
    sheets = json.loads((desk.out / "quiz" / "key.json").read_text())["sheets"]
    assert [each["name"] for each in sheets] == ["N", "bb"]


@pytest.mark.slow
def test_in_a_course_neither_command_needs_a_folder(course):
    write_files(course, {"in/a.py": CORRECT})
    refused = convgrader("quiz", FIRST, *UNCONFINED, cwd=course, expect=2).stderr
    assert "holds no graded work" in refused and not (course / "grades").exists()
    convgrader("grade", FIRST, "in", cwd=course)
    convgrader("quiz", FIRST, *UNCONFINED, cwd=course)
    assert questions_in(course / "grades" / FIRST / "quiz")["a"][2]["kind"] == "own-code"
    assert "--out is needed" in convgrader("quiz", FIRST, cwd=course.parent, expect=2).stderr
    convgrader("grade", FIRST, "in", "--out", "grades", cwd=course)
    assert "name the folder" in convgrader("grade", FIRST, "in", cwd=course, expect=2).stderr


@pytest.fixture
def own(course):
    """A desk for the assignment that `new` makes, whose `by_hand` is one line."""
    add_assignment(Course(course), "own")
    desk = Desk(course.parent, course, "own")
    desk.write({"class/a.py": (course / "solutions" / "own" / "reference.py").read_text()})
    return desk


def test_an_instructors_own_exercise_needs_one_line(own):
    own.grade()
    make_quiz(own)
    first, second, code = questions_in(own.out / "quiz")["a"]
    x = first["arguments"]["x"]
    assert first["answer"] == [sum(x[at : at + 3]) for at in range(4)] and first != second
    assert first["wrong_answers"] == [
        {"mistake": "last-window-missing", "answer": first["answer"][:3]}
    ]
    assert code["kind"] == "own-code"
    assert "Add up every run" in (own.out / "quiz" / "sheets.html").read_text()
    assert "The last window is missing." in (own.out / "quiz" / "key.html").read_text()


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"length": 6, "width": 3}', "must be a ByHand"),
        ('ByHand({"size": 6})', "unexpected keyword argument"),
        ('ByHand({"length": 30, "width": 3})', "at most 16 numbers"),
        ('ByHand({"length": 30, "width": 3}, entry=(0,))', "up to 4 planes"),
        ('ByHand({"length": 6, "width": 3}, entry=(4,))', "asks for the entry (4,)"),
        ('ByHand({"length": 6, "width": 3}, part="dx")', "one of the parts"),
        ('ByHand({"length": 6, "width": 3}, mistakes=["flip"])', "lists flip"),
        ('ByHand({"length": 6, "width": 3}, ["flip"])', "the `task` of by_hand must be"),
        ('ByHand({"length": 6, "width": 3}, entry=1)', "the `entry` of by_hand must be"),
        ("ByHand((6, 3))", "the `shape` of by_hand must be"),
        ("()", "no exercise has problems"),
    ],
)
def test_a_slip_in_by_hand_is_named_and_does_not_stop_grading(own, line, cause):
    cases = own.course / "solutions" / "own" / "cases.py"
    edit(cases, 'ByHand({"length": 6, "width": 3})', line)
    assert own.grade() == {"a": 100}
    assert cause in refusal(lambda: make_quiz(own)) and not (own.out / "quiz").exists()


def test_the_quiz_does_without_a_dropped_exercise_and_refuses_an_unknown_one(course):
    spec, desk = course / "assignments" / FIRST / "assignment.yaml", Desk(course.parent, course)
    spec.write_text(re.sub(r"(?s)  corr1d:\n.*?\n\n", "", spec.read_text()))
    desk.write({"class/a.py": BLANK.replace("1d", "2d")})
    desk.grade()
    make_quiz(desk)
    asked = [each["exercise"] for each in questions_in(desk.out / "quiz")["a"]]
    assert asked == ["corr2d", "convolve2d", "dense_weights"]
    edit(spec, "[corr1d, corr2d], own", "[edge_kernel], own")
    assert "whose Exercise has no by_hand" in refusal(lambda: make_quiz(desk))
    edit(spec, "[edge_kernel]", "[corr3d]")
    assert "corr3d is not in EXERCISES" in refusal(lambda: make_quiz(desk))


@pytest.mark.parametrize(
    "file, old, new, found",
    [
        ("by_hand.py", '"length": 6, "taps": 3', '"length": 6, "taps": 1', "flipped-kernel gives"),
        ("by_hand.py", '"length": 6, "taps": 3', '"length": 1, "taps": 1', "would share numbers"),
        (
            "reference.py",
            "y = np.zeros(length)",
            "y = np.random.randint(0, 9, length) * 1.0",
            "key",
        ),
    ],
)
def test_the_audit_finds_a_bad_key(course, file, old, new, found):
    [check] = check_keys(assignment(), [1])
    assert check.findings == []
    edit(course / "solutions" / FIRST / file, old, new)
    [check] = check_keys(Assignment(Course(course), FIRST), [1])
    assert any(
        each.problem.startswith("corr1d") and found in each.problem for each in check.findings
    )


def test_the_audit_refuses_a_working_that_is_not_the_references(course):
    edit(course / "solutions" / FIRST / "by_hand.py", "channels * units", "channels + units")
    assert "`working`" in refusal(lambda: check_keys(Assignment(Course(course), FIRST), [1]))


def test_a_stored_quiz_opens_whole_and_is_not_overwritten(tmp_path):
    """s1 has a mark for the quiz, and is like the work that --compare-with was given."""
    desk = Desk(tmp_path, course_with_a_quiz(tmp_path / "course"))
    shutil.copytree(ROOT / "tests" / "stored" / "quiz-format-1", desk.out)
    with closing(sqlite3.connect(desk.out / "records.db")) as store:
        store.executescript((desk.out / "records.sql").read_text())
    stored = json.loads((desk.out / "quiz" / "key.json").read_text())
    assert desk.grade(paths=[]) == {"s1": 104}
    assert "s1,last-year/x1" in (desk.out / "similar.csv").read_text()
    make_quiz(desk)
    keys = [json.loads(path.read_text()) for path in (desk.out / "quiz").rglob("key.json")]
    assert any(holds_all(each, stored) for each in keys)


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_each_student_takes_one_side_of_paper_with_the_longest_code(tmp_path, assignment_id):
    desk = graded_class(tmp_path, assignment_id, 6)
    with chromium() as browser, visit(browser, (desk.out / "quiz/sheets.html").as_uri()) as page:
        page.evaluate("""document.querySelectorAll("ol").forEach(code => {
            code.className = "long"; code.innerHTML = `<li>${"x".repeat(92)}`.repeat(30)})""")
        for paper in ("A4", "Letter"):
            sides = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
            assert sides == len(questions_in(desk.out / "quiz")) > 30
