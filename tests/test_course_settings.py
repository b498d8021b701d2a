"""What `course.yaml` says of an assignment is enough to grade it."""

import pytest

from convgrader.classroom.course_settings import course_deadlines
from convgrader.course.layout import Course
from support.course import CORRECT, FIRST, FLIPPED, convgrader
from support.marking import answering, refusal
from support.school import ANA, BO, School, canvas_download, moodle_download, moodle_worksheet

TWO_DAYS_LATE = "2025-03-03 09:00"


@pytest.fixture
def school(tmp_path):
    return School(tmp_path / "course")


def settle(school, settings):
    school.settle(f"assignments:\n  {FIRST}: {settings}")


@pytest.mark.parametrize(
    "due, read",
    [
        ("2025-03-01", "2025-03-01 23:59"),
        ("2025-03-01 17:00", "2025-03-01 17:00"),
        ("2025-03-01 17:00:00", "2025-03-01 17:00"),
        ("2025-03-01T17:00:00-05:00", "2025-03-01 17:00 UTC-05:00"),
        ("1 March 2025 5 pm Europe/Paris", "2025-03-01 17:00 CET"),
    ],
)
def test_a_due_date_is_read_as_it_was_typed(school, due, read):
    settle(school, f"\n    due: {due}")
    assert str(course_deadlines(Course(school.root), FIRST)) == read


@pytest.mark.parametrize(
    "settings, cause",
    [
        ("{due: 01/02/2025}", f"course.yaml: {FIRST}: due: '01/02/2025' is ambiguous"),
        ("{due: 2025-02-30}", "is not a date"),
        ("{due: 2025-03-01, late_penalty: 10}", "late_penalty: '10' is not a share"),
        ("{late-penalty: 10%}", "did you mean late_penalty?"),
        ("{}\nexcused: [1003]", "excused: this key belongs at another level"),
        ("{attempts: first}", "'latest' or 'best'"),
        ("{weight: -1}", "weight"),
        ("{}\n  01-sliding: {weight: 1}", "there is no assignment '01-sliding'"),
    ],
)
def test_a_bad_setting_stops_the_run_before_anything_is_stored(school, settings, cause):
    settle(school, settings)
    school.write({"a.py": CORRECT})
    assert cause in refusal(lambda: school.grade("a.py"))
    assert not (school.root / "grades").exists()


def test_what_was_said_last_counts(school):
    school.write({"a.py": CORRECT})
    settle(school, "{due: 2025-03-01 17:00, late_penalty: 10%/day}")
    assert "from course.yaml: 2025-03-01 17:00, 10%/day" in school.grade("a.py", at=TWO_DAYS_LATE)
    assert school.scores() == {"a": 80}
    school.grade(due=("2025-03-02 17:00", None))
    assert "differs from course.yaml" in school.grade() and school.scores() == {"a": 90}
    settle(school, "{due: 2025-03-01 17:00, late_penalty: 25%/day}")
    school.grade()
    assert school.scores() == {"a": 75}
    settle(school, "{due: 2025-02-28 17:00, late_penalty: 25%/day}")
    school.grade()
    assert school.scores() == {"a": 25}
    settle(school, "")
    school.grade()
    assert school.scores() == {"a": 100} and not school.result("a").late


def test_the_courses_own_penalty_is_for_assignments_with_a_due_date(school):
    def deadlines(settings):
        school.settle(f"late_penalty: 5%\nassignments:\n  {FIRST}: {settings}")
        return str(course_deadlines(Course(school.root), FIRST))

    assert deadlines("{weight: 20%}") == ""
    assert deadlines("{due: 2025-03-01}") == "2025-03-01 23:59, 5%"
    assert deadlines("{due: 2025-03-01, late_penalty: 0%}") == "2025-03-01 23:59, 0%"


def test_the_courses_own_penalty_goes_with_a_due_date_from_an_option(school):
    school.settle("late_penalty: 10%/day")
    school.write({"a.py": CORRECT})
    school.grade("a.py", at=TWO_DAYS_LATE)
    assert school.scores() == {"a": 100}
    school.grade(due=("2025-03-01 17:00", None))
    assert school.scores() == {"a": 80}


def test_an_id_keeps_its_zeros(school):
    settle(school, "{excused: [0010, 7, a@b.org]}")
    assert Course(school.root).settings_for(FIRST).excused == ["0010", "7", "a@b.org"]


def test_a_column_is_not_asked_of_moodle(school):
    settle(school, "{column: Homework 1}")
    school.write({"d.zip": moodle_download({BO: 7}, {BO: FLIPPED})})
    school.write({"w.csv": moodle_worksheet({BO: 7}, {BO: TWO_DAYS_LATE})})
    assert "entered: 1" in school.grade("d.zip", book="w.csv")


def test_each_run_ends_with_what_to_do_next(tmp_path, monkeypatch):
    school = School(tmp_path / "course", question_points=10)
    monkeypatch.chdir(school.root)
    again = f"convgrader grade {FIRST} --course ."

    def advice(*paths, **options):
        return school.grade(*paths, **options).splitlines()[-1]

    school.write({"a.py": answering("Why."), "submissions.zip": canvas_download({ANA: CORRECT})})
    assert advice("a.py").endswith(f"run: {again} --marks grades/{FIRST}/marking.xlsx")
    assert advice(marks="a,question,5,").startswith("Next: send each student")
    assert advice("submissions.zip").endswith(f"FILE in: {again} --gradebook FILE")

    settle(school, "{due: 2025-03-01, late_penalty: 5%}")
    school.write({"d.zip": moodle_download({BO: 7}, {BO: CORRECT})})
    said = advice("d.zip", out=school.root / "other results")
    assert "Moodle's grading worksheet" in said and "--out 'other results' --gradebook" in said


@pytest.mark.slow
def test_the_demo_grades_its_samples_without_the_classs_deadline_and_roster(school):
    settle(school, "{due: 2025-03-01, late_penalty: 5%}")
    school.write({"roster.csv": "student,name\nloops,Ana Silva\n"})
    convgrader("demo", cwd=school.root)
    rows = school.table(f"demo-output/{FIRST}/grades/grades.csv")
    assert rows["loops"]["score"] == "100" and not any(
        r["held"] or r["name"] for r in rows.values()
    )
