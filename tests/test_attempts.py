"""Each student's attempts are kept, and the course says which one counts."""

import pytest

from support.course import CORRECT, FIRST, FLIPPED, edit
from support.marking import answering, fill_in
from support.school import ANA, BO, School, canvas_download

ON_TIME, A_DAY_LATE, TWO_DAYS_LATE = (f"2025-03-0{day} 09:00" for day in (1, 2, 3))


def school_where(tmp_path, attempts, question_points=0):
    school = School(tmp_path / "course", question_points=question_points)
    settings = f"due: 2025-03-01 17:00, late_penalty: 10%/day, attempts: {attempts}"
    school.settle(f"assignments:\n  {FIRST}: {{{settings}}}")
    return school


def hand_in(school, code, at, student="a", **options):
    school.write({f"{student}.py": code})
    return school.grade(f"{student}.py", at=at, **options)


def history(school, student="a"):
    return [(each.score, each.counts) for each in school.result(student).attempts]


@pytest.mark.parametrize(
    "rule, second, expected",
    [
        ("latest", TWO_DAYS_LATE, [(86, False), (80, True)]),
        ("best", TWO_DAYS_LATE, [(86, True), (80, False)]),
        ("Best", A_DAY_LATE, [(86, False), (90, True)]),
    ],
)
def test_the_rule_picks_among_scores_after_their_penalties(tmp_path, rule, second, expected):
    school = school_where(tmp_path, rule)
    hand_in(school, FLIPPED, ON_TIME)
    printed = hand_in(school, CORRECT, second)
    assert history(school) == expected and "Warning" not in printed
    assert school.scores() == {"a": max(expected, key=lambda each: each[1])[0]}
    pages = [(school.root / "grades" / FIRST / "a" / f"{n}.html") for n in ("feedback", "work")]
    assert ("submission number 1" in pages[0].read_text()) == expected[0][1]
    assert "It was handed in at 2025-03-01 09:00." in pages[1].read_text()


@pytest.mark.slow
def test_a_new_rule_or_rubric_grades_the_earlier_attempts_too(tmp_path):
    school = school_where(tmp_path, "latest")
    hand_in(school, CORRECT, ON_TIME)
    hand_in(school, FLIPPED, "2025-03-01 10:00")
    edit(school.root / "assignments" / FIRST / "assignment.yaml", "points: 100", "points: 50")
    school.grade()
    assert history(school) == [(None, False), (43, True)]
    edit(school.root / "assignments" / "course.yaml", "latest", "best")
    assert school.totals() == {"a": None}
    school.grade()
    assert history(school) == [(50, True), (43, False)] and school.totals() == {"a": 100}


def test_an_attempt_that_may_be_the_best_holds_the_grade_until_it_is_marked(tmp_path):
    school = school_where(tmp_path, "best", question_points=20)
    hand_in(school, answering("First.", CORRECT), ON_TIME)
    school.grade(marks="a,question,2,")
    hand_in(school, answering("Second.", FLIPPED), "2025-03-01 10:00")
    assert school.scores() == {"a": None} and school.result("a").written_answer == "Second."
    school.grade(marks="a,question,10,")
    assert school.scores() == {"a": 102} and history(school) == [(102, True), (96, False)]
    hand_in(school, answering("Third.", FLIPPED), A_DAY_LATE)  # it can reach 95.4 at most
    assert school.scores() == {"a": 102}


def test_the_same_answer_is_marked_once(tmp_path):
    school = school_where(tmp_path, "best", question_points=20)
    hand_in(school, answering("Same.", FLIPPED), ON_TIME)
    hand_in(school, answering("Same.", CORRECT), "2025-03-01 10:00")
    school.grade(marks="a,question,1,")
    assert school.scores() == {"a": 101} and history(school) == [(87, False), (101, True)]


def test_a_mark_goes_to_the_attempt_that_the_marker_saw(tmp_path):
    school = school_where(tmp_path, "best", question_points=20)
    hand_in(school, answering("Seen.", FLIPPED), ON_TIME)
    hand_in(school, answering("Unseen.", CORRECT), A_DAY_LATE, marks="a,question,20,")
    assert school.scores() == {"a": None} and history(school)[0] == (106, False)


@pytest.mark.parametrize("first, expected", [(CORRECT, 100), (FLIPPED, None)])
def test_an_unknown_time_matters_only_if_that_attempt_could_win(tmp_path, first, expected):
    school = school_where(tmp_path, "best")
    hand_in(school, first, ON_TIME)
    hand_in(school, CORRECT + "# Again.", None)
    assert school.scores() == {"a": expected}


def test_a_nearly_empty_last_attempt_does_not_hold_the_best(tmp_path):
    school = school_where(tmp_path, "best")
    hand_in(school, FLIPPED, ON_TIME)
    hand_in(school, "def corr1d(x, k):\n    return x\n", "2025-03-01 10:00")
    assert school.scores() == {"a": 86}


def test_work_that_staff_removed_or_did_not_choose_is_no_attempt(tmp_path):
    school = school_where(tmp_path, "best")
    school.write({"x/a.py": FLIPPED, "y/a.py": CORRECT})
    school.grade("x", "y", at=ON_TIME)
    [flipped] = [each for each in ("a", "a~2") if school.result(each).raw_score == 86]
    school.grade(marks=f"a~{1 if flipped == 'a' else 2},submission,accept,")
    assert school.scores() == {"a": 86}
    hand_in(school, CORRECT + "# Later.", "2025-03-01 10:00")
    assert school.scores() == {"a": 100}
    school.grade(marks="a,submission,remove,")
    assert school.scores() == {"a": 86}


@pytest.mark.parametrize("rule, score, first", [("latest", 80, None), ("best", 86, 86)])
def test_each_upload_in_one_download_is_an_attempt(tmp_path, rule, score, first):
    school = school_where(tmp_path, rule)
    for day, code in ((1, FLIPPED), (3, CORRECT)):
        school.write({f"class/HW1_ua_attempt_2025-03-0{day}-09-00-00_hw.py": code})
    for _ in range(2):
        school.grade("class")
        assert school.scores() == {"ua": score}
        assert [each for each, _ in history(school, "ua")] == [first, 80]


def test_a_group_has_its_members_best_attempt(tmp_path):
    school = school_where(tmp_path, "best")
    school.write({"groups.csv": "student,group\na,G\nb,G\n"})
    hand_in(school, CORRECT, ON_TIME, groups="groups.csv")
    hand_in(school, FLIPPED, "2025-03-01 10:00", student="b")
    assert school.scores() == {"a": 100, "b": 100}


def test_new_extra_days_do_not_move_a_mark_to_an_unread_attempt(tmp_path):
    school = school_where(tmp_path, "best", question_points=20)
    hand_in(school, answering("Seen.", FLIPPED), ON_TIME)
    hand_in(school, answering("Unseen.", CORRECT), TWO_DAYS_LATE)
    school.write({"roster.csv": "student,extra_days\na,2\n"})
    school.grade(marks="a,question,20,")
    assert school.scores() == {"a": None} and history(school)[0] == (106, False)


def test_an_earlier_sheet_marks_the_attempt_that_it_showed(tmp_path):
    school = school_where(tmp_path, "best", question_points=20)
    hand_in(school, answering("First.", CORRECT), ON_TIME)
    school.grade(marks="a,question,2,")
    sheet = school.root / "grades" / FIRST / "marking.xlsx"
    appeal = fill_in(sheet, school.root / "appeal.xlsx", {"a": (15, "")})
    hand_in(school, answering("Second.", FLIPPED), "2025-03-01 10:00")
    school.grade(marks="a,question,18,")
    assert school.scores() == {"a": 104}
    school.grade(sheet=appeal)
    assert history(school) == [(115, True), (104, False)]


def test_a_groups_removed_adjustment_does_not_come_back_with_an_earlier_attempt(tmp_path):
    school = school_where(tmp_path, "best")
    school.write({"groups.csv": "student,group\na,G\nb,G\n"})
    hand_in(school, FLIPPED, ON_TIME, groups="groups.csv", marks="G,adjustment,-20,")
    hand_in(school, CORRECT, A_DAY_LATE)
    school.grade(marks="G,adjustment,remove,")
    school.grade(due=(None, "20%/day"))
    assert school.scores() == {"a": 86, "b": 86}


def test_an_upload_that_canvas_now_calls_late_is_no_second_attempt(tmp_path):
    school = school_where(tmp_path, "best")
    for late in ([], [ANA]):
        school.write({"submissions.zip": canvas_download({ANA: CORRECT, BO: CORRECT}, late)})
        school.grade("submissions.zip", due=(None, "50%"))
    assert school.scores() == {"501": 50, "503": 100}
