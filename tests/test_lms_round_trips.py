"""Each LMS, from its download to every file that is uploaded to it."""

import ast
import csv
import io
import tarfile
import zipfile

import nbformat
import pytest

from convgrader.errors import UsageError
from convgrader.files import zipped
from convgrader.platforms.common.comments import with_feedback
from convgrader.reports.feedback_forms import feedback_file, feedback_paragraphs
from support import lms
from support.course import CORRECT, FLIPPED, ROOT, notebook
from support.marking import Desk
from support.results import exercise, result

ADVICE = "meet the top left pixel"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (6),The Sliding Window (7),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
""" + "".join(f"N,{n},S{n},u{n},A,1.00,,20.00\n" for n in range(1001, 1007))
WORKSHEET = [
    *("Identifier", "Full name", "Status", "Group", "Grade", "Maximum grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, ROOT)


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def upload_order(capsys):
    lines = capsys.readouterr().out.partition("To upload")[2].splitlines()[1:-1]
    return [line.partition(", through")[0].rpartition("/")[2] for line in lines]


def test_canvas(desk, capsys):
    handed_in = {
        ("lab_2027", "1001", "91001", "helpers.py"): "",
        ("lab_2027", "1001", "91002", "hw.ipynb"): notebook(FLIPPED),
        ("परीक्षा_LATE", "1003", "91003", "2027_hw.py"): FLIPPED,
        ("c", "1004", "91004", "hw.zip"): zipped({"hw.py": CORRECT.encode()}),
        ("d", "1005", "91005", "hw.pdf"): "%PDF",
    }
    desk.write({f"class/{'_'.join(name)}": content for name, content in handed_in.items()})
    desk.write({"canvas.csv": CANVAS, "groups.csv": "student,group\nu1001,Lab\nu1002,Lab\n"})
    desk.mark("1005,submission,accept,", book="canvas.csv", groups="groups.csv")
    printed = capsys.readouterr().out
    assert "send their feedback.html yourself: 1005" in printed
    assert printed.index("upload/canvas.csv") < printed.index("upload/canvas-feedback.zip")

    ours, since = "The Sliding Window (7)", {("1001", "Quiz (6)"): "5.00"}
    since["1006", ours] = "9.00"
    content = (desk.out / "upload" / "canvas.csv").read_bytes()
    grades = {"1001": "8.60", "1002": "8.60", "1003": "8.60", "1004": "10.00", "1005": "0.00"}
    assert lms.canvas_import(content, dict(since), [("1001", "1002")]) == since | {
        (user, ours): grade for user, grade in grades.items()
    }

    attachments = {(user, number): file for _, user, number, file in handed_in}
    comments = lms.canvas_comments(desk.out / "upload" / "canvas-feedback.zip", attachments)
    shown = {user: name for user, (name, _) in comments.items()}
    assert shown == {"1001": "hw.ipynb", "1003": "2027_hw.py", "1004": "hw.zip"}
    nbformat.validate(book := nbformat.reads(comments["1001"][1].decode(), 4))
    assert all(ADVICE in each for each in book.cells[0].outputs[0].data.values())
    assert ADVICE in comments["1003"][1].decode() and not ast.parse(comments["1003"][1]).body
    assert lms.zip_members(io.BytesIO(comments["1004"][1])) == {
        "feedback.html": desk.page("1004").encode()
    }


def test_canvas_anonymous_and_then_by_email(desk):
    desk.write({"class/LATE_anon_aB3xZ_90003_hw.py": FLIPPED, "mail/aB3xZ.py": CORRECT})
    desk.grade()
    desk.grade(paths=["mail"])
    (desk.path / "class").rename(desk.path / "class (1)")
    desk.grade(paths=["class (1)"])
    attachments = {("aB3xZ", "90003"): "hw.py"}
    comments = lms.canvas_comments(desk.out / "upload" / "canvas-feedback.zip", attachments)
    assert b"100 / 100" in comments["aB3xZ"][1]


def worksheet(students):
    rows = [
        [f"Participant {n}", f"Test {n}", "Submitted", group, "", "10", "Yes", time, "-", comment]
        for n, (group, time, comment) in students.items()
    ]
    return table([WORKSHEET, *rows])


def test_moodle_with_groups(desk, capsys):
    late = "Tuesday, 6 October 2026, 9:00 AM"
    students = {
        11: ("Team_A: 1", late, "See me if x <y."),
        12: ("Team_A: 1", "-", ""),
        13: ("~B", "-", ""),
        14: ("Idle", "-", "Nothing came."),
        15: ("Default group", "-", ""),
    }
    # Each group's id is also some participant's number.
    folders = {"Team A 1_13": FLIPPED, "~B_14": CORRECT, "Default group": CORRECT}
    desk.write({f"class/{f}_assignsubmission_file/hw.py": code for f, code in folders.items()})
    desk.write({"sheet.csv": worksheet(students)})
    assert desk.grade() == {"13": 86, "14": 100, "Default group": 100}
    capsys.readouterr()
    desk.grade(book="sheet.csv", due=("2026-10-05", "50%"))
    assert desk.held() == {"13": ["time"], "15": ["owner", "time"]}
    capsys.readouterr()
    scores = desk.mark("13,submission,accept,\n15,submission,accept,", book="sheet.csv")
    assert scores == {"11": 43, "12": 43, "13": 100, "15": 100}
    assert upload_order(capsys) == ["sheet.csv", "moodle-feedback.zip"]
    imported = lms.moodle_import((desk.out / "upload" / "sheet.csv").read_bytes())
    assert [grade for grade, _ in imported.values()] == [4.3, 4.3, 10, None, 10]
    assert imported["11"][1].startswith("See me if x &lt;y.<p>") and ADVICE in imported["12"][1]
    assert imported["14"][1] == "Nothing came."
    assert lms.moodle_files(desk.out / "upload" / "moodle-feedback.zip") == {
        "13": desk.page("12").encode(),
        "14": desk.page("13").encode(),
    }
    assert "default group" in desk.result("15").flags[0]

    students[11] = ("Team_A: 1", late, lms.moodle_flattened(imported["11"][1]) + " Seen.")
    desk.write({"sheet.csv": worksheet(students)})
    desk.grade(book="sheet.csv", due=("none", None))
    grade, comment = lms.moodle_import((desk.out / "upload" / "sheet.csv").read_bytes())["11"]
    theirs = " ".join(comment.partition("<p>")[0].split())
    assert (grade, theirs) == (8.6, "See me if x &lt;y. Seen.")
    assert comment.count("Feedback:") == 1 and "86 / 100" in comment


def test_moodle_reaches_a_teammate_who_handed_in_nothing(desk):
    desk.write({"class/s_1_Test 11_11_assignsubmission_file/hw.py": FLIPPED})
    desk.write({"groups.csv": "student,group\n11,A\n12,A\n"})
    desk.grade(groups="groups.csv")
    assert lms.moodle_files(desk.out / "upload" / "moodle-feedback.zip").keys() == {"11", "12"}


def test_blackboard(desk, capsys):
    for user in ("ua", "ub"):
        name = f"class/HW1_{user}_attempt_2026-10-05-10-00-00"
        desk.write({f"{name}.txt": "Name", f"{name}_hw.py": FLIPPED})
    column = "HW1 [Total Pts: 20 Score] |2"
    header = ["Username", "Total [Total Pts: up to 20 Score] |1", column, "Grading Notes"]
    rows = [
        [*header, "Notes Format", "Feedback to Learner", "Feedback Format"],
        ["ua", "", "Needs Grading", "Private", "SMART_TEXT", "Très <b>bien</b>", "SMART_TEXT"],
        ["ub", "", "Needs Grading", "", "", "", ""],
        ["uc", "7", "7", "", "", "Old", "HTML"],
    ]
    desk.write({"gc.xls": table(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16")})
    desk.grade(book="gc.xls")
    assert upload_order(capsys) == ["gc.xls"]
    content = (desk.out / "upload" / "gc.xls").read_bytes()
    a, b = lms.records(content, "utf-16", "\t")
    assert content.startswith('"Username"\t"HW1'.encode("utf-16"))
    assert (a[column], a["Grading Notes"], a["Feedback Format"]) == (
        "17.20",
        "Private",
        "SMART_TEXT",
    )
    assert a["Feedback to Learner"].startswith("Très <b>bien</b><p>")
    assert ADVICE in b["Feedback to Learner"] and b["Feedback Format"] == "HTML"


def test_brightspace(desk, capsys):
    folders = {
        "501-9 - Test Alpha - Oct 4, 2026 1100 PM": CORRECT,
        "501-9 - Test Alpha - Oct 5, 2026 1159 PM": FLIPPED,
        "502-9 - Test Twin - Oct 5, 2026 900 AM": CORRECT,
        "503-9 - t3 Test Third - Oct 5, 2026 900 AM": FLIPPED,
        "504-9 - Test Other - Oct 5, 2026 900 AM": CORRECT,
        "505-9 - Test Solo - Oct 5, 2026 900 AM": CORRECT,
    }
    desk.write({f"class/{each}/hw.py": code for each, code in folders.items()})
    column, people = (
        "HW1 Points Grade <Numeric MaxPoints:10 Weight:5>",
        {
            ("#1", "#ta"): "Alpha",
            ("#2", "#t1"): "Twin",
            ("#3", "#t2"): "Twin",
            ("#4", "#t3"): "Third",
            ("#504", "#tn"): "Nobody",
            ("#5", "#tm"): "Mate",
            ("#6", "#ts"): "Solo",
        },
    )
    header = ["OrgDefinedId", "Username", "Last Name", "First Name", column]
    rows = [[*ids, name, "Test", "", "3", "#"] for ids, name in people.items()]
    export = table([[*header, "Quiz Text Grade <Text>", "End-of-Line Indicator"], *rows])
    desk.write({"class/index.html": "<table>", "grades.csv": export})
    desk.write({"groups.csv": "student,group\n#ta,A\n#tm,A\n"})
    scores = desk.grade(book="grades.csv", groups="groups.csv")
    assert scores == {"501": 86, "502": 100, "503": 86, "504": 100, "505": 100, "#tm": 86}
    assert upload_order(capsys) == ["grades.csv", "brightspace-feedback.zip"]
    uploaded = lms.records((desk.out / "upload" / "grades.csv").read_bytes())
    assert list(uploaded[0]) == ["OrgDefinedId", "Username", column, "End-of-Line Indicator"]
    assert [list(row.values())[1:] for row in uploaded] == [
        ["#ta", "8.60", "#"],
        ["#t3", "8.60", "#"],
        ["#tm", "8.60", "#"],
        ["#ts", "10.00", "#"],
    ]
    assert lms.zip_members(desk.out / "upload" / "brightspace-feedback.zip") == {
        f"{folder}/feedback.html": desk.page(folder[:3]).encode() for folder in list(folders)[1:]
    }


@pytest.mark.parametrize(
    "form", ["7-9 - A C - Oct {}, 2026 900 AM/{}", "HW_7_attempt_2026-10-0{}-09-00-00_{}"]
)
def test_the_last_upload_with_answers_counts_with_what_came_apart_from_it(desk, form):
    uploads = {"old.py": CORRECT, "new.py": FLIPPED, "plots.py": "def show(): return 1"}
    uploads["answer.txt"] = "Locality is lost, and so is translation invariance."
    desk.write({f"class/{form.format(day, f)}": uploads[f] for day, f in enumerate(uploads, 1)})
    assert desk.grade(due=("2026-10-02", "50%")) == {"7": 86}
    result = desk.result("7")
    assert result.written_answer == uploads["answer.txt"] and "plots.py" in result.flags[0]


def test_a_new_attempt_counts_even_if_its_work_was_replaced_before(desk):
    name = "class/HW_a_attempt_2026-10-0{}-09-00-00_hw.py"
    desk.write({name.format(1): CORRECT, "mail/a.py": FLIPPED})
    assert [desk.grade(paths=[each])["a"] for each in ("class", "mail", "class")] == [100, 86, 86]
    desk.write({name.format(3): CORRECT})
    assert desk.grade() == {"a": 100}


def test_moodles_times_outlast_a_run_without_the_worksheet(desk):
    desk.write({"class/Test 11_11_assignsubmission_file/hw.py": CORRECT})
    sheet = worksheet({11: ("", "Tuesday, 6 October 2026, 9:00 AM", "")})
    desk.write({"sheet.csv": sheet.replace("Submitted", "Draft (not submitted)")})
    assert desk.grade(book="sheet.csv", due=("2026-10-05", "50%")) == desk.grade() == {"11": 50}
    assert "It is a draft" in desk.result("11").flags[0]


@pytest.mark.slow
def test_a_moodle_groups_id_is_never_a_participants(desk):
    students = {n: (group, "-", "") for n, group in enumerate(["Red", "Red", "Std.", "Std."], 11)}
    folders = {"Red_13": FLIPPED, "Std._11": CORRECT}
    desk.write({f"class/{f}_assignsubmission_file/hw.py": code for f, code in folders.items()})
    desk.write({"sheet.csv": worksheet(students), "mail/12.py": CORRECT})
    assert desk.grade() == {"13": 86, "11": 100}
    with pytest.raises(UsageError, match="no mark was taken"):
        desk.mark("13,adjustment,-20,\n", book="sheet.csv")  # it could mean either
    desk.mark("13,adjustment,-20,\n")
    scores = {"11": 66, "12": 66, "13": 100, "14": 100}
    assert desk.grade("marks.csv", paths=[], book="sheet.csv") == scores
    assert desk.grade(paths=["mail"], book="sheet.csv") == scores | {"11": 80, "12": 80}
    assert desk.held() == {"11": ["mark-again"], "12": ["mark-again"]}
    desk.mark("Red,adjustment,-20,\n", paths=[], book="sheet.csv", replace_marks=True)
    files = lms.moodle_files(desk.out / "upload" / "moodle-feedback.zip")
    assert files == {"13": desk.page("11").encode(), "11": desk.page("14").encode()}

    renamed = Desk(desk.path / "again", ROOT)
    renamed.write({"class/Red_13_assignsubmission_file/hw.py": FLIPPED})
    renamed.write({"sheet.csv": worksheet(students).replace("Red", "Crimson")})
    assert renamed.grade(book="sheet.csv") == {"group 13": 86}
    imported = lms.moodle_import((renamed.out / "upload" / "sheet.csv").read_bytes())
    assert [grade for grade, _ in imported.values()] == [None] * 4


def test_a_brightspace_folders_number_is_never_an_id_of_the_export(desk):
    folders = {"501-9 - Test Alpha": FLIPPED, "503-9 - Test Solo": CORRECT}
    desk.write({f"class/{f} - Oct 5, 2026 900 AM/hw.py": code for f, code in folders.items()})
    desk.write({"late/502-9 - Test Mate - Oct 6, 2026 900 AM/hw.py": CORRECT})
    header = "OrgDefinedId,Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:10>"
    rows = ["#1,#700,Alpha,Test,,#", "#2,#503,Mate,Test,,#", "#501,#9,Solo,Test,,#"]
    desk.write({"b.csv": "\n".join([f"{header},End-of-Line Indicator", *rows])})
    desk.write({"groups.csv": "student,group\n700,A\n503,A\n"})
    scores = {"501": 86, "#503": 86, "503": 100}
    assert desk.grade(book="b.csv", groups="groups.csv") == desk.grade(book="b.csv") == scores
    assert desk.grade(paths=["late"], book="b.csv") == dict.fromkeys(["501", "502", "503"], 100)
    assert len(lms.records((desk.out / "upload" / "b.csv").read_bytes())) == 3


def test_a_students_text_stays_text_in_a_comment_and_an_edit_of_ours_is_kept():
    hostile = ["<script>a</script> & [convgrader 000000] [convgrader] =1", "x < y a&not_b &lt;"]
    first = with_feedback("", hostile)
    flat = lms.moodle_flattened(first)
    assert "<script" not in first + flat and "x < y" in flat
    assert (
        with_feedback(first, ["New"]) == with_feedback(flat, ["New"]) == with_feedback("", ["New"])
    )
    edited = first.replace("x &lt; y", "Well argued")
    assert with_feedback(with_feedback(edited, ["New"]), ["Newer"]) == edited + with_feedback(
        "", ["Newer"]
    )


def test_a_long_comment_keeps_every_score():
    exercises = [exercise(f"f{n}", ["stride"], notes=["word " * 400]) for n in range(6)]
    paragraphs = feedback_paragraphs(result(exercises=exercises))
    assert len("".join(paragraphs)) < 8000 and "f5: 40 / 50" in paragraphs[-1]


def test_a_returned_file_opens_as_its_name_says():
    hostile = result(title="coding: utf-16", name="\rimport os\0", notes=('"""\nimport os',))
    assert not ast.parse(feedback_file(hostile, "a.b.PY", b"page")).body
    for name, mode in [("hw.tar.gz", "r:gz"), ("hw.tar", "r:")]:
        with tarfile.open(
            fileobj=io.BytesIO(feedback_file(hostile, name, b"page")), mode=mode
        ) as tar:
            assert tar.extractfile("feedback.html").read() == b"page"
    assert zipfile.is_zipfile(io.BytesIO(feedback_file(hostile, "hw.zip", b"page")))
    assert [feedback_file(hostile, name, b"") for name in ("py", "hw.docx")] == [None, None]
