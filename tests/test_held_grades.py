"""A grade that is in doubt is in no upload, and staff are told how to release it."""

import io
import tarfile
import zipfile

import pytest

from convgrader.files import zipped
from support import lms
from support.course import CORRECT, FLIPPED, ROOT, UNCONFINED, edit, notebook
from support.forked import forked
from support.marking import Desk, course_with_a_question, fill_in, refusal, sheet_rows

CANVAS = {"class/a_LATE_1001_9001_hw.py": CORRECT, "class/b_1002_9002_hw.py": CORRECT}
BOTH = ["1001", "1002"]


@pytest.fixture
def desk(tmp_path):
    """Its Canvas column is out of 110, so 100 points are uploaded as 110."""
    return Desk(tmp_path, ROOT)


@pytest.mark.parametrize(
    "name, content, advice",
    [
        ("hw.rar", b"Rar!\x1a\x07", "unpack it"),
        ("hw.7z", b"7z\xbc\xaf", "unpack it"),
        ("hw.ipynb", '{"cells": [', "cut short"),
        ("hw.pdf", "%PDF", "PDF export"),
        ("hw.zip", zipped({"a.rar": b"Rar!"}), "unpack it"),
    ],
)
def test_an_unreadable_file_is_held_until_a_readable_one_comes(desk, capsys, name, content, advice):
    desk.write({f"class/a_LATE_1001_9001_{name}": content, "class/b_1002_9002_hw.py": CORRECT})
    assert desk.upload(students=BOTH) == {"1002": 110}
    assert list(lms.zip_members(desk.out / "upload" / "canvas-feedback.zip")) == [
        "feedback_1002_9002_hw.py"
    ]
    for text in (capsys.readouterr().out, (desk.out / "index.html").read_text()):
        assert advice in text and "To release it" in text
    desk.write({"mail/1001.py": FLIPPED})
    assert desk.upload(paths=["mail", "class"], students=BOTH) == {"1001": 94.6, "1002": 110}


def test_staff_accept_a_zero_in_the_sheet_and_a_bonus_for_all_does_not(desk):
    desk.write({"class/a.rar": b"Rar!"})
    desk.mark("a,adjustment,2,\na,corr1d,15,")
    assert desk.held() == {"a": ["unreadable"]}
    assert sheet_rows(desk.out / "marking.xlsx")[0]["item"] == "submission"
    fill_in(
        desk.out / "marking.xlsx", desk.path / "s.xlsx", {"a": ("Accept", "")}, item="submission"
    )
    assert desk.upload("s.xlsx", students="a") == {"a": 18.7}
    desk.write({"class/a.rar": b"Rar!?"})
    assert desk.upload("s.xlsx", students="a") == {}


def test_answers_that_may_have_been_missed_hold_a_grade_that_is_not_full(desk):
    desk.write({"class/a/hw.py": FLIPPED, "class/a/new.rar": b"Rar!"})
    desk.write({"class/b/hw.ipynb": notebook(FLIPPED), "class/b/hw.py": CORRECT})
    desk.write({"class/c/hw.ipynb": notebook(), "class/c/old.py": FLIPPED})
    assert desk.upload(students="abc") == {"c": 110}
    assert desk.held() == {"a": ["grading"], "b": ["grading"]}


@pytest.mark.parametrize(
    "old, new, is_held",
    [
        ("\n    return y", "\n        return y", True),
        ("'a b'", "'ab'", True),
        ("import math", "import cmath as math", True),
        ("y = 0\n", "y=0  # to begin with\n", False),
        ("    ", "  ", False),
    ],
)
def test_an_override_waits_for_any_change_that_python_could_see(desk, old, new, is_held):
    code = "import math\ndef corr1d(x, k):\n    y = 0\n    for _ in 'a b':\n"
    desk.write({"class/a.py": (code := f"{code}        y += x * math.pi\n    return y\n")})
    desk.mark("a,corr1d,10,")
    desk.write({"class/a.py": code.replace(old, new)})
    assert desk.upload(students="a") == ({} if is_held else {"a": 11})


@pytest.mark.parametrize("answer", ["", "See my PDF."])
def test_a_mark_waits_when_a_pdf_is_replaced_by_one_of_the_same_size(tmp_path, answer):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    desk.write(
        {"class/a/hw.py": f"{CORRECT}WRITTEN_ANSWER = {answer!r}", "class/a/a.pdf": "%PDF 1"}
    )
    desk.mark("a,question,9,")
    assert desk.upload(students="a") == {"a": 109}
    desk.write({"class/a/a.pdf": "%PDF 2"})
    assert desk.upload(students="a") == {}


@pytest.mark.parametrize("emailed, grade", [(CORRECT, 55), (FLIPPED, 47.3)], ids=["same", "new"])
def test_a_late_student_stays_late_by_email(desk, emailed, grade):
    desk.write(CANVAS | {"mail/1001.py": emailed})
    desk.grade(due=("2027-03-01", "50%"))
    assert desk.upload(paths=["mail/1001.py"], students=BOTH) == {"1001": grade, "1002": 110}
    assert desk.upload(students=BOTH)["1001"] == grade
    desk.grade(paths=["mail/1001.py"], submitted_at="2027-03-01 12:00")
    assert desk.upload(students=BOTH)["1001"] == 2 * grade


def test_a_file_without_a_time_is_held_under_a_penalty_until_it_has_one(desk):
    desk.write(CANVAS | {"mail/1002.py": FLIPPED})
    desk.grade(due=("2027-03-01", "10%/day"))
    assert desk.upload(paths=["mail"], students=BOTH) == {}
    desk.grade(paths=["mail"], submitted_at="2027-03-02 09:00")
    desk.mark("1001,submission,2027-03-04 09:00,")
    assert desk.upload(students=BOTH) == {"1001": 77, "1002": 85.14}
    assert "no file without a time" in refusal(lambda: desk.grade(submitted_at="2027-03-02"))


def test_an_older_canvas_download_does_not_replace_a_newer_one(desk):
    desk.write(CANVAS | {"old/a_1001_8001_hw.py": FLIPPED, "old/b_1002_9002_hw.py": CORRECT})
    assert desk.grade() == desk.grade(paths=["old"]) == {"1001": 100, "1002": 100}


@pytest.mark.parametrize("with_the_gradebook", [False, True])
def test_a_files_name_never_costs_a_classmate_their_grade(desk, with_the_gradebook):
    desk.write(CANVAS | {"class/a_LATE_1001_9003_notes_1002_91999_hw.ipynb": "{}"})
    book = desk.export(dict.fromkeys(BOTH, "")) if with_the_gradebook else None
    assert desk.grade(book=book) == {"1001": 100, "1002": 100}
    assert desk.result("1002").lms_files == ("1002_9002_hw.py",) and "1002" not in desk.held()


def test_a_file_that_could_be_either_students_holds_both(desk):
    desk.write({"class/a_1001_9001_x_1002_9002_hw.py": FLIPPED, "class/c_1003_9003_hw.py": CORRECT})
    desk.write({"class/d_1004_9004_hw.py": CORRECT})
    assert desk.upload(students=[*BOTH, "1003"]) == {"1003": 110}


def test_an_extension_for_nobody_stops_an_upload_that_charges_someone(desk):
    desk.write({"class/HW_a_attempt_2027-03-02-10-00-00_hw.py": CORRECT})
    desk.write({"more.csv": "student,days\naa,2\n"})
    desk.grade(due=("2027-03-01", "50%"), extensions="more.csv")
    assert "for nobody in the class" in refusal(lambda: desk.upload(students="ab"))
    edit(desk.path / "more.csv", "aa", "A")
    assert desk.upload(students="ab", extensions="more.csv") == {"a": 110}


def test_an_extension_may_use_another_id_of_the_gradebook(desk):
    export = "Student,ID,SIS User ID,SIS Login ID,Section,01-sliding-window (1)\n"
    export += "Points Possible,,,,,100\nA,1001,,ana,S,\n"
    desk.write({"class/1001.py": CORRECT, "b.csv": export, "more.csv": "student,days\nana,2\n"})
    options = {"due": ("2027-03-01", "50%"), "submitted_at": "2027-03-02", "extensions": "more.csv"}
    assert desk.grade(book="b.csv", **options) == desk.grade() == {"1001": 100}


@pytest.mark.slow
def test_moodle_holds_a_draft_and_work_that_is_newer_than_the_download(desk):
    def worksheet(status, day):
        head = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
        head += "Last modified (submission),Last modified (grade)\n"
        row = f'Participant 11,A,{status},,100,Yes,"{day} October 2026, 9:00 AM",-\n'
        desk.write({"w.csv": head + row})
        desk.grade(book="w.csv")
        return lms.records((desk.out / "upload" / "w.csv").read_bytes())[0]["Grade"]

    desk.write({(name := "class/A_11_assignsubmission_file/hw.py"): FLIPPED})
    assert [worksheet("Draft (not submitted)", 4), worksheet("Submitted", 5)] == ["", "86.00"]
    assert worksheet("Submitted", 6) == "" and desk.held() == {"11": ["choice"]}
    desk.write({name: CORRECT})
    assert worksheet("Submitted", 6) == "100.00"
    desk.write({name: FLIPPED + "\n"})
    desk.grade(book="w.csv", due=("2026-10-07", "10%"))
    assert "only the earlier work's time is known" in str(desk.result("11").held[0].reason)
    assert desk.mark("11,submission,accept,") == {"11": 86}
    assert desk.result("11").held == desk.result("11").flags == ()


def test_what_a_student_typed_into_blackboard_is_no_blank(tmp_path):
    desk = Desk(tmp_path, course_with_a_question(tmp_path / "course"))
    nothing = "There is no student submission text data for this assignment."
    for user, typed in {"a": "A ramp.", "b": nothing}.items():
        name = f"class/HW_{user}_attempt_2027-03-02-10-00-00"
        comments = "There are no student comments for this assignment."
        description = f"Submission Field:\n{typed}\n\nComments:\n{comments}\n"
        desk.write({f"{name}_hw.py": CORRECT, f"{name}.txt": description})
    assert desk.upload(students="ab") == {"b": 100}


@pytest.mark.parametrize("suffix", ["xz", "bz2"])
def test_every_tar_archive_is_graded(desk, suffix):
    packed, member = io.BytesIO(), tarfile.TarInfo("hw/a.py")
    member.size = len(FLIPPED)
    with tarfile.open(fileobj=packed, mode=f"w:{suffix}") as archive:
        archive.addfile(member, io.BytesIO(FLIPPED.encode()))
    desk.write({f"class/a.tar.{suffix}": packed.getvalue()})
    assert desk.grade() == {"a": 86}


@pytest.mark.parametrize(
    "module, encoding", [("工具", "gbk"), ("funções", "cp850"), ("工具", "utf-8")]
)
def test_a_helper_is_found_whatever_encoding_its_name_has_in_a_zip(desk, module, encoding):
    name = f"{module}.py".encode(encoding)
    answers = f"{CORRECT}\nfrom {module} import helper\ndef corr1d(x, k): return helper(x, k)"
    stand_in = "h" * len(name)
    packed = zipped({"hw.py": answers.encode(), stand_in: f"{CORRECT}\nhelper = corr1d".encode()})
    desk.write({"class/a.zip": packed.replace(stand_in.encode(), name)})
    assert not zipfile.ZipFile(desk.path / "class/a.zip").infolist()[0].flag_bits & 0x800
    assert desk.grade() == {"a": 100}


@pytest.mark.parametrize("form", ["hw1/Test_{}/hw.py", "{}.py"])
def test_a_class_in_one_zip_is_refused_with_advice(desk, form):
    desk.write({"hw1.zip": zipped({form.format(n): CORRECT.encode() for n in (1, 10, 11)})})
    assert "Unpack it" in refusal(lambda: desk.grade(paths=["hw1.zip"]))
    assert not desk.out.exists()


def test_one_students_copies_are_no_class(desk):
    names = "hw.py", "hw (1).py", "hw_final.py", "old/hw.py"
    desk.write({"a.zip": zipped(dict.fromkeys(names, CORRECT.encode()))})
    assert desk.grade(paths=["a.zip"]) == {"a": 100}


@pytest.mark.slow
def test_junit_says_that_a_held_grade_is_not_final(desk):
    desk.write({"class/a.rar": b"Rar!", "class/b.py": CORRECT})
    options = "--out", "out", "--junit", "j.xml", "--course", ROOT, *UNCONFINED
    forked("convgrader", "grade", desk.id, "class", *options, cwd=desk.path)
    report = (desk.path / "j.xml").read_text()
    assert '"a: 0 / 100 so far; the grade is held"' in report and '"b: 100 / 100"' in report
