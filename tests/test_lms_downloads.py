"""Telling a class's download from other folders, and whose each file is."""

from datetime import datetime
from pathlib import Path

import pytest

from convgrader.intake.folders import Download
from convgrader.intake.submission import Location
from convgrader.platforms.registry import all_platforms
from support.course import FIRST

ZIP = Path("download.zip")
UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
CANVAS = ["astudent_1001_90001_hw.ipynb", "bstudent_LATE_1002_90002_hw (1).ipynb"]
MOODLE = [
    "Student A_1001_assignsubmission_file/hw.ipynb",
    "Student B_1002_assignsubmission_file/hw.ipynb",
]
BLACKBOARD = [
    "HW 1_1001_attempt_2026-03-30-10-00-00_hw.ipynb",
    "HW 1_1002_attempt_2026-03-30-11-00-00_hw.ipynb",
]


def read_download(path, names, known_ids=()):
    download = Download(path, FIRST, known_ids)
    download.names, download.text_of = names, lambda member: ""
    ranked = sorted(all_platforms(), key=lambda platform: platform.rank)
    found = next(filter(None, (platform.recognise(download) for platform in ranked)), None)
    return found and found.submissions


def by_student(names, path=ZIP):
    return {submission.student: submission for submission in read_download(path, names)}


def files(submission):
    return sorted(location.name for location in submission.locations)


def test_canvas_gives_ids_lateness_and_the_students_own_file_names():
    found = by_student(CANVAS)
    assert found["1002"].locations == (Location(ZIP, "hw (1).ipynb", CANVAS[1]),)
    assert [(each.name, each.marked_late) for each in found.values()] == [
        ("astudent", False),
        ("bstudent", True),
    ]


def test_an_unpacked_download_points_at_its_files(tmp_path):
    assert by_student(CANVAS, tmp_path)["1001"].locations == (
        Location(tmp_path / CANVAS[0], "hw.ipynb"),
    )


@pytest.mark.parametrize(
    ("member", "student", "file", "late"),
    [
        ("cstudent_1003_90003_01_sliding_2026_10.py", "1003", "01_sliding_2026_10.py", False),
        ("team_2_1003_90003_hw.py", "1003", "hw.py", False),
        ("team_2_LATE_1003_90003_hw.py", "1003", "hw.py", True),
        ("cétudiant_7_90003_1_hw.py", "7", "1_hw.py", False),
        ("学生_1003_90003_hw.py", "1003", "hw.py", False),
        ("LATE_anon_aB3xZ_90003_hw.py", "aB3xZ", "hw.py", True),
        ("परीक्षा_1003_90003_hw.py", "1003", "hw.py", False),
        ("te\u0308st_LATE_1003_90003_hw.py", "1003", "hw.py", True),
        ("_1003_90003_hw.py", "1003", "hw.py", False),
        ("lab_2027_1003_90003_hw.py", "1003", "hw.py", False),
        ("lab_2027_1003_90003_2027_hw.py", "1003", "2027_hw.py", False),
        ("lab_2027_1003_text.html", "1003", "text.html", False),
        ("cstudent_1003_text.html", "1003", "text.html", False),
        ("cstudent_LATE_1003_link.html", "1003", "link.html", True),
    ],
)
def test_canvas_name_forms(member, student, file, late):
    submission = by_student([*CANVAS, member])[student]
    assert (files(submission), submission.marked_late, submission.doubts) == ([file], late, ())


@pytest.mark.parametrize(
    ("known", "student", "is_flagged"),
    [(["90500"], "90500", False), (["1003"], "1003", False), ([], "90500", True)],
)
def test_a_canvas_name_with_two_readings_is_settled_by_the_gradebook(known, student, is_flagged):
    found = read_download(ZIP, [*CANVAS, "lab_1003_90500_90600_hw.py"], known)[-1]
    assert (found.student, bool(found.doubts)) == (student, is_flagged)


@pytest.mark.parametrize(
    ("member", "name", "time"),
    [
        ("7-9 - A-B C - Oct 5, 2026 905 AM/hw.py", "A-B C", datetime(2026, 10, 5, 9, 5)),
        ("7-9 - C A 101- Oct 5, 2026 1205 AM - hw.py", "C A 101", datetime(2026, 10, 5, 0, 5)),
        ("7-9 - T 1 - A C - 5 oct. 2026 2359/hw.py", "T 1 - A C", datetime(2026, 10, 5, 23, 59)),
        ("7-9 - A C - Oct 5, 2026 1159 p.m./hw.py", "A C", datetime(2026, 10, 5, 23, 59)),
    ],
)
def test_brightspace_name_forms(member, name, time):
    [found] = read_download(ZIP, ["index.html", member])
    assert (found.student, found.name, found.submitted, files(found)) == (
        "7",
        name,
        time,
        ["hw.py"],
    )


@pytest.mark.parametrize(
    ("uploaded", "restored"),
    [
        (["helpers-1.py", "hw-1.ipynb"], ["helpers.py", "hw-1.ipynb"]),
        ([f"helpers-{UUID}.py", f"hw-{UUID}.ipynb"], ["helpers.py", "hw.ipynb"]),
        (["helpers-1.py", "helpers.py"], ["helpers-1.py", "helpers.py"]),
        (["location-1.py", "location-2.py"], ["location-1.py", "location-2.py"]),
        (["hw-1.py", "report.pdf"], ["hw-1.py", "report.pdf"]),
        (["helpers.py", "my-hw-1.py"], ["helpers.py", "my-hw-1.py"]),
    ],
)
def test_canvas_renaming_is_undone_where_an_import_needs_it(uploaded, restored):
    members = [f"cstudent_1003_9100{i}_{name}" for i, name in enumerate(uploaded)]
    assert files(by_student(CANVAS + members)["1003"]) == restored


def test_a_canvas_download_of_one_student_is_known_by_its_name():
    assert list(by_student(CANVAS[:1], Path("submissions (2).zip"))) == ["1001"]


@pytest.mark.parametrize(
    ("member", "file"),
    [
        ("Student C_77_assignsubmission_file/code/hw_1.py", "code/hw_1.py"),
        ("Student C_77_assignsubmission_file_/hw.py", "hw.py"),
        ("Student C_77_assignsubmission_file_hw_2_final.py", "hw_2_final.py"),
        ("Student C_77_assignsubmission_onlinetext/onlinetext.html", "onlinetext.html"),
    ],
)
def test_moodle_name_forms(member, file):
    submission = by_student([member])["77"]
    assert files(submission) == [file]
    assert (submission.name, submission.lms_prefix) == ("Student C", "Student C_77")


def test_moodle_with_a_username_before_the_name():
    submission = by_student(["s_12_Student C_77_assignsubmission_file/hw.py"])["77"]
    assert (submission.name, submission.lms_prefix) == ("Student C", "s_12_Student C_77")


def test_blackboard_keeps_the_latest_attempt_without_its_description():
    found = by_student(
        [
            "HW_1_a_student_attempt_2026-03-30-10-00-00.txt",
            "HW_1_a_student_attempt_2026-03-30-10-00-00_old.py",
            "HW_1_a_student_attempt_2026-03-31-09-08-07.txt",
            "HW_1_a_student_attempt_2026-03-31-09-08-07_new.py",
            "HW_1_a_student_attempt_2026-03-31-09-08-07_notes.txt",
            "HW_1_sb_attempt_2026-03-30-10-00-00_hw.py",
        ]
    )
    assert list(found) == ["a_student", "sb"]
    assert files(found["a_student"]) == ["new.py", "notes.txt"]
    assert found["a_student"].submitted == datetime(2026, 3, 31, 9, 8, 7)


def test_blackboard_usernames_that_all_begin_alike():
    names = [f"HW1_s_{n}_attempt_2026-03-30-10-00-00_hw.py" for n in (1, 2)]
    download = Path("gradebook_CS1_HW1_2026-04-01-10-00-00.zip")
    assert list(by_student(names, download)) == ["s_1", "s_2"]


def test_a_blackboard_username_is_settled_by_the_known_ones():
    [found] = read_download(ZIP, ["HW 1_r_roe_attempt_2026-03-30-10-00-00_hw.py"], ["roe", "r_roe"])
    assert found.student == "r_roe"


@pytest.mark.parametrize("download", [CANVAS, MOODLE, BLACKBOARD])
@pytest.mark.parametrize("wrapping", ["", "week 1/"])
def test_strays_are_flagged_submissions_of_their_own(download, wrapping):
    names = [wrapping + name for name in [*download, "by email/a.py", "by email/data/b.txt"]]
    found = by_student([*names, "notes.txt"])
    assert {student: files(each) for student, each in found.items() if each.doubts} == {
        "by email": ["a.py", "data/b.txt"],
        "notes": ["notes.txt"],
    }
    assert [student for student, each in found.items() if not each.doubts] == ["1001", "1002"]


@pytest.mark.parametrize(
    "names",
    [
        [],
        ["ana.py", "ana_2024_01.ipynb", "s2.zip"],
        ["sa_2024_01_15_hw.py", "sb_2024_10_16_hw.py"],
        ["sa_20241015_1230_hw.py", "sb_20241016_1745_hw.py"],
        ["sa_123456_2026_hw.py", "sb_123457_2026_hw.py"],
        ["sa_123456_231_hw.py", "sb_123457_231_hw.py"],
        ["Sa_123456_9001_hw.py", "Sb_123457_9002_hw.py"],
        ["hw.ipynb", "cat_128_256_a.png", "dog_256_512_b.png"],
        ["hw/hw.ipynb", "hw/conv_128_256_test.py", "hw/conv_256_512_test.py"],
        ["astudent_1001_90001_hw.ipynb"],
        ["sa.py", "sb.py", "sc_1003_90003_hw.py", "sd_1004_90004_hw.py"],
        ["sa/astudent_1001_90001_hw.py", "sb/bstudent_1002_90002_hw.py"],
    ],
)
def test_other_folders_are_not_downloads(names):
    assert read_download(ZIP, names) is None
