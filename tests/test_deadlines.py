"""Due dates, late penalties and extensions."""

from datetime import datetime

import pytest

from convgrader.classroom.dates import parse_time
from convgrader.classroom.deadlines import load_deadlines
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission


def handed_in(time=None, student="s1", **fields):
    return Submission(student, (), submitted=time and datetime.fromisoformat(time), **fields)


def penalty(deadlines, submission):
    lateness = deadlines.lateness(submission)
    return lateness and lateness.penalty


@pytest.fixture
def extensions(tmp_path):
    def write(text):
        path = tmp_path / "extensions.csv"
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("2026-03-04", "2026-03-04T23:59:00"),
        ("2026-03-04 00:00", "2026-03-04T00:00:00"),
        ("4 March 2026 5pm", "2026-03-04T17:00:00"),
        ("31/03/2026", "2026-03-31T23:59:00"),
        ("3/31/2026 17:00", "2026-03-31T17:00:00"),
        ("2026-03-04T17:00Z", "2026-03-04T17:00:00+00:00"),
        ("2026-03-04 17:00-05:00", "2026-03-04T17:00:00-05:00"),
        ("2026-03-04 17:00 UTC+2", "2026-03-04T17:00:00+02:00"),
        ("2026-03-04 UTC", "2026-03-04T23:59:00+00:00"),
        ("2026-07-04 Europe/Paris", "2026-07-04T23:59:00+02:00"),
    ],
)
def test_ways_to_write_a_due_date(text, meaning):
    assert parse_time(text).isoformat() == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2026", "ambiguous; write it as 2026-01-02 or 2026-02-01"),
        ("March 4", "four-digit year"),
        ("", "four-digit year"),
        ("March 2026", "not a whole date"),
        ("2026-02-30", "not a date"),
        ("2026-13-01", "not a date"),
        ("2026-03-04 -05:00", "an offset but no time"),
        ("2026-03-04 17:00 CST", "several time zones"),
        ("2026-03-04 Europe/Nowhere", "not a time zone"),
    ],
)
def test_a_doubtful_due_date_stops_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=f"^--due: .*{cause}"):
        load_deadlines(text, None, None)


@pytest.mark.parametrize("text", ["10", "0.1/day", "101%", "-5%", "10%/week"])
def test_a_doubtful_penalty_stops(text):
    with pytest.raises(UsageError, match=r"^--late-penalty: .*10%/day"):
        load_deadlines("2026-03-04", text, None)


@pytest.mark.parametrize(
    ("policy", "time", "lost"),
    [
        ("10%/day", "2026-03-04 23:59:59", None),
        ("10%/day", "2026-03-05 00:00:00", 0.1),
        ("10%/day", "2026-03-05 23:59:59", 0.1),
        ("10%/day", "2026-03-07 00:00:00", 0.3),
        ("10%/day", "2026-04-30 00:00:00", 1),
        ("2,5 % per hour", "2026-03-05 01:30:00", 0.05),
        ("50%", "2026-03-20 00:00:00", 0.5),
        ("100%", "2026-03-05 00:00:00", 1),
        (None, "2026-03-05 00:00:00", 0),
    ],
)
def test_every_period_begun_is_charged(policy, time, lost):
    assert penalty(load_deadlines("2026-03-04", policy, None), handed_in(time)) == lost


def test_a_utc_time_is_compared_in_the_due_dates_zone():
    deadlines = load_deadlines("2026-03-04 America/New_York", "10%/day", None)
    assert deadlines.lateness(handed_in("2026-03-05 04:59Z")) is None
    assert deadlines.lateness(handed_in("2026-03-06 07:00Z")).reason == (
        "Handed in 1 day 2 hours 1 minute after the due date, 2026-03-04 23:59 EST. "
        "20% of the score is deducted."
    )


def test_a_day_of_25_hours_is_one_day():
    deadlines = load_deadlines("2026-10-24 Europe/Paris", "10%/day", None)
    assert penalty(deadlines, handed_in("2026-10-25 23:30+01:00")) == 0.1


def test_a_utc_time_needs_a_zone_on_the_due_date():
    deadlines = load_deadlines("2026-03-04", None, None)
    with pytest.raises(UsageError, match="2026-03-04 23:59 UTC"):
        deadlines.warnings([handed_in("2026-03-01 10:00Z")])


def test_a_time_without_a_zone_takes_the_due_dates_and_says_so():
    deadlines = load_deadlines("2026-03-04 Asia/Tokyo", "50%", None)
    submission = handed_in("2026-03-04 23:00")
    assert deadlines.lateness(submission) is None
    assert deadlines.warnings([submission]) == [
        "The submission time names no time zone, so it is read as the due date's: s1"
    ]


def test_canvas_late_marks_are_charged_only_what_is_certain(extensions):
    deadlines = load_deadlines(None, "10%/day", extensions("student,days\ns2,1\n"))
    class_ = [
        handed_in(student="s1", marked_late=True),
        handed_in(student="s2", marked_late=True),
        handed_in(student="s3"),
    ]
    assert [penalty(deadlines, each) for each in class_] == [0.1, 0, None]
    assert deadlines.warnings(class_) == [
        "Marked late with no time, so charged for one day only: s1",
        "Marked late with no time to compare with the extension, so not charged: s2",
        "No submission time and no late mark, so counted as on time: s3",
    ]


def test_without_options_a_late_mark_is_only_recorded():
    deadlines = load_deadlines(None, None, None)
    class_ = [handed_in(marked_late=True), handed_in(), handed_in("2026-03-05 10:00Z")]
    assert [penalty(deadlines, each) for each in class_] == [0, None, None]
    assert deadlines.warnings(class_) == []


def test_a_penalty_without_a_due_date_is_pointed_out():
    assert load_deadlines(None, "50%", None).warnings([handed_in("2026-03-05 10:00")]) == [
        "No --due was given, so counted as on time: s1"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "student,due,days\n00123,2026-03-06,\nS2,,1\n",
        "student,extension\n00123,6 March 2026\ns2,1 day\n",
        '\ufeffExtensions;;\r\n;;\r\nStudent ID;Extra days;Why\r\n123;2,0;"a; b"\r\ns2;1\r\n;;\r\n',
    ],
)
def test_extensions_move_one_students_due_date(extensions, text):
    deadlines = load_deadlines("2026-03-04 Europe/Paris", "10%/day", extensions(text))
    class_ = [handed_in("2026-03-06 22:59Z", student) for student in ("00123", "s2", "s3")]
    assert [penalty(deadlines, each) for each in class_] == [None, 0.1, 0.2]
    assert deadlines.warnings(class_) == []


def test_an_extension_that_fits_nobody_or_several_is_pointed_out(extensions):
    deadlines = load_deadlines("2026-03-04", None, extensions("student,days\nsx,1\nsa,1\n"))
    assert deadlines.warnings([handed_in("2026-03-01", student) for student in ("sa", "SA")]) == [
        "An extension matches no submission: sx",
        "One extension applies to several ids: SA, sa",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s1,2\n", "found no header row"),
        ("student,days\ns1,\n", "line 2: needs a student, and either"),
        ("student,due,days\ns1,2026-03-06,2\n", "line 2: needs a student, and either"),
        ("student,days\ns1,-1\n", "line 2: '-1' is neither"),
        ("student,days\ns1,1,5\n", "line 2: more cells than the header"),
        ("student,due\n\ns1,05/04/2026\n", "line 3: '05/04/2026' is ambiguous"),
        ("student,due\ns1,2025-03-06\n", "line 2: '2025-03-06' is before the class's due date"),
        ("student,due\ns1,2026-03-06 UTC\n", "line 2: .* --due needs one too"),
        ("student,days\ns1,1\ns1,2\n", "line 3: 's1' already has a different extension"),
    ],
)
def test_a_doubtful_extension_stops_with_its_line(extensions, text, cause):
    with pytest.raises(UsageError, match=f"extensions.csv: {cause}"):
        load_deadlines("2026-03-04", None, extensions(text))
