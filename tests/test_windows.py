"""Students and staff on Windows, with piped output, in folders with awkward names."""

import json
import shutil
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from convgrader.release.build import build_release
from convgrader.upgrade.releases import Release, installed_release, record_base
from convgrader.wording import say
from support import lms, school
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    assignment,
    convgrader,
    copy_course,
    edit,
    released,
    scores_in,
    write_files,
)
from support.marking import HEADER, answering, course_with_a_question, fill_in
from support.upgrading import contents
from support.windows import needs_wine, on_windows, running_windows

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("windows"), needs_wine]

AWKWARD = "Zoë's 作业 (1)"
ESCAPED_SIGMA = "\\u03a3"
IMPORTS = "import sys\nsys.path.insert(0, 'selfcheck.pyz')\nfrom selfcheck import *\n"
FLIPS_AND_PRINTS = """
def corr1d(x, k):
    print("Σ")
    return np.array([x[i : i + len(k)] @ k[::-1] for i in range(len(x) - len(k) + 1)])  # 卷积
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with running_windows(tmp_path_factory.mktemp("windows")) as windows:
        yield windows


@pytest.fixture
def folder(tmp_path):
    (tmp_path / AWKWARD).mkdir()
    return tmp_path / AWKWARD


@pytest.fixture
def script(folder):
    """Writes the released script with these answers and last lines, as Notepad would save it."""
    shutil.copytree(released().parent, folder, dirs_exist_ok=True)

    def script(answers, *last_lines):
        start, main, end = (
            released(suffix=".py").read_text().partition('if __name__ == "__main__":')
        )
        if last_lines:
            end = end.partition("check(corr1d)")[0] + "\n    ".join(last_lines)
        text = f"{start}{CORRECT}{answers}\n{main}{end}\n"
        (folder / f"{FIRST}.py").write_text(text, "utf-8-sig", newline="\r\n")
        return f"{FIRST}.py"

    return script


def test_the_script_gives_feedback_that_its_pipe_cannot_encode(windows, folder, script):
    name = script(FLIPS_AND_PRINTS, "check(corr1d)", "check(corr2d)")
    printed = windows.python(name, cwd=folder)
    assert "The kernel is flipped" in printed and f"| {ESCAPED_SIGMA}\n" in printed
    assert "corr2d: 25 / 25, correct" in printed


def test_practice_sets_a_problem_that_its_pipe_cannot_encode(windows, folder, course):
    edit(course / "solutions" / FIRST / "by_hand.py", "over the image", "over the Σ")
    release = build_release(assignment(FIRST, course), folder)
    write_files(release, {"mine.py": f"{IMPORTS}practice('corr2d', explain=True)\n"})
    assert f"over the {ESCAPED_SIGMA}" in windows.python("mine.py", cwd=release)


def test_pytest_keeps_the_lines_of_feedback_that_it_cannot_encode(windows, folder, script):
    script("def corr1d(x, k):\n    raise ValueError('Σ')\n")
    printed = windows.python("-m", "pytest", "-k", "corr1d or corr2d", cwd=folder, expect=1)
    assert "corr2d: 25 / 25\n" in printed and ESCAPED_SIGMA in printed
    assert "\\n" not in printed.partition("FAILURES")[2]


def test_an_answer_may_use_what_grading_allows_however_it_is_spelt(windows, folder, script):
    answer = r"""
import os, tempfile
from unittest import mock

def dense_weights(height, width, channels, units):
    for name in (os.devnull, "NUL", "nul:", r"\\.\NUL", "//./nul", "/dev/null"):
        open(name, "w").close()
    here = os.getcwd()
    for path in (here.swapcase(), here.replace("\\", "/"), tempfile.gettempdir()):
        open(os.path.join(path, "notes.txt"), "w").close()
        os.remove(os.path.join(path, "NOTES.TXT"))
    open(np.__file__.swapcase()).close()
    return height * width * channels * units
"""
    (temporary := folder / "Temp é 临时").mkdir()
    use_it = f"tempfile.tempdir = {on_windows(temporary).swapcase()!r}"
    printed = windows.python(script(answer, use_it, "check(dense_weights)"), cwd=folder)
    assert "dense_weights: 12 / 12, correct" in printed
    assert not any(temporary.iterdir())


def test_the_self_check_stops_what_grading_would(windows, folder, script):
    answers = f"""
import os

def corr1d(x, k):
    return np.correlate(x, k)

def corr2d(x, k):
    return corr2d(x, k)

def edge_kernel(direction):
    open({on_windows(folder / "kernel.txt")!r}, "w")

def dense_weights(height, width, channels, units):
    os.startfile("notes.txt")

def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    os._exit(7)
"""
    printed = windows.python(script(answers, "check()"), cwd=folder)
    assert "calls `numpy.correlate`" in printed and "RecursionError" in printed
    assert "outside the answer's folder" in printed and not (folder / "kernel.txt").exists()
    assert say("refused.process").rstrip(".") in printed and "exit code 7" in printed


def test_an_endless_loop_is_stopped(windows, folder, script):
    answer = """
def edge_kernel(direction):
    while direction == "vertical":
        pass
    return np.array([[1.0], [-1.0]])
"""
    printed = windows.python(script(answer, "check(edge_kernel)", "check(corr1d)"), cwd=folder)
    assert say("stop.time") in " ".join(printed.split()) and "corr1d: 15 / 15" in printed


@pytest.fixture(scope="module")
def staff(windows, tmp_path_factory):
    """Runs a command of the project's wheel on Windows, and gives what it printed."""
    site = tmp_path_factory.mktemp("site")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(site), versions=["standard"])
    shutil.unpack_archive(wheel, site, "zip")

    def staff(*arguments, start=("-m", "convgrader"), **options):
        return windows.python(*start, *arguments, PYTHONPATH=on_windows(site), **options)

    return staff


def test_staff_make_a_course_and_what_students_and_platforms_need(staff, folder):
    staff("init", "course", cwd=folder)
    course = folder / "course"
    staff("new", "07-mine", cwd=course)
    assert "FAIL" not in staff("audit", "07-mine", "--seeds", "1", cwd=course)
    staff("release", "07-mine", cwd=course)
    staff("starter", "07-mine", folder / "starter", cwd=course)
    staff("workflows", cwd=course)
    staff("gradescope", "07-mine", cwd=course)

    def with_unix_line_ends(root):
        return {name: each.replace(b"\r\n", b"\n") for name, each in contents(root).items()}

    from_windows = with_unix_line_ends(course / "release" / "07-mine")
    convgrader("release", "07-mine", cwd=course)
    assert from_windows == with_unix_line_ends(course / "release" / "07-mine")
    assert from_windows.items() < with_unix_line_ends(folder / "starter").items()
    with zipfile.ZipFile(course / "07-mine-gradescope.zip") as archive:
        assert "\\" not in "".join(archive.namelist())
        assert b"\r" not in archive.read("run_autograder") + archive.read("setup.sh")
    assert b"\r" not in (course / ".gitlab-ci.yml").read_bytes()
    assert any(course.glob("grader/convgrader-*.whl"))


def test_staff_upgrade_a_course(staff, folder):
    course, new = Course(copy_course(folder, ids=[])), installed_release()
    add_assignment(course, "07-mine")  # which is quicker to audit than a shipped one
    config, gone = "nbgrader_config.py", "solutions/shared/gone/old.py"
    record_base(course, Release("0.2.5", {**new.files, config: b"# Old\n", gone: b"pass\n"}))
    write_files(folder, {config: "# Old\r\n", gone: "pass\r\n"})
    assert say("upgrade.done") in staff("upgrade", "--seeds", "1", cwd=folder)
    assert (folder / config).read_bytes() == new.files[config].replace(b"\n", b"\r\n")
    assert not (folder / gone).parent.exists()


def test_the_demo_runs(staff, folder):
    printed = staff("demo", cwd=copy_course(folder))
    assert "The kernel is flipped" in printed
    scores = scores_in(folder / "demo-output" / FIRST / "grades")
    assert (scores["untouched"], scores["flips-the-kernel"], scores["loops"]) == (0, 86, 100)
    assert (folder / "demo-output" / FIRST / "grades" / "quiz" / "key.json").is_file()


@pytest.fixture
def graded(folder):
    """A course whose Canvas download was graded on Linux. The written answers await marks."""
    course = course_with_a_question(folder)
    # Windows would sort this name after the others, and Linux before them.
    write_files(course, {f"assignments/{FIRST}/README.md": "For the tutors"})
    work = {school.BO: answering("Lokalität"), school.CY: answering("平移 Σ", FLIPPED)}
    export = school.canvas_export([school.BO, school.CY]).replace("Homework 1", FIRST)
    write_files(course, {"download.zip": school.canvas_download(work), "my export.csv": export})
    convgrader("grade", FIRST, "download.zip", cwd=course)
    return course


def test_staff_finish_a_class_that_was_graded_on_linux(staff, graded):
    out = graded / "grades" / FIRST
    staff("roster", "my export.csv", cwd=graded)
    assert "张" in (graded / "roster.csv").read_text()
    printed = staff("grade", FIRST, "download.zip", "--gradebook", "my export.csv", cwd=graded)
    # As cmd, PowerShell and Git Bash all take it.
    assert f'--marks grades/{FIRST}/marking.xlsx --gradebook "my export.csv"' in printed

    sheet = out / "marking.xlsx"
    fill_in(sheet, sheet, {"503": (10, "Schön"), "504": (2, "好 Σ")})
    staff(
        "grade",
        FIRST,
        "--marks",
        sheet.relative_to(graded),
        "--gradebook",
        "my export.csv",
        cwd=graded,
    )
    assert scores_in(out) == {"503": 110, "504": 88}
    assert "好 Σ" in (out / "504" / "feedback.html").read_text()
    uploaded = lms.canvas_import((out / "upload" / "my export.csv").read_bytes(), {})
    assert [float(uploaded[each, f"{FIRST} (71)"]) for each in ("503", "504")] == [100, 80]
    staff("term", cwd=graded)
    assert "张" in (graded / "grades" / "term.csv").read_text()

    convgrader("grade", FIRST, "download.zip", cwd=graded)
    assert scores_in(out) == {"503": 110, "504": 88}


def test_student_code_runs_only_when_staff_say_so(staff, graded):
    refusal = say("sandbox.platform", "win32", say("sandbox.ways-out"))
    again = ["grade", FIRST, "download.zip", "--out", "again"]
    for command in (["doctor"], ["quiz", FIRST], again):
        assert refusal in staff(*command, cwd=graded, expect=2)
    assert not (graded / "again").exists()
    staff(*again, "--no-sandbox", "--jobs", "2", cwd=graded)
    results = [json.loads(each.read_text()) for each in graded.glob("again/*/result.json")]
    assert {each["student"]: each["raw_score"] for each in results} == {"503": 100, "504": 86}


def test_a_file_that_excel_has_open_is_named(staff, graded):
    table = f"grades/{FIRST}/grades.csv"
    write_files(graded, {"marks.csv": f"{HEADER}503,question,10,\n"})
    command = ["grade", FIRST, "--marks", "marks.csv"]
    holding_it = "-c", f"held = open({table!r}); from convgrader.cli import main; main()"
    printed = staff(*command, start=holding_it, cwd=graded, expect=3)
    assert f"{FIRST}\\grades.csv: " in printed and "Excel" in printed
    staff(*command, cwd=graded)
    assert "110" in (graded / table).read_text()


def test_checkout_says_that_git_is_missing(staff, folder):
    write_files(folder, {"roster.csv": "student,repository\na,a\n"})
    assert say("git.missing") in staff("checkout", "roster.csv", "class", cwd=folder, expect=2)
