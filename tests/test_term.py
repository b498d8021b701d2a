"""`convgrader term`: the totals, and what its page points out."""

import shutil
from datetime import datetime, timedelta

import pytest

from convgrader.course.spec import AssignmentSettings
from convgrader.term.parts import Part, TermGrade
from convgrader.term.totals import TermCell, TermRow
from convgrader.term.trends import falling_behind, lasting_mistakes
from support.browser import chromium, visit
from support.course import CORRECT, FIRST, FLIPPED, SHAPES, run, sample, write_files
from support.exchange import gradebook
from support.marking import answering, refusal
from support.school import (
    ANA,
    BO,
    DI,
    OTHER_ANA,
    School,
    canvas_download,
    canvas_export,
    moodle_download,
    moodle_worksheet,
)

RIGHT_2 = sample("loops", SHAPES)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """a has 100 twice, b has 86 and nothing, and c has nothing."""
    school = School(tmp_path_factory.mktemp("term") / "course", (FIRST, SHAPES))
    school.write({"1/a.py": CORRECT, "1/b.py": FLIPPED, "2/a.py": RIGHT_2})
    school.write({"roster.csv": "student,name,extra_days\na,<i>Al,\nb,Bo Slater,3\nc,Cy,\n"})
    school.grade("1")
    school.grade("2", id=SHAPES)
    return school.root


@pytest.fixture
def school(graded, tmp_path):
    school = School(tmp_path / "course", (FIRST, SHAPES))
    shutil.copytree(graded, school.root, dirs_exist_ok=True)
    return school


def settle(school, first="", second=""):
    school.settle(f"assignments:\n  {FIRST}: {{{first}}}\n  {SHAPES}: {{{second}}}")


def in_days(days):
    return f"{datetime.now() + timedelta(days):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    "first, second, totals",
    [
        ("", "", [100, 43, 0]),
        ("weight: 30%", "weight: 10%", [100, 64.5, 0]),
        ("", "weight: 0", [100, 86, 0]),
        ("", "due: {next_week}", [100, 86, 0]),
        ("", "due: {yesterday}", [100, 86, 0]),  # b has three extra days
        ("", "due: {last_week} UTC", [100, 43, 0]),
        ("due: {next_week}", "due: {next_week}", [None, None, None]),
        ("excused: [c]", "excused: [B, c]", [100, 86, None]),
    ],
)
def test_the_total_is_the_weighted_mean_of_what_is_due(school, first, second, totals):
    dates = {"next_week": in_days(7), "yesterday": in_days(-1), "last_week": in_days(-7)}
    settle(school, first.format(**dates), second.format(**dates))
    assert list(school.totals().values()) == totals


def test_an_assignment_that_is_not_graded_counts_against_nobody(school):
    shutil.rmtree(school.root / "grades" / SHAPES)
    settle(school, second="due: 2025-03-01")
    assert "3 not graded yet" in school.term()
    assert school.totals() == {"a": 100, "b": 86, "c": 0}


def test_an_excused_id_must_be_a_students(school):
    settle(school, "excused: [x]")
    assert "excused: 'x' must be the id of one student" in refusal(school.term)


def test_a_held_grade_is_in_no_total(tmp_path):
    school = School(tmp_path / "course", question_points=25)
    school.write({"1/a.py": answering("Why."), "1/b.py": CORRECT})
    school.grade("1")
    assert school.totals() == {"a": None, "b": 80}
    row = school.table("grades/term.csv")["a"]
    assert (row[FIRST], row["held"]) == ("", FIRST)


def test_it_changes_no_records_and_says_when_the_uploads_are_out_of_date(school):
    folder = school.root / "grades" / FIRST
    school.write({"late/c.py": CORRECT})
    school.grade("late", at="2025-03-05 09:00")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert "have changed or become held" not in school.term()
    settle(school, "due: 2025-03-01, late_penalty: 50%")
    assert f"grades in {FIRST} have changed" in school.term() and school.totals()["c"] == 25
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_results_are_found_in_other_folders(school, tmp_path):
    grades = school.root / "grades"
    (grades / FIRST).rename(grades / "week 1")
    assert school.totals()["b"] == 43
    shutil.copytree(grades / "week 1", grades / "copy")
    assert "several folders hold results" in refusal(school.term)
    elsewhere = (grades / "copy").rename(tmp_path / "elsewhere")
    (grades / "week 1").rename(school.root / "grades-last-year")
    assert "which are left out" in school.term() and school.totals()["b"] == 0
    school.term(elsewhere)
    assert "./../../elsewhere/b/work.html" in (school.root / "grades" / "term.html").read_text()
    assert "no results folder" in refusal(lambda: school.term(tmp_path))


def test_other_users_cannot_read_the_totals_or_a_new_roster(school):
    school.write({"export.csv": canvas_export()})
    school.roster("export.csv")
    school.term()
    files = [school.root / "roster.csv", *school.root.glob("grades/term.*")]
    assert [path.stat().st_mode & 0o007 for path in files] == [0] * 4


def test_an_edited_table_is_kept(school):
    school.term()
    settle(school, "weight: 2", "weight: 1")
    assert "term-kept" not in school.term()
    school.write({"grades/term.csv": "Mine"})
    assert "term-kept-1.csv" in school.term()
    assert (school.root / "grades" / "term-kept-1.csv").read_text() == "Mine"


def test_work_that_is_not_on_the_roster_may_be_from_anyone_who_has_none(school):
    school.write({"x/zed.py": CORRECT})
    school.grade("x")
    assert school.totals() == {"a": 100, "b": 43, "c": None, "zed": None}
    school.write({"roster.csv": "student,dropped\na,\nb,no\nc,\nzed,yes\n"})
    assert school.totals() == {"a": 100, "b": 43, "c": 0}


def test_a_student_who_is_surely_not_on_the_roster_holds_nobody(tmp_path):
    school = School(tmp_path / "course")
    school.settle(f"assignments:\n  {FIRST}: {{column: Homework 1}}")
    school.write({"old.csv": canvas_export([ANA, DI]), "new.csv": canvas_export([ANA, BO, DI])})
    school.write({"submissions.zip": canvas_download({ANA: CORRECT, BO: FLIPPED})})
    school.roster("old.csv")
    school.grade("submissions.zip", book="new.csv")
    assert school.totals() == {"501": 100, "505": 0, "503": 86}


def test_work_from_someone_who_left_holds_nobody_who_has_another_number(tmp_path):
    school = School(tmp_path / "course")
    school.write({"d.zip": moodle_download({ANA: 1, BO: 2}, {ANA: CORRECT, BO: CORRECT})})
    school.write({"w.csv": moodle_worksheet({ANA: 1, DI: 3}, {ANA: "2025-03-01"})})
    school.grade("d.zip", book="w.csv")
    assert school.totals() == {ANA.email: 100, DI.email: 0, "2": None}


def test_one_gradebook_ties_the_ids_for_every_assignment(tmp_path):
    school = School(tmp_path / "course", (FIRST, SHAPES))
    settle(school, "column: Homework 1")
    school.write({"roster.csv": f"student,email\ns1,{ANA.email}\ns2,{DI.email}\n"})
    school.write({"export.csv": canvas_export([ANA, DI])})
    school.write({"submissions.zip": canvas_download({ANA: FLIPPED})})
    school.grade("submissions.zip", book="export.csv")
    school.write({"submissions.zip": canvas_download({ANA: RIGHT_2, BO: RIGHT_2})})
    school.grade("submissions.zip", id=SHAPES)
    assert school.totals() == {"s1": 93, "s2": 0, "503": None}  # 503 may have joined late


def test_work_that_the_worksheet_shows_is_not_missing(tmp_path):
    school, numbers = School(tmp_path / "course"), {ANA: 1, BO: 2, DI: 3, OTHER_ANA: 4}
    times = dict.fromkeys([ANA, BO, DI], "2025-03-01")
    school.write({"d.zip": moodle_download(numbers, {ANA: CORRECT, DI: CORRECT})})
    school.write({"w.csv": moodle_worksheet(numbers, times)})
    assert "download the submissions again: 2 (Bo Müller)" in school.grade("d.zip", book="w.csv")
    school.grade(marks="3,submission,remove,")
    assert list(school.totals().values()) == [100, None, 0, 0]


def test_an_extension_that_is_now_for_nobody_stops_the_totals(school):
    settle(school, "due: 2025-03-01, late_penalty: 50%")
    school.write({"c.py": CORRECT, "more.csv": "student,days\nc@x.org,9\n"})
    school.write({"roster.csv": "student,email\na,\nb,\nc,c@x.org\n"})
    school.grade("c.py", at="2025-03-05 09:00", extensions="more.csv")
    assert school.totals()["c"] == 50
    school.write({"roster.csv": "student,email\na,\nb,\nc,new@x.org\n"})
    assert "for nobody in the class" in refusal(school.term)


@pytest.mark.slow
def test_nbgraders_commands_follow_the_settings_and_the_roster(tmp_path):
    school = School(tmp_path / "course")
    settings = "due: 2025-03-01 17:00 UTC, late_penalty: 10%/day, attempts: best"
    school.settle(f"assignments:\n  {FIRST}: {{{settings}}}")
    school.write({"roster.csv": "student,login,extra_days\ns1,ana,1\ns2,bo,\ns3,cy,\n"})

    def collect(student, code, day):
        files = {f"{FIRST}.py": code, "timestamp.txt": f"2025-03-0{day} 09:00:00 UTC"}
        write_files(school.root / "submitted" / student / FIRST, files)

    for code, day in ((FLIPPED, 1), (CORRECT, 3)):
        collect("ana", code, day)
        collect("bo", code, day)
        run("nbgrader", "autograde", FIRST, cwd=school.root)
    school.write({"s2.py": FLIPPED + "# By email."})
    school.grade("s2.py", book="gradebook.db", at="2025-03-04 09:00 UTC")
    with gradebook(school.root) as book:
        entries = book.find_assignment(FIRST).submissions
        scores = {each.student_id: each.score - each.late_submission_penalty for each in entries}
    assert scores == {"ana": 90, "bo": 86}
    shutil.rmtree(school.root / "grades")
    assert school.totals() == {"s1": 90, "s2": 86, "s3": 0}
    collect("cy", CORRECT + "# Not graded yet.", 1)
    assert school.totals()["s3"] is None


def test_without_a_roster_moodles_students_are_known_by_their_emails(tmp_path):
    school = School(tmp_path / "course", (FIRST, SHAPES))
    weeks = {FIRST: ({ANA: CORRECT, OTHER_ANA: FLIPPED}, 1), SHAPES: ({OTHER_ANA: RIGHT_2}, -1)}
    for name, (work, order) in weeks.items():
        numbers = dict(zip([ANA, OTHER_ANA][::order], (1, 2))) | {DI: 3}
        school.write({"d.zip": moodle_download(numbers, work)})
        school.write({f"{name}.csv": moodle_worksheet(numbers, {})})
        school.grade("d.zip", id=name)
    assert "not clear whose this work is" in school.term()
    assert set(school.totals().values()) == {None}
    for name in weeks:
        school.grade(id=name, book=f"{name}.csv")
    assert school.totals() == {ANA.email: 50, OTHER_ANA.email: 93, DI.email: 0}


def test_without_a_roster_canvas_gives_the_class_and_who_is_excused(tmp_path):
    school = School(tmp_path / "course", (FIRST, SHAPES))
    settle(school, "column: Homework 1")
    school.write({"export.csv": canvas_export([ANA, BO, DI], {BO: "EX"})})
    school.write({"submissions.zip": canvas_download({ANA: FLIPPED})})
    school.grade("submissions.zip", book="export.csv")
    school.write({"submissions.zip": canvas_download({ANA: RIGHT_2, BO: RIGHT_2})})
    school.grade("submissions.zip", id=SHAPES)
    assert school.totals() == {"501": 93, "503": 100, "505": 0}


def rows_with(grades, mistakes=None):
    """`grades` has each student's score in three assignments, and None for missing work."""
    parts = [Part(name, name, AssignmentSettings(), None) for name in "xyz"]
    rows = [TermRow(student, "") for student in grades]
    for row in rows:
        for part, score in zip(parts, grades[row.student]):
            made = dict.fromkeys((mistakes or {}).get((row.student, part.id), ()), "Title")
            grade = (
                None if score is None else TermGrade(row.student, score, 100, False, (), made, "")
            )
            row.cells[part.id] = TermCell(part, "graded" if grade else "missing", grade)
    return parts, rows


def test_a_hard_assignment_puts_nobody_behind():
    grades = {f"usual {n}": (95, 95, 60) for n in range(5)}
    grades |= {"fell": (95, 95, 30), "gone": (95, 95, None), "back": (None, 95, 95)}
    behind = falling_behind(*rows_with(grades | {"low": (45, 45, 45)}))
    assert [(each.row.student, *each.reasons) for each in behind] == [
        ("low", "Has under 50% so far."),
        ("gone", "Handed in nothing for z."),
        ("fell", "Has 30% in z, after a mean of 95% in the work handed in before."),
    ]


def test_a_mistake_stays_only_if_the_same_student_makes_it_again():
    made = {("a", "x"): ["flip", "crop"], ("a", "z"): ["flip"], ("b", "y"): ["flip", "crop"]}
    _, rows = rows_with(dict.fromkeys("ab", (80, 80, 80)), made)
    [mistake] = lasting_mistakes(rows)
    assert mistake.counts == {"x": 1, "y": 1, "z": 1} and mistake.again == [(rows[0], ["x", "z"])]


@pytest.mark.slow
def test_the_page_can_be_searched_and_leads_to_the_work(school):
    school.term()
    with chromium() as browser, visit(browser, (school.root / "grades/term.html").as_uri()) as page:

        def found(words):
            page.fill("#search", words)
            return page.locator("#students tbody th [dir]").all_inner_texts()

        assert found("") == ["<i>Al", "Bo Slater", "Cy"]
        assert found("late") == [] and found("missing") == found("behind") == ["Bo Slater", "Cy"]
        page.click("#students >> text=86")
        assert page.inner_text("h1") == "Bo Slater" and "86 / 100" in page.inner_text("#score")
