"""Filling in the gradebooks that Canvas, Moodle and Blackboard export."""

import codecs
import csv
import io
import re
from datetime import datetime

import pytest

from convgrader.errors import UsageError
from convgrader.holds import Hold
from convgrader.intake.submission import Submission
from convgrader.platforms.common.local_times import parse_local_time
from convgrader.platforms.registry import open_gradebook
from convgrader.wording import message, say
from support.course import assignment
from support.results import row

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (501),HW 1: The Sliding Window (502),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
"A, Stüdent",1001,00123,sa,Section 1,9.50,,95.00
"B, Student",1002,1001,sb,Section 1,8.00,EX,80.00
"C, Student",1003,00125,sc,Section 2,7.25,3.00,72.50
"D, Student",1004,00126,sd,Section 2,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 1001,Student A,a@example.org,Submitted,,20.00,Yes,"Monday, 5 October 2026, 11:59 PM",-,
Participant 1002,Student B,b@example.org,Submitted,4.00,20.00,No,some day,-,"Good,
but brief"
Participant 1003,Student C,c@example.org,Submitted - Extension granted until: 9 October 2026 \
5:00 PM,,20.00,Yes,"Tuesday, 6 October 2026, 12:05 AM",-,
Participant 1004,Student D,d@example.org,No submission,,20.00,Yes,-,-,
"""
GERMAN_MOODLE = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Status des Bewertungsworkflows,\
Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in1001,Student A,Abgegeben,Gruppe 1,,"20,00",,Ja,"Montag, 5. Oktober 2026, 23:59",-
Teilnehmer/in1003,Student C,Abgegeben,Gruppe 2,,"20,00",,Ja,"Dienstag, 6. Oktober 2026, 00:05",-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 20 Score] |9000",\
"Homework [Total Pts: 20 Score] |9001"
"A","Student","1001","77","","Needs Grading"
"C","Student","1003","78","","Exempt"
"""
BRIGHTSPACE = """\
Username,Last Name,First Name,Homework Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
#1001,A,Student,,#
#1003,C,Student,,#
"""
ROWS = [row("1001", score=87.5), row("1003", score=50)]


@pytest.fixture
def load(tmp_path):
    def load(content, column=None):
        path = tmp_path / "gradebook.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_gradebook(path, assignment(), column)

    return load


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def grades(filled, separator=","):
    header, *records = cells(filled.content.decode("utf-8-sig"), separator)
    return [record[header.index(filled.column)] for record in records]


def ids(filled):
    return [record[1] for record in cells(filled.content.decode())[1:]]


def with_semicolons(text):
    resaved = io.StringIO()
    records = [[re.sub(r"(\d)\.(\d)", r"\1,\2", cell) for cell in each] for each in cells(text)]
    csv.writer(resaved, delimiter=";").writerows(records)
    return resaved.getvalue()


def test_canvas_gets_only_our_column_and_the_rows_that_we_graded(load):
    rows = [*ROWS, row("1002"), row("9999", name="Student X")]
    filled = load(CANVAS).filled(rows, entered={"1003": [3]})
    assert filled.content.decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 1: The Sliding Window (502)",
        '"A, Stüdent",1001,00123,sa,Section 1,17.50',
        '"C, Student",1003,00125,sc,Section 2,10.00',
    ]
    assert (filled.column, filled.maximum) == ("HW 1: The Sliding Window (502)", 20)
    assert filled.written == 2
    assert filled.warnings() == [
        "Graded, but not in the gradebook: 9999 (Student X)",
        "No submission, so no grade is entered: 1004 (D, Student)",
        "A different grade is replaced: 1003 (C, Student) from 3.00 to 10.00",
        "No grade is entered (the gradebook says EX): 1002 (B, Student)",
    ]


def test_a_fault_or_two_submissions_leave_the_cell_as_it_was(load):
    filled = load(CANVAS).filled(
        [row("1001"), row("1001"), row("1003", score=None, fault="Broke.")]
    )
    assert grades(filled) == []
    assert dict(filled.left_alone) == {
        "1001 (A, Stüdent)": "several submissions have this id",
        "1002 (B, Student)": "the gradebook says EX",
        "1003 (C, Student)": "the grader failed",
    }


def test_an_id_in_two_rows_is_given_to_neither(load):
    filled = load(CANVAS.replace("1004", "1001")).filled(ROWS[:1])
    assert filled.written == 0
    assert ("1001 (D, Student)", "several rows have this id") in filled.left_alone


def test_a_held_grade_leaves_the_cell_as_it_was(load):
    filled = load(CANVAS).filled([row("1004", score=0, held=[Hold("unreadable", "A PDF.")])])
    assert grades(filled) == [] and ("1004 (D, Student)", say("held.grade")) in filled.left_alone


def test_moodle_takes_no_backslash_for_an_escape(load):
    export = MOODLE.replace("but brief", 'but \\""brief\\"" \\')
    filled = load(export).filled(ROWS, feedback_on=lambda row: ['print("\\"a\\"")'])
    assert b'\\"' not in filled.content and grades(filled) == ["17.50", "4.00", "10.00", ""]


def test_an_export_that_excel_saved_in_a_code_page_goes_back_in_utf_8(load):
    assert load(CANVAS.encode("cp1252")).filled(ROWS) == load(CANVAS).filled(ROWS)


@pytest.mark.parametrize("students", [("SA", "sd"), ("00123", "126")])
def test_files_may_be_named_by_login_or_sis_id(load, students):
    filled = load(CANVAS).filled([row(student) for student in students])
    assert ids(filled) == ["1001", "1004"]


def test_one_column_of_ids_serves_the_whole_class(load):
    filled = load(CANVAS).filled([row("00125"), row("00126"), row("1001")], replace_grades=True)
    assert ids(filled) == ["1003", "1004"]


@pytest.mark.parametrize(
    ("maximum", "score", "grade"),
    [("1", 12.5, "0.13"), ('"1,000.00"', 87.5, "875.00"), ("6.66667", 100, "6.66")],
)
def test_scaling_rounds_half_up_but_never_past_the_maximum(load, maximum, score, grade):
    filled = load(CANVAS.replace("20.00", maximum)).filled([row("1001", score=score)])
    assert grades(filled) == [grade]


def test_a_translated_points_row_is_found_but_a_row_of_averages_is_not(load):
    assert load(CANVAS.replace("Points Possible", "Mögliche Punkte")).filled(ROWS).maximum == 20
    with pytest.raises(UsageError, match="has no Points Possible row"):
        load(re.sub(".*Possible.*\n", "", CANVAS) + "Average,,,,,8.25,3.00,82.50\n")


@pytest.mark.parametrize("column", ["Quiz (501)", "quiz"])
def test_the_column_can_be_named(load, column):
    assert grades(load(CANVAS, column).filled(ROWS, replace_grades=True)) == ["8.75", "5.00"]


@pytest.mark.parametrize("export", [CANVAS, MOODLE, GERMAN_MOODLE, BLACKBOARD, BRIGHTSPACE])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "Grades for week 1\n\n" + text,
        lambda text: "sep=,\n" + text + ",,,\n\n",
        lambda text: text + text.partition("\n")[0],
        lambda text: text.rstrip("\n"),
    ],
)
def test_what_a_spreadsheet_adds_is_dropped(load, export, resave):
    assert load(resave(export)).filled(ROWS) == load(export).filled(ROWS)


@pytest.mark.parametrize("export", [CANVAS, MOODLE])
def test_separator_decimal_mark_bom_and_line_ends_are_kept(load, export):
    filled = load(codecs.BOM_UTF8 + with_semicolons(export).encode()).filled(ROWS)
    expected = with_semicolons(load(export).filled(ROWS).content.decode())
    assert filled.content == codecs.BOM_UTF8 + expected.encode()


@pytest.mark.parametrize("export", [CANVAS, MOODLE, GERMAN_MOODLE, BLACKBOARD, BRIGHTSPACE])
def test_letter_case_does_not_matter(load, export):
    expected = load(export).filled(ROWS).content.decode().upper()
    assert load(export.upper()).filled(ROWS).content.decode() == expected


def test_moodle_changes_in_nothing_but_the_unlocked_grades(load):
    filled = load(MOODLE).filled([*ROWS, row("1002")])
    expected = MOODLE.replace("Submitted,,", "Submitted,17.50,").replace("PM,,", "PM,10.00,")
    assert filled.content.decode() == expected
    assert filled.left_alone == [("1002 (Student B)", "locked in Moodle")]
    assert filled.warned["gradebook.no-submission"] == ["1004 (Student D)"]


def test_moodle_in_another_language(load):
    filled = load(GERMAN_MOODLE).filled(ROWS)
    assert (filled.column, grades(filled)) == ("Bewertung", ["17,50", "10,00"])


def test_a_moodle_groups_id_is_not_taken_for_a_participants(load):
    filled = load(GERMAN_MOODLE).filled([row("1001", name="Gruppe 2")])
    assert grades(filled) == ["", ""]
    assert filled.left_alone == [("1001 (Gruppe 2)", say("held.group"))]


@pytest.mark.parametrize(
    ("answers", "entered", "is_warned"),
    [
        (("Нет", "Да"), ["", "10,00"], False),
        (("否", "否"), ["", ""], False),
        (("Níl", "Ja"), ["", "10,00"], False),
        (("Nein", "Tá"), ["", "10,00"], False),
        (("Níl", "Tá"), ["17,50", "10,00"], True),
    ],
)
def test_a_lock_in_any_language_is_read_or_asked_about(load, answers, entered, is_warned):
    book = load(GERMAN_MOODLE.replace(",Ja,", ",{},").format(*answers))
    assert (grades(book.filled(ROWS)), bool(book.layout.warnings())) == (entered, is_warned)


@pytest.mark.parametrize(
    "status", ["Entwurf (nicht abgegeben) - 2 Stunden zu spät -  - ", "草稿\uff08未提交\uff09"]
)
def test_a_draft_is_known_in_any_language(load, status):
    export = GERMAN_MOODLE.replace("Abgegeben", status, 1).replace("Gruppe 2", "Gruppe (B)")
    draft, other = load(export).with_times([Submission(each, ()) for each in ("1001", "1003")])
    assert "It is a draft" in str(draft.doubts[0].reason) and other.doubts == ()


def test_a_twelve_hour_clock_without_pm_has_two_readings(load):
    export = GERMAN_MOODLE.replace("23:59", "11:59 ").replace("00:05", "12:05 ")
    [work] = load(export).with_times([Submission("1003", ())])
    assert work.submitted == datetime(2026, 10, 6, 0, 5) and "12-hour clock" in str(
        work.doubts[0].reason
    )
    assert work.latest == datetime(2026, 10, 6, 12, 5)


@pytest.mark.parametrize("export", [CANVAS, MOODLE, BRIGHTSPACE])
def test_a_spreadsheets_unicode_text_goes_back_as_the_platform_takes_it(load, export):
    resaved = io.StringIO()
    csv.writer(resaved, delimiter="|", lineterminator="\n").writerows(cells(export))
    filled = load(resaved.getvalue().encode("utf-16")).filled(ROWS)
    assert filled.content == codecs.BOM_UTF8 + load(export).filled(ROWS).content


def test_a_worksheets_columns_may_be_in_any_order(load):
    export = MOODLE.replace("Email address", "Group").replace("Submitted,", "Draft (unsent),", 1)
    csv.writer(turned := io.StringIO()).writerows(each[::-1] for each in cells(export))
    works = [Submission(each, ()) for each in ("1001", "1002", "1003")]
    one, other = (
        (b.with_times(works), b.groups(works, ())) for b in map(load, [export, turned.getvalue()])
    )
    assert one == other and len(one[1]) == 4


def test_blackboard(load):
    assert grades(load(BLACKBOARD).filled(ROWS)) == ["17.50"]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_blackboard_without_quotes_and_with_the_grade_last(load, separator):
    header = ["Last Name", "Username", "01-sliding-window [Total Pts: 20 Score] |71"]
    text = f"{separator.join(header)}\n{separator.join(['A', '1001', ''])}\n"
    assert load(text).ids() == {"1001"}


def test_moodle_gives_times_and_doubts_what_it_cannot_settle(load):
    a, b, c, absent = load(MOODLE).with_times(
        [Submission(student, ()) for student in ("1001", "1002", "1003", "9999")]
    )
    assert (a.submitted, a.doubts) == (datetime(2026, 10, 5, 23, 59), ())
    assert b.submitted is None
    assert b.doubts == (Hold("time", message("hold.bad-time", "some day")),)
    assert c.submitted == datetime(2026, 10, 6, 0, 5)
    assert "Extension granted until: 9 October" in str(c.doubts[0].reason)
    assert absent == Submission("9999", ())


@pytest.mark.parametrize(
    "text",
    [
        "Monday, October 5, 2026, 9:07 PM",
        "Montag, 5. Oktober 2026, 21:07",
        "lundi 5 octobre 2026, 21:07",
        "lunes, 5 de octubre de 2026, 21:07",
        "segunda-feira, 5 de outubro de 2026 às 21:07",
        "ponedjeljak, 5. listopada 2026., 21:07",
        "Понедельник, 5 октября 2026, 21:07",
        "2026年 10月 5日(月曜日) 21:07",
        "2026-10-05 21:07:00",
        "maanantai, 5. lokakuuta 2026, 21.07",
        "2026年 10月 05日(Monday) 21:07",
        "2026年10月5日 Monday 21:07",
        "Monday, 5 October 2026, 9.07 PM",
        "Pazartesi, 5 Ekim 2026, 9:07 ÖS",
        "2026年10月5日 星期一 下午 9:07",
        "lunes, 5 de octubre de 2026, 9:07 p.\xa0m.",
        "Δευτέρα, 5 Οκτωβρίου 2026, 9:07 μ.μ.",
    ],
)
def test_moodle_times_in_many_languages(text, monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST")  # the machine's zone plays no part
    assert parse_local_time(text) == datetime(2026, 10, 5, 21, 7)


@pytest.mark.parametrize(
    "text",
    [
        "05/10/2026 21:07",
        "5 October 2026",
        "46300.88",
        "5.10.2026",
        "2026-10-05 21:07 IST",
        "วันจันทร์, 5 ตุลาคม 2569, 21:07",
        "13.10.26 21:07",
        "yesterday 21:07",
        "Senin, 5 Oktober 2026, 9:07 malam",
    ],
)
def test_a_doubtful_moodle_time_is_not_guessed(text):
    assert parse_local_time(text) is None


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("", None, "found no header row"),
        ("student,score\ns1,3\n", None, "expected one of these: .*Canvas's gradebook export"),
        (BLACKBOARD.replace("20 Score] |9001", "20 Percentage] |9001"), None, "as 'Percentage'"),
        (BLACKBOARD.replace("20 Score] |9001", "20 Letter] |9001"), None, "Display to Score"),
        (BRIGHTSPACE.replace(" <Numeric MaxPoints:20>", ""), None, "give the assignment points"),
        (BRIGHTSPACE.replace("Username", "Email"), None, "has no Username column"),
        (CANVAS.replace('"D, Student"', '"D, Student'), None, "line 7: a quotation mark"),
        (CANVAS.replace('"A, Stüdent"', "A, Stüdent"), None, "line 4: more cells"),
        (CANVAS.replace("1003", "1.23E+11"), None, "line 6: a spreadsheet has turned an id"),
        (CANVAS.replace("Sliding", "Other"), None, r"course.yaml, one of 'Quiz \(501\)', 'HW 1"),
        (CANVAS, "Final Score", "has no assignment called 'Final Score'"),
        (CANVAS.replace("20.00", "0.00"), None, "give the assignment points"),
        (CANVAS.replace("20.00", "1.000"), None, "two readings"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("20.00", "Pass"), None, "must be Point"),
        (MOODLE.replace("20.00", "10.00", 1), None, "differs between rows"),
        (MOODLE.replace("Last modified (grade)", "x"), None, "not a whole Moodle"),
        (MOODLE, "Status", "drop --column"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_gradebook_stops_with_its_cause(load, content, column, cause):
    with pytest.raises(UsageError, match=f"gradebook.csv: .*{cause}"):
        load(content, column)


def test_a_missing_gradebook_stops(tmp_path):
    with pytest.raises(UsageError, match=r"absent\.csv: No such file"):
        open_gradebook(tmp_path / "absent.csv", assignment(), None)
